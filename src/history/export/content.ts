// What needs the sessions' contents, as the page's exports and `loadline report --by content` give it.
import type { Totals } from "../../basics/call.ts";
import { formatCount, formatCounted, UNKNOWN } from "../../text/format.ts";
import type { ContentBill } from "../content/bill.ts";
import { CONTENT_KINDS } from "../content/kinds.ts";
import type { ContentView } from "../query/content-view.ts";
import { coverageText, formatContentCost, formatSessions, formatShare, UNLISTED_START_UP } from "../wording.ts";
import type { ReportSection } from "./report.ts";

/** The rest share a row, except in JSON and CSV. */
const ROWS_FOR_PEOPLE = 40;

export type ReadContents = Pick<ContentView, "bill" | "changes">;

export const contentRowsOf = ({ rows }: ContentBill): object[] =>
  rows.map(({ kind, name, costUsd, tokens, sessions, usedIn }) => ({
    kind,
    name,
    costUsd,
    tokens: Math.round(tokens),
    sessions,
    usedIn,
  }));

export const contentSummaryJson = ({ bill, changes }: ReadContents): object => ({
  promptCostUsd: bill.costUsd,
  contentCoverage: bill.coverage,
  contentSavings: changes.filter((change) => "candidates" in change),
});

export function contentSection(bill: ContentBill, totals: Totals, sessions: number): ReportSection {
  const figuresOf = (costUsd: number): string[] => [
    formatContentCost(costUsd, totals),
    formatShare(costUsd, bill.costUsd),
  ];
  const [shown, rest] = [bill.rows.slice(0, ROWS_FOR_PEOPLE), bill.rows.slice(ROWS_FOR_PEOPLE)];
  const restUsd = rest.reduce((total, { costUsd }) => total + costUsd, 0);
  return {
    title: "The bill by content",
    headings: ["Content", "Kind", "Sessions", "Used in", "Cost", "Share"],
    firstFigure: 2,
    rows: [
      ...shown.map(({ name, kind, usedIn, costUsd, ...row }) =>
        [name, CONTENT_KINDS[kind], formatSessions(row), usedIn === null ? UNKNOWN : formatCount(usedIn)].concat(
          figuresOf(costUsd),
        ),
      ),
      ...(rest.length > 0 ? [[formatCounted(rest.length, "smaller item"), "", "", "", ...figuresOf(restUsd)]] : []),
      ["All prompts", "", formatCount(sessions), "", ...figuresOf(bill.costUsd)],
    ],
    notes: [
      coverageText(bill.coverage),
      bill.kinds.some(({ kind }) => kind === "startup") ? UNLISTED_START_UP : "",
    ].filter(Boolean),
  };
}
