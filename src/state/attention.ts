// Which sessions matter now: the followed one, the live ones, and those with advice to give.
import { type Accessor, createMemo } from "solid-js";
import * as v from "valibot";
import { type SessionSummary, titleOf } from "../basics/session.ts";
import { DAY, type EpochMs, MINUTE } from "../basics/units.ts";
import type { SessionLink } from "../handoff/link.ts";
import { lastTypedIn } from "../meter/attention/activity.ts";
import { LEVELS } from "../meter/context/level.ts";
import { type AdviceAnswer, snoozeEndOf } from "../meter/context/verdict.ts";
import { now } from "./clock.ts";
import { engine, heldSessions, indexStatus, isFetching, sessionById } from "./engine.ts";
import { createLatest, sharedMemo } from "./reactive.ts";
import { route } from "./route.ts";
import { activityNow, isLiveNow, liveStatusOf, readingOf } from "./session.ts";
import { createStored } from "./stored.ts";

// A link rests on how sessions began and what they are called, which a new request doesn't change.
const beginnings = (): string =>
  JSON.stringify([indexStatus().sessions, heldSessions().map((session) => [session.opening, titleOf(session)])]);
const found = sharedMemo(() => createLatest(createMemo(beginnings), () => engine().sessionLinks()));

/** Every handoff that was continued, newest first. A link stays the same object while other things change. */
export const handoffLinks: Accessor<SessionLink[]> = sharedMemo((known: SessionLink[] = []) => {
  const byNext = new Map(known.map((link) => [link.next, link]));
  return (found().value() ?? []).map((link) =>
    byNext.get(link.next)?.source === link.source ? byNext.get(link.next)! : link,
  );
});

export const [pinned, setPinned] = createStored("pinned", v.nullable(v.string()), null);
export const togglePin = (id: string): void => void setPinned(pinned() === id ? null : id);

/** Claude Code's status file may show a prompt before the transcript does. */
const typedAt = (session: SessionSummary): EpochMs =>
  Math.max(session.promptedAt, liveStatusOf(session)?.promptedAt ?? 0);

export const followedSession = sharedMemo(() =>
  isFetching(pinned() ?? "") ? undefined : (sessionById(pinned() ?? "") ?? lastTypedIn(heldSessions(), typedAt)),
);

export const SNOOZE = 30 * MINUTE;
/** Longer than Claude Code keeps a session that could be resumed. */
const KEPT_FOR = 180 * DAY;

const Answer = v.object({
  level: v.picklist(LEVELS),
  compactions: v.number(),
  until: v.nullable(v.number()),
  muted: v.boolean(),
  at: v.number(),
});
const [answers, setAnswers] = createStored<Record<string, AdviceAnswer>>("advice", v.record(v.string(), Answer), {});

export const isMuted = (session: SessionSummary): boolean => answers()[session.id]?.muted === true;

export const snoozeEndNow = (session: SessionSummary): EpochMs =>
  snoozeEndOf(readingOf(session).level, session.compactions.length, answers()[session.id]);

export const isSnoozed = (session: SessionSummary): boolean => snoozeEndNow(session) > now();

/** Whether another session has taken over from its handoff, and the user has not come back to it since. */
export const isHandedOff = (session: SessionSummary): boolean =>
  handoffLinks().some(
    ({ source, next }) => source === session.id && (sessionById(next)?.startedAt ?? 0) > session.promptedAt,
  );

/** Why a session's advice is not given. Null if it is. */
export const whyNoAdvice = (session: SessionSummary): "Muted" | "Snoozed" | "Handed off" | null =>
  isMuted(session) ? "Muted" : isHandedOff(session) ? "Handed off" : isSnoozed(session) ? "Snoozed" : null;

export const hasAdvice = (session: SessionSummary): boolean =>
  !session.headless && isLiveNow(session) && readingOf(session).level !== "ok" && !whyNoAdvice(session);

/** `unmute` ends a snooze too. */
export function answerAdvice(session: SessionSummary, choice: "snooze" | "mute" | "unmute"): void {
  const at = Date.now();
  const kept = Object.entries(answers()).filter(([id, answer]) => id !== session.id && at - answer.at < KEPT_FOR);
  const answer = {
    level: readingOf(session).level,
    compactions: session.compactions.length,
    until: choice === "snooze" ? at + SNOOZE : null,
    muted: choice === "mute",
    at,
  };
  setAnswers(Object.fromEntries(choice === "unmute" ? kept : [...kept, [session.id, answer]]));
}

export function forgetChoicesFor(sessions: Set<string>): void {
  if (sessions.has(pinned() ?? "")) setPinned(null);
  setAnswers(Object.fromEntries(Object.entries(answers()).filter(([id]) => !sessions.has(id))));
}

/** Scripts' runs need nobody, and are left out. */
export const liveSessions = sharedMemo(() =>
  heldSessions().filter((session) => !session.headless && isLiveNow(session)),
);

const isWaiting = (session: SessionSummary): boolean => activityNow(session) === "waiting";
export const waitingCount = sharedMemo(() => liveSessions().filter(isWaiting).length);
/** Sessions that wait for the user, or have advice. */
export const needyCount = sharedMemo(() => liveSessions().filter((one) => isWaiting(one) || hasAdvice(one)).length);

/** The session whose screen is open, else the followed one. */
export const sessionInView = sharedMemo(() => {
  const [page, id = ""] = route().path;
  return page === "session" ? sessionById(id) : followedSession();
});
