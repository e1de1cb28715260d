import { type Accessor, createMemo, createSignal, type JSX } from "solid-js";
import { changeQuery, route } from "../../state/route.ts";
import type { TablePage, TableQuery } from "../../text/pager.ts";
import type { TableSort } from "../../text/tables.ts";
import { type FrameColumn, TableFrame, type TableLook } from "./table-frame.tsx";
import { createTableState } from "./table-state.ts";

/** Rows are fetched in whole blocks, so that most scrolling asks for nothing. */
const BLOCK = 60;

export interface Paging {
  query: Accessor<TableQuery>;
  select(id: string): void;
  setSort(sort: TableSort): void;
  setFilter(filter: string): void;
  setRange(from: number, to: number): void;
}

/** Its sort and filter live in the address. So does the row last opened, under `rowKey`, and Back returns to it. */
export function createPaging(initialSort: TableSort, rowKey: string): Paging {
  const { sort, setSort, filter, setFilter } = createTableState("");
  const [range, setRange] = createSignal({ from: 0, to: BLOCK });
  return {
    query: () => ({
      sort: sort() ?? initialSort,
      filter: filter(),
      selected: route().query.get(rowKey) ?? "",
      ...range(),
    }),
    select: (id) => changeQuery({ [rowKey]: id }),
    setSort,
    setFilter,
    setRange: (from, to) => setRange({ from: from - (from % BLOCK), to: Math.max(1, Math.ceil(to / BLOCK)) * BLOCK }),
  };
}

/** A table that a worker sorts and filters, so that the page holds only the rows around those in view. */
export function PagedTable<Row extends { id: string }>(
  props: TableLook<Row> & { columns: FrameColumn<Row>[]; paging: Paging; page: TablePage<Row> | undefined },
): JSX.Element {
  const page = createMemo(() => props.page);
  return (
    <TableFrame<Row, FrameColumn<Row>>
      {...props}
      isSortable={() => true}
      sort={props.paging.query().sort}
      onSort={props.paging.setSort}
      filter={props.paging.query().filter}
      onFilter={props.paging.setFilter}
      count={page()?.count ?? 0}
      total={page()?.total ?? 0}
      rowAt={(position) => page()?.rows[position - page()!.from]}
      onOpen={({ id }) => props.paging.select(id)}
      onRange={props.paging.setRange}
      selectedAt={page()?.selectedAt}
      selection={page()?.selected}
    />
  );
}
