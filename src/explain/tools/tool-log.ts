import { excerptOf } from "../../display/excerpt.ts";
import type { LinePlace, ResponseBlock, ToolResult, TranscriptEvent } from "../../model/events.ts";
import { type EpochMs, type Milliseconds, MINUTE } from "../../model/units.ts";
import { INLINE_AGENT } from "../../transcript/calls.ts";
import { subagentTypeOf } from "../../transcript/readable.ts";
import { agentIdOf, backgroundIdOf, targetOf, wasRefused } from "../../transcript/tools/tool-calls.ts";

const TARGET_LENGTH = 240;
/** The client stops a command after ten minutes. */
const LONGEST_UNWATCHED_CALL: Milliseconds = 12 * MINUTE;

export type ToolStatus = "running" | "done" | "background" | "failed" | "refused" | "unfinished";

export interface LoggedResult {
  status: ToolStatus;
  at: EpochMs;
  characters: number;
  images: number;
  place: LinePlace;
}

/** `subagent` is the one that the call ran, or "". */
type Outcome = { result: LoggedResult; subagent: string };

export interface LoggedTool {
  id: string;
  name: string;
  target: string;
  agent: string;
  at: EpochMs;
  /** Its entry in its thread. */
  entry: number;
  /** Whatever tells the response that made it from the next one. */
  response: unknown;
  subagentType: string;
  result: LoggedResult | null;
  /** The conversation went on without its result. */
  abandoned: boolean;
}

/** What only the page knows: the time, and whether Claude Code is still at work on the session. */
export interface Liveness {
  now: EpochMs;
  isActive: boolean;
}

function statusOfResult(result: ToolResult): ToolStatus {
  if (result.failed) return wasRefused(result) ? "refused" : "failed";
  return backgroundIdOf(result) ? "background" : "done";
}

/** `launcher` is the call that started the subagent which made this one. */
export function statusOf(call: LoggedTool, launcher: LoggedTool | undefined, { now, isActive }: Liveness): ToolStatus {
  if (call.result) return call.result.status;
  if (call.abandoned || !isActive) return "unfinished";
  if (call.agent === "") return "running";
  if (launcher && launcher.result?.status !== "background")
    return launcher.result || launcher.abandoned ? "unfinished" : "running";
  // Nothing records that a subagent in the background was killed.
  return now - call.at < LONGEST_UNWATCHED_CALL ? "running" : "unfinished";
}

export function durationOfTool({ at, result }: LoggedTool): Milliseconds | null {
  return result && at > 0 && result.at >= at ? result.at - at : null;
}

export class ToolLog {
  readonly calls: LoggedTool[] = [];
  /** By subagent, the call that started it, as its result says. */
  readonly launchers = new Map<string, LoggedTool>();
  readonly #byId = new Map<string, LoggedTool>();
  /** Results that were written before their calls. */
  readonly #early = new Map<string, Outcome>();
  /** By thread, the calls that await a result. */
  readonly #open = new Map<string, Set<LoggedTool>>();

  find(id: string): LoggedTool | undefined {
    return this.#byId.get(id);
  }

  /** Null if the call was written before. */
  start(
    block: Extract<ResponseBlock, { type: "tool-call" }>,
    { agent, at }: TranscriptEvent,
    response: unknown,
    entry: number,
  ): LoggedTool | null {
    const { id, name, input } = block;
    if (id && this.#byId.get(id)?.response === response) return null;
    const target = excerptOf(targetOf(block), TARGET_LENGTH);
    const subagentType = subagentTypeOf(input);
    const call = { id, name, target, agent, at, entry, response, subagentType, result: null, abandoned: false };
    this.calls.push(call);
    this.#byId.set(id, call);
    this.#open.set(agent, (this.#open.get(agent) ?? new Set()).add(call));
    const early = this.#early.get(id);
    if (early && this.#early.delete(id)) this.#settle(call, early);
    return call;
  }

  finish(result: ToolResult, { at }: TranscriptEvent, place: LinePlace): void {
    const call = this.#byId.get(result.toolUseId);
    const outcome = {
      result: { status: statusOfResult(result), at, characters: result.text.length, images: result.images, place },
      subagent: agentIdOf(result),
    };
    if (call) this.#settle(call, outcome);
    else this.#early.set(result.toolUseId, outcome);
  }

  #settle(call: LoggedTool, { result, subagent }: Outcome): void {
    call.result = result;
    this.#open.get(call.agent)?.delete(call);
    if (subagent && !this.launchers.has(subagent)) this.launchers.set(subagent, call);
  }

  /** A thread has moved on to another response, or to a prompt. */
  moveOn(agent: string, response: unknown = null): void {
    const open = this.#open.get(agent);
    // Old clients' subagents run side by side under one name.
    if (!open || agent === INLINE_AGENT) return;
    for (const call of open) {
      if (call.response === response) return;
      call.abandoned = true;
      open.delete(call);
    }
  }
}
