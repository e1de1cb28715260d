// One session as it stands now, from what the engine has sent. Its conversation is in `details.ts`.
import { type Accessor, createMemo } from "solid-js";
import { latestStatusOf, type LiveStatus } from "../basics/live-state.ts";
import { contextOf, type SessionFacts, type SessionSummary, type SessionUsage } from "../basics/session.ts";
import type { Milliseconds, Tokens } from "../basics/units.ts";
import { type Activity, activityOf, isLive } from "../meter/attention/activity.ts";
import { type Standing, standingOf } from "../meter/attention/standing.ts";
import { cacheExpiryOf, LIFETIME_MS } from "../meter/cache/expiry.ts";
import { type Level, type LevelMarks, levelMarks, levelOf } from "../meter/context/level.ts";
import { type ContextWindow, resolveWindow, windowSubjectOf } from "../meter/context/window.ts";
import { type ZoneScale, zoneScaleOf } from "../meter/context/zones.ts";
import { createSecondsClock, now } from "./clock.ts";
import { engine, indexStatus, liveStateOf } from "./engine.ts";
import { measuredWindowOf, warmRefreshedAt } from "./notes.ts";
import { createLatest } from "./reactive.ts";
import { settings } from "./settings.ts";

/** What the meter shows for a session. */
export interface Reading {
  context: Tokens | null;
  window: ContextWindow;
  marks: LevelMarks;
  level: Level;
}

export function readingOf(session: SessionFacts): Reading {
  const knowledge = {
    overrides: settings(),
    client: liveStateOf(session.folder).client,
    measured: measuredWindowOf(session),
  };
  const window = resolveWindow(windowSubjectOf(session), knowledge);
  const [context, marks] = [contextOf(session), levelMarks(window.tokens, settings())];
  return { context, window, marks, level: levelOf(context, marks) };
}

/** A session's zones and MI, by its latest model and that model's own window. */
export const scaleOf = (session: SessionFacts): ZoneScale =>
  zoneScaleOf(windowSubjectOf(session).model, readingOf(session).window, settings());

export const liveStatusOf = (session: SessionFacts): LiveStatus | undefined =>
  latestStatusOf(session.id, liveStateOf(session.folder));

export const isInReach = (session: SessionFacts): boolean =>
  (indexStatus().folders[session.folder]?.phase ?? "unreachable") !== "unreachable";

/** Whether a read of its folder has just succeeded, and updates are not paused. Otherwise its figures may be old. */
export const isWatched = (session: SessionFacts): boolean =>
  !indexStatus().paused && isInReach(session) && indexStatus().folders[session.folder]?.phase !== "connecting";

export const activityNow = (session: SessionSummary): Activity => activityOf(session, liveStatusOf(session), now());
export const standingNow = (session: SessionSummary): Standing => standingOf(session, liveStatusOf(session), now());
/** As far as was last seen. */
export const seemsLive = (session: SessionSummary): boolean => isLive(session, liveStatusOf(session), now());
export const isLiveNow = (session: SessionSummary): boolean => isWatched(session) && seemsLive(session);

/** The time until the session's cache expires: negative once it has, and null if nothing is cached. */
export function createCacheTimeLeft(session: Accessor<SessionFacts>, home?: Window): Accessor<Milliseconds | null> {
  const expiry = createMemo(() => cacheExpiryOf(session(), warmRefreshedAt(session())));
  // A cold cache needs no seconds, so an idle page runs no fast timer.
  const isWarm = createMemo(() => (expiry() ?? 0) > now());
  const clock = createMemo(() => (isWarm() ? createSecondsClock(home) : now));
  return createMemo(() => {
    const at = expiry();
    clock()();
    // A transcript may come from a machine whose clock is ahead.
    return at === null ? null : Math.min(at - Date.now(), LIFETIME_MS[session().cacheLifetime ?? "5m"]);
  });
}

/** The session's requests and who spent what, from history. Undefined until its files are read. */
export function createSessionUsage(session: Accessor<SessionSummary>): Accessor<SessionUsage | undefined> {
  const ask = async ({ id, totals }: SessionSummary): Promise<SessionUsage | null> => totals && engine().usageOf(id);
  const { value } = createLatest(createMemo(session), ask, ({ id }) => id);
  return () => value() ?? undefined;
}
