import type { EpochMs } from "../model/units.ts";
import { type Filter, placeMatcher, slotMatcher, type Span, type Spans, spansOf } from "./filter.ts";
import type { Snapshot } from "./history-index.ts";
import { addSums, emptySums, MEASURE, type Sums, SUMS_LENGTH, TOTALS_LENGTH } from "./measures.ts";
import { type Namer, namerOf } from "./places.ts";
import type { Cell, Rollup } from "./rollup.ts";

export interface Question {
  filter: Filter;
  now: EpochMs;
  /** The user's names for folders, by id. */
  labels: Record<string, string>;
}

export interface SessionSums {
  rollup: Rollup;
  sums: Sums;
  /** The start of the last hour in which it spent, or 0. */
  lastHour: EpochMs;
}

/** The part of history that a filter lets through. */
export interface Selection extends Question {
  snapshot: Snapshot;
  spans: Spans;
  /** Those of one session lie together. */
  cells: Cell[];
  /** The dearest first. */
  sessions: SessionSums[];
  sums: Sums;
  /** Those of all history, whatever the filter. */
  projects: Set<string>;
  machines: Set<string>;
  nameOf: Namer;
}

export function cellsIn(rollups: Rollup[], filter: Filter, span: Span): Cell[] {
  const [isHere, isNow] = [placeMatcher(filter), slotMatcher(filter, span)];
  const found: Cell[] = [];
  for (const { slices, lastSlot } of rollups) {
    if (lastSlot < span.from) continue;
    for (const { place, cells } of slices) {
      if (!isHere(place)) continue;
      for (const cell of cells) if (isNow(cell.slot)) found.push(cell);
    }
  }
  return found;
}

export function totalSums(cells: { sums: Sums }[], length = TOTALS_LENGTH): Sums {
  const total = emptySums(length);
  for (const { sums } of cells) addSums(total, sums);
  return total;
}

/** By cost, and by requests where there are no prices. */
export const dearestFirst = (a: { sums: Sums }, b: { sums: Sums }): number =>
  b.sums[MEASURE.cost]! - a.sums[MEASURE.cost]! || b.sums[MEASURE.requests]! - a.sums[MEASURE.requests]!;

function bySession(cells: Cell[]): SessionSums[] {
  const sessions: SessionSums[] = [];
  let current: SessionSums | undefined;
  for (const { rollup, slot, sums } of cells) {
    if (current?.rollup !== rollup) sessions.push((current = { rollup, sums: emptySums(), lastHour: 0 }));
    addSums(current.sums, sums);
    current.lastHour = Math.max(current.lastHour, slot.start);
  }
  return sessions.toSorted((a, b) => dearestFirst(a, b) || (a.rollup.session.id < b.rollup.session.id ? -1 : 1));
}

export function select(snapshot: Snapshot, question: Question): Selection {
  const spans = spansOf(question.filter, question.now);
  const cells = cellsIn(snapshot.rollups, question.filter, spans.current);
  const sessions = bySession(cells);
  const [projects, machines] = [new Set<string>(), new Set<string>()];
  for (const { project, slices } of snapshot.rollups) {
    projects.add(project);
    for (const { place } of slices) machines.add(place.machine);
  }
  const sums = totalSums(sessions, SUMS_LENGTH);
  const nameOf = namerOf(projects, machines, question.labels);
  return { ...question, snapshot, spans, cells, sessions, sums, projects, machines, nameOf };
}

/** The selection's sessions, then those that never paid for a request, such as a fork that has not been used yet. */
export function withIdleSessions({ sessions, snapshot }: Selection): SessionSums[] {
  const idle = snapshot.rollups
    .filter(({ session, slices }) => session.facts && slices.length === 0)
    .toSorted((a, b) => (a.session.id < b.session.id ? -1 : 1));
  return [...sessions, ...idle.map((rollup) => ({ rollup, sums: emptySums(), lastHour: 0 }))];
}

export interface Group<Key> {
  key: Key;
  last: Cell;
  sums: Sums;
  sessions: number;
}

/** The totals of each key, in no order. */
export function groupCells<Key>(cells: Cell[], keyOf: (cell: Cell) => Key): Group<Key>[] {
  const groups = new Map<Key, Group<Key>>();
  let group: Group<Key> | undefined;
  for (const cell of cells) {
    const key = keyOf(cell);
    // Neighbours mostly share their key, and the look-up is the dearest step.
    if (group?.key !== key) group = groups.get(key);
    if (!group) groups.set(key, (group = { key, last: cell, sums: emptySums(TOTALS_LENGTH), sessions: 1 }));
    addSums(group.sums, cell.sums);
    if (group.last.rollup !== cell.rollup) group.sessions += 1;
    group.last = cell;
  }
  return [...groups.values()];
}
