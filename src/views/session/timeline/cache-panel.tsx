import { createMemo, Index, type JSX, Show } from "solid-js";
import type { SessionSummary } from "../../../basics/session.ts";
import { formatCountdown, LIFETIME_NAMES, nextRequestOf } from "../../../meter/cache/expiry.ts";
import { CAUSE_ADVICE, CAUSE_NAMES } from "../../../meter/cache/rebuilds.ts";
import type { CacheDetails, RebuildRow } from "../../../session/cache-details.ts";
import { LEAST_WORTH_ADVICE } from "../../../session/labels.ts";
import { sessionHref } from "../../../state/route.ts";
import { createCacheTimeLeft, isWatched } from "../../../state/session.ts";
import { prices } from "../../../state/settings.ts";
import { formatAge, formatCost, formatEstimate } from "../../../text/format.ts";
import KeepWarm from "../../limits/keep-warm.tsx";
import { countColumn, figureColumn, textColumn } from "../../ui/columns.ts";
import { type Column, DataTable } from "../../ui/data-table.tsx";
import { timeColumn } from "../cells.tsx";

function CacheNow(props: { session: SessionSummary }): JSX.Element {
  const timeLeft = createCacheTimeLeft(() => props.session);
  const next = createMemo(() => nextRequestOf(props.session, prices()));
  const left = (): number => timeLeft() ?? 0;
  const cost = (kind: "warmUsd" | "coldUsd"): string => formatEstimate(next()?.[kind] ?? null);
  return (
    // A request that is not seen would have restarted the clock.
    <Show when={timeLeft() !== null && isWatched(props.session)}>
      <p>
        <strong role="timer" aria-label="Cache">
          The {LIFETIME_NAMES[props.session.cacheLifetime ?? "5m"]} cache{" "}
          {left() > 0 ? `has ${formatCountdown(left())} left` : `expired ${formatAge(-left())}`}.
        </strong>{" "}
        <Show when={next()}>
          <span class="muted">
            Sending the context again costs{" "}
            {left() > 0 ? `${cost("warmUsd")} now, and ${cost("coldUsd")} after that` : cost("coldUsd")}.
          </span>
        </Show>
      </p>
    </Show>
  );
}

const causeText = ({ loop, description }: RebuildRow): string => `${loop && `↳ ${loop}: `}${description}`;

export function CachePanel(props: { session: SessionSummary; details: CacheDetails | undefined }): JSX.Element {
  const columns: Column<RebuildRow>[] = [
    { ...timeColumn<RebuildRow>(({ at }) => at), wideOnly: true },
    textColumn("Rebuilt because", causeText, {
      id: "cause",
      href: ({ request }) =>
        sessionHref(props.session.id, props.session.transcriptGone ? "requests" : "transcript", {
          request: String(request),
        }),
    }),
    countColumn("Tokens", ({ tokens }) => tokens, {
      id: "tokens",
      hint: "Written to the cache, where a hit would have read them",
      wideOnly: true,
    }),
    figureColumn("lost", "Lost", ({ lostUsd }) => formatEstimate(lostUsd), {
      hint: "What the write cost over a hit",
      sortKey: ({ lostUsd }) => lostUsd,
    }),
  ];
  const avoidable = () =>
    props.details?.byCause.filter(
      ({ cause, costUsd }) => costUsd >= LEAST_WORTH_ADVICE && ["idle", "model", "setup"].includes(cause),
    );
  return (
    <>
      <div class="stack tight">
        <CacheNow session={props.session} />
        <Index each={avoidable()}>
          {(loss) => (
            <p>
              <strong>
                {CAUSE_NAMES[loss().cause]} lost {formatCost(loss())}.
              </strong>{" "}
              <span class="muted">{CAUSE_ADVICE[loss().cause]}</span>
            </p>
          )}
        </Index>
      </div>
      <Show when={props.details}>
        {(known) => (
          <DataTable
            label="Cache rebuilds"
            address=""
            rows={known().rebuilds}
            columns={columns}
            initialSort={{ column: "time", descending: true }}
            filterText={causeText}
            rowAttributes={({ tokens }) => ({ "data-tokens": tokens })}
            empty="Nothing that was cached had to be written again."
          />
        )}
      </Show>
      <KeepWarm session={props.session} />
    </>
  );
}
