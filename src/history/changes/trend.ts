// Did it help? A project's start-up, cost per turn and loss to rebuilds over time, and where its setup changed.
import { groups, max, median, min, sum } from "d3-array";
import { modelName } from "../../basics/models.ts";
import type { EpochMs, Tokens, Usd } from "../../basics/units.ts";
import { LIFETIME_NAMES } from "../../meter/cache/expiry.ts";
import { formatCounted, formatSome, formatTokens } from "../../text/format.ts";
import { startOfDay } from "../calendar.ts";
import { idOf, UNLISTED } from "../content/kinds.ts";
import { ALL_THREADS, type Item, pricedOf, unlistedStartUpOf } from "../content/priced.ts";
import { MEASURE } from "../measures.ts";
import type { TimeRange } from "../query/filter.ts";
import type { Snapshot } from "../rollup/history-index.ts";
import type { Rollup } from "../rollup/rollup.ts";
import { inSteps, type Pause } from "../steps.ts";
import { NOUNS, unitOf } from "./remedies.ts";
import { savedBy } from "./saved-since.ts";
import { type Load, type Setup, setupOf, type Shift, shiftsOfChoices, shiftsOfLoad, sumIn } from "./setup.ts";

/** Before and after are this many sessions each. */
const COMPARED = 5;
/** With fewer days, each session is a point. */
const LEAST_DAYS = 3;
const STEADY = 3;
/** What was undone before it had lasted this many sessions was only tried. */
const HABIT = 10;
const NAMES_LISTED = 2;

/** Null where it is not known. */
export interface Figures {
  sessions: number;
  /** The median. */
  startUp: Tokens;
  usdPerTurn: Usd | null;
  lostShare: number | null;
}

export interface Point extends Figures {
  at: EpochMs;
}

export interface Mark {
  at: EpochMs;
  /** In words. */
  changes: string[];
  /** How many tokens were added to what sessions load, or taken from it. */
  movedTokens: Tokens;
  before: Figures;
  after: Figures;
  /** Of the changes among them that History would have suggested. */
  saved: { changes: string[]; usd: Usd; sessions: number } | null;
}

/** A project's sessions in time order, from a little before the range on, and where their setup changed. */
export interface Timeline {
  sessions: Setup[];
  shifts: Shift[];
}

/**
 * Old clients don't record the files that a first prompt or command names with @, so those look like start-up. There,
 * a size counts only as far as a few sessions in a row reach it, which keeps a lasting change where it happened.
 */
function withoutSpikes(sessions: Setup[]): Setup[] {
  const floors = sessions
    .slice(STEADY - 1)
    .map((_, from) => min(sessions.slice(from, from + STEADY), ({ startUp }) => startUp)!);
  return sessions.map((setup, at) => {
    const startUp = max(floors.slice(Math.max(0, at - STEADY + 1), at + 1));
    return startUp && unlistedStartUpOf(setup.contents) ? Object.assign({}, setup, { startUp }) : setup;
  });
}

export async function timelineOf(
  { ledger }: Snapshot,
  rollups: Rollup[],
  span: TimeRange,
  pause: Pause,
): Promise<Timeline> {
  const ordered = rollups.toSorted((a, b) => (a.session.facts?.startedAt ?? 0) - (b.session.facts?.startedAt ?? 0));
  const first = ordered.findIndex(({ lastSlot }) => lastSlot >= span.from);
  const sessions: Setup[] = [];
  const units = new Map<string, Item>();
  await inSteps(ordered.slice(Math.max(0, first - 2 * COMPARED)), pause, (rollup) => {
    const setup = setupOf(ledger, rollup);
    if (setup) sessions.push(setup);
    // A plugin is recognised by its skills where it has any, since its server may fail to connect.
    for (const [unit, { item }] of setup?.loads ?? []) if (units.get(unit)?.kind !== "skill") units.set(unit, item);
  });
  sessions.sort((a, b) => a.at - b.at);
  const shifts = shiftsOfChoices(sessions);
  await inSteps(units.values(), pause, (item) => shifts.push(...shiftsOfLoad(sessions, item)));
  return { sessions: withoutSpikes(sessions), shifts };
}

/** By unit, the tokens of what the latest session that lists its kind loads. */
export function loadedNowIn({ sessions }: Timeline): Map<string, Tokens> {
  const [loaded, settled] = [new Map<string, Tokens>(), new Set<string>()];
  for (const { loads, listed } of sessions.slice(-COMPARED).toReversed()) {
    for (const [unit, { item, tokens }] of loads) if (!settled.has(item.kind)) loaded.set(unit, tokens);
    for (const kind of listed) settled.add(kind);
  }
  // What is not listed follows the model and the client too, so one session says little.
  const unlisted = sessions.slice(-COMPARED).map(({ contents }) => unlistedStartUpOf(contents));
  return unlisted.at(-1) ? loaded.set(idOf(UNLISTED), median(unlisted)!) : loaded;
}

function figuresOf({ ledger }: Snapshot, sessions: Setup[]): Figures {
  const priced = sessions.map(({ rollup }) => pricedOf(ledger, rollup, ALL_THREADS));
  const slices = sessions.flatMap(({ rollup }) => rollup.slices);
  const [turns, cost] = [sum(priced, (each) => each.turns), sumIn(slices, MEASURE.cost)];
  return {
    sessions: sessions.length,
    startUp: median(sessions, ({ startUp }) => startUp)!,
    usdPerTurn: turns > 0 && cost > 0 ? sum(priced, ({ turnsUsd }) => turnsUsd) / turns : null,
    lostShare: cost > 0 ? sumIn(slices, MEASURE.rebuildLoss) / cost : null,
  };
}

