import { createMemo, createSignal, type JSX } from "solid-js";
import { filterRows, type SortKey, sortRows, type TableSort } from "../../display/table-order.ts";
import { type FrameColumn, TableFrame, type TableLook } from "./table-frame.tsx";

export interface Column<Row> extends FrameColumn<Row> {
  /** Makes the column sortable. */
  sortKey?(row: Row): SortKey;
}

export interface DataTableProps<Row> extends TableLook<Row> {
  rows: readonly Row[];
  columns: Column<Row>[];
  /** Without it, rows keep their order until a heading is pressed. */
  initialSort?: TableSort;
  /** Adds a filter, which searches this text. */
  filterText?(row: Row): string;
}

/** A table that sorts and filters. When it is long, only the rows in view are in the page. */
export function DataTable<Row>(props: DataTableProps<Row>): JSX.Element {
  const [chosenSort, setSort] = createSignal<TableSort>();
  const [filter, setFilter] = createSignal("");
  const sort = (): TableSort | undefined => chosenSort() ?? props.initialSort;
  const rows = createMemo(() => props.rows);
  const sorted = createMemo(() => {
    const sortKey = props.columns.find(({ id }) => id === sort()?.column)?.sortKey;
    return sortKey ? sortRows(rows(), sortKey, sort()!.descending) : rows();
  });
  const shown = createMemo(() => (props.filterText ? filterRows(sorted(), props.filterText, filter()) : sorted()));
  return (
    <TableFrame<Row, Column<Row>>
      {...props}
      isSortable={(column) => Boolean(column.sortKey)}
      sort={sort()}
      onSort={setSort}
      filter={props.filterText ? filter() : undefined}
      onFilter={setFilter}
      count={shown().length}
      total={rows().length}
      rowAt={(position) => shown()[position]}
      selectedAt={-1}
      selection={undefined}
    />
  );
}
