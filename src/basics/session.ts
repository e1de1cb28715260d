import * as v from "valibot";
import type { Totals } from "./call.ts";
import { Count, CountOrNull, Flag, Text, Time } from "./stored-fields.ts";
import type { EpochMs, Tokens, Usd } from "./units.ts";

const Compaction = v.object({
  uuid: Text,
  at: Time,
  automatic: Flag,
  /** The context just before, as the client estimated it. */
  before: CountOrNull,
});
export type Compaction = v.InferOutput<typeof Compaction>;

const LastRequest = v.object({
  ...v.entriesFromList(["input", "cacheWrite5m", "cacheWrite1h", "cacheRead", "output", "webSearches"], Count),
  /** The call's `inputKey`. */
  key: Count,
  /** When the request went out, which is when the cache's lifetime starts. */
  sentAt: Time,
  /** When the response came. */
  at: Time,
  model: Text,
  context: Count,
  fast: Flag,
  usGeo: Flag,
});
export type LastRequest = v.InferOutput<typeof LastRequest>;

/** What a transcript shows about the window of its latest model. A change of model starts it afresh. */
const WindowEvidence = v.object({ peak: Count, peakSinceAutoCompaction: Count, autoCompactedAt: CountOrNull });
export type WindowEvidence = v.InferOutput<typeof WindowEvidence>;

/** What history keeps about a session besides its calls. Text and times are "" and 0 when unknown. */
export const SessionFacts = v.object({
  /** The transcript's file name. */
  id: v.string(),
  folder: Text,
  /** The transcript's path under the config folder, such as `projects/-home-dev-shop/<id>.jsonl`. */
  path: Text,
  /** How many of the transcript's bytes these facts cover. */
  size: Count,
  /** How often the transcript changed other than by growing, and the latest `lastAt` that such a change undid. */
  rewrites: Count,
  rewrittenFrom: Time,
  customTitle: Text,
  aiTitle: Text,
  agentName: Text,
  /** The start of the first prompt, which stands in for a title. */
  opening: Text,
  /** The first working directory, which names the project. */
  cwd: Text,
  /** Where the session went on after entering a worktree or `/cd`. */
  relocatedTo: Text,
  branch: Text,
  clientVersion: Text,
  /** Where its requests went: the client's name for the provider, or `customCloud` for a cloud at another address. */
  route: Text,
  /** Run by `claude -p` or the Agent SDK. */
  headless: Flag,
  /** It begins with copies of another session's calls. */
  isFork: Flag,
  /** It was forked with `/branch`, which starts the client's own total afresh. */
  isBranch: Flag,
  startedAt: Time,
  lastAt: Time,
  promptedAt: Time,
  turnOpen: Flag,
  /** The model as the user asked for it, which alone keeps `[1m]`. */
  requestedModel: Text,
  cacheLifetime: v.nullish(v.picklist(["5m", "1h"]), null),
  /** The prompt size of the first request: what a fresh session costs in this project. */
  startContext: CountOrNull,
  lastRequest: v.nullish(LastRequest, null),
  /** What has changed the context since the last request measured it. */
  changedBy: v.nullish(v.picklist(["compaction", "rewind"]), null),
  windowEvidence: v.optional(WindowEvidence, {}),
  compactions: v.optional(v.array(Compaction), []),
  /** The client's own total when the user left the session, until it goes on. A fork may inherit its parent's. */
  clientCostUsd: CountOrNull,
  /** An earlier such total, or one from the status line. It covers the calls before `at`. */
  clientTotal: v.nullish(v.object({ usd: Count, at: Time }), null),
});
export type SessionFacts = v.InferOutput<typeof SessionFacts>;

export const AgentFacts = v.object({
  session: v.string(),
  id: v.string(),
  type: Text,
  description: Text,
  parentAgent: Text,
  toolUseId: Text,
  /** Places the spend in a project when the parent's transcript is missing. */
  cwd: Text,
});
export type AgentFacts = v.InferOutput<typeof AgentFacts>;

/** A session as the page sees it. */
export interface SessionSummary extends SessionFacts {
  /** Each call that this session paid for, subagents included. Null until all of its files and the stored history are read. */
  totals: Totals | null;
  /** What the calls that no transcript records cost, as far as is known. It is no part of `totals`. */
  unrecordedUsd: Usd;
  /** The time of its latest line or call, subagents included. */
  activeAt: EpochMs;
  /** Differs after any of its files has changed. */
  revision: number;
  transcriptGone: boolean;
}

/** The main thread's responses in time order, as parallel columns. Copies in a fork are included. */
export interface RequestSeries {
  length: number;
  /** The call's `inputKey`. */
  key: Float64Array;
  at: Float64Array;
  context: Float64Array;
  input: Float64Array;
  cacheWrite: Float64Array;
  cacheRead: Float64Array;
  output: Float64Array;
  /** NaN where the model is unpriced, and 0 where another session paid. */
  cost: Float64Array;
  /** A place in `models`. A list of texts would be slow to send to the page. */
  model: Float64Array;
  models: string[];
  /** 1 where the output is a lower bound. */
  unfinished: Uint8Array;
}

export const modelAt = ({ model, models }: RequestSeries, index: number): string => models[model[index]!]!;

export interface SessionUsage {
  series: RequestSeries;
}

export const noWindowEvidence = (): WindowEvidence => v.parse(WindowEvidence, {});
export const emptyFacts = (id: string, folder: string, path: string): SessionFacts =>
  v.parse(SessionFacts, { id, folder, path });
export const emptyAgent = (session: string, id: string): AgentFacts => v.parse(AgentFacts, { session, id });

/** Where the session's work is, and so where to save a handoff and to continue. */
export const workingFolderOf = ({ relocatedTo, cwd }: Pick<SessionFacts, "relocatedTo" | "cwd">): string =>
  relocatedTo || cwd;

/** Null before the first request, and from a compaction until the next one. */
export function contextOf(session: SessionFacts): Tokens | null {
  return session.changedBy === "compaction" ? null : (session.lastRequest?.context ?? null);
}

/** The tag in a continuing session's first prompt, or "". Transcripts outlive releases, so this must keep matching. */
export const sessionTagIn = (prompt: string): string => /Pick up from session (\w[\w-]*):/.exec(prompt)?.[1] ?? "";

/** An opening that is only a handoff's name, as `titleOfPrompt` leaves the stock prompt, or as the user attached it. */
const HANDOFF_NAME = /^(?:Pick up from [^:]+: |\S*\.loadline[\\/]handoffs[\\/]\d{4}-\d\d-\d\d-)([^\s.]+)(?:\.md)?$/;
/** What a file's name has after the title: an earlier "(continued)" with its number, or the time of day. */
const AFTER_TITLE = /(?:-continued(?:-\d\d?)?)?(?:-\d{6})?$|-(?:contin\w*|continued-\d*|\d+)…$/;

function titleOfOpening(opening: string): string {
  const words = HANDOFF_NAME.exec(opening)?.[1]?.replace(AFTER_TITLE, "").replaceAll("-", " ");
  if (words) return `${words.charAt(0).toUpperCase()}${words.slice(1)} (continued)`;
  const source = sessionTagIn(opening);
  return source ? `Continues ${source}` : opening;
}

export const titleOf = ({ id, customTitle, aiTitle, agentName, opening }: SessionFacts): string =>
  customTitle || aiTitle || agentName || titleOfOpening(opening) || `Session ${id.slice(0, 8)}`;
