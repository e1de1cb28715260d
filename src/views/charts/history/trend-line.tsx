import { leastIndex, max } from "d3-array";
import { scaleLinear } from "d3-scale";
import { line } from "d3-shape";
import { createMemo, Index, type JSX, Show } from "solid-js";
import type { EpochMs } from "../../../basics/units.ts";
import { formatDay } from "../../../text/format.ts";
import { createWidth, ValueGrid } from "../parts.tsx";
import { CursorFrame, type Mark } from "./cursor.tsx";

const HEIGHT = 116;
const MARGIN = { top: 22, right: 8, bottom: 18, left: 40 };
const LABEL_ROOM = 14;
const BOTTOM = HEIGHT - MARGIN.bottom;

export interface Point {
  at: EpochMs;
  value: number;
}

/** One figure over time. `flags` are the days of changes, and those with a label stand out. */
export function TrendLine(props: {
  label: string;
  span: [EpochMs, EpochMs];
  points: Point[];
  flags: { at: EpochMs; label: string }[];
  markAt(index: number): Mark;
  formatAxis(value: number): string;
}): JSX.Element {
  const [width, measure] = createWidth();
  const x = createMemo(() => scaleLinear(props.span, [MARGIN.left + 6, width() - MARGIN.right]));
  const y = createMemo(() =>
    scaleLinear([0, max(props.points, ({ value }) => value) || 1], [BOTTOM, MARGIN.top]).nice(2),
  );
  // A label that would run into the one before it moves to the right.
  const nudges = createMemo(() => {
    let free = 0;
    return props.flags.map(({ at, label }) => {
      const nudge = Math.max(0, free - x()(at));
      if (label) free = x()(at) + nudge + LABEL_ROOM;
      return nudge;
    });
  });
  const path = (): string =>
    line<Point>(
      ({ at }) => x()(at),
      ({ value }) => y()(value),
    )(props.points) ?? "";
  return (
    <CursorFrame
      label={props.label}
      ref={measure}
      width={width()}
      height={HEIGHT}
      count={props.points.length}
      steps={[1, -1]}
      markAt={props.markAt}
      indexAt={(at) => leastIndex(props.points, (point) => Math.abs(x()(point.at) - at)) ?? null}
      xOf={(index) => x()(props.points[index]!.at)}
    >
      {(cursor) => (
        <>
          <ValueGrid values={y().ticks(2)} y={y()} left={MARGIN.left} right={width()} format={props.formatAxis} />
          <Index each={props.flags}>
            {(flag, index) => (
              <g class="history-flag" transform={`translate(${x()(flag().at)} 0)`}>
                <line classList={{ labelled: flag().label !== "" }} y1={flag().label ? 14 : BOTTOM} y2={BOTTOM + 4} />
                <text x={nudges()[index]} y={10} text-anchor="middle">
                  {flag().label}
                </text>
              </g>
            )}
          </Index>
          <path class="history-line" d={path()} />
          <Index each={props.points}>
            {(point, index) => (
              <circle
                class="history-dot"
                cx={x()(point().at)}
                cy={y()(point().value)}
                r={index === cursor() ? 4.5 : 2}
              />
            )}
          </Index>
          <text x={MARGIN.left} y={HEIGHT - 2}>
            {formatDay(props.span[0])}
          </text>
          <Show when={formatDay(props.span[1]) !== formatDay(props.span[0])}>
            <text x={width()} y={HEIGHT - 2} text-anchor="end">
              {formatDay(props.span[1])}
            </text>
          </Show>
        </>
      )}
    </CursorFrame>
  );
}