function inWords(shifts: Shift[]): string[] {
  const words: string[] = [];
  const moved: [verb: string, noun: string, Load][] = [];
  for (const { of, before, after } of shifts) {
    if (of === "client") words.push(`Claude Code ${after}`);
    else if (of === "model") words.push(`${modelName(before)} to ${modelName(after)}`);
    else if (of === "subagents") words.push(`Subagents on ${modelName(after)}`);
    else if (of === "cache") words.push(`${LIFETIME_NAMES[after as "1h"]} cache`);
    else if (of === "speed") words.push(`Fast mode ${after === "fast" ? "on" : "off"}`);
    else if (of === "load" && before && after)
      words.push(
        `${after.item.name} from ~${formatTokens(before.tokens)} to ~${formatTokens((before.tokens * after.size) / before.size)} tokens`,
      );
    else if (of === "load") {
      const load = (after ?? before)!;
      moved.push([
        after ? "Added" : "Removed",
        load.isPlugin ? NOUNS.plugin : (NOUNS[unitOf(load.item)] ?? "memory file"),
        load,
      ]);
    }
  }
  const heaviestFirst = moved.toSorted((a, b) => b[2].tokens - a[2].tokens);
  const loads = groups(heaviestFirst, ([verb, noun]) => verb + noun).map(([, same]) => {
    const [[verb, noun]] = same as [(typeof moved)[number]];
    const names = same.map(([, , { item }]) => item.plugin || item.name);
    if (names.length === 1) return `${verb} ${noun} ${names[0]}`;
    return ![NOUNS.skill, NOUNS.agent, NOUNS.tool].includes(noun)
      ? `${verb} ${noun}s ${formatSome(names, NAMES_LISTED)}`
      : `${verb} ${formatCounted(names.length, noun)}`;
  });
  return [...loads, ...words];
}

const growthBy = ({ of, before, after }: Shift): Tokens =>
  of === "load" ? (after?.tokens ?? 0) - (before?.tokens ?? 0) : 0;

const subjectOf = (shift: Shift): string => (shift.of === "load" ? (shift.before ?? shift.after)!.item.unit : shift.of);

/**
 * The index of the first session that a shift no longer counts for: the next shift of the same thing. One that ends a
 * trial counts only for as many sessions as the trial had, since nothing says that the trial would have gone on.
 */
function endOf(shift: Shift, { sessions, shifts }: Timeline): number {
  const same = shifts.filter((other) => subjectOf(other) === subjectOf(shift));
  const at = same.indexOf(shift);
  const [previous, end] = [same[at - 1], same[at + 1]?.index ?? sessions.length];
  if (!previous || previous.before !== shift.after) return end;
  const lasted = shift.index - previous.index;
  return lasted < HABIT ? Math.min(end, shift.index + lasted) : end;
}

function savedSince(snapshot: Snapshot, shifts: Shift[], timeline: Timeline): Mark["saved"] {
  const [saving, sessions] = [new Set<Shift>(), new Set<Setup>()];
  let usd = 0;
  // What was added at the same time is deducted from the saving.
  const removed = sum(shifts, (shift) => Math.max(0, -growthBy(shift)));
  const netShare = removed > 0 ? -sum(shifts, growthBy) / removed : 0;
  for (const shift of shifts) {
    if (shift.of === "load" && netShare <= 0) continue;
    for (const setup of timeline.sessions.slice(shift.index, endOf(shift, timeline))) {
      const saved = savedBy(snapshot, shift, setup);
      if (saved === null) continue;
      usd += shift.of === "load" ? saved * netShare : saved;
      saving.add(shift);
      sessions.add(setup);
    }
  }
  return usd === 0 ? null : { changes: inWords([...saving]), usd, sessions: sessions.size };
}

/** Those in the range, in time order. */
export async function marksOf(
  snapshot: Snapshot,
  { sessions, shifts }: Timeline,
  span: TimeRange,
  pause: Pause,
): Promise<Mark[]> {
  const byIndex = groups(shifts, ({ index }) => index).toSorted(([a], [b]) => a - b);
  const bounds = byIndex.map(([index]) => index);
  const marks: Mark[] = [];
  await inSteps(byIndex, pause, ([index, own]) => {
    const { at } = sessions[index]!;
    if (at < span.from || at >= span.to) return;
    const [from, to] = [Math.max(0, index - COMPARED), index + COMPARED];
    const side = (start: number, end: number, nearStart: number, nearEnd: number): Figures => ({
      ...figuresOf(snapshot, sessions.slice(start, end)),
      // Start-up follows the setup alone, so its sessions stop at the next change.
      startUp: median(sessions.slice(nearStart, nearEnd), ({ startUp }) => startUp)!,
    });
    marks.push({
      at,
      changes: inWords(own),
      movedTokens: Math.abs(sum(own, growthBy)),
      before: side(from, index, Math.max(from, bounds.findLast((bound) => bound < index) ?? 0), index),
      after: side(index, to, index, Math.min(to, bounds.find((bound) => bound > index) ?? to)),
      saved: savedSince(snapshot, own, { sessions, shifts }),
    });
  });
  return marks;
}

/** The sessions that began on each day of the range. */
export async function pointsOf(
  snapshot: Snapshot,
  { sessions }: Timeline,
  span: TimeRange,
  pause: Pause,
): Promise<Point[]> {
  const inRange = sessions.filter(({ at }) => at >= span.from && at < span.to);
  const days = groups(inRange, ({ at }) => startOfDay(at));
  const points: Point[] = [];
  await inSteps(days.length < LEAST_DAYS ? groups(inRange, ({ at }) => at) : days, pause, ([at, own]) =>
    points.push({ at, ...figuresOf(snapshot, own) }),
  );
  return points;
}
