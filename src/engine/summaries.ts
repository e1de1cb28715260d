import { type FolderStatus, type SessionFiles, startingStatus } from "../basics/folder.ts";
import { type LiveState, noLiveState } from "../basics/live-state.ts";
import type { PriceList } from "../basics/pricing.ts";
import type { SessionFacts, SessionSummary } from "../basics/session.ts";
import { isOwnTranscript } from "../transcript/paths.ts";
import type { Feed } from "./feed.ts";
import type { Ledger } from "./ledger/ledger.ts";
import { mergeSessionFacts } from "./ledger/merge-facts.ts";
import { totalsOfSession } from "./ledger/session-usage.ts";

/** A folder's current state: its files, its live sessions and how far it has been read. */
export interface FolderState {
  feed: Feed | null;
  status: FolderStatus;
  liveState: LiveState;
  files: Map<string, SessionFiles>;
  /** Whether it was ever listed to the end. Only then does a missing file mean a deleted one. */
  listed: boolean;
}

export const newFolderState = (): FolderState => ({
  feed: null,
  status: startingStatus(),
  liveState: noLiveState(),
  files: new Map(),
  listed: false,
});

export interface EngineState {
  ledger: Ledger;
  prices: PriceList;
  folders: Map<string, FolderState>;
  previews: Map<string, SessionFacts>;
}

/** The session's files, from the folder where it was last active if it is still there. Null if its transcript is nowhere. */
export function filesOfSession({ ledger, folders, previews }: EngineState, id: string): SessionFiles | null {
  const preview = previews.get(id);
  const home = folders.get(ledger.sessions.get(id)?.facts?.folder ?? "");
  const isReachable = (folder: FolderState | undefined): boolean => folder?.status.phase !== "unreachable";
  for (const folder of [home, ...folders.values()].toSorted(
    (a, b) => Number(isReachable(b)) - Number(isReachable(a)),
  )) {
    const files = folder?.files.get(id);
    if (files?.paths[0] && isOwnTranscript(files.paths[0], id)) return files;
  }
  return preview ? { id, folder: preview.folder, paths: [preview.path], pending: true } : null;
}

export function factsOf({ ledger, previews }: EngineState, id: string): SessionFacts | undefined {
  const [stored, preview] = [ledger.sessions.get(id)?.facts, previews.get(id)];
  return preview && stored ? mergeSessionFacts(stored, preview, true) : (preview ?? stored ?? undefined);
}

export const everySession = ({ ledger }: EngineState): SessionFacts[] =>
  [...ledger.sessions.values()].map(({ facts }) => facts).filter((facts) => !!facts);

export function summarize(state: EngineState, id: string, revision: number): SessionSummary | null {
  const { ledger, prices, folders, previews } = state;
  const session = ledger.sessions.get(id);
  const preview = previews.get(id);
  const facts = factsOf(state, id);
  if (!facts) return null;
  const files = filesOfSession(state, id);
  const counted = session && !preview && !files?.pending ? totalsOfSession(ledger, session, prices) : null;
  const home = folders.get(facts.folder);
  return {
    ...facts,
    folder: files?.folder ?? facts.folder,
    totals: counted?.totals ?? null,
    unrecordedUsd: counted?.unrecordedUsd ?? 0,
    // The index skips tool results, but one that has just arrived shows that the turn goes on.
    activeAt: Math.max(facts.lastAt, counted?.lastCallAt ?? 0, (facts.turnOpen && files?.grewAt) || 0),
    revision,
    transcriptGone: !files && home !== undefined && home.listed && home.status.phase !== "unreachable",
  };
}
