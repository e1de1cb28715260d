import { scaleTime } from "d3-scale";
import { timeDay } from "d3-time";
import type { Axis } from "./plot.ts";

const days = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const minutes = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const seconds = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });

/** Requests by the clock. One with no time (0) goes with the first that has one. */
export function timeAxis(times: Float64Array): Axis {
  const first = times.find((at) => at > 0) ?? 0;
  return {
    positions: times.map((at) => at || first),
    ticks(span, count) {
      const ticks = scaleTime(span, [0, 1])
        .ticks(count)
        .filter((tick) => tick.getMilliseconds() === 0);
      const clock = ticks.some((tick) => tick.getSeconds() > 0) ? seconds : minutes;
      return ticks.map((tick) => ({ position: +tick, label: (+timeDay(tick) === +tick ? days : clock).format(tick) }));
    },
  };
}
