// Two readings of one session, as one. The clock has no say, since it may have been wrong for either.
import type { AgentFacts, SessionFacts } from "../../basics/session.ts";
import type { EpochMs } from "../../basics/units.ts";

const isSameFile = (a: SessionFacts, b: SessionFacts): boolean => a.folder === b.folder && a.path === b.path;
const furthestAt = ({ lastAt, rewrittenFrom }: SessionFacts): EpochMs => Math.max(lastAt, rewrittenFrom);
const isAhead = (a: SessionFacts, b: SessionFacts): boolean =>
  (furthestAt(a) - furthestAt(b) || a.rewrites - b.rewrites || a.size - b.size) > 0;
export const isSameFacts = (a: SessionFacts, b: SessionFacts | undefined): boolean =>
  a === b || JSON.stringify(a) === JSON.stringify(b);

function combine(newer: SessionFacts, older: SessionFacts): SessionFacts {
  const seen = new Set(newer.compactions.map(({ uuid }) => uuid));
  const dropped = older.compactions.filter(({ uuid }) => !seen.has(uuid));
  const first = older.startedAt > 0 && (older.startedAt < newer.startedAt || newer.startedAt === 0) ? older : newer;
  const isTotalOlder = (newer.clientTotal?.at ?? -1) < (older.clientTotal?.at ?? -1);
  return {
    ...newer,
    customTitle: newer.customTitle || older.customTitle,
    aiTitle: newer.aiTitle || older.aiTitle,
    opening: first.opening || newer.opening,
    cwd: first.cwd || newer.cwd,
    startedAt: first.startedAt,
    clientTotal: isTotalOlder ? older.clientTotal : newer.clientTotal,
    compactions:
      dropped.length > 0 ? [...dropped, ...newer.compactions].toSorted((a, b) => a.at - b.at) : newer.compactions,
  };
}

/** Returns `known` itself if `incoming` adds nothing. `isFresh` says that it was read from the file just now. */
export function mergeSessionFacts(known: SessionFacts, incoming: SessionFacts, isFresh: boolean): SessionFacts {
  const { rewrites, rewrittenFrom } = known;
  const rival = isFresh ? { ...incoming, rewrites, rewrittenFrom } : incoming;
  // A fresh reading of the same file wins, even if it was rewritten to an earlier state. Of two files, the later work wins.
  const wins = isFresh ? isSameFile(rival, known) || rival.lastAt >= known.lastAt : isAhead(rival, known);
  const merged = wins ? combine(rival, known) : combine(known, rival);
  if (isSameFacts(merged, known)) return known;
  return wins && !isAhead(rival, known)
    ? { ...merged, rewrites: rewrites + 1, rewrittenFrom: furthestAt(known) }
    : merged;
}

/** An agent's transcript and its meta file each know a part. Returns `known` itself if `incoming` adds nothing. */
export function mergeAgentFacts(known: AgentFacts, incoming: AgentFacts): AgentFacts {
  const added = Object.entries(incoming).filter(([key, value]) => value && value !== known[key as keyof AgentFacts]);
  return added.length > 0 ? { ...known, ...Object.fromEntries(added) } : known;
}
