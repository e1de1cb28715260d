import { range, sum } from "d3-array";
import { createEffect, createMemo, createSignal, For, type JSX, on, Show } from "solid-js";
import { formatCount } from "../../text/format.ts";
import type { TableSort } from "../../text/tables.ts";
import { Button } from "./button.tsx";
import "./data-table.css";

/** Up to this many rows are all in the page, where the browser's own search finds them. */
const MOST_PLAIN_ROWS = 60;
const ROW_REMS = 2.125;
/** A shorter table is read at a glance, and has no filter. */
const MOST_UNFILTERED = 8;
/** The frame is never taller than this many rows, so no measuring is needed. */
const ROWS_IN_VIEW = 20;
const SPARE_ROWS = 10;
const NUMBER_WIDTH = 6;
const LEAST_FILL_WIDTH = 8;

/** Lets the keyboard pass what holds too many links to tab through. Its button shows only while it has the focus. */
function Skippable(props: { name: string; when: boolean; children: JSX.Element }): JSX.Element {
  let end!: HTMLSpanElement;
  return (
    <>
      <Show when={props.when}>
        <Button class="skip" label={`Skip ${props.name}`} onClick={() => end.focus({ preventScroll: true })} />
      </Show>
      {props.children}
      <span ref={end} class="visually-hidden" tabIndex={-1} hidden={!props.when}>
        End of {props.name}
      </span>
    </>
  );
}

export interface FrameColumn<Row> {
  id: string;
  label: string;
  /** Explains the heading. */
  hint?: string;
  cell(row: Row): JSX.Element;
  /** Makes the cell a link. */
  href?(row: Row): string | undefined;
  /** The cell's tooltip, for text that may be cut. */
  title?(row: Row): string | undefined;
  /** Right-aligned, and sorts largest first. */
  numeric?: boolean;
  /** In em. Numbers default to 6. Text columns without one share the spare width. */
  width?: number;
  /** Takes the place of `width` in a narrow table. In a medium one, it is the least room that a sharing column asks for. */
  narrowWidth?: number;
  /** Left out of a table under 34 em. Otherwise a table that doesn't fit scrolls sideways. */
  wideOnly?: boolean;
  /** Left out under 60 em. */
  widestOnly?: boolean;
  footer?(): JSX.Element;
}

export interface TableLook<Row> {
  /** The table's accessible name. */
  label: string;
  /** Such as `{ "data-tokens": 12 }`. */
  rowAttributes?(row: Row): Record<string, string | number | undefined>;
  /** Shown under the headings when there are no rows. */
  empty?: JSX.Element;
  /** Controls beside the filter. */
  actions?: JSX.Element;
}

interface FrameProps<Row, Column> extends TableLook<Row> {
  columns: Column[];
  isSortable(column: Column): boolean;
  sort: TableSort | undefined;
  onSort(sort: TableSort): void;
  /** Undefined for a table with no filter. */
  filter: string | undefined;
  onFilter(filter: string): void;
  /** The number of rows after and before filtering. */
  count: number;
  total: number;
  /** Undefined while the row is on its way. */
  rowAt(position: number): Row | undefined;
  /** One of its links was followed. */
  onOpen?(row: Row): void;
  onRange?(from: number, to: number): void;
  /** The row to mark, if not negative. It is scrolled to once for each `selection`. */
  selectedAt?: number;
  selection?: unknown;
  /** Goes under the table. */
  children?: JSX.Element;
}

const widthOf = <Row,>(column: FrameColumn<Row>): number | undefined =>
  column.width ?? (column.numeric ? NUMBER_WIDTH : undefined);
const classesOf = <Row,>(column: FrameColumn<Row>) => ({
  number: column.numeric,
  "wide-only": column.wideOnly,
  "widest-only": column.widestOnly,
});
const mediumWidthOf = <Row,>(column: FrameColumn<Row>): number | undefined =>
  column.widestOnly ? 0 : (widthOf(column) ?? column.narrowWidth);
const narrowWidthOf = <Row,>(column: FrameColumn<Row>): number | undefined =>
  column.wideOnly || column.widestOnly ? 0 : (column.narrowWidth ?? widthOf(column));
const inEm = (width: number | undefined): string => (width === undefined ? "auto" : `${width}em`);
const leastWidthOf = (widths: (number | undefined)[]): string =>
  inEm(sum(widths, (width) => width ?? LEAST_FILL_WIDTH));

function Cell<Row>(props: { column: FrameColumn<Row>; row: Row; onOpen?(row: Row): void }): JSX.Element {
  return (
    <td classList={classesOf(props.column)} title={props.column.title?.(props.row)}>
      <Show when={props.column.href?.(props.row)} fallback={props.column.cell(props.row)}>
        {(href) => (
          <a href={href()} onClick={() => props.onOpen?.(props.row)}>
            {props.column.cell(props.row)}
          </a>
        )}
      </Show>
    </td>
  );
}

