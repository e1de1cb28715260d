import { sum } from "d3-array";
import { type JSX, Show } from "solid-js";
import { formatCount, formatCounted, formatEstimate, formatUsd } from "../../display/format.ts";
import type { CostComparison } from "../../history/cost-check.ts";
import { formatShare } from "../../history/wording.ts";
import { createHistoryRevision, historyApi } from "../../state/history/api.ts";
import { createLatest } from "../../state/latest.ts";
import { sessionHref } from "../../state/page/route.ts";
import { Card, Stat } from "../ui/card.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";

const MOST_LISTED = 10;

const gapOf = ({ oursUsd, clientUsd }: CostComparison): number => Math.round((oursUsd - clientUsd) * 1e6) / 1e6;
const formatGap = (usd: number): string => `${usd > 0 ? "+" : ""}${formatUsd(usd)}`;

const COLUMNS: Column<CostComparison>[] = [
  {
    id: "title",
    label: "Session",
    cell: (row) => row.title,
    title: (row) => row.title,
    href: (row) => sessionHref(row.id),
  },
  { id: "ours", label: "Loadline", numeric: true, wideOnly: true, cell: (row) => formatEstimate(row.oursUsd) },
  { id: "client", label: "Claude Code", numeric: true, width: 7, cell: (row) => formatEstimate(row.clientUsd) },
  { id: "gap", label: "Difference", numeric: true, cell: (row) => formatGap(gapOf(row)) },
];

function Comparison(props: { sessions: CostComparison[] }): JSX.Element {
  const client = (): number => sum(props.sessions, ({ clientUsd }) => clientUsd);
  const differing = (): CostComparison[] => props.sessions.filter((session) => gapOf(session) !== 0);
  const gap = (): number => sum(props.sessions, gapOf);
  return (
    <>
      <dl class="stats">
        <Stat label="Sessions">{formatCount(props.sessions.length)}</Stat>
        <Stat label="Loadline">{formatEstimate(sum(props.sessions, ({ oursUsd }) => oursUsd))}</Stat>
        <Stat label="Claude Code">{formatEstimate(client())}</Stat>
        <Stat label="Difference" note={formatShare(Math.abs(gap()), client())}>
          {formatGap(gap())}
        </Stat>
      </dl>
      <Show when={differing().length > 0}>
        <DataTable label="Largest cost differences" rows={differing().slice(0, MOST_LISTED)} columns={COLUMNS} />
      </Show>
    </>
  );
}

export default function CostCheck(): JSX.Element {
  const check = createLatest(createHistoryRevision(), async () => (await historyApi()).checkCosts());
  return (
    <Show when={check.value()}>
      {(found) => (
        <Card
          title="Cost check"
          note="Both at list prices. Loadline is usually a little lower: some calls, such as naming a session, are in no transcript."
        >
          <Show
            when={found().sessions.length > 0}
            fallback={
              <p class="muted">
                There is nothing to compare yet. Recent versions of Claude Code record their own cost when you leave a
                session.
              </p>
            }
          >
            <Comparison sessions={found().sessions} />
          </Show>
          <Show when={found().leftOut > 0}>
            <p class="muted small">
              Left out: {formatCounted(found().leftOut, "session")}. A fork's recorded cost can include its parent's,
              and an unknown model has no list price.
            </p>
          </Show>
        </Card>
      )}
    </Show>
  );
}
