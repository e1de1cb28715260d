import { bisectLeft, ticks } from "d3-array";
import { formatCount, formatEstimate } from "../display/format.ts";
import type { Compaction, RequestSeries } from "../model/session.ts";
import type { Axis } from "./plot.ts";

/** Requests side by side, numbered from 1. */
export function requestAxis(length: number): Axis {
  const positions = new Float64Array(length);
  for (let index = 0; index < length; index += 1) positions[index] = index + 1;
  return {
    positions,
    ticks: ([from, to], count) =>
      ticks(from, to, count)
        .filter((tick) => Number.isInteger(tick) && tick >= 1 && tick <= length)
        .map((position) => ({ position, label: formatCount(position) })),
  };
}

/** Each compaction, halfway between the requests around it. */
export function compactionsOn({ positions }: Axis, series: RequestSeries, compactions: Compaction[]): number[] {
  return compactions.map(({ at }) => {
    const next = bisectLeft(series.at, at);
    return (positions[Math.max(0, next - 1)]! + positions[Math.min(series.length - 1, next)]!) / 2;
  });
}

export function costTextOf(series: RequestSeries, index: number): string {
  const cost = series.cost[index]!;
  return cost === 0 ? "paid by another session" : formatEstimate(Number.isNaN(cost) ? null : cost);
}
