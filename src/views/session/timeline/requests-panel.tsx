import { type JSX, Show } from "solid-js";
import type { SessionSummary } from "../../../basics/session.ts";
import { hitLevelOf } from "../../../meter/cache/expiry.ts";
import type { Stretch } from "../../../session/call-log.ts";
import type { RequestRow } from "../../../session/request-list.ts";
import { createDetails } from "../../../state/details.ts";
import { sessionHref } from "../../../state/route.ts";
import { formatCount, formatElapsed, formatEstimate, formatPercent, UNKNOWN } from "../../../text/format.ts";
import { figureColumn } from "../../ui/columns.ts";
import { ToneIcon } from "../../ui/notice.tsx";
import { createPaging, PagedTable } from "../../ui/paged-table.tsx";
import type { FrameColumn } from "../../ui/table-frame.tsx";
import { ReadProblem } from "../availability.tsx";
import { timeColumn } from "../cells.tsx";

const LEVEL_WORDS = { warn: "low", critical: "very low" };

/** Rounded down, so that a yellow rate never reads 50%, nor a partial hit 100%. */
export const hitRateText = (rate: number | null): string =>
  rate === null ? UNKNOWN : formatPercent(rate < 0.01 ? Math.min(rate, 0.004) : Math.floor(rate * 100 + 1e-9) / 100);

function hitRateCell(row: RequestRow): JSX.Element {
  const { hitRate } = row;
  const level = hitLevelOf(hitRate ?? 1);
  if (level === "ok") return hitRateText(hitRate);
  return (
    <span class="toned low-rate" data-tone={level}>
      <ToneIcon tone={level} />
      {hitRateText(hitRate)}
      <span class="visually-hidden">, {LEVEL_WORDS[level]}</span>
    </span>
  );
}

const columnsFor = (session: string): FrameColumn<RequestRow>[] => [
  {
    ...timeColumn<RequestRow>(({ at }) => at),
    href: (row) => (row.inTranscript ? sessionHref(session, "transcript", { request: row.id }) : undefined),
  },
  {
    id: "loop",
    label: "Loop",
    wideOnly: true,
    cell: (row) => `${row.isSubagent ? "↳ " : ""}${row.loop}`,
    title: (row) => row.loop,
  },
  { id: "model", label: "Model", widestOnly: true, cell: (row) => row.model, title: (row) => row.model },
  figureColumn("cost", "Cost", (row) => (row.billed ? formatEstimate(row.cost) : "copied"), {
    title: (row) => (row.billed ? undefined : "Another session paid for this request"),
  }),
  figureColumn("input", "Input", (row) => formatCount(row.input), {
    hint: "The whole prompt, cached or not",
    width: 6,
    title: (row) => `${formatCount(row.cacheRead)} read from the cache, ${formatCount(row.cacheWrite)} written to it`,
  }),
  figureColumn("output", "Output", (row) => `${row.unfinished ? "≥" : ""}${formatCount(row.output)}`, {
    wideOnly: true,
    title: (row) => (row.unfinished ? "The final count was never written" : undefined),
  }),
  figureColumn("duration", "Duration", (row) => (row.duration === null ? UNKNOWN : `~${formatElapsed(row.duration)}`), {
    hint: "From the line before the request to its last line",
    width: 6.5,
    wideOnly: true,
  }),
  figureColumn("hit", "Cache hit", hitRateCell, {
    hint: "The share of the prompt read from the cache",
    width: 6.2,
    narrowWidth: 5.3,
  }),
];

export function RequestsPanel(props: {
  session: SessionSummary;
  stretch: Stretch | undefined;
  isRead: boolean;
}): JSX.Element {
  const columns = columnsFor(props.session.id);
  const paging = createPaging({ column: "time", descending: true }, "request");
  const query = () => ({ ...paging.query(), stretch: props.stretch, isRead: props.isRead });
  const page = createDetails(() => props.session, "requests", query);
  return (
    <Show when={!page.problem()} fallback={<ReadProblem problem={page.problem()!} />}>
      <PagedTable
        label="Requests"
        columns={columns}
        paging={paging}
        page={page.value()}
        empty={page.value() ? "No requests yet." : "Reading the session…"}
      />
    </Show>
  );
}
