// A response's line is read in two parts, `Circumstances` and `Outcome`, since each mostly repeats that of the line before.
import { cacheWriteOf, type Call, type CallKind, promptSizeOf, tokensOf, type Usage } from "../basics/call.ts";
import type { Fields } from "../basics/events.ts";
import { hashText } from "../basics/hash.ts";
import type { EpochMs, Tokens } from "../basics/units.ts";
import { PLUGIN_NAME } from "./client/settings-file.ts";
import { countOf, fieldsOf, isFields, listOf, nameOf, possibleCountOf, textOf, timeOf } from "./fields.ts";
import type { KnownFile, TranscriptFile } from "./paths.ts";

/** The agent of old clients' subagent lines, which sit in the main file with no id. */
export const INLINE_AGENT = "sidechain";

const COUNTS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"];

/** The file that a line comes from. */
export interface LineOrigin {
  folder: string;
  file: TranscriptFile;
}

/** Where a line of any type was written. */
export interface Workplace {
  cwd: string;
  branch: string;
  clientVersion: string;
  /** Null if the line doesn't say. */
  headless: boolean | null;
}

/** What a response's line says of its session and its model. */
export interface Circumstances extends Workplace {
  folder: string;
  session: string;
  agent: string;
  kind: CallKind;
  model: string;
  requestedModel: string;
  cacheRequested: string;
  effort: string;
  isSidechain: boolean;
  isSynthetic: boolean;
  copied: boolean;
  isBranch: boolean;
}

/** One model's billed work within a response. */
interface Pass {
  /** Follows the response's id in the call's keys. */
  suffix: string;
  /** Null for the response's own. */
  model: string | null;
  usage: Usage;
  context: Tokens;
  webSearches: number;
  fast: boolean;
}

/** How a response ended, and what it used. */
export interface Outcome {
  /** The response first, then any advisors and attempts that another model took over. All-zero copies have none. */
  passes: Pass[];
  stopReason: unknown;
  usGeo: boolean;
  missReason: string;
  contextEdited: boolean;
  /** A count that no request can have, which is read as 0. */
  hasImpossibleCount: boolean;
}

/** A line's own id, and that of the line before it. Few lines need them, so ask before the next line is read. */
export interface Links {
  uuid(): string;
  parent(): unknown;
}

export interface ResponseLine {
  messageId: string;
  /** The message's id, or whatever else the line has to be known by. */
  callId: string;
  requestId: string;
  links: Links;
  at: EpochMs;
  circumstances: Circumstances;
  outcome: Outcome;
  /** It may be parsed only now, so ask while the line's bytes are still there. */
  content(): unknown;
}

export const isSynthetic = (line: Fields): boolean => fieldsOf(line.message).model === "<synthetic>";

export function agentOf(line: Fields, file: TranscriptFile): string {
  if (file.role === "agent") return file.agent;
  return file.role === "session" && line.isSidechain === true ? textOf(line.agentId) || INLINE_AGENT : "";
}

function sessionOf(line: Fields, file: TranscriptFile): string {
  return file.session || textOf(line.sessionId) || `agent-${agentOf(line, file)}`;
}

export function usageOf(usage: Fields): Usage {
  const split = fieldsOf(usage.cache_creation);
  const hour = countOf(split.ephemeral_1h_input_tokens);
  const written = countOf(usage.cache_creation_input_tokens ?? hour + countOf(split.ephemeral_5m_input_tokens));
  return {
    input: countOf(usage.input_tokens),
    cacheWrite5m: Math.max(0, written - hour),
    cacheWrite1h: Math.min(written, hour),
    cacheRead: countOf(usage.cache_read_input_tokens),
    output: countOf(usage.output_tokens),
  };
}

const isOwnPass = ({ type }: Fields): boolean => type === "message" || type === "fallback_message";

function passOf(fields: Fields, suffix: string, model: string | null): Pass {
  const usage = usageOf(fields);
  const lastPass = listOf(fields.iterations).findLast((pass) => isOwnPass(fieldsOf(pass)));
  return {
    suffix,
    model,
    usage,
    context: (isFields(lastPass) && promptSizeOf(usageOf(lastPass))) || promptSizeOf(usage),
    webSearches: countOf(fieldsOf(fields.server_tool_use).web_search_requests),
    fast: fields.speed === "fast",
  };
}

function passesIn(usage: Fields): Pass[] {
  const passes = [passOf(usage, "", null)];
  if (tokensOf(passes[0]!.usage) === 0) return [];
  const iterations = listOf(usage.iterations);
  const fallback = iterations.findLastIndex((pass) => fieldsOf(pass).type === "fallback_message");
  for (let place = 0, advisors = 0; place < iterations.length; place += 1) {
    const pass = fieldsOf(iterations[place]);
    // The top-level counts leave out both kinds. An attempt that wrote nothing is not billed.
    const isAttempt = place < fallback && isOwnPass(pass) && countOf(pass.output_tokens) > 0;
    if (!isAttempt && (pass.type !== "advisor_message" || tokensOf(usageOf(pass)) === 0)) continue;
    passes.push(passOf(pass, isAttempt ? `#attempt${place}` : `#advisor${(advisors += 1)}`, nameOf(pass.model)));
  }
  return passes;
}

