import type { Call } from "../../model/call.ts";
import type { TranscriptEvent } from "../../model/events.ts";
import type { EpochMs, Milliseconds } from "../../model/units.ts";
import { INLINE_AGENT } from "../../transcript/calls.ts";

/** A response as the transcript shows it. Its figures are in the ledger. */
export interface LoggedRequest {
  /** The `inputKey` of its first line, which names it in an address. */
  key: number;
  agent: string;
  /** When the line before it was written, or 0 if that says nothing about when it was sent. */
  sentAt: EpochMs;
  endedAt: EpochMs;
  /** Where it starts in its thread: the turn, and the entry. */
  turn: number;
  entry: number;
}

/** No transcript records how long a request took, so this is the time between two lines. */
export const durationOf = ({ sentAt, endedAt }: LoggedRequest): Milliseconds | null =>
  sentAt > 0 && endedAt >= sentAt ? endedAt - sentAt : null;

export class RequestLog {
  readonly #byKey = new Map<number, LoggedRequest>();
  readonly #lastLines = new Map<string, { uuid: string; at: EpochMs }>();

  /** `key` is a call's `inputKey`. An advisor's call finds the response that it is part of. */
  find(key: number): LoggedRequest | undefined {
    return this.#byKey.get(key);
  }

  /** Returns the request that the line is part of. `next` is where its thread's next entry will go. */
  add(event: TranscriptEvent, next: { turn: number; entry: number }): LoggedRequest | undefined {
    const last = this.#lastLines.get(event.agent);
    // An attachment may be dated before the prompt that it follows.
    this.#lastLines.set(event.agent, { uuid: event.uuid, at: Math.max(event.at, last?.at ?? 0) });
    if (event.kind !== "response" || !event.calls[0]) return undefined;

    const { inputKey, requestKey } = event.calls[0];
    // Old clients' subagents share one file and one name, so the line before may be another's.
    const isInSequence = event.agent !== INLINE_AGENT || last?.uuid === event.parent;
    const request = this.#byKey.get(inputKey) ??
      this.#byKey.get(requestKey) ?? {
        key: inputKey,
        agent: event.agent,
        sentAt: isInSequence ? (last?.at ?? 0) : 0,
        endedAt: 0,
        ...next,
      };
    if (request.agent === event.agent) request.endedAt = Math.max(request.endedAt, event.at);
    for (const call of event.calls) this.#file(call, request);
    return request;
  }

  #file({ inputKey, requestKey }: Call, request: LoggedRequest): void {
    this.#byKey.set(inputKey, request);
    if (requestKey) this.#byKey.set(requestKey, request);
  }
}
