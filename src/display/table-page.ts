import { filterRows, type SortKey, sortRows, type TableSort } from "./table-order.ts";

export interface TableQuery {
  sort: TableSort;
  filter: string;
  from: number;
  to: number;
  /** The id of a row to find, or "". */
  selected: string;
}

/** The part of a long table that is on screen. */
export interface TablePage<Row> {
  /** The number of rows after and before filtering. */
  count: number;
  total: number;
  from: number;
  rows: Row[];
  /** -1 if the row is not among those that the filter lets through. */
  selectedAt: number;
  selected: string;
}

export interface TableRules<Row> {
  sortKeys: Record<string, (row: Row) => SortKey>;
  textOf(row: Row): string;
  /** Such rows stay on top in any order. */
  isPinned?(row: Row): boolean;
}

/** Answers queries about one list of rows. Scrolling doesn't sort them again. */
export function pagerOf<Row extends { id: string }>(
  rows: readonly Row[],
  rules: TableRules<Row>,
): (query: TableQuery) => TablePage<Row> {
  let ordered: { key: string; rows: readonly Row[] } | undefined;
  const order = ({ sort, filter }: TableQuery): Row[] => {
    const found = filterRows(rows, rules.textOf, filter);
    // Among equals, a descending order shows the latest first.
    const sorted = sortRows(
      sort.descending ? found.toReversed() : found,
      rules.sortKeys[sort.column] ?? (() => null),
      sort.descending,
    );
    const { isPinned } = rules;
    return isPinned ? [...sorted.filter(isPinned), ...sorted.filter((row) => !isPinned(row))] : sorted;
  };
  return (query) => {
    const key = JSON.stringify([query.sort, query.filter]);
    if (ordered?.key !== key) ordered = { key, rows: order(query) };
    return {
      count: ordered.rows.length,
      total: rows.length,
      from: query.from,
      selected: query.selected,
      rows: ordered.rows.slice(query.from, query.to),
      selectedAt: query.selected ? ordered.rows.findIndex(({ id }) => id === query.selected) : -1,
    };
  };
}
