import { type Accessor, createSignal, Index, type JSX, onCleanup } from "solid-js";

/** An element's width in pixels, 0 until it is laid out, and the `ref` that measures it. */
export function createWidth(): [Accessor<number>, (element: Element) => void] {
  const [width, setWidth] = createSignal(0);
  const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
  onCleanup(() => observer.disconnect());
  return [width, (element) => observer.observe(element)];
}

/** A line across the chart for each value, labelled on its left. */
export function ValueGrid(props: {
  values: number[];
  y(value: number): number;
  left: number;
  right: number;
  format(value: number): string;
}): JSX.Element {
  return (
    <Index each={props.values}>
      {(value) => (
        <g transform={`translate(0 ${props.y(value())})`}>
          <line class="chart-grid" x1={props.left} x2={props.right} />
          <text x={props.left - 6} dy="0.32em" text-anchor="end">
            {props.format(value())}
          </text>
        </g>
      )}
    </Index>
  );
}

const GAP = 12;

/** What a chart says about the point at `x`, on whichever side of it has more room. */
export function ChartTip(props: { x: number; width: number; children: JSX.Element }): JSX.Element {
  const style = (): JSX.CSSProperties => ({
    ...(props.x > props.width / 2 ? { right: `${props.width - props.x + GAP}px` } : { left: `${props.x + GAP}px` }),
    "max-width": `${Math.max(props.x, props.width - props.x) - GAP}px`,
  });
  return (
    <div class="chart-tip" style={style()}>
      {props.children}
    </div>
  );
}

const SLIDER: Record<string, number> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
  PageDown: -10,
  PageUp: 10,
};

/** Moves a cursor between 0 and `last` as a slider's keys do. */
export function stepByKey(
  event: KeyboardEvent,
  from: number,
  last: number,
  moveTo: (index: number) => void,
  steps = SLIDER,
): void {
  const step = { Home: -Infinity, End: Infinity }[event.key] ?? steps[event.key];
  if (step === undefined || event.altKey || event.metaKey) return;
  event.preventDefault();
  moveTo(Math.max(0, Math.min(last, from + step)));
}
