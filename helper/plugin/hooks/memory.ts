import pLimit, { type LimitFunction } from "p-limit";
import type { ByLimit, LimitSeries } from "../../../src/basics/limits.ts";
import type { EpochMs } from "../../../src/basics/units.ts";
import { DEFAULT_SETTINGS } from "../../../src/settings/table.ts";
import type { PluginUsage } from "../../../src/transcript/client/payloads.ts";
import type { SentNote, SessionNote } from "../../../src/transcript/notes/probe-notes.ts";
import type { LastSent } from "../protocol.ts";

/** What the hooks keep of the session at hand, so that a prompt waits for no process. */
export interface Memory {
  session: string;
  /** Runs measurements one at a time, since they write the same files. */
  inTurn: LimitFunction;
  checkedAt: EpochMs;
  /** As of the last tick or turn. */
  figures: PluginUsage | null;
  last: LastSent | null;
  /** These two are read only while notes to the model are on. */
  note: SessionNote | null;
  sentNote: SentNote | null;
  /** How many were submitted, by anyone. */
  prompts: number;
  /** The prompt that was last held, and the expiry that it was held for. */
  held: { text: string; expiredAt: EpochMs } | null;
  /** Since the last turn, the model, its effort or its speed may have changed, and the cache with it. */
  isSwitched: boolean;
}

let memory: Memory | undefined;

/** Of the session that was last heard of. */
export const latestMemory = (): Memory => memory ?? memoryOf("");

/** `/clear` and `/resume` bring another session into the same process. */
export function memoryOf(session: string): Memory {
  if (memory?.session === session) return memory;
  return (memory = {
    session,
    inTurn: pLimit(1),
    checkedAt: Date.now(),
    figures: null,
    last: null,
    note: null,
    sentNote: null,
    prompts: 0,
    held: null,
    isSwitched: false,
  });
}

/** What holds for every session of the process. */
export const known = { handoffCommand: "handoff", settings: DEFAULT_SETTINGS, limits: {} as ByLimit<LimitSeries> };
