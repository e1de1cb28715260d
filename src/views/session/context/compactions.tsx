import { createMemo, type JSX, Show } from "solid-js";
import type { SessionSummary } from "../../../basics/session.ts";
import type { CompactionDetails } from "../../../session/cache-details.ts";
import { createDetails } from "../../../state/details.ts";
import { sessionHref } from "../../../state/route.ts";
import { formatEstimate, formatKnownCost, formatTokens, UNKNOWN } from "../../../text/format.ts";
import { figureColumn } from "../../ui/columns.ts";
import { type Column, DataTable } from "../../ui/data-table.tsx";
import { timeColumn } from "../cells.tsx";

const sizeText = (tokens: number | null): string => (tokens === null ? UNKNOWN : formatTokens(tokens));

const TIME = timeColumn<CompactionDetails>((row) => row.at);

export function Compactions(props: { session: SessionSummary }): JSX.Element {
  // These figures are settled once a request has followed the last compaction, so a later append asks for nothing.
  const stage = ({ compactions, changedBy, totals }: SessionSummary): string =>
    `${compactions.length} ${changedBy} ${totals === null}`;
  const session = createMemo(() => props.session, undefined, { equals: (a, b) => stage(a) === stage(b) });
  const { value } = createDetails(session, "compactionDetails", () => session().compactions);
  const columns: Column<CompactionDetails>[] = [
    {
      id: "compaction",
      label: "Compaction",
      narrowWidth: 7,
      cell: (row) => (
        <>
          {TIME.cell(row)} <span class="muted wide-only">{row.automatic ? "automatic" : "manual"}</span>
        </>
      ),
      href: ({ uuid }) =>
        props.session.transcriptGone ? undefined : sessionHref(props.session.id, "transcript", { line: uuid }),
    },
    {
      id: "context",
      label: "Context",
      numeric: true,
      width: 8.6,
      cell: ({ before, after, isBeforeEstimated }) =>
        `${isBeforeEstimated ? "~" : ""}${sizeText(before)} → ${sizeText(after)}`,
    },
    figureColumn(
      "summary",
      "Summary",
      ({ summaryCost, inherited }) => (inherited ? "copied" : formatKnownCost(summaryCost)),
      { hint: "The request that wrote the summary, which older clients didn't record" },
    ),
    figureColumn(
      "rebuild",
      "Rebuild",
      ({ rebuildUsd }) => (rebuildUsd === null ? UNKNOWN : formatEstimate(rebuildUsd)),
      { hint: "What writing the new context cost over a cache hit", wideOnly: true },
    ),
  ];
  return (
    <Show when={value()}>
      {(rows) => (
        <div class="card">
          <DataTable label="Compactions" rows={rows().toReversed()} columns={columns} />
        </div>
      )}
    </Show>
  );
}
