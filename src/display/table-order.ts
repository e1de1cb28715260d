export type SortKey = number | string | null;

export interface TableSort {
  column: string;
  descending: boolean;
}

const isUnknown = (key: SortKey): boolean => key === null || Number.isNaN(key);

/** A stable sort. Text ignores case, and what is unknown (null or NaN) comes last in both directions. */
export function sortRows<Row>(rows: readonly Row[], keyOf: (row: Row) => SortKey, descending: boolean): Row[] {
  const keys = rows.map(keyOf).map((key) => (typeof key === "string" ? key.toLowerCase() : key));
  const direction = descending ? -1 : 1;
  const compare = (a: number, b: number): number => {
    const [first, second] = [keys[a]!, keys[b]!];
    if (isUnknown(first) || isUnknown(second)) return Number(isUnknown(first)) - Number(isUnknown(second));
    return first === second ? 0 : first < second ? -direction : direction;
  };
  return [...rows.keys()].toSorted(compare).map((index) => rows[index]!);
}

/** The rows whose text holds every word of `filter`, in any case. */
export function filterRows<Row>(rows: readonly Row[], textOf: (row: Row) => string, filter: string): readonly Row[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return rows;
  return rows.filter((row) => {
    const text = textOf(row).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
