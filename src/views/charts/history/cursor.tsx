import { createSignal, Index, type JSX, Show } from "solid-js";
import { ChartTip, stepByKey } from "../parts.tsx";
import "../chart.css";
import "./history-charts.css";

/** What a chart says about one of its bars or squares. */
export interface Mark {
  title: string;
  lines: { text: string; color?: string }[];
  /** Its sessions. Missing if it has none. */
  href?: string | undefined;
}

/** A chart whose marks can be pointed at, stepped through by keyboard, and opened. */
export function CursorFrame(props: {
  label: string;
  ref(element: Element): void;
  width: number;
  height: number;
  count: number;
  /** How far the left and right arrows move, and how far up and down. */
  steps: [across: number, down: number];
  markAt(index: number): Mark;
  indexAt(x: number, y: number): number | null;
  xOf(index: number): number;
  children: (cursor: () => number | null) => JSX.Element;
}): JSX.Element {
  const [chosen, setChosen] = createSignal<number | null>(null);
  const clamp = (index: number): number => Math.max(0, Math.min(props.count - 1, index));
  const cursor = (): number | null => (chosen() === null ? null : clamp(chosen()!));
  const focused = (): number => clamp(chosen() ?? Infinity);
  const mark = (): Mark => props.markAt(focused());
  const point = (event: MouseEvent & { currentTarget: Element }): number | null => {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    return setChosen(props.indexAt(event.clientX - left, event.clientY - top));
  };
  const open = (): void => {
    const { href } = mark();
    if (href) location.hash = href;
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const [across, down] = props.steps;
    const arrows = { ArrowLeft: -across, ArrowRight: across, ArrowUp: -down, ArrowDown: down };
    if (event.key === "Enter") open();
    stepByKey(event, focused(), props.count - 1, setChosen, arrows);
  };

  return (
    <div
      class="chart history-chart"
      classList={{ opens: cursor() !== null && Boolean(mark().href) }}
      ref={props.ref}
      style={{ height: `${props.height}px` }}
      role="slider"
      tabIndex={0}
      aria-label={`${props.label}. Arrow keys move, and Enter lists the sessions.`}
      aria-valuemin={1}
      aria-valuemax={props.count}
      aria-valuenow={focused() + 1}
      aria-valuetext={`${mark().title}: ${mark()
        .lines.map(({ text }) => text)
        .join(", ")}`}
      onPointerMove={point}
      onPointerLeave={() => setChosen(null)}
      onClick={(event) => point(event) !== null && open()}
      onFocus={() => setChosen(focused())}
      onBlur={() => setChosen(null)}
      onKeyDown={onKeyDown}
    >
      <Show when={props.width > 0}>
        <svg width={props.width} height={props.height} aria-hidden="true">
          {props.children(cursor)}
        </svg>
        <Show when={cursor() !== null}>
          <ChartTip x={props.xOf(focused())} width={props.width}>
            <strong>{mark().title}</strong>
            <Index each={mark().lines}>
              {(line) => (
                <p>
                  <Show when={line().color}>{(color) => <Swatch color={color()} />}</Show>
                  {line().text}
                </p>
              )}
            </Index>
          </ChartTip>
        </Show>
      </Show>
    </div>
  );
}

export function Swatch(props: { color: string }): JSX.Element {
  return <span class="history-swatch" style={{ background: props.color }} />;
}
