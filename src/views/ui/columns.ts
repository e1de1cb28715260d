// Kinds of column that many tables have.
import type { Cost } from "../../basics/call.ts";
import { formatCost, formatCount, formatShortCost } from "../../text/format.ts";
import type { Column } from "./data-table.tsx";

type More<Row> = Partial<Column<Row>>;

/** Its tooltip has the whole text, since the cell may cut it. */
export function textColumn<Row>(label: string, textOf: (row: Row) => string, more?: More<Row>): Column<Row> {
  return { id: label, label, cell: textOf, title: textOf, sortKey: textOf, ...more };
}

/** A right-aligned figure. */
export function figureColumn<Row>(id: string, label: string, cell: Column<Row>["cell"], more?: More<Row>): Column<Row> {
  return { id, label, numeric: true, cell, ...more };
}

export const countColumn = <Row>(label: string, countOf: (row: Row) => number, more?: More<Row>): Column<Row> =>
  figureColumn(label, label, (row) => formatCount(countOf(row)), { sortKey: countOf, ...more });

export const costColumn = <Row extends Cost>(more?: More<Row>): Column<Row> =>
  figureColumn("Cost", "Cost", formatShortCost, { title: formatCost, sortKey: (row) => row.costUsd, ...more });

export const BY_COST = { column: "Cost", descending: true };
