// Writes the whole report, or one table of it, in each format.
import { csvFormatRows } from "d3-dsv";
import { asSpreadsheetText, BYTE_ORDER_MARK, csvChunks } from "../../src/history/export/csv.ts";
import { selectionJson, jsonChunks, toJson } from "../../src/history/export/json.ts";
import {
  markdownOf,
  type Report,
  reportOf,
  reportOfSection,
  type ReportSection,
} from "../../src/history/export/report.ts";
import { totalsOf } from "../../src/history/measures.ts";
import type { Selection } from "../../src/history/query/selection.ts";
import type { Table } from "./tables.ts";

const WIDTH_OFF_TERMINAL = 120;

const GAP = "  ";
const NARROWEST_NAME = 12;
const WIDEST_NAME = 48;
const FILE_NAME = /[\\/][^\s\\/]+\.\w+$/;

// Direction overrides would reorder the rest of the row.
const oneLine = (text: string): string => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ");

type Ruler = (text: string) => number;

/** Loading the tables of wide characters is a tenth of a report's time, and most reports have none. */
async function rulerFor(sections: ReportSection[]): Promise<Ruler> {
  const isNarrow = sections.every(({ rows }) => /^[ -~…–−]*$/.test(rows.join()));
  return isNarrow ? (text) => text.length : (await import("string-width")).default;
}

/** A path keeps its file's name, if that fits. */
function cut(text: string, width: number, widthOf: Ruler): string {
  if (widthOf(text) <= width) return text;
  const file = FILE_NAME.exec(text.slice(-width))?.[0] ?? "";
  const end = widthOf(file) < width ? file : "";
  const kept = Array.from(text).slice(0, 2 * width);
  while (widthOf(kept.join("") + end) >= width) kept.pop();
  return `${kept.join("")}…${end}`;
}

/** Names give way to fit the terminal, and figures never do. */
function tableOf({ headings, rows, firstFigure }: ReportSection, columns: number, widthOf: Ruler): string[] {
  const lines = [headings, ...rows].map((cells) => cells.map(oneLine));
  const widths = headings.map((_, place) =>
    Math.min(
      WIDEST_NAME,
      lines.reduce((widest, cells) => Math.max(widest, widthOf(cells[place]!)), 0),
    ),
  );
  let excess = widths.reduce((sum, width) => sum + GAP.length + width, 0) - columns;
  for (; excess > 0; excess -= 1) {
    const widest = Math.max(...widths.slice(0, firstFigure));
    if (widest <= NARROWEST_NAME) break;
    widths[widths.indexOf(widest)]! -= 1;
  }
  const padded = (cell: string, place: number): string => {
    const text = cut(cell, widths[place]!, widthOf);
    const padding = " ".repeat(widths[place]! - widthOf(text));
    return place < firstFigure ? text + padding : padding + text;
  };
  return lines.map((cells) => GAP + cells.map(padded).join(GAP));
}

export async function textOf({ title, notes, sections }: Report, columns: number): Promise<string> {
  const widthOf = await rulerFor(sections);
  const blocks = sections.map((section) => [
    section.title,
    ...tableOf(section, columns, widthOf),
    ...(section.notes ?? []).map((note) => GAP + (typeof note === "string" ? oneLine(note) : GAP + oneLine(note.code))),
  ]);
  return `${[[title, ...notes.map(oneLine)], ...blocks].map((lines) => lines.join("\n")).join("\n\n")}\n`;
}

const snakeCase = (field: string): string => field.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
/** These are meant to be read as dates. */
const TIME_FIELDS = new Set(["date", "start", "end", "startedAt", "lastAt"]);

function cellOf(row: Record<string, unknown>, field: string): string {
  const value = row[field] ?? "";
  const isUnpriced = Boolean(row.requests) && row.unpricedRequests === row.requests;
  if (field === "costUsd" && isUnpriced) return "";
  if (typeof value === "number" && !Number.isInteger(value)) return value.toFixed(9);
  return typeof value === "string" && !TIME_FIELDS.has(field) ? asSpreadsheetText(value) : String(value);
}

function csvOf({ fields, rows }: Table): string {
  const cells = rows.map((row) => fields.map((field) => cellOf({ ...row }, field)));
  return `${BYTE_ORDER_MARK}${csvFormatRows([fields.map(snakeCase), ...cells])}\n`;
}

function jsonOf(selection: Selection, { list, rows, extras }: Table): string {
  return `${toJson({ ...selectionJson(selection), totals: totalsOf(selection.sums), ...extras, [list]: rows }, 2)}\n`;
}

export const FORMATS = {
  async text(selection, table) {
    const report = table ? reportOfSection(selection, table.section) : reportOf(selection, { withEachProject: false });
    return [await textOf(report, process.stdout.columns || WIDTH_OFF_TERMINAL)];
  },
  md: (selection, table) => [markdownOf(table ? reportOfSection(selection, table.section) : reportOf(selection))],
  json: (selection, table) => (table ? [jsonOf(selection, table)] : jsonChunks(selection)),
  csv: (selection, table) => (table ? [csvOf(table)] : csvChunks(selection)),
} satisfies Record<string, (selection: Selection, table?: Table) => Iterable<string> | Promise<Iterable<string>>>;
