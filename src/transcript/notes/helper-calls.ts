import type { EpochMs } from "../../basics/units.ts";

export interface HelperCall {
  purpose: "handoff" | "keep-warm";
  session: string;
  /** Unique to this call. */
  id: string;
  at: EpochMs;
  model: string;
  /** As the client reported it. */
  usage: unknown;
  /** It was stopped early, so its output is a lower bound. */
  isCutShort?: boolean;
}

export const sessionOfHelperCall = (line: string): string => /"sessionId":"([^"]*)"/.exec(line)?.[1] ?? "";
export const timeOfHelperCall = (line: string): EpochMs => Date.parse(/"timestamp":"([^"]*)"/.exec(line)?.[1] ?? "");

/** A line for `loadline/calls.jsonl`. It has a transcript's shape, so the one scanner counts it. */
export function helperCallLine({ purpose, session, id, at, model, usage, isCutShort }: HelperCall): string {
  const message = { id, model, usage, stop_reason: isCutShort ? null : "end_turn" };
  return `${JSON.stringify({ type: "assistant", version: 1, purpose, sessionId: session, timestamp: new Date(at).toISOString(), message })}\n`;
}
