import stringWidth from "string-width";
import type { Report, Section } from "../../src/history/report.ts";

const GAP = "  ";
const NARROWEST_NAME = 12;
const WIDEST_NAME = 48;

// Direction overrides would reorder the rest of the row.
const oneLine = (text: string): string => text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ");

function cut(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  const kept = Array.from(text).slice(0, 2 * width);
  while (stringWidth(kept.join("")) >= width) kept.pop();
  return `${kept.join("")}…`;
}

/** Names give way to fit the terminal, and figures never do. */
function tableOf({ headings, rows, firstFigure }: Section, columns: number): string[] {
  const lines = [headings, ...rows].map((cells) => cells.map(oneLine));
  const widths = headings.map((_, place) =>
    Math.min(
      WIDEST_NAME,
      lines.reduce((widest, cells) => Math.max(widest, stringWidth(cells[place]!)), 0),
    ),
  );
  let excess = widths.reduce((sum, width) => sum + GAP.length + width, 0) - columns;
  for (; excess > 0; excess -= 1) {
    const widest = Math.max(...widths.slice(0, firstFigure));
    if (widest <= NARROWEST_NAME) break;
    widths[widths.indexOf(widest)]! -= 1;
  }
  const padded = (cell: string, place: number): string => {
    const text = cut(cell, widths[place]!);
    const padding = " ".repeat(widths[place]! - stringWidth(text));
    return place < firstFigure ? text + padding : padding + text;
  };
  return lines.map((cells) => GAP + cells.map(padded).join(GAP));
}

export function textOf({ title, notes, sections }: Report, columns: number): string {
  const blocks = sections.map((section) => [
    section.title,
    ...tableOf(section, columns),
    ...(section.notes ?? []).map((note) => GAP + oneLine(note)),
  ]);
  return `${[[title, ...notes.map(oneLine)], ...blocks].map((lines) => lines.join("\n")).join("\n\n")}\n`;
}
