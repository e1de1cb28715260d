import type { AgentFacts, SessionFacts } from "../model/session.ts";
import type { PackedCalls } from "./call-table.ts";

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
