// The report for people, as sections that Markdown and the terminal each lay out.
import type { Totals } from "../../basics/call.ts";
import type { EpochMs } from "../../basics/units.ts";
import {
  formatCost,
  formatCount,
  formatCounted,
  formatDuration,
  formatEstimate,
  formatTokens,
} from "../../text/format.ts";
import { markdownBlock, type MarkdownColumn, markdownTable, markdownText } from "../../text/markdown.ts";
import { dateOf, hourOfWeekName, NO_SLOT } from "../calendar.ts";
import type { Change } from "../changes/change.ts";
import { DIMENSIONS, sessionTitleOf } from "../dimensions.ts";
import { isShownKind, KIND_NAMES, tokensIn } from "../measures.ts";
import { type ActiveBlock, activeBlockOf } from "../query/active-block.ts";
import { roundedToAddUp } from "../query/bill.ts";
import { periodsOf } from "../query/periods.ts";
import type { Selection } from "../query/selection.ts";
import { type Summary, summaryOf } from "../query/summary.ts";
import { groupRowsOf, type SessionRow, sessionRowOf, withTopSessions } from "../query/tables.ts";
import {
  formatChange,
  formatCostChange,
  formatHitRate,
  formatShare,
  LIST_PRICES,
  pricedOr,
  UNRECORDED,
} from "../wording.ts";
import { contentSection, type ReadContents } from "./content.ts";

const MOST_DAYS = 31;
const TOP_SESSIONS = 10;
const TOP_IN_PROJECT = 3;

export interface ReportSection {
  title: string;
  headings: string[];
  /** The columns from this one on are figures. */
  firstFigure: number;
  rows: string[][];
  /** Code is there to be copied, so it stands by itself. */
  notes?: (string | { code: string })[];
}

export interface Report {
  title: string;
  notes: string[];
  sections: ReportSection[];
}

const FIGURES = ["Requests", "Tokens", "Cache hits", "Cost"];
const figuresOf = (totals: Totals): string[] => [
  formatCount(totals.requests),
  formatTokens(tokensIn(totals)),
  formatHitRate(totals),
  formatCost(totals),
];

function totalsSection({ totals, previous }: Summary): ReportSection {
  const rows: [string, (of: Summary["totals"]) => number][] = [
    ["Requests", ({ requests }) => requests],
    ["Tokens", tokensIn],
    ["Sessions", ({ sessions }) => sessions],
    ["Projects", ({ projects }) => projects],
  ];
  const before = previous?.totals;
  return {
    title: "Grand totals",
    headings: [
      "Figure",
      "Total",
      ...(previous ? [previous.name.replace(/^./, (first) => first.toUpperCase()), "Change"] : []),
    ],
    firstFigure: 1,
    rows: [
      ["Cost", formatCost(totals), ...(before ? [formatCost(before), formatCostChange(totals, before)] : [])],
      ...rows.map(([name, of]) =>
        [name, formatCount(of(totals))].concat(
          before ? [formatCount(of(before)), formatChange(of(totals), of(before))] : [],
        ),
      ),
    ],
  };
}

const stepNotes = ({ step, snippet }: Pick<Change, "step" | "snippet">): NonNullable<ReportSection["notes"]> =>
  snippet ? [step, { code: snippet }] : [step];

function moneySections({ totals, composition, cache, bill }: Summary, savings: Change[]): ReportSection[] {
  const priced = pricedOr(totals);
  const kinds = composition.filter(isShownKind);
  const causes = bill.filter(({ costUsd }) => costUsd > 0);
  const rounded = roundedToAddUp(
    causes.map(({ costUsd }) => costUsd),
    totals.costUsd,
  );
  return [
    {
      title: "Token composition",
      headings: ["Kind", "Tokens", "Share", "Cost", "Share"],
      firstFigure: 1,
      rows: kinds.map(({ kind, tokens, costUsd }) => [
        KIND_NAMES[kind],
        formatCount(tokens),
        formatShare(tokens, tokensIn(totals)),
        priced(costUsd),
        formatShare(costUsd, totals.costUsd),
      ]),
    },
    {
      title: "Cache efficiency",
      headings: ["Figure", "Value"],
      firstFigure: 1,
      rows: [
        ["Prompt tokens read from the cache", formatHitRate(totals)],
        ["Rebuilds", formatCount(cache.rebuilds)],
        ["Tokens rebuilt", formatCount(cache.rebuiltTokens)],
        ["Lost to rebuilds", priced(cache.lostUsd)],
      ],
    },
    {
      title: "The bill by cause",
      headings: ["Cause", "Sessions", "Cost", "Share"],
      firstFigure: 1,
      rows: causes.map(({ name, sessions, costUsd }, place) => [
        name,
        formatCount(sessions),
        rounded[place]!,
        formatShare(costUsd, totals.costUsd),
      ]),
    },
    {
      title: "What would have saved the most",
      headings: ["Change", "Sessions", "Saved"],
      firstFigure: 1,
      rows: savings.map(({ name, sessions, savedUsd }) => [name, formatCount(sessions), formatEstimate(savedUsd)]),
      notes: [
        "The changes overlap, so don't add them up.",
        ...savings.flatMap((change, place) => [
          `(${place + 1}) ${change.name}: ${change.evidence}`,
          ...stepNotes(change),
          ...(change.otherwise ? stepNotes(change.otherwise) : []),
          `Assumed: ${change.assumption}`,
        ]),
      ],
    },
  ];
}

function hasFewDays({ cells }: Selection): boolean {
  const days = new Set<number>();
  return cells.slots.every((slot) => slot === NO_SLOT || days.add(slot.day).size <= MOST_DAYS);
}

