// Two thirds of a transcript's bytes are lines that the index has no use for. This proves a line to be one of them
// from its first keys, without decoding it. A line of any other shape gets the full parse.
import type { EpochMs } from "../../basics/units.ts";
import { RECORD_START } from "../fields.ts";
import {
  afterScalar,
  CLOSE_BRACE,
  COLON,
  COMMA,
  has,
  OPEN_BRACE,
  type Pattern,
  patternOf,
  QUOTE,
  textBetween,
  valueBetween,
  viewOf,
} from "./bytes.ts";
import { Needles } from "./needles.ts";
import { timeBetween } from "./times.ts";

/** Known, and of no use. Several repeat usage or whole messages, and must not be counted. Diagnostics names any other. */
// oxfmt-ignore
export const IGNORED_LINE_TYPES = new Set([
  "progress", "file-history-snapshot", "file-history-delta", "api-request", "api-request-blob", "api-request-shape",
  "call-started", "atis-latch", "bridge-session", "continued-in", "declined-call", "frame-link", "mode",
  "permission-mode", "pr-link", "summary", "tools-used", "worktree-state",
]);
export const TOOL_CHANGES = ["deferred_tools_delta", "mcp_instructions_delta"];

const LONGEST_HEAD = 1024;
const [TYPE, MESSAGE, ATTACHMENT] = ['"type":"', '"message":{', '"attachment":{"type":"'].map(patternOf) as [
  Pattern,
  Pattern,
  Pattern,
];
const TOOL_RESULTS = ['"tool_use_id":"', '"type":"tool_result"'].map((key) =>
  patternOf(`"type":"user","message":{"role":"user","content":[{${key}`),
);
const ASSISTANT = patternOf('"type":"assistant"');
const IGNORED = [...IGNORED_LINE_TYPES].map((type) => patternOf(`"type":"${type}"`));
const QUEUE = patternOf('"type":"queue-operation"');
const ATTACHMENT_KINDS = new Map<unknown, LineKind>([
  ...["model", "model_call", "queued_command"].map((type) => [type, "other"] as const),
  ...TOOL_CHANGES.map((type) => [type, "tool-change"] as const),
]);
const REQUEST_LOG = patternOf('{"type":"api-request');

/** Every record of the conversation has it. Anywhere but at a line's start, it may be one that ran into the line. */
export const RECORD_KEY = RECORD_START.slice(1);
/** A crash leaves a run of NULs. A shorter one stands at a line's start, or just before another record. */
export const DAMAGE = [RECORD_KEY, "\0".repeat(13)];
const TIME = '"timestamp":"';
/** Besides its time, what a skipped line may hold: a web search's result, or another record that ran into it. */
const FOR_INDEX = new Needles([
  TIME,
  '"durationSeconds":',
  ...DAMAGE,
  ...["ai-title", "custom-title", "agent-name", "cost-state", "last-prompt", "relocated", "queue-operation"].map(
    (type) => `"type":"${type}"`,
  ),
]);

function hasAny(view: DataView, at: number, end: number, patterns: Pattern[]): boolean {
  for (let index = 0; index < patterns.length; index += 1) if (has(view, at, end, patterns[index]!)) return true;
  return false;
}

/** A response is only likely. The rest are proved. */
export type LineKind = "tool-result" | "tool-change" | "queue" | "unused" | "response" | "other";

export function kindOfLine(view: DataView, start: number, end: number): LineKind {
  if (end === start || view.getUint8(start) !== OPEN_BRACE || view.getUint8(end - 1) !== CLOSE_BRACE) return "other";
  const limit = Math.min(end - 1, start + LONGEST_HEAD);
  for (let at = start + 1; ; at += 1) {
    if (has(view, at, end, TYPE)) {
      if (hasAny(view, at, end, TOOL_RESULTS)) return "tool-result";
      if (hasAny(view, at, end, IGNORED)) return "unused";
      return has(view, at, end, ASSISTANT) ? "response" : has(view, at, end, QUEUE) ? "queue" : "other";
    }
    if (has(view, at, end, MESSAGE)) return "response";
    if (has(view, at, end, ATTACHMENT)) {
      const typeAt = at + ATTACHMENT.length - 1;
      const after = afterScalar(view, typeAt, limit);
      return after < 0 ? "other" : (ATTACHMENT_KINDS.get(valueBetween(view, typeAt, after)) ?? "unused");
    }
    at = afterScalar(view, at, limit);
    if (at < 0 || view.getUint8(at) !== COLON) return "other";
    at = afterScalar(view, at + 1, limit);
    if (at < 0 || view.getUint8(at) !== COMMA) return "other";
  }
}

/** All that the index needs of a skipped line: its time if that is wanted, or 0. Null if it must be parsed after all. */
export function skim(view: DataView, start: number, end: number, wantsTime: boolean): EpochMs | null {
  let timeAt = -1;
  for (let at = start, found; (found = FOR_INDEX.find(view, at, end)) !== null; at = FOR_INDEX.foundAt) {
    // The first key is the line's own.
    if (found !== TIME && FOR_INDEX.foundAt === start + 1) continue;
    if (found !== TIME || (wantsTime && timeAt >= 0)) return null;
    timeAt = FOR_INDEX.foundAt + TIME.length - 1;
  }
  if (!wantsTime) return 0;
  const after = timeAt < 0 ? -1 : afterScalar(view, timeAt, end);
  return (after > 0 && timeBetween(view, timeAt, after)) || null;
}

const IMAGE_DATA = new Needles([...DAMAGE, ...["png", "peg", "ebp", "pdf", "e64"].map((end) => `${end}","data":"`)]);

/** A line's text without the data of its pasted images, which may be megabytes. "" if the line is damaged. */
export function textWithoutImages(bytes: Uint8Array, start: number, end: number): string {
  const view = viewOf(bytes);
  let [text, kept] = ["", start];
  for (let at = start + 1, found; (found = IMAGE_DATA.find(view, at, end)) !== null; at = IMAGE_DATA.foundAt) {
    const dataAt = IMAGE_DATA.foundAt + found.length;
    const dataEnd = bytes.indexOf(QUOTE, dataAt);
    if (DAMAGE.includes(found) || dataEnd < 0 || dataEnd >= end) return "";
    text += textBetween(view, kept, dataAt);
    kept = dataEnd;
  }
  return text + textBetween(view, kept, end);
}

/** The client's log of what it sent, which repeats the whole conversation and is no part of it. */
export const isRequestLogLine = (bytes: Uint8Array, start: number, end: number): boolean =>
  has(viewOf(bytes), start, end, REQUEST_LOG) && skim(viewOf(bytes), start, end, false) !== null;
