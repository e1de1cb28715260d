import { formatCount, UNKNOWN } from "../../display/format.ts";
import { type MarkdownColumn, markdownTable } from "../../display/markdown.ts";
import type { EpochMs, Tokens } from "../../model/units.ts";

/** A heading and its blocks. It is left out if it has none. */
export function section(title: string, ...blocks: (string | null)[]): string[] {
  const shown = blocks.filter((block): block is string => Boolean(block));
  return shown.length > 0 ? [`## ${title}`, ...shown] : [];
}

/** A report is passed on, so its times are in no one's own zone. */
export const formatUtc = (at: EpochMs): string =>
  at > 0 ? new Date(at).toISOString().slice(0, 16).replace("T", " ") : UNKNOWN;
export const formatKnown = (tokens: Tokens | null | undefined): string =>
  typeof tokens === "number" ? formatCount(tokens) : UNKNOWN;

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
