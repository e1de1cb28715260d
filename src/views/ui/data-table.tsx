import { createMemo, type JSX, Show } from "solid-js";
import { formatCount } from "../../text/format.ts";
import { filterRows, type SortKey, sortRows, type TableSort } from "../../text/tables.ts";
import { Button } from "./button.tsx";
import { type FrameColumn, TableFrame, type TableLook } from "./table-frame.tsx";
import { createTableState } from "./table-state.ts";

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
  /** Shows only this many rows, and no filter, until the user asks for all. */
  firstRows?: number;
  /** Keeps its sort, filter and unfolding in the address, under keys that start with this. */
  address?: string;
}

/** A table that sorts and filters. When it is long, only the rows in view are in the page. */
export function DataTable<Row extends object>(props: DataTableProps<Row>): JSX.Element {
  const { sort: chosenSort, setSort, filter, setFilter, isUnfolded, setUnfolded } = createTableState(props.address);
  const sort = (): TableSort | undefined => chosenSort() ?? props.initialSort;
  const rows = createMemo(() => props.rows);
  const sorted = createMemo(() => {
    const sortKey = props.columns.find(({ id }) => id === sort()?.column)?.sortKey;
    return sortKey ? sortRows(rows(), sortKey, sort()!.descending) : rows();
  });
  const canFold = (): boolean => rows().length > (props.firstRows ?? Infinity) + 1;
  const isWhole = (): boolean => props.firstRows === undefined || (isUnfolded() && canFold());
  const shown = createMemo(() => {
    if (!isWhole()) return canFold() ? sorted().slice(0, props.firstRows) : sorted();
    return props.filterText ? filterRows(sorted(), props.filterText, filter()) : sorted();
  });
  return (
    <TableFrame<Row, Column<Row>>
      {...props}
      isSortable={(column) => Boolean(column.sortKey)}
      sort={sort()}
      onSort={setSort}
      filter={props.filterText && isWhole() ? filter() : undefined}
      onFilter={setFilter}
      count={shown().length}
      total={isWhole() ? rows().length : shown().length}
      rowAt={(position) => shown()[position]}
    >
      <Show when={canFold()}>
        <div>
          <Button
            class="quiet data-table-fold"
            label={isUnfolded() ? "Show fewer" : `Show all ${formatCount(rows().length)}`}
            aria-expanded={isUnfolded()}
            onClick={() => setUnfolded(!isUnfolded())}
          />
        </div>
      </Show>
    </TableFrame>
  );
}
