import { createMemo, createRoot } from "solid-js";
import { mostUrgentFirst } from "../../analysis/attention/session-list.ts";
import type { SessionSummary } from "../../model/session.ts";
import { DAY } from "../../model/units.ts";
import { allSessions, sessionById } from "../engine.ts";
import { now } from "../page/clock.ts";
import { route } from "../page/route.ts";
import { activityNow, isLiveNow, liveStatusOf, readingOf } from "../session/reading.ts";
import { hasAdvice } from "./advice.ts";
import { followedSession } from "./follow.ts";

export const byUrgency = (sessions: SessionSummary[]): SessionSummary[] =>
  mostUrgentFirst(sessions, (session) =>
    isLiveNow(session) ? { level: readingOf(session).level, activity: activityNow(session) } : null,
  );

export const { liveSessions, waitingCount, needyCount, sessionInView } = createRoot(() => {
  const live = createMemo(() => {
    // Spares the full test for thousands of old sessions at every update.
    const since = now() - DAY;
    return allSessions().filter((session) => (session.activeAt > since || liveStatusOf(session)) && isLiveNow(session));
  });
  const isWaiting = (session: SessionSummary): boolean => activityNow(session) === "waiting";
  return {
    liveSessions: live,
    waitingCount: createMemo(() => live().filter(isWaiting).length),
    /** Sessions that wait for the user, or have advice that is unanswered. */
    needyCount: createMemo(() => live().filter((session) => isWaiting(session) || hasAdvice(session)).length),
    /** The session whose screen is open, else the followed one. */
    sessionInView: createMemo(() => {
      const [page, id = ""] = route().path;
      return page === "session" ? sessionById(id) : followedSession();
    }),
  };
});
