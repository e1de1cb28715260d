import type { ShownSession } from "../../basics/folder.ts";
import type { LiveStatus } from "../../basics/live-state.ts";
import type { SessionFacts } from "../../basics/session.ts";
import { type EpochMs, HOUR, MINUTE } from "../../basics/units.ts";

export type Activity = "working" | "waiting" | "idle";

/** A page can't check a pid, and a crash leaves `busy` behind. A tool call may run for ten minutes. */
const SILENT_WORK = 12 * MINUTE;
/** A finished turn counts as waiting for the user this long. */
const FRESH_ANSWER = 10 * MINUTE;
const OPEN_QUESTION = 8 * HOUR;
export const LIVE_UNREPORTED = 30 * MINUTE;
const LIVE_REPORTED = 8 * HOUR;

type Subject = Pick<
  ShownSession,
  "activeAt" | "lastAt" | "turnOpen" | "headless" | "transcriptGone" | "clientCostUsd" | "step"
>;

/** The client writes its own total on leaving a session, by exit or by `/clear`. */
const hasEnded = (session: Subject, live: LiveStatus | undefined): boolean =>
  session.transcriptGone || (!live && (session.clientCostUsd !== null || (session.headless && !session.turnOpen)));

const silenceOf = (session: Subject, live: LiveStatus | undefined, now: EpochMs): number =>
  now - Math.max(session.activeAt, live?.statusAt ?? 0);

const reportOf = (live: LiveStatus | undefined): LiveStatus["status"] | null => (live?.statusAt ? live.status : null);

/** Whether its turn is held up until the user answers. Without the client's report, only a question or a plan shows that. */
export function isAsking({ turnOpen, step }: Subject, live: LiveStatus | undefined): boolean {
  const reported = reportOf(live);
  // Between turns, a dialog is one that the user opened.
  if (reported) return reported === "waiting" || (reported === "dialog" && turnOpen);
  return turnOpen && step?.kind === "call" && (step.action === "ask" || step.action === "plan");
}

export const isMidTurn = (session: Subject, live: LiveStatus | undefined): boolean =>
  reportOf(live) ? reportOf(live) === "busy" : session.turnOpen;

export function activityOf(session: Subject, live: LiveStatus | undefined, now: EpochMs): Activity {
  const silence = silenceOf(session, live, now);
  if (hasEnded(session, live)) return "idle";
  if (isAsking(session, live)) return silence < OPEN_QUESTION ? "waiting" : "idle";
  if (reportOf(live) === "dialog") return "idle";
  if (isMidTurn(session, live)) return silence < SILENT_WORK ? "working" : "idle";
  // A subagent may work on in the background after the turn has ended.
  if (session.activeAt > session.lastAt && now - session.activeAt < MINUTE) return "working";
  return !session.headless && now - session.activeAt < FRESH_ANSWER ? "waiting" : "idle";
}

/** Whether the user is likely to go on with this session, so that advice is of use. */
export function isLive(session: Subject, live: LiveStatus | undefined, now: EpochMs): boolean {
  return !hasEnded(session, live) && silenceOf(session, live, now) < (live ? LIVE_REPORTED : LIVE_UNREPORTED);
}

/** A new session counts from its first prompt, unless it was left before any answer. */
const hasBegun = ({ lastRequest, opening, clientCostUsd }: SessionFacts): boolean =>
  lastRequest !== null || (opening !== "" && clientCostUsd === null);

/**
 * The session that the user last typed in. No clock is asked, so it changes only when the user moves. Scripts, and
 * sessions that nobody typed in, count only where there is no other.
 */
export function lastTypedIn<Session extends SessionFacts>(
  sessions: Iterable<Session>,
  typedAt: (session: Session) => EpochMs = ({ promptedAt }) => promptedAt,
): Session | undefined {
  let best: Session | undefined;
  const lead = (a: Session, b: Session): number =>
    Number(b.headless) - Number(a.headless) || typedAt(a) - typedAt(b) || a.startedAt - b.startedAt;
  for (const session of sessions) if (hasBegun(session) && (!best || lead(session, best) > 0)) best = session;
  return best;
}
