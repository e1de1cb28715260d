import { scaleTime } from "d3-scale";
import { timeDay } from "d3-time";
import { formatClock, formatDay } from "../display/format-detail.ts";
import type { Axis } from "./plot.ts";

/** Requests by the clock. One with no time (0) goes with the first that has one. */
export function timeAxis(times: Float64Array): Axis {
  const first = times.find((at) => at > 0) ?? 0;
  return {
    positions: times.map((at) => at || first),
    ticks(span, count) {
      const ticks = scaleTime(span, [0, 1])
        .ticks(count)
        .filter((tick) => tick.getMilliseconds() === 0);
      const showsSeconds = ticks.some((tick) => tick.getSeconds() > 0);
      const clock = (at: number): string => (showsSeconds ? formatClock(at) : formatClock(at).slice(0, -3));
      return ticks.map((tick) => ({ position: +tick, label: (+timeDay(tick) === +tick ? formatDay : clock)(+tick) }));
    },
  };
}
