/** Rows turned sideways. Thousands of them cross between threads several times faster so. */
export type Columns<Row> = { [Key in keyof Row]: Row[Key][] };

/** Every row must have the first one's keys. */
export function columnsOf<Row extends object>(rows: Row[]): Columns<Row> {
  const keys = Object.keys(rows[0] ?? {}) as (keyof Row)[];
  return Object.fromEntries(keys.map((key) => [key, rows.map((row) => row[key])])) as Columns<Row>;
}

export function rowsOf<Row extends object>(columns: Columns<Row>): Row[] {
  const rows: Partial<Row>[] = [];
  for (const key of Object.keys(columns) as (keyof Row)[])
    columns[key].forEach((value, place) => ((rows[place] ??= {})[key] = value));
  return rows as Row[];
}
