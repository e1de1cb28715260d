import { range } from "d3-array";
import { createMemo, Index, type JSX, Show } from "solid-js";
import { createWidth } from "../parts.tsx";
import { CursorFrame, type Mark, Swatch } from "./cursor.tsx";
import { createPages } from "./pages.tsx";

const [TOP, GAP, NARROWEST] = [18, 2, 9];
const SHADES = [16, 34, 54, 76, 100];

const colorOf = (shade: number): string => `color-mix(in oklab, var(--series-1) ${shade}%, var(--surface))`;

export interface Square {
  /** Null for a square with no requests. */
  value: number | null;
  text?: string | undefined;
}

/** Squares shaded by value. Time runs along the rows, or down the columns. */
export function HeatGrid(props: {
  label: string;
  columns: number;
  rowNames: string[];
  rowHeight: number;
  runs: "across" | "down";
  /** Null for a square that is not drawn. Squares are numbered in time order. */
  squareAt(index: number): Square | null;
  markAt(index: number): Mark;
  columnName(column: number): string;
  largest: number;
  largestText: string;
}): JSX.Element {
  const [width, measure] = createWidth();
  const rows = (): number => props.rowNames.length;
  const left = (): number => (props.rowNames.some((name) => name.length > 3) ? 46 : 32);
  const pages = createPages(
    () => props.columns,
    () => (props.runs === "down" ? (width() - left()) / NARROWEST : Infinity),
  );
  const columns = (): number => pages.end() - pages.first();
  const skipped = (): number => pages.first() * rows();
  const step = createMemo(() => (width() - left()) / columns());
  const columnOf = (index: number): number => (props.runs === "down" ? Math.floor(index / rows()) : index % columns());
  const rowOf = (index: number): number => (props.runs === "down" ? index % rows() : Math.floor(index / columns()));
  const squares = createMemo(() => range(columns() * rows()).map((index) => props.squareAt(skipped() + index)));
  // By the square root, or one large day would leave all the others pale.
  const shadeOf = (value: number): number =>
    SHADES[Math.min(SHADES.length - 1, Math.floor(Math.sqrt(value / props.largest || 0) * SHADES.length))]!;
  const indexAt = (x: number, y: number): number | null => {
    const [column, row] = [Math.floor((x - left()) / step()), Math.floor((y - TOP) / props.rowHeight)];
    if (column < 0 || column >= columns() || row < 0 || row >= rows()) return null;
    const index = props.runs === "down" ? column * rows() + row : row * columns() + column;
    return squares()[index] ? index : null;
  };

  return (
    <div class="stack tight">
      <CursorFrame
        label={props.label}
        ref={measure}
        width={width()}
        height={TOP + rows() * props.rowHeight}
        count={squares().findLastIndex(Boolean) + 1}
        steps={props.runs === "down" ? [rows(), 1] : [1, columns()]}
        markAt={(index) => props.markAt(skipped() + index)}
        indexAt={indexAt}
        xOf={(index) => left() + (columnOf(index) + 0.5) * step()}
      >
        {(cursor) => (
          <>
            <Index each={range(columns())}>
              {(column) => (
                <text x={left() + column() * step()} y="11">
                  {props.columnName(pages.first() + column())}
                </text>
              )}
            </Index>
            <Index each={props.rowNames}>
              {(name, row) => (
                <text y={TOP + (row + 0.5) * props.rowHeight} dy="0.25em">
                  {name()}
                </text>
              )}
            </Index>
            <Index each={squares()}>
              {(square, index) => (
                <Show when={square()}>
                  {(drawn) => (
                    <g
                      transform={`translate(${left() + columnOf(index) * step()} ${TOP + rowOf(index) * props.rowHeight})`}
                    >
                      <rect
                        classList={{ "history-picked": cursor() === index }}
                        width={step() - GAP}
                        height={props.rowHeight - GAP}
                        rx="2"
                        fill={drawn().value === null ? "var(--sunken)" : colorOf(shadeOf(drawn().value!))}
                      />
                      <Show when={drawn().text}>
                        <text
                          class={shadeOf(drawn().value ?? 0) > 60 ? "history-on-strong" : "history-on-pale"}
                          x={(step() - GAP) / 2}
                          y={props.rowHeight / 2}
                          dy="0.25em"
                          text-anchor="middle"
                        >
                          {drawn().text}
                        </text>
                      </Show>
                    </g>
                  )}
                </Show>
              )}
            </Index>
          </>
        )}
      </CursorFrame>
      <p class="history-scale muted small">
        Less&nbsp; <Index each={SHADES}>{(shade) => <Swatch color={colorOf(shade())} />}</Index> up to{" "}
        {props.largestText}
      </p>
      <pages.Buttons />
    </div>
  );
}
