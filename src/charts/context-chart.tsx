import { bisectLeft, max } from "d3-array";
import { scaleLinear } from "d3-scale";
import { area, line } from "d3-shape";
import { createMemo, createSignal, Index, type JSX, Show } from "solid-js";
import { formatCount, formatCounted, formatEstimate, formatMoment, formatTokens } from "../model/format.ts";
import type { Compaction, RequestSeries } from "../model/session.ts";
import type { Tokens } from "../model/units.ts";
import { keepExtremes } from "./sample.ts";
import { createWidth } from "./width.ts";
import "./chart.css";

const HEIGHT = 190;
const MARGIN = { top: 16, right: 6, bottom: 20, left: 38 };
const BOTTOM = HEIGHT - MARGIN.bottom;
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowRight: 1,
  PageUp: -10,
  PageDown: 10,
  Home: -Infinity,
  End: Infinity,
};

/** The context of each response, with thresholds and compactions. */
export default function ContextChart(props: {
  series: RequestSeries;
  warn: Tokens;
  critical: Tokens;
  compactions: Compaction[];
}): JSX.Element {
  const [width, measure] = createWidth();
  const [cursor, setCursor] = createSignal<number | null>(null);
  const last = (): number => props.series.length - 1;
  const peak = createMemo(() => max(props.series.context) ?? 0);
  const x = createMemo(() => scaleLinear([0, last()], [MARGIN.left, width() - MARGIN.right]));
  // The next threshold stays in view, so that the room left can be seen.
  const y = createMemo(() =>
    scaleLinear([0, Math.max(peak(), peak() < props.warn ? props.warn : props.critical) * 1.05], [BOTTOM, MARGIN.top]),
  );
  const points = createMemo(() =>
    keepExtremes(props.series.context, x()).map((index): [number, number] => [
      x()(index),
      y()(props.series.context[index]!),
    ]),
  );
  const thresholds = () =>
    [
      { tone: "warn", tokens: props.warn },
      { tone: "critical", tokens: props.critical },
    ].filter(({ tokens }) => y()(tokens) >= MARGIN.top);
  const compactedAt = (): number[] =>
    props.compactions.map(({ at }) => x()(Math.max(0, Math.min(last(), bisectLeft(props.series.at, at) - 0.5))));
  const requestTicks = (): number[] =>
    scaleLinear([1, last() + 1], [0, 1])
      .ticks(Math.max(2, width() / 110))
      .filter(Number.isInteger);
  const moveTo = (index: number): void => void setCursor(Math.max(0, Math.min(last(), Math.round(index))));
  const focused = (): number => Math.min(cursor() ?? last(), last());
  const costText = (index: number): string => {
    const cost = props.series.cost[index]!;
    return cost === 0 ? "paid by another session" : formatEstimate(Number.isNaN(cost) ? null : cost);
  };

  return (
    <div
      class="chart"
      ref={measure}
      style={{ height: `${HEIGHT}px` }}
      role="slider"
      tabIndex={0}
      aria-label={`Context per response: ${formatCounted(props.series.length, "request")}, peak ${formatTokens(peak())}`}
      aria-valuemin={1}
      aria-valuemax={last() + 1}
      aria-valuenow={focused() + 1}
      aria-valuetext={`Request ${focused() + 1}: ${formatCount(props.series.context[focused()]!)} tokens, ${costText(focused())}`}
      onPointerMove={(event) => moveTo(x().invert(event.clientX - event.currentTarget.getBoundingClientRect().left))}
      onPointerLeave={() => setCursor(null)}
      onBlur={() => setCursor(null)}
      onKeyDown={(event) => {
        const step = KEY_STEPS[event.key];
        if (step === undefined) return;
        event.preventDefault();
        moveTo(focused() + step);
      }}
    >
      <Show when={width() > 0}>
        <svg width={width()} height={HEIGHT} aria-hidden="true">
          <Index each={y().ticks(4)}>
            {(tick) => (
              <g transform={`translate(0 ${y()(tick())})`}>
                <line class="chart-grid" x1={MARGIN.left} x2={width() - MARGIN.right} />
                <text x={MARGIN.left - 6} dy="0.32em" text-anchor="end">
                  {formatTokens(tick())}
                </text>
              </g>
            )}
          </Index>
          <Index each={requestTicks()}>
            {(tick) => (
              <text x={x()(tick() - 1)} y={HEIGHT - 4} text-anchor="middle">
                {formatCount(tick())}
              </text>
            )}
          </Index>
          <path
            class="chart-area"
            d={
              area()
                .y0(BOTTOM)
                .y1(([, top]) => top)(points()) ?? ""
            }
          />
          <Index each={thresholds()}>
            {(threshold) => (
              <g
                class="chart-threshold"
                data-tone={threshold().tone}
                transform={`translate(0 ${y()(threshold().tokens)})`}
              >
                <line x1={MARGIN.left} x2={width() - MARGIN.right} />
                <text x={MARGIN.left + 4} y="-4">
                  {threshold().tone}
                </text>
              </g>
            )}
          </Index>
          <Index each={compactedAt()}>
            {(at, place) => (
              <g transform={`translate(${at()} 0)`}>
                <line class="chart-event" y1={MARGIN.top - 2} y2={BOTTOM} />
                <Show when={at() - (compactedAt()[place - 1] ?? -Infinity) > 70}>
                  <text y="9" text-anchor={at() > width() - 40 ? "end" : "middle"}>
                    compacted
                  </text>
                </Show>
              </g>
            )}
          </Index>
          <path class="chart-line" d={line()(points()) ?? ""} />
          <Show when={cursor() !== null}>
            <line class="chart-cursor" x1={x()(focused())} x2={x()(focused())} y1={MARGIN.top} y2={BOTTOM} />
          </Show>
          <circle class="chart-dot" r="3.5" cx={x()(focused())} cy={y()(props.series.context[focused()]!)} />
        </svg>
        <Show when={cursor() !== null}>
          <div
            class="chart-tip"
            style={
              x()(focused()) > width() / 2
                ? { right: `${width() - x()(focused()) + 10}px` }
                : { left: `${x()(focused()) + 10}px` }
            }
          >
            <strong>{formatCount(props.series.context[focused()]!)} tokens</strong>
            <p class="muted">
              Request {formatCount(focused() + 1)} · {formatMoment(props.series.at[focused()]!)}
            </p>
            <p>
              Cache {formatTokens(props.series.cacheRead[focused()]!)} read,{" "}
              {formatTokens(props.series.cacheWrite[focused()]!)} written
            </p>
            <p>
              Output {formatTokens(props.series.output[focused()]!)} · {costText(focused())}
            </p>
          </div>
        </Show>
      </Show>
    </div>
  );
}