export function outcomeOf(message: Fields): Outcome {
  const usage = fieldsOf(message.usage);
  return {
    passes: passesIn(usage),
    stopReason: message.stop_reason,
    usGeo: usage.inference_geo === "us",
    missReason: nameOf(fieldsOf(fieldsOf(message.diagnostics).cache_miss_reason).type),
    contextEdited: listOf(fieldsOf(message.context_management).applied_edits).length > 0,
    hasImpossibleCount: COUNTS.some((name) => possibleCountOf(usage[name]) === null),
  };
}

/** Clients before `calls.jsonl.record` ran a compaction as a subagent of this name. */
export const isCompactionAgent = (file: KnownFile): boolean =>
  file.role === "agent" && file.agent.startsWith("acompact-");

function kindOf(line: Fields, file: TranscriptFile): CallKind {
  if (file.role === "helper-calls") return line.purpose === "handoff" ? "handoff" : "keep-warm";
  return isCompactionAgent(file) ? "compaction" : "response";
}

export const workplaceOf = ({ cwd, gitBranch, version, entrypoint }: Fields): Workplace => ({
  cwd: textOf(cwd),
  branch: nameOf(gitBranch),
  clientVersion: nameOf(version),
  headless: typeof entrypoint === "string" ? entrypoint.startsWith("sdk-") : null,
});

function circumstancesOf(line: Fields, { folder, file }: LineOrigin): Circumstances {
  const { cwd, branch, clientVersion, headless } = workplaceOf(line);
  const session = sessionOf(line, file);
  const payer = textOf(line.requestSessionId) || textOf(fieldsOf(line.forkedFrom).sessionId) || textOf(line.sessionId);
  return {
    cwd,
    branch,
    clientVersion,
    headless,
    folder,
    session,
    agent: agentOf(line, file),
    kind: kindOf(line, file),
    model: nameOf(fieldsOf(line.message).model),
    requestedModel: nameOf(line.requestedModel),
    cacheRequested: textOf(line.promptCacheRequested),
    effort: nameOf(line.effort),
    isSidechain: line.isSidechain === true,
    isSynthetic: isSynthetic(line),
    copied: payer !== "" && payer !== session,
    isBranch: isFields(line.forkedFrom),
  };
}

export function readResponseLine(line: Fields, origin: LineOrigin): ResponseLine {
  const message = fieldsOf(line.message);
  const [messageId, requestId, uuid] = [textOf(message.id), textOf(line.requestId), textOf(line.uuid)];
  return {
    messageId,
    callId: messageId || uuid || requestId || textOf(line.timestamp),
    requestId,
    links: { uuid: () => uuid, parent: () => line.parentUuid },
    at: timeOf(line.timestamp),
    circumstances: circumstancesOf(line, origin),
    outcome: outcomeOf(message),
    content: () => message.content,
  };
}

function callOf({ callId, requestId, at, circumstances, outcome }: ResponseLine, pass: Pass): Call {
  const { usage, model } = pass;
  const id = callId + pass.suffix;
  return {
    requestKey: requestId ? hashText(id, requestId) : 0,
    inputKey: hashText(id, `${usage.input}`, `${cacheWriteOf(usage)}`, `${usage.cacheRead}`),
    at,
    input: usage.input,
    cacheWrite5m: usage.cacheWrite5m,
    cacheWrite1h: usage.cacheWrite1h,
    cacheRead: usage.cacheRead,
    output: usage.output,
    context: pass.context,
    webSearches: pass.webSearches,
    label: {
      folder: circumstances.folder,
      session: circumstances.session,
      agent: circumstances.agent,
      kind: model === null ? circumstances.kind : "advisor",
      model: model ?? circumstances.model,
      branch: circumstances.branch,
      effort: circumstances.effort,
      clientVersion: circumstances.clientVersion,
      fast: pass.fast,
      usGeo: outcome.usGeo,
      copied: circumstances.copied,
      unfinished: !outcome.stopReason,
      missReason: model === null ? outcome.missReason : "",
      contextEdited: outcome.contextEdited,
      toolsChanged: false,
      toolSearches: 0,
    },
  };
}

/** One for each pass. An error has none. */
export function callsOf(line: ResponseLine): Call[] {
  const calls: Call[] = [];
  if (!line.circumstances.isSynthetic) for (const pass of line.outcome.passes) calls.push(callOf(line, pass));
  return calls;
}

export const callsOnAssistantLine = (line: Fields, origin: LineOrigin): Call[] =>
  callsOf(readResponseLine(line, origin));

/** The call that a `model_call` attachment answers. Its model is on an earlier line, which records what was sent. */
export function callOnModelCallLine(line: Fields, origin: LineOrigin, sentModel: string): Call | null {
  const attachment = fieldsOf(line.attachment);
  const came = fieldsOf(attachment.came);
  const message = { ...came, id: came.requestId, model: textOf(came.model) || sentModel };
  const [call] = callsOnAssistantLine({ ...line, requestId: came.requestId, message }, origin);
  if (!call) return null;
  // The plugin pings by a fork, and has a handoff written by a completion.
  if (attachment.plugin === PLUGIN_NAME) call.label.kind = attachment.source === "fork" ? "keep-warm" : "handoff";
  else if (attachment.source === "compact") call.label.kind = "compaction";
  else Object.assign(call.label, { kind: "response", agent: textOf(attachment.source) || "model-calls" });
  return call;
}
