import type { Totals } from "../model/call.ts";
import type { EpochMs } from "../model/units.ts";
import { BLOCK, blocksOf, INTERVALS, NO_SLOT } from "./calendar.ts";
import { KIND_NAMES, MEASURE, type Sums, TOKEN_KINDS, totalsOf, usdOf } from "./measures.ts";
import type { Cell } from "./rollup.ts";
import { groupCells, type Selection } from "./selection.ts";

export type Unit = keyof typeof INTERVALS | "block";
export type Stacking = "model" | "project" | "kind";
export type Metric = "cost" | "tokens";

/** A chart has this many colours. What is left shares one more. */
const MOST_PARTS = 6;

export interface Period extends Totals {
  start: EpochMs;
  end: EpochMs;
  sessions: number;
}

export interface Series {
  /** The largest first. `key` is null for all the others together. */
  parts: { key: string | null; name: string }[];
  /** Only those with requests, in time order. `values` are dollars or tokens, one for each part. */
  periods: (Period & { values: number[] })[];
}

const datedCells = ({ cells, spans }: Selection): Cell[] =>
  spans.current.from > 0 ? cells : cells.filter(({ slot }) => slot !== NO_SLOT);

/** Gives the start of each cell's period. */
function periodFinder({ snapshot, filter }: Selection, unit: Unit): (cell: Cell) => EpochMs {
  if (unit === "day") return ({ slot }) => slot.day;
  if (unit === "block") {
    // A plan's blocks run across projects and models, so only the machine narrows what opens one.
    const times = new Set<EpochMs>();
    for (const { slices } of snapshot.rollups) {
      for (const { place, cells } of slices) {
        if (filter.machine && place.machine !== filter.machine) continue;
        for (const { slot } of cells) if (slot !== NO_SLOT) times.add(slot.start);
      }
    }
    const blocks = blocksOf(times);
    return ({ slot }) => blocks.get(slot.start)!;
  }
  return unit === "week" ? ({ slot }) => slot.week : ({ slot }) => slot.month;
}

export function endOfPeriod(start: EpochMs, unit: Unit): EpochMs {
  return unit === "block" ? start + BLOCK : INTERVALS[unit].ceil(new Date(start + 1)).getTime();
}

/** The periods that have requests, in time order. */
export function periodsOf(selection: Selection, unit: Unit, startOf = periodFinder(selection, unit)): Period[] {
  return groupCells(datedCells(selection), startOf)
    .toSorted((a, b) => a.key - b.key)
    .map(({ key, sums, sessions }) =>
      Object.assign({ start: key, end: endOfPeriod(key, unit), sessions }, totalsOf(sums)),
    );
}

const amountIn = (sums: Sums, metric: Metric): number =>
  metric === "cost"
    ? sums[MEASURE.cost]!
    : sums[MEASURE.input]! + sums[MEASURE.cacheWrite]! + sums[MEASURE.cacheRead]! + sums[MEASURE.output]!;

interface Stack {
  parts: Series["parts"];
  add(values: number[], cell: Cell): void;
}

function stackByKind({ sums }: Selection, metric: Metric): Stack {
  const kinds = [...TOKEN_KINDS, ...(metric === "cost" && sums[MEASURE.searchCost] ? (["search"] as const) : [])];
  const places = kinds.map((kind) => MEASURE[metric === "cost" || kind === "search" ? (`${kind}Cost` as const) : kind]);
  return {
    parts: kinds.map((key) => ({ key, name: KIND_NAMES[key] })),
    add(values, cell) {
      for (let part = 0; part < places.length; part += 1) values[part]! += cell.sums[places[part]!]!;
    },
  };
}

function stackByPlace({ cells, nameOf }: Selection, dimension: "model" | "project", metric: Metric): Stack {
  const keys = groupCells(cells, ({ place }) => place[dimension])
    .filter(({ sums }) => amountIn(sums, metric) > 0)
    .toSorted((a, b) => amountIn(b.sums, metric) - amountIn(a.sums, metric))
    .map(({ key }) => key);
  const named = new Map(keys.slice(0, MOST_PARTS).map((key, part) => [key, part]));
  const parts: Series["parts"] = [...named.keys()].map((key) => ({ key, name: nameOf(dimension, key) }));
  if (keys.length > MOST_PARTS) parts.push({ key: null, name: `${keys.length - MOST_PARTS} more` });
  return {
    parts,
    add(values, { place, sums }) {
      const amount = amountIn(sums, metric);
      if (amount > 0) values[named.get(place[dimension]) ?? MOST_PARTS]! += amount;
    },
  };
}

export function seriesOf(selection: Selection, unit: Unit, stacking: Stacking, metric: Metric): Series {
  const { parts, add } =
    stacking === "kind" ? stackByKind(selection, metric) : stackByPlace(selection, stacking, metric);
  const startOf = periodFinder(selection, unit);
  const periods = periodsOf(selection, unit, startOf).map((period) =>
    Object.assign(period, { values: parts.map(() => 0) }),
  );
  const byStart = new Map(periods.map(({ start, values }) => [start, values]));
  let [start, values] = [Number.NaN, [0]];
  for (const cell of datedCells(selection)) {
    if (startOf(cell) !== start) values = byStart.get((start = startOf(cell)))!;
    add(values, cell);
  }
  if (metric === "cost") for (const period of periods) period.values = period.values.map(usdOf);
  return { parts, periods };
}

/** The hours of the week that have requests. Hour 0 is Monday at midnight. */
export const hoursOf = (selection: Selection): (Totals & { hour: number; sessions: number })[] =>
  groupCells(datedCells(selection), ({ slot }) => slot.hourOfWeek)
    .toSorted((a, b) => a.key - b.key)
    .map(({ key, sums, sessions }) => Object.assign({ hour: key, sessions }, totalsOf(sums)));
