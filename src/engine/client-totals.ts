import type { LiveState } from "../basics/live-state.ts";
import type { SessionFacts } from "../basics/session.ts";
import { isAtLeast } from "../basics/text.ts";
import { sessionNotePath } from "../transcript/notes/helper-files.ts";
import { readSessionNote } from "../transcript/notes/read-probe-notes.ts";
import type { Ledger } from "./ledger/ledger.ts";
import { RESTARTS_TOTAL_FROM } from "./ledger/session-usage.ts";

/** The open sessions whose note has a newer total of the client's own, with that total. */
export function withClientTotals({ live, notes }: LiveState, ledger: Ledger): SessionFacts[] {
  return live.flatMap(({ sessionId }) => {
    const [facts, note] = [ledger.sessions.get(sessionId)?.facts, readSessionNote(notes[sessionNotePath(sessionId)])];
    if (!facts || !note?.costUsd || note.costUsd <= (facts.clientTotal?.usd ?? 0)) return [];
    // In mid-turn the total may hold a request whose lines have not been read yet.
    const isInStep = !facts.turnOpen && note.context === facts.lastRequest?.context && note.renderedAt >= facts.lastAt;
    const isTrusted = isAtLeast(facts.clientVersion, RESTARTS_TOTAL_FROM);
    return isInStep && isTrusted ? { ...facts, clientTotal: { usd: note.costUsd, at: note.renderedAt + 1 } } : [];
  });
}
