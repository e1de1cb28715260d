// The plugin's hooks run inside Claude Code, without Node. What needs a transcript or writes a file is a job, which
// they start as a Node process. Each side writes lines of JSON: a job's input, any model calls, then its result.
import type { CacheState, StatusInput } from "../../src/basics/status-input.ts";
import type { PricedAs } from "../../src/basics/pricing.ts";
import type { Milliseconds, Tokens } from "../../src/basics/units.ts";
import type { Settings } from "../../src/settings/table.ts";
import type { SentNote } from "../../src/transcript/notes/probe-notes.ts";

export const JOBS_FILE = "jobs.cjs";
/** In the plugin's folder. It marks the folder as Loadline's, and names the Node that installed it. */
export const INSTALL_RECORD = "loadline.json";
/** The first client that is known to have all that the plugin uses. */
export const OLDEST_CLIENT = "2.1.358";

/** The session as the client has it now. */
export interface Snapshot {
  status: StatusInput;
  /** The last reply, which joins the next request. */
  replyTokens: Tokens;
  /** The cache that a request on the session's own prefix would read. Null after a resume, a compaction or a switch. */
  prefix: CacheState | null;
  isWorking: boolean;
  /** What the handoff command is called in this session. */
  handoffCommand: string;
}

/** What only the transcript tells of the last request. */
export interface LastSent extends Omit<PricedAs, "model"> {
  /** The client forgets it when a session is resumed. */
  cache: CacheState | null;
  replyTokens: Tokens;
}

export interface Jobs {
  /** Files the notes. `sentNote` is what the model has been told since the client started, if anything. */
  measure(input: { sentNote: SentNote | null; mayAdvise: boolean }): {
    last: LastSent | null;
    advice: string;
    settings: Settings;
  };
  overview(input: object): string;
  handoff(input: { words: string; held: string }): { report: string; prompt: string };
  compacted(input: { summary: string }): string;
  warm(input: object): null;
}

export type JobName = keyof Jobs;
export type JobInput<Name extends JobName> = Parameters<Jobs[Name]>[0];
export type JobResult<Name extends JobName> = ReturnType<Jobs[Name]>;

/** History tells a ping from a handoff by how the client records it: the first as a fork, the others as completions. */
export type ModelCall =
  | { kind: "ping"; prompt: string }
  | { kind: "on prefix"; prompt: string; timeout: Milliseconds }
  | { kind: "alone"; model: string; system: string; prompt: string; timeout: Milliseconds };

export interface ModelReply {
  /** "" if there is none. */
  text: string;
  /** Why there is no text. */
  problem: string | null;
  /** The one that answered, where the client says. */
  model: string;
  /** As the API spells it. */
  usage: unknown;
}

export type JobMessage = { call: ModelCall } | { result: unknown } | { error: string };

/** What a job has to work with. */
export interface JobContext extends Snapshot {
  configDir: string;
  askModel(call: ModelCall): Promise<ModelReply>;
}
