// The Markdown and Mermaid blocks that a report is made of.
import { max, range } from "d3-array";
import type { Tokens } from "../basics/units.ts";
import { UNKNOWN } from "../text/format.ts";
import { markdownBlock, type MarkdownColumn, markdownTable } from "../text/markdown.ts";

/** More points than this are unreadable at the size that Mermaid draws. */
const MOST_POINTS = 80;
const LONGEST_LABEL = 40;

/** A heading and its blocks. It is left out if it has none. */
export function section(title: string, ...blocks: (string | null)[]): string[] {
  const shown = blocks.filter((block): block is string => Boolean(block));
  return shown.length > 0 ? [`## ${title}`, ...shown] : [];
}

export const text = <Row>(title: string, of: (row: Row) => string): MarkdownColumn<Row> => ({ title, text: of });
export const figure = <Row>(title: string, of: (row: Row) => string): MarkdownColumn<Row> => ({
  title,
  text: of,
  numeric: true,
});

export const tableOf = <Row>(rows: Row[], columns: MarkdownColumn<NoInfer<Row>>[]): string | null =>
  rows.length > 0 ? markdownTable(columns, rows) : null;

/** An empty value is unknown. */
export const pairs = (values: Record<string, string>): string | null =>
  tableOf(Object.entries(values), [text("Figure", ([name]) => name), text("Value", ([, value]) => value || UNKNOWN)]);

/** Mermaid has no escape that all its diagrams share, so a label keeps only what is inert in each of them. */
const quoted = (label: string): string =>
  `"${
    label
      .slice(0, LONGEST_LABEL)
      .replace(/[^\p{L}\p{N} _.'-]/gu, " ")
      .trim() || "Other"
  }"`;

const diagram = (lines: string[]): string => markdownBlock(lines.join("\n    "), "mermaid");

/** Null if no slice has anything. */
export function pieChart(title: string, slices: [label: string, value: number][]): string | null {
  const lines = slices.filter(([, value]) => value > 0).map(([label, value]) => `${quoted(label)} : ${value}`);
  return lines.length > 0 ? diagram(["pie showData", `title ${title}`, ...lines]) : null;
}

/** Each point is the peak of the requests that it stands for, so that no spike is lost. */
function peaksOf(values: Tokens[]): Tokens[] {
  const points = Math.min(MOST_POINTS, values.length);
  const edge = (point: number): number => Math.floor((point * values.length) / points);
  return range(points).map((point) => max(values.slice(edge(point), edge(point + 1)))!);
}

/** One value per request in each plot, drawn in thousands. Null without requests. */
export function tokenChart(title: string, plots: [kind: "line" | "bar", values: Tokens[]][]): string | null {
  const requests = plots[0]?.[1].length ?? 0;
  if (requests === 0) return null;
  const thousands = plots.map(([, values]) => peaksOf(values).map((tokens) => Math.round(tokens / 100) / 10));
  return diagram([
    "xychart-beta",
    `title ${quoted(title)}`,
    requests > 1 ? `x-axis "Request" 1 --> ${requests}` : `x-axis "Request" ["1"]`,
    `y-axis "Thousand tokens" 0 --> ${Math.ceil(max(thousands.flat())! * 1.05) || 1}`,
    ...plots.map(([kind], index) => `${kind} [${thousands[index]!.join(", ")}]`),
  ]);
}
