import { scaleLinear } from "d3-scale";
import { type Accessor, createMemo, Index, type JSX, Show } from "solid-js";
import type { RequestSeries } from "../../basics/session.ts";
import { ChartTip, createWidth, stepByKey } from "./parts.tsx";
import { pointAt, type Scale } from "./plot.ts";
import type { Interval, TimeAxis } from "./time-axis.ts";
import "./chart.css";

const TICK_GAP = 130;

/** What the tracks of one chart share. */
export interface Frame {
  element: HTMLElement;
  axis: Accessor<TimeAxis>;
  /** From a position on the axis to a pixel. */
  x: Accessor<Scale>;
  left: number;
  right: Accessor<number>;
}

export interface TimeChartProps {
  label: string;
  series: RequestSeries;
  axis: TimeAxis;
  span: Interval;
  /** The room on the left for names and values, in pixels. */
  gutter: number;
  cursor: number | null;
  onCursor(index: number | null, by: "pointer" | "keyboard"): void;
  /** A request in words, for a screen reader. */
  describe(index: number): string;
  /** Shown beside the cursor. */
  tip: JSX.Element;
  children(frame: Frame): JSX.Element;
}

/** Tracks over one axis of time, with one cursor. To the keyboard it is a slider over the requests. */
export function TimeChart(props: TimeChartProps): JSX.Element {
  let element!: HTMLDivElement;
  const [width, measure] = createWidth();
  const x = createMemo(() => scaleLinear(props.span, [props.gutter, width()]));
  const last = (): number => props.series.length - 1;
  const focused = (): number => Math.min(props.cursor ?? props.axis.requestsIn(props.span)[1], last());
  const cursorAt = (): number => x()(props.axis.positions[focused()]!);
  const point = ({ clientX }: PointerEvent): void => {
    const pixel = clientX - element.getBoundingClientRect().left;
    props.onCursor(pointAt(pixel, x(), props.axis.positions, props.series.context), "pointer");
  };
  return (
    <div
      class="chart time-chart"
      ref={(own) => measure((element = own))}
      style={{ "--gutter": `${props.gutter}px` }}
      role="slider"
      tabIndex={0}
      aria-label={props.label}
      aria-valuemin={1}
      aria-valuemax={last() + 1}
      aria-valuenow={focused() + 1}
      aria-valuetext={props.describe(focused())}
      on:pointermove={point}
      on:pointerdown={point}
      // A finger leaves as soon as it is lifted, which is when its owner wants to read.
      onPointerLeave={({ pointerType }) => pointerType === "touch" || props.onCursor(null, "pointer")}
      onBlur={() => props.onCursor(null, "pointer")}
      onKeyDown={(event) => {
        if (event.key === "Escape") props.onCursor(null, "pointer");
        stepByKey(event, focused(), last(), (index) => props.onCursor(index, "keyboard"));
      }}
    >
      <div aria-hidden="true" style={{ visibility: width() > 0 ? undefined : "hidden" }}>
        {props.children({ element, axis: () => props.axis, x, left: props.gutter, right: width })}
        <div class="time-ticks">
          <Index each={props.axis.ticks(props.span, Math.max(2, Math.floor((width() - props.gutter) / TICK_GAP)))}>
            {(tick) => <span style={{ left: `${x()(tick().position)}px` }}>{tick().label}</span>}
          </Index>
        </div>
        <Show when={props.cursor !== null && cursorAt() >= props.gutter && cursorAt() <= width()}>
          <div class="time-cursor" style={{ translate: `${cursorAt()}px` }} />
          <ChartTip x={cursorAt()} width={width()}>
            {props.tip}
          </ChartTip>
        </Show>
      </div>
    </div>
  );
}
