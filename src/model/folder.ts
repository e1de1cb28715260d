import type { Bytes, EpochMs } from "./units.ts";

/**
 * `unreachable`: permission lapsed, the folder is gone, or the helper doesn't answer.
 * `wrong-folder`: it holds no transcripts, and is not Claude Code's.
 */
export type FolderPhase = "listing" | "reading" | "current" | "unreachable" | "wrong-folder";

export interface FolderStatus {
  phase: FolderPhase;
  filesRead: number;
  filesFound: number;
  /** Files that were found and could not be read. */
  filesFailed: number;
  /** What went wrong and what to do, or "". */
  problem: string;
}

export interface IndexStatus {
  /** Whether stored history has been read. */
  loaded: boolean;
  /** Whether something that was read is not stored yet. */
  saving: boolean;
  /** Why history can't be read or stored, or "". */
  storeProblem: string;
  paused: boolean;
  folders: Record<string, FolderStatus>;
}

export interface FileProblem {
  path: string;
  damagedLines: number;
  oversizedLines: number;
  /** Why the file can't be read at all, or "". */
  failure: string;
}

export interface FolderReport {
  files: number;
  bytes: Bytes;
  problems: FileProblem[];
  unknownLineTypes: string[];
}

export interface Diagnostics {
  folders: Record<string, FolderReport>;
  sessions: number;
  requests: number;
  unpricedModels: { model: string; requests: number }[];
  clientVersions: string[];
}

/** The transcripts of one session that exist now: its own first, then its subagents'. */
export interface SessionFiles {
  id: string;
  folder: string;
  paths: string[];
  touchedAt: EpochMs;
}
