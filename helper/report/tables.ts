// The tables of `loadline report --by`. Each gives its rows for programs and its section for people.
import { timeFormat } from "d3-time-format";
import type { Totals } from "../../src/basics/call.ts";
import type { FileSource } from "../../src/basics/storage.ts";
import type { Engine } from "../../src/engine/engine.ts";
import { DIMENSION, type Dimension, sessionTitleOf } from "../../src/history/dimensions.ts";
import { periodJson, sessionJson } from "../../src/history/export/json.ts";
import { activeBlockNotes, type ReportSection } from "../../src/history/export/report.ts";
import { tokensIn, totalsOf } from "../../src/history/measures.ts";
import { activeBlockOf } from "../../src/history/query/active-block.ts";
import { periodsOf, type Unit } from "../../src/history/query/periods.ts";
import type { Selection } from "../../src/history/query/selection.ts";
import { groupRowsOf } from "../../src/history/query/tables.ts";
import { formatCost, formatCount, formatTokens, UNKNOWN } from "../../src/text/format.ts";

export interface Table {
  /** The name of `rows` in the JSON. */
  list: string;
  rows: object[];
  /** The fields of a row that are the CSV's columns. */
  fields: string[];
  /** More keys for the JSON. */
  extras?: object;
  section: ReportSection;
}

type Figure = [heading: string, textOf: (totals: Totals) => string];

const REQUESTS: Figure = ["Requests", ({ requests }) => formatCount(requests)];
const COST: Figure = ["Cost", formatCost];
const BY_KIND: Figure[] = [
  REQUESTS,
  ["Input", ({ input }) => formatTokens(input)],
  ["Output", ({ output }) => formatTokens(output)],
  ["Cache write", ({ cacheWrite }) => formatTokens(cacheWrite)],
  ["Cache read", ({ cacheRead }) => formatTokens(cacheRead)],
  COST,
];
/** For tables whose names need the room. */
const IN_BRIEF: Figure[] = [REQUESTS, ["Tokens", (totals) => formatTokens(tokensIn(totals))], COST];
// oxfmt-ignore
const TOTALS: (keyof Totals)[] = [
  "requests", "input", "cacheWrite", "cacheRead", "output", "costUsd", "unpricedRequests", "unfinishedRequests",
];

function sectionOf(
  { sums }: Selection,
  title: string,
  headings: string[],
  rows: [names: string[], totals: Totals][],
): ReportSection {
  const figures = headings.length > 1 ? IN_BRIEF : BY_KIND;
  const total: (typeof rows)[number] = [headings.map((_, place) => (place === 0 ? "Total" : "")), totalsOf(sums)];
  return {
    title,
    headings: [...headings, ...figures.map(([heading]) => heading)],
    firstFigure: headings.length,
    rows: [...rows, ...(rows.length > 0 ? [total] : [])].map(([names, totals]) =>
      names.concat(figures.map(([, textOf]) => textOf(totals))),
    ),
  };
}

const PERIODS: Record<Unit, [title: string, heading: string, pattern: string]> = {
  day: ["Days", "Day", "%Y-%m-%d"],
  week: ["Weeks", "From Monday", "%Y-%m-%d"],
  month: ["Months", "Month", "%Y-%m"],
  block: ["Five-hour blocks", "From", "%Y-%m-%d %H:%M"],
};

function periodTable(selection: Selection, unit: Unit): Table {
  const [title, heading, pattern] = PERIODS[unit];
  const [periods, nameOf] = [periodsOf(selection, unit), timeFormat(pattern)];
  return {
    list: `${unit}s`,
    rows: periods.map(periodJson),
    fields: ["date", "start", "end", "sessions", ...TOTALS],
    section: sectionOf(
      selection,
      title,
      [heading],
      periods.map((period) => [[nameOf(new Date(period.start))], period]),
    ),
  };
}

function blockTable(selection: Selection): Table {
  const [table, active] = [periodTable(selection, "block"), activeBlockOf(selection)];
  const activeBlock = active && periodJson(active);
  const paceFields = ["tokensPerMinute", "usdPerHour", "projectedUsd"];
  return {
    ...table,
    rows: table.rows.map((row) => {
      const isActive = "start" in row && row.start === activeBlock?.start;
      return Object.assign(row, { active: isActive }, isActive && active?.pace);
    }),
    fields: [...table.fields, "active", ...paceFields],
    extras: { activeBlock },
    section: { ...table.section, notes: activeBlockNotes(active, selection.now) },
  };
}

function groupTable(selection: Selection, dimension: Dimension): Table {
  const { list, singular, plural, isPerProject } = DIMENSION[dimension];
  const rows = groupRowsOf(selection, dimension);
  return {
    list,
    rows,
    fields: ["key", "name", ...(isPerProject ? ["project", "projectName"] : []), "sessions", ...TOTALS],
    section: sectionOf(
      selection,
      plural,
      isPerProject ? [singular, "Project"] : [singular],
      rows.map((row) => [isPerProject ? [row.name, row.projectName!] : [row.name], row]),
    ),
  };
}

function sessionTable(selection: Selection): Table {
  const dayOf = timeFormat(PERIODS.day[2]);
  return {
    list: "sessions",
    rows: selection.sessions.map(sessionJson),
    fields: ["id", "title", "project", "branch", "startedAt", "lastAt", "context", "compactions", ...TOTALS],
    section: sectionOf(
      selection,
      "Sessions",
      ["Session", "Id", "Project", "Last day"],
      selection.sessions.map(({ rollup: { session, project }, sums, lastHour }) => [
        [
          sessionTitleOf(session),
          session.id.slice(0, 8),
          selection.nameOf("project", project),
          lastHour > 0 ? dayOf(new Date(lastHour)) : UNKNOWN,
        ],
        totalsOf(sums),
      ]),
    ),
  };
}

/** By the value of `--by`. Only the one asked for runs, so a slow table delays no other. */
export const TABLES = {
  day: (selection) => periodTable(selection, "day"),
  week: (selection) => periodTable(selection, "week"),
  month: (selection) => periodTable(selection, "month"),
  block: blockTable,
  project: (selection) => groupTable(selection, "project"),
  branch: (selection) => groupTable(selection, "branch"),
  model: (selection) => groupTable(selection, "model"),
  session: sessionTable,
  content: async (...given) => (await import("./content.ts")).contentTable(...given),
} satisfies Record<string, TableMaker>;

export type TableMaker = (selection: Selection, engine: Engine, source: FileSource) => Table | Promise<Table>;
