import { max } from "d3-array";
import { scaleLinear } from "d3-scale";
import { type Accessor, createMemo, createUniqueId, Index, type JSX, Show } from "solid-js";
import { ValueGrid } from "./parts.tsx";
import { barsOf, type Layer, pointsOf, type Scale, stepsPath } from "./plot.ts";
import type { Interval } from "./time-axis.ts";
import type { Frame } from "./time-chart.tsx";

/** In pixels: a lower graph has no grid, and a lower zone no name. */
const LEAST_WITH_GRID = 80;
const LEAST_NAMED_ZONE = 13;
/** In pixels: a narrower gutter has only a threshold's figure, and a label needs this much height. */
const LEAST_WORDY_GUTTER = 70;
const LABEL_HEIGHT = 13;

/** One layer as a track. It draws at most four points to a pixel, and moving the cursor redraws none. */
export function Graph(props: {
  frame: Frame;
  layer: Layer;
  height: number;
  /** The room above the highest value, in pixels. */
  headroom: number;
  /** Drawn over it. */
  children?(y: Accessor<Scale>): JSX.Element;
}): JSX.Element {
  const { x, axis, left, right } = props.frame;
  const paint = createUniqueId();
  const pointsIn = (values: Float64Array | undefined): Interval[] =>
    values && right() > left ? pointsOf(values, axis().positions, x()) : [];
  const steps = createMemo(() => pointsIn(props.layer.steps));
  const bars = createMemo(() => pointsIn(props.layer.bars));
  const highest = createMemo(() => max([...steps(), ...bars()], ([, value]) => value) ?? 0);
  const top = (): number => Math.max(0, props.layer.top?.(highest()) ?? highest());
  const y = createMemo(() => scaleLinear([0, top() || 1], [props.height, props.headroom]));
  const line = createMemo(() => stepsPath(steps(), y(), right()));
  const drawnBars = createMemo(() => barsOf(bars(), y()));
  const thresholds = createMemo(() =>
    (["warn", "critical"] as const)
      .map((level) => ({ level, at: props.layer.thresholds?.[level] ?? Infinity }))
      .filter(({ at }) => at <= top()),
  );
  const zones = (): { name: string; base: number; top: number }[] =>
    (props.layer.zones ?? [])
      .map(({ name, from }, at, all) => ({
        name,
        base: y()(from),
        top: Math.max(0, y()(all[at + 1]?.from ?? 2 * top())),
      }))
      .filter(({ base }) => base > 0);
  const isCrowded = (value: number, others: { at: number }[]): boolean =>
    others.some(({ at }) => Math.abs(y()(at) - y()(value)) < LABEL_HEIGHT);
  const hasGrid = (): boolean => props.height >= LEAST_WITH_GRID;

  return (
    <div class="track" style={{ height: `${props.height}px`, "--series": `var(--series-${props.layer.color})` }}>
      <Show when={!hasGrid()}>
        <span class="track-name">
          {props.layer.name}
          <small>{top() > 0 && `to ${props.layer.format(top())}`}</small>
        </span>
      </Show>
      <svg width={right()} height={props.height}>
        <linearGradient id={paint} gradientUnits="userSpaceOnUse" x2="0" y1={props.height} y2="0">
          <stop stop-color="var(--series)" />
          <Index each={thresholds()}>
            {(threshold, at) => (
              <Index each={[at > 0 ? "warn" : "series", threshold().level]}>
                {(color) => <stop offset={1 - y()(threshold().at) / props.height} stop-color={`var(--${color()})`} />}
              </Index>
            )}
          </Index>
        </linearGradient>
        <Index each={zones()}>
          {(zone) => (
            <g class="chart-zone" transform={`translate(${left} ${zone().top})`}>
              <rect width={Math.max(0, right() - left)} height={Math.max(0, zone().base - zone().top)} />
              <text x={right() - left - 4} y="11" text-anchor="end">
                {zone().base - zone().top >= LEAST_NAMED_ZONE && zone().name}
              </text>
            </g>
          )}
        </Index>
        <Show when={hasGrid()}>
          <ValueGrid
            values={y()
              .ticks(3)
              .slice(1)
              .filter((value) => !isCrowded(value, thresholds()))}
            y={y()}
            left={left}
            right={right()}
            format={props.layer.format}
          />
        </Show>
        <Show when={line()}>
          <path class="chart-steps-area" fill={`url(#${paint})`} d={`${line()}V${props.height}H${steps()[0]?.[0]}`} />
          <path class="chart-steps" stroke={`url(#${paint})`} d={line()} />
        </Show>
        <path class="chart-bars" stroke-width={drawnBars().width} d={drawnBars().path} />
        <Index each={thresholds()}>
          {(threshold, at) => (
            <g class="chart-threshold" data-tone={threshold().level} transform={`translate(0 ${y()(threshold().at)})`}>
              <line x1={left} x2={right()} />
              <Show when={!isCrowded(threshold().at, thresholds().slice(at + 1))}>
                <text x={left - 6} dy="0.32em" text-anchor="end">
                  {left >= LEAST_WORDY_GUTTER && `${threshold().level === "warn" ? "warning" : "critical"} `}
                  {props.layer.format(threshold().at)}
                </text>
              </Show>
            </g>
          )}
        </Index>
      </svg>
      {props.children?.(y)}
    </div>
  );
}
