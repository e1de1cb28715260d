// The sessions that Now and the rail list: the live ones in their groups, and the rest as the engine finds them.
import { type Accessor, createMemo } from "solid-js";
import type { SessionSummary } from "../basics/session.ts";
import type { ListQuery, SessionList } from "../engine/session-list.ts";
import { GROUPS } from "../meter/attention/standing.ts";
import { engine, heldSessions, isReading } from "./engine.ts";
import { createHistoryRevision } from "./history.ts";
import { createLatest, sharedMemo } from "./reactive.ts";
import { isWatched, seemsLive, standingNow } from "./session.ts";

const HEADINGS = { ...GROUPS, unwatched: "Not live" };
type Heading = keyof typeof HEADINGS;

export interface BoardGroup {
  heading: string;
  ids: string[];
}

const isSameJson = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

export const headingOf = (session: SessionSummary): Heading =>
  isWatched(session) ? standingNow(session).group : "unwatched";

/** The longest wait and the latest finish come first. Working sessions aren't sorted by activity, or they would keep swapping. */
function rankOf(session: SessionSummary): number {
  const heading = headingOf(session);
  if (heading === "needs") return standingNow(session).since;
  return heading === "done" ? -standingNow(session).since : session.startedAt;
}

export const boardGroups = sharedMemo((): BoardGroup[] => {
  const sessions = heldSessions()
    .filter((session) => !session.headless && seemsLive(session))
    .toSorted((a, b) => rankOf(a) - rankOf(b));
  return Object.entries(HEADINGS)
    .map(([name, heading]) => ({ heading, ids: sessions.filter((one) => headingOf(one) === name).map(({ id }) => id) }))
    .filter(({ ids }) => ids.length > 0);
}, isSameJson);

/** Undefined until the first answer. It follows history at most once a second, and while held only the query. */
export function createSessionList(
  query: Accessor<ListQuery>,
  isHeld: Accessor<boolean> = () => false,
): Accessor<SessionList | undefined> {
  const history = createHistoryRevision();
  const revision = createMemo((last) => (isHeld() && !isReading() ? last : [history(), isReading()]));
  const asked = createMemo(query, undefined, { equals: isSameJson });
  const question = createMemo(() => ({ asked: asked(), revision: revision() }));
  return createLatest(question, (latest) => engine().listSessions(latest.asked)).value;
}