/** Draws a table whose rows are sorted and filtered elsewhere. Most views want `DataTable`. */
export function TableFrame<Row extends object, Column extends FrameColumn<Row>>(
  props: FrameProps<Row, Column>,
): JSX.Element {
  let frame!: HTMLDivElement;
  const rowHeight = Math.round(ROW_REMS * Number.parseFloat(getComputedStyle(document.documentElement).fontSize));
  const [scrolled, setScrolled] = createSignal(0);

  const isLong = createMemo(() => props.count > MOST_PLAIN_ROWS);
  const top = (): number => Math.min(Math.floor(scrolled() / rowHeight), props.count - ROWS_IN_VIEW);
  const from = createMemo(() => (isLong() ? Math.max(0, top() - SPARE_ROWS) : 0));
  const to = createMemo(() => (isLong() ? Math.min(props.count, top() + ROWS_IN_VIEW + SPARE_ROWS) : props.count));
  createEffect(() => props.onRange?.(from(), to()));

  const scrollTo = (offset: number): void => {
    frame.scrollTop = offset;
    setScrolled(frame.scrollTop);
  };
  const isSelectionShown = createMemo(() => (props.selectedAt ?? -1) >= 0);
  const selection = createMemo(() => props.selection);
  createEffect(
    on([selection, isSelectionShown], ([, isShown]) => {
      if (!isShown) return;
      if (isLong()) scrollTo((props.selectedAt! + 1) * rowHeight - frame.clientHeight / 2);
      // The row is drawn once this effect has ended.
      queueMicrotask(() => frame.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }));
    }),
  );
  // A filter that is set must stay within reach.
  const hasFilter = createMemo(
    () => props.filter !== undefined && (props.total > MOST_UNFILTERED || props.filter !== ""),
  );
  const sortBy = (column: Column): void => {
    const descending = props.sort?.column === column.id ? !props.sort.descending : Boolean(column.numeric);
    props.onSort({ column: column.id, descending });
    scrollTo(0);
  };
  const orderOf = (column: Column): "ascending" | "descending" | undefined =>
    props.sort?.column === column.id ? (props.sort.descending ? "descending" : "ascending") : undefined;

  return (
    <div class="stack tight">
      <Show when={hasFilter() || "actions" in props}>
        <div class="row">
          <Show when={hasFilter()}>
            <input
              type="search"
              class="data-table-filter"
              placeholder="Filter"
              aria-label={`Filter ${props.label.toLowerCase()}`}
              value={props.filter}
              onInput={(event) => {
                props.onFilter(event.currentTarget.value);
                scrollTo(0);
              }}
            />
          </Show>
          {props.actions}
          <span class="muted small" aria-live="polite">
            {props.count < props.total ? `${formatCount(props.count)} of ${formatCount(props.total)}` : ""}
          </span>
        </div>
      </Show>
      <Skippable name={props.label.toLowerCase()} when={isLong()}>
        <div
          ref={frame}
          class="data-table"
          classList={{ long: isLong() }}
          role="group"
          aria-label="Scrolling table"
          tabIndex={0}
          style={{
            "--row-height": `${rowHeight}px`,
            "--rows-in-view": ROWS_IN_VIEW,
            "--rows-above": from(),
            "--rows-below": props.count - to(),
            "--least-width": leastWidthOf(props.columns.map(widthOf)),
            "--least-medium-width": leastWidthOf(props.columns.map(mediumWidthOf)),
            "--least-narrow-width": leastWidthOf(props.columns.map(narrowWidthOf)),
          }}
          onScroll={() => setScrolled(frame.scrollTop)}
        >
          <table aria-label={props.label} aria-rowcount={isLong() ? props.count + 1 : undefined}>
            <thead>
              <tr aria-rowindex={isLong() ? 1 : undefined}>
                <For each={props.columns}>
                  {(column) => (
                    <th
                      scope="col"
                      classList={classesOf(column)}
                      style={{
                        "--width": inEm(widthOf(column)),
                        "--narrow-width": inEm(widthOf(column) && narrowWidthOf(column)),
                      }}
                      aria-sort={orderOf(column)}
                      title={column.hint}
                    >
                      <Show when={props.isSortable(column)} fallback={<span>{column.label}</span>}>
                        <button type="button" onClick={() => sortBy(column)}>
                          {column.label}
                        </button>
                      </Show>
                    </th>
                  )}
                </For>
              </tr>
            </thead>
            <tbody>
              <For each={range(from(), to())}>
                {(position) => {
                  const row = createMemo(() => props.rowAt(position));
                  return (
                    <tr
                      aria-rowindex={isLong() ? position + 2 : undefined}
                      aria-current={position === props.selectedAt ? "true" : undefined}
                      {...(row() && props.rowAttributes?.(row()!))}
                    >
                      <Show when={row()} fallback={<td aria-busy="true" />}>
                        {(known) => (
                          <For each={props.columns}>
                            {(column) => <Cell column={column} row={known()} onOpen={props.onOpen} />}
                          </For>
                        )}
                      </Show>
                    </tr>
                  );
                }}
              </For>
            </tbody>
            <Show when={props.count > 0 && props.columns.some((column) => column.footer)}>
              <tfoot>
                <tr>
                  <For each={props.columns}>
                    {(column) => <td classList={classesOf(column)}>{column.footer?.()}</td>}
                  </For>
                </tr>
              </tfoot>
            </Show>
          </table>
        </div>
      </Skippable>
      <Show when={props.count === 0}>
        <div class="empty">{props.total > 0 ? "Nothing matches. Change or clear the filter." : props.empty}</div>
      </Show>
      {props.children}
    </div>
  );
}
