import type { AgentFacts, SessionFacts } from "../model/session.ts";
import type { EpochMs } from "../model/units.ts";
import { packCalls, type PackedCalls, ROW_WORDS, rowCountOf, unpackCall } from "./call-table.ts";

/**
 * A piece of history: what a scan found, what one save wrote, or everything.
 * Absorbing a segment twice, or segments in any order, gives the same totals.
 */
export interface Segment {
  sessions: SessionFacts[];
  agents: AgentFacts[];
  calls: PackedCalls;
}

export const emptySegment = (): Segment => ({
  sessions: [],
  agents: [],
  calls: { labels: [], words: new Uint32Array() },
});

function supersedes(incoming: SessionFacts, known: SessionFacts): boolean {
  // A file rewritten to an earlier state is still the truth about itself. Between two files, the later work wins.
  const sameFile = incoming.folder === known.folder && incoming.path === known.path;
  return sameFile || incoming.lastAt === known.lastAt
    ? incoming.readAt >= known.readAt
    : incoming.lastAt > known.lastAt;
}

export function mergeSessionFacts(known: SessionFacts, incoming: SessionFacts): SessionFacts {
  const [newer, older] = supersedes(incoming, known) ? [incoming, known] : [known, incoming];
  const seen = new Set(newer.compactions.map(({ uuid }) => uuid));
  const dropped = older.compactions.filter(({ uuid }) => !seen.has(uuid));
  const first = older.startedAt > 0 && (older.startedAt < newer.startedAt || newer.startedAt === 0) ? older : newer;
  return {
    ...newer,
    customTitle: newer.customTitle || older.customTitle,
    aiTitle: newer.aiTitle || older.aiTitle,
    opening: first.opening || newer.opening,
    cwd: first.cwd || newer.cwd,
    startedAt: first.startedAt,
    compactions:
      dropped.length > 0 ? [...dropped, ...newer.compactions].toSorted((a, b) => a.at - b.at) : newer.compactions,
  };
}

/** An agent's transcript and its meta file each know a part. */
export function mergeAgentFacts(known: AgentFacts, incoming: AgentFacts): AgentFacts {
  return { ...known, ...Object.fromEntries(Object.entries(incoming).filter(([, value]) => value !== "")) };
}

export function addsToAgent(known: AgentFacts, incoming: AgentFacts): boolean {
  return Object.entries(incoming).some(([key, value]) => value !== "" && value !== known[key as keyof AgentFacts]);
}

/** The sessions that the user had Loadline forget, and when. What they did later counts again. */
export type Forgotten = Map<string, EpochMs>;

/** Returns `segment` itself if nothing in it was forgotten. */
export function withoutForgotten(segment: Segment, forgotten: Forgotten): Segment {
  const { sessions, agents, calls } = segment;
  const touches = (session: string): boolean => forgotten.has(session);
  if (
    forgotten.size === 0 ||
    !(
      sessions.some(({ id }) => touches(id)) ||
      agents.some(({ session }) => touches(session)) ||
      calls.labels.some(({ session }) => touches(session))
    )
  )
    return segment;
  const isKept = (session: string, at: EpochMs): boolean => at > (forgotten.get(session) ?? -1);
  const kept = Array.from({ length: rowCountOf(calls) }, (_, row) => unpackCall(calls, row)).filter((call) =>
    isKept(call.label.session, call.at),
  );
  const working = new Set(kept.map(({ label }) => `${label.session}/${label.agent}`));
  const rest = {
    sessions: sessions.filter((facts) => isKept(facts.id, facts.lastAt)),
    agents: agents.filter(({ session, id }) => !touches(session) || working.has(`${session}/${id}`)),
    calls: packCalls(kept, kept.length),
  };
  const isWhole =
    kept.length === rowCountOf(calls) &&
    rest.sessions.length === sessions.length &&
    rest.agents.length === agents.length;
  return isWhole ? segment : rest;
}

/** Cuts a segment up, so that no one step of absorbing or sending it takes long. The facts go first. */
export function* piecesOf(segment: Segment, rowsPerPiece = 20_000): Iterable<Segment> {
  const { labels, words } = segment.calls;
  const step = rowsPerPiece * ROW_WORDS;
  yield { ...segment, calls: { labels, words: words.subarray(0, step) } };
  for (let start = step; start < words.length; start += step)
    yield { sessions: [], agents: [], calls: { labels, words: words.subarray(start, start + step) } };
}
