import type { Segment } from "../ledger/segment.ts";
import type { FolderReport, FolderStatus, SessionFiles } from "../model/folder.ts";
import type { SessionFacts } from "../model/session.ts";
import type { FolderSignals } from "../model/signals.ts";
import type { Cursor } from "./scan-file.ts";

/** What a folder tells the engine. All of it is plain data, so it can come from another process. */
export type FolderNews =
  | { kind: "history"; segment: Segment; cursor?: Cursor }
  /** A session as its last lines show it, ahead of the full read. */
  | { kind: "preview"; facts: SessionFacts }
  | { kind: "gone"; cursor: Cursor }
  | { kind: "files"; files: SessionFiles[] }
  | { kind: "signals"; signals: FolderSignals }
  | { kind: "status"; status: FolderStatus };

export type NewsListener = (news: FolderNews) => void;

export interface Pace {
  paused: boolean;
  pollSeconds: number;
}

/** A running reader of one folder: the engine's own tracker, or a line to the helper's. */
export interface Feed {
  /** Looks at every file now. `thorough` reads them again from the start and parses every line. */
  refresh(thorough: boolean): Promise<void>;
  setPace(pace: Pace): void;
  report(): Promise<FolderReport>;
  stop(): void;
}
