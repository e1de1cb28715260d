import { minIndex, sum } from "d3-array";
import { scaleLinear, scaleTime } from "d3-scale";
import { area, curveStepAfter, line } from "d3-shape";
import { timeDay, timeHour, type TimeInterval, timeMonday } from "d3-time";
import { createMemo, createSignal, For, Index, type JSX, Show } from "solid-js";
import { LIMITS, type LimitSample } from "../../basics/limits.ts";
import { DAY, type EpochMs, HOUR } from "../../basics/units.ts";
import type { LimitWindow, WindowShares } from "../../history/limit-windows.ts";
import { formatLimitPercent, type Limit } from "../../meter/limits.ts";
import { formatDay, formatMoment } from "../../text/format.ts";
import { ChartTip, createWidth, stepByKey, ValueGrid } from "../charts/parts.tsx";
import { LAYER_COLOURS } from "./window-shares.tsx";
import "../charts/chart.css";

const HEIGHT = 170;
const MARGIN = { top: 16, right: 6, bottom: 20, left: 38 };
const BOTTOM = HEIGHT - MARGIN.bottom;

const HOURS = new Intl.DateTimeFormat(undefined, { hour: "numeric" });
const WEEKDAYS = new Intl.DateTimeFormat(undefined, { weekday: "short" });

/** A spend limit's window can be of any length. */
function axisOf({ startsAt, endsAt }: LimitWindow): { every: TimeInterval; format(at: EpochMs): string } {
  const length = endsAt - startsAt;
  if (length <= 2 * DAY)
    return { every: timeHour.every(length <= 6 * HOUR ? 1 : length <= DAY ? 6 : 12)!, format: HOURS.format };
  return length <= 7 * DAY ? { every: timeDay, format: WEEKDAYS.format } : { every: timeMonday, format: formatDay };
}

/** Where the pace leads: to the reset, or to full. */
function projectedEnd({ pace, resetsAt }: Limit, now: EpochMs): LimitSample | null {
  if (pace.outlook === "lasts") return [resetsAt, pace.percentAtReset];
  return pace.outlook === "fills" ? [now + pace.fullIn, 100] : null;
}

type Step = WindowShares["steps"][number];

/** A window from its start to its reset: the points so far by who took them, then the pace as a dashed line. */
export function LimitChart(props: { shares: WindowShares; limit: Limit | undefined; now: EpochMs }): JSX.Element {
  const [width, measure] = createWidth();
  const [cursor, setCursor] = createSignal<number | null>(null);
  const span = (): LimitWindow => props.shares.window;
  const steps = (): Step[] => props.shares.steps;
  const last = (): number => steps().length - 1;
  const x = createMemo(() =>
    scaleTime([span().startsAt, span().endsAt], [MARGIN.left, width() - MARGIN.right]).clamp(true),
  );
  const y = scaleLinear([0, 100], [BOTTOM, MARGIN.top]).clamp(true);
  const pointOf = ([at, percent]: LimitSample): [number, number] => [x()(at), y(percent)];
  const drawn = createMemo(() => [...steps(), { ...steps().at(-1)!, at: props.now }]);
  const layerPath = (layer: number): string =>
    area<Step>()
      .curve(curveStepAfter)
      .x(({ at }) => x()(at))
      .y0(({ layers }) => y(sum(layers.slice(0, layer))))
      .y1(({ layers }) => y(sum(layers.slice(0, layer + 1))))(drawn()) ?? "";
  const focused = (): number => Math.min(cursor() ?? last(), last());
  const focusedStep = (): Step => steps()[focused()]!;
  const focusedPoint = (): [number, number] => pointOf([focusedStep().at, focusedStep().percent]);
  const focusedText = (): string => `${formatLimitPercent(focusedStep().percent)} at ${formatMoment(focusedStep().at)}`;
  // The last tick's label would run off the edge.
  const ticks = (): Date[] =>
    x()
      .ticks(axisOf(span()).every)
      .filter((tick) => x()(tick) < width() - 26);

  return (
    <div
      class="chart limit-chart"
      ref={measure}
      style={{ height: `${HEIGHT}px` }}
      role="slider"
      tabIndex={0}
      aria-label={`${LIMITS[span().kind].name} over this window`}
      aria-valuemin={1}
      aria-valuemax={last() + 1}
      aria-valuenow={focused() + 1}
      aria-valuetext={focusedText()}
      onPointerMove={(event) => {
        const left = event.clientX - event.currentTarget.getBoundingClientRect().left;
        setCursor(minIndex(steps(), ({ at }) => Math.abs(x()(at) - left)));
      }}
      onPointerLeave={() => setCursor(null)}
      onBlur={() => setCursor(null)}
      onKeyDown={(event) => stepByKey(event, focused(), last(), setCursor)}
    >
      <Show when={width() > 0}>
        <svg width={width()} height={HEIGHT} aria-hidden="true">
          <ValueGrid
            values={[0, 50, 100]}
            y={y}
            left={MARGIN.left}
            right={width() - MARGIN.right}
            format={formatLimitPercent}
          />
          <Index each={ticks()}>
            {(tick) => (
              <text x={x()(tick())} y={HEIGHT - 4} text-anchor="middle">
                {axisOf(span()).format(+tick())}
              </text>
            )}
          </Index>
          <For each={LAYER_COLOURS}>{(colour, layer) => <path fill={colour} d={layerPath(layer())} />}</For>
          <Show when={props.now < span().endsAt}>
            <g transform={`translate(${x()(props.now)} 0)`}>
              <line class="chart-event" y1={MARGIN.top - 2} y2={BOTTOM} />
              <text y="9" text-anchor={x()(props.now) > width() - 20 ? "end" : "middle"}>
                now
              </text>
            </g>
          </Show>
          <Show when={props.limit && projectedEnd(props.limit, props.now)}>
            {(end) => (
              <path
                class="chart-line limit-pace"
                d={line()([pointOf([props.now, span().percent]), pointOf(end())]) ?? ""}
              />
            )}
          </Show>
          <Show when={cursor() !== null}>
            <circle class="limit-dot" r="3.5" cx={focusedPoint()[0]} cy={focusedPoint()[1]} />
          </Show>
        </svg>
        <Show when={cursor() !== null}>
          <ChartTip x={focusedPoint()[0]} width={width()}>
            {focusedText()}
          </ChartTip>
        </Show>
      </Show>
    </div>
  );
}