function tableSections(selection: Selection, withEachProject: boolean): ReportSection[] {
  const section = (title: string, names: string[], rows: [string[], Totals][]): ReportSection => ({
    title,
    headings: [...names, ...FIGURES],
    firstFigure: names.length - (names.at(-1) === "Sessions" ? 1 : 0),
    rows: rows.map(([cells, totals]) => [...cells, ...figuresOf(totals)]),
  });
  const groups = (title: string, name: string, rows: (Totals & { name: string; sessions: number })[]): ReportSection =>
    section(
      title,
      [name, "Sessions"],
      rows.map((row) => [[row.name, formatCount(row.sessions)], row]),
    );
  const titleOf = ({ id }: SessionRow): string => sessionTitleOf(selection.snapshot.ledger.sessions.get(id)!);
  const sessions = (title: string, rows: SessionRow[]): ReportSection =>
    section(
      title,
      ["Session", "Id", "Project"],
      rows.map((row) => [[titleOf(row), row.id.slice(0, 8), row.projectName], row]),
    );

  const isByDay = hasFewDays(selection);
  const periods = periodsOf(selection, isByDay ? "day" : "month");
  const [unit, length] = isByDay ? ["Day", 10] : ["Month", 7];
  const projects = groupRowsOf(selection, "project");
  const inProjects = withEachProject && projects.length > 1 ? withTopSessions(selection, projects, TOP_IN_PROJECT) : [];
  return [
    groups(
      `${unit}s`,
      unit,
      periods.map((period) => ({ ...period, name: dateOf(period.start).slice(0, length) })),
    ),
    groups("Projects", "Project", projects),
    groups("Models", "Model", groupRowsOf(selection, "model")),
    sessions(
      "Top sessions",
      selection.sessions.slice(0, TOP_SESSIONS).map((session) => sessionRowOf(selection, session)),
    ),
    sessions(
      "Top sessions in each project",
      inProjects.flatMap(({ top }) => top),
    ),
  ];
}

export function activeBlockNotes(block: ActiveBlock | null, now: EpochMs): string[] {
  if (!block) return [];
  const soFar = `Active block: ${formatCost(block)} so far, ${formatDuration(block.end - now)} left.`;
  if (!block.pace) return [`${soFar} Too new for a pace.`];
  const { tokensPerMinute, usdPerHour, projectedUsd } = block.pace;
  const tokens = `${formatTokens(tokensPerMinute)} tokens a minute`;
  if (usdPerHour === null) return [soFar, `Pace: ${tokens}.`];
  return [soFar, `Pace: ${formatEstimate(usdPerHour)} an hour, ${tokens}, ${formatEstimate(projectedUsd)} by its end.`];
}

function reportWith(selection: Selection, summary: Summary, sections: ReportSection[]): Report {
  const { filter, spans, nameOf, now } = selection;
  const { requests, unpricedRequests, unfinishedRequests } = summary.totals;
  const narrowed = [
    ...DIMENSIONS.flatMap((dimension) =>
      filter[dimension] ? `${dimension} ${nameOf(dimension, filter[dimension])}` : [],
    ),
    ...(filter.block ? [`the five-hour block from ${filter.block}`] : []),
    ...(filter.q ? [`sessions that match “${filter.q}”`] : []),
    ...(filter.hour ? [`the hour from ${hourOfWeekName(Number(filter.hour))}`] : []),
  ];
  const notes = [
    `${spans.current.name}, as of ${dateOf(now)}. ${requests > 0 ? LIST_PRICES : "There are no requests in this range."}`,
    narrowed.length > 0 && `Only ${narrowed.join(", ")}.`,
    unpricedRequests > 0 && `Costs leave out ${formatCounted(unpricedRequests, "request")} to models with no price.`,
    summary.unrecordedUsd > 0 && `${UNRECORDED} cost at least ${formatEstimate(summary.unrecordedUsd)} more.`,
    unfinishedRequests > 0 &&
      `Output is a lower bound for ${formatCounted(unfinishedRequests, "request")} with no final count.`,
    summary.undatedRequests > 0 && `Days leave out ${formatCounted(summary.undatedRequests, "request")} with no time.`,
  ];
  return {
    title: "Claude Code usage",
    notes: notes.filter((note) => note !== false),
    sections: requests > 0 ? sections.filter(({ rows }) => rows.length > 0) : [],
  };
}

export function reportOf(
  selection: Selection,
  { withEachProject = true, contents }: { withEachProject?: boolean; contents?: ReadContents } = {},
): Report {
  const summary = summaryOf(selection);
  return reportWith(selection, summary, [
    { ...totalsSection(summary), notes: activeBlockNotes(activeBlockOf(selection), selection.now) },
    ...tableSections(selection, withEachProject),
    ...(contents ? [contentSection(contents.bill, summary.totals, summary.totals.sessions)] : []),
    ...moneySections(summary, contents?.changes ?? summary.savings),
  ]);
}

export const reportOfSection = (selection: Selection, section: ReportSection): Report =>
  reportWith(selection, summaryOf(selection), [section]);

export function markdownOf({ title, notes, sections }: Report): string {
  const blocks = sections.flatMap((section) => {
    const columns = section.headings.map((heading, place): MarkdownColumn<string[]> => ({
      title: heading,
      text: (row) => row[place]!,
      numeric: place >= section.firstFigure,
    }));
    const below = (section.notes ?? []).map((note) =>
      typeof note === "string" ? markdownText(note) : markdownBlock(note.code),
    );
    return [`## ${section.title}`, markdownTable(columns, section.rows), ...below];
  });
  return `${[`# ${title}`, ...notes.map(markdownText), ...blocks].join("\n\n")}\n`;
}
