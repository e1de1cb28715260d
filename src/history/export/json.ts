import { contextOf } from "../../basics/session.ts";
import type { EpochMs } from "../../basics/units.ts";
import { dateOf } from "../calendar.ts";
import { topSessionsOf } from "../changes/habits.ts";
import { DIMENSION, DIMENSIONS, sessionTitleOf } from "../dimensions.ts";
import { type Measure, totalsOf, usdIn } from "../measures.ts";
import { FILTER_KEYS } from "../query/filter.ts";
import { hoursOf, type Period, periodsOf, type Unit } from "../query/periods.ts";
import { type Selection, type SessionSums, withIdleSessions } from "../query/selection.ts";
import { summaryOf } from "../query/summary.ts";
import { groupRowsOf } from "../query/tables.ts";
import { contentSummaryJson, contentRowsOf, type ReadContents } from "./content.ts";

const JSON_VERSION = 1;
const SESSIONS_PER_CHUNK = 500;
/** Programs know these changes by the rebuilds that they avoid. */
const EXPORTED_AS: Partial<Record<Measure, string>> = { switchSaving: "modelRebuild", setupSaving: "setupRebuild" };

const timeOf = (at: EpochMs | undefined): string | null =>
  at && at > 1 && at < Infinity ? new Date(at).toJSON() : null;

// JSON leaves these control characters as they are, and a terminal obeys them.
export const toJson = (row: object, indent?: number): string =>
  JSON.stringify(row, null, indent).replace(
    /[\u007f-\u009f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );

export function sessionJson({ rollup: { session, project }, sums }: SessionSums): object {
  const { id, facts } = session;
  return {
    id,
    title: sessionTitleOf(session),
    project,
    branch: facts?.branch ?? "",
    startedAt: timeOf(facts?.startedAt),
    lastAt: timeOf(facts?.lastAt),
    context: facts && contextOf(facts),
    compactions: facts?.compactions.length ?? 0,
    ...totalsOf(sums),
    unrecordedUsd: usdIn(sums, "unrecorded"),
  };
}

export const periodJson = (period: Period): { date: string; start: string | null; end: string | null } =>
  Object.assign({ date: dateOf(period.start) }, period, { start: timeOf(period.start), end: timeOf(period.end) });

/** What every JSON report begins with. */
export function selectionJson({ filter, spans, now }: Selection): Record<string, unknown> & { filters: object } {
  return {
    version: JSON_VERSION,
    generatedAt: timeOf(now),
    range: { name: spans.current.name, from: timeOf(spans.current.from), to: timeOf(spans.current.to) },
    filters: Object.fromEntries(FILTER_KEYS.flatMap((key) => (filter[key] ? [[key, filter[key]]] : []))),
  };
}

/** The JSON export, in pieces that are each quick to make. A list has one row on a line. */
export function* jsonChunks(selection: Selection, contents?: ReadContents): Iterable<string> {
  const { spans } = selection;
  const summary = summaryOf(selection);
  const head = {
    ...selectionJson(selection),
    ...summary,
    savings: summary.savings.map((saving) =>
      Object.assign(saving, {
        change: EXPORTED_AS[saving.change] ?? saving.change,
        topSessions: topSessionsOf(selection, saving.change),
      }),
    ),
    ...(contents && contentSummaryJson(contents)),
  };
  yield toJson(head, 2).slice(0, -"\n}".length);

  const lines = (rows: object[]): string => rows.map((row) => `\n    ${toJson(row)}`).join(",");
  const periods = (unit: Unit): object[] => periodsOf(selection, unit).map(periodJson);
  const lists: Record<string, () => object[]> = {
    days: () => periods("day"),
    weeks: () => periods("week"),
    months: () => periods("month"),
    blocks: () => periods("block"),
    hours: () => hoursOf(selection),
    ...(contents && { content: () => contentRowsOf(contents.bill) }),
  };
  for (const dimension of DIMENSIONS) lists[DIMENSION[dimension].list] = () => groupRowsOf(selection, dimension);
  for (const [name, rowsOf] of Object.entries(lists)) yield `,\n  "${name}": [${lines(rowsOf())}\n  ]`;

  yield `,\n  "sessions": [`;
  const isEverything = spans.current.from === 0 && Object.keys(head.filters).every((key) => key === "range");
  const sessions = isEverything ? withIdleSessions(selection) : selection.sessions;
  for (let start = 0; start < sessions.length; start += SESSIONS_PER_CHUNK)
    yield (start > 0 ? "," : "") + lines(sessions.slice(start, start + SESSIONS_PER_CHUNK).map(sessionJson));
  yield "\n  ]\n}\n";
}
