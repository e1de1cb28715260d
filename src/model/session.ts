import type { CacheLifetime, Totals, Usage } from "./call.ts";
import type { EpochMs, Tokens, Usd } from "./units.ts";

export interface Compaction {
  uuid: string;
  at: EpochMs;
  automatic: boolean;
  /** The context just before, as the client estimated it. */
  before: Tokens | null;
}

export interface LastRequest extends Usage {
  at: EpochMs;
  model: string;
  context: Tokens;
  fast: boolean;
  usGeo: boolean;
  webSearches?: number;
}

/** What a transcript shows about the window of its latest model. A change of model starts it afresh. */
export interface WindowEvidence {
  peak: Tokens;
  peakSinceAutoCompaction: Tokens;
  autoCompactedAt: Tokens | null;
}

/** What history keeps about a session besides its calls. Text and times are "" and 0 when unknown. */
export interface SessionFacts {
  /** The transcript's file name. */
  id: string;
  folder: string;
  /** The transcript's path under the config folder, such as `projects/-home-dev-shop/<id>.jsonl`. */
  path: string;
  readAt: EpochMs;
  customTitle: string;
  aiTitle: string;
  agentName: string;
  /** The start of the first prompt, which stands in for a title. */
  opening: string;
  /** The first working directory, which names the project. */
  cwd: string;
  branch: string;
  clientVersion: string;
  headless: boolean;
  startedAt: EpochMs;
  lastAt: EpochMs;
  promptedAt: EpochMs;
  turnOpen: boolean;
  /** The model as the user asked for it, which alone keeps `[1m]`. */
  requestedModel: string;
  cacheLifetime: CacheLifetime | null;
  /** The prompt size of the first request: what a fresh session costs in this project. */
  startContext: Tokens | null;
  lastRequest: LastRequest | null;
  /** What has changed the context since the last request measured it. */
  changedBy: "compaction" | "rewind" | null;
  windowEvidence: WindowEvidence;
  compactions: Compaction[];
  /** The client's own total when the user left the session, until it goes on. A fork inherits its parent's. */
  clientCostUsd: Usd | null;
}

export interface AgentFacts {
  session: string;
  id: string;
  type: string;
  description: string;
  parentAgent: string;
  toolUseId: string;
  /** Places the spend in a project when the parent's transcript is missing. */
  cwd: string;
}

/** A session as the page sees it. */
export interface SessionSummary extends SessionFacts {
  /** Each call that this session paid for, subagents included. Null until all of its files and the stored history are read. */
  totals: Totals | null;
  /** The time of its latest line or call, subagents included. */
  activeAt: EpochMs;
  /** Differs after any of its files has changed. */
  revision: number;
  transcriptGone: boolean;
}

export interface AgentUsage {
  agent: AgentFacts;
  models: string[];
  totals: Totals;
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
  /** The main thread, its advisors included. */
  main: Totals;
  compaction: Totals;
  /** Handoffs and keep-warm requests. */
  helper: Totals;
  agents: AgentUsage[];
}

export const noWindowEvidence = (): WindowEvidence => ({ peak: 0, peakSinceAutoCompaction: 0, autoCompactedAt: null });

export function emptyFacts(id: string, folder: string, path: string): SessionFacts {
  return {
    id,
    folder,
    path,
    readAt: 0,
    customTitle: "",
    aiTitle: "",
    agentName: "",
    opening: "",
    cwd: "",
    branch: "",
    clientVersion: "",
    headless: false,
    startedAt: 0,
    lastAt: 0,
    promptedAt: 0,
    turnOpen: false,
    requestedModel: "",
    cacheLifetime: null,
    startContext: null,
    lastRequest: null,
    changedBy: null,
    windowEvidence: noWindowEvidence(),
    compactions: [],
    clientCostUsd: null,
  };
}

export function emptyAgent(session: string, id: string): AgentFacts {
  return { session, id, type: "", description: "", parentAgent: "", toolUseId: "", cwd: "" };
}

/** Null before the first request, and from a compaction until the next one. */
export function contextOf(session: SessionFacts): Tokens | null {
  return session.changedBy === "compaction" ? null : (session.lastRequest?.context ?? null);
}

export function titleOf(session: SessionFacts): string {
  return (
    session.customTitle ||
    session.aiTitle ||
    session.agentName ||
    session.opening ||
    `Session ${session.id.slice(0, 8)}`
  );
}
