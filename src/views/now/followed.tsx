import Pin from "lucide-solid/icons/pin";
import { createMemo, type JSX, Show } from "solid-js";
import { type SessionSummary, titleOf } from "../../basics/session.ts";
import { pinned, togglePin } from "../../state/attention.ts";
import { sessionHref } from "../../state/route.ts";
import { createSessionUsage, readingOf } from "../../state/session.ts";
import { formatCounted, formatKnownCost } from "../../text/format.ts";
import { HandOffButton, VerdictText } from "../advice/advice.tsx";
import { projectAndBranchOf, unrecordedText } from "../meter/meter-text.ts";
import { Meter } from "../meter/meter.tsx";
import { IconButton } from "../ui/button.tsx";
import { onDemand } from "../ui/on-demand.tsx";

const ContextChart = onDemand(() => import("../charts/context-chart.tsx"));

export function Followed(props: { session: SessionSummary }): JSX.Element {
  const usage = createSessionUsage(() => props.session);
  const marks = createMemo(() => readingOf(props.session).marks);
  const isPinned = (): boolean => pinned() === props.session.id;
  const pin = (): void => togglePin(props.session.id);
  const spent = (): string => {
    const { totals } = props.session;
    const recorded = totals?.requests
      ? `${formatKnownCost(totals)} in ${formatCounted(totals.requests, "request")}`
      : "";
    return [recorded, unrecordedText(props.session)].filter(Boolean).join(", ");
  };
  return (
    <section class="followed-session card stack" aria-label="Followed session">
      <div class="followed-head">
        <p class="group-heading truncate">
          {isPinned() ? "Pinned" : "Last typed in"} · {projectAndBranchOf(props.session)}
        </p>
        <h2 class="truncate" dir="auto">
          <a href={sessionHref(props.session.id)}>{titleOf(props.session)}</a>
        </h2>
        <IconButton label="Pin" icon={Pin} title="Keep this session here" aria-pressed={isPinned()} onClick={pin} />
      </div>
      <Meter session={props.session} />
      <VerdictText session={props.session} />
      <div class="followed-chart">
        <Show when={usage()?.series.length ? usage() : undefined}>
          {(known) => <ContextChart series={known().series} warn={marks().warn} critical={marks().critical} />}
        </Show>
      </div>
      <div class="followed-foot">
        <span class="muted small" title="At API list prices, subagents included">
          {spent()}
        </span>
        <HandOffButton session={props.session} />
      </div>
    </section>
  );
}
