// Rows and requests as they lie in memory. Texts are UTF-8 in shared blocks, and calls are packed as history's are:
// as strings and objects they would take three times the room.
import type { Call } from "../basics/call.ts";
import type { LineLocation } from "../basics/events.ts";
import { type EpochMs, KIB, type Milliseconds } from "../basics/units.ts";
import { type CallTable, unpackCall } from "../engine/ledger/call-table.ts";
import type { Request, Section, ToolCall, ToolOutcome } from "./rows.ts";

const BLOCK = KIB;
const NO_BYTES = new Uint8Array(0);
const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];
/** Ends a text, since UTF-8 never has this byte. */
const END = 0xff;

/** Rounding makes it a small integer to V8, which needs no box of its own. */
export const elapsed = (from: EpochMs, to: EpochMs): Milliseconds => Math.round(to - from);

/** What the rows of one line have in common. */
export interface RowOrigin {
  where: LineLocation;
  at: EpochMs;
  section: Section;
  request: Request | null;
}

export class TextBlocks {
  #block = NO_BYTES;
  #used = 0;

  /** Writes the texts one after the other, and returns where they start. */
  add(texts: string[]): [block: Uint8Array, start: number] {
    if (!texts.some(Boolean)) return [NO_BYTES, 0];
    const parts = texts.map((text) => encoder.encode(text));
    const size = parts.reduce((sum, { length }) => sum + length + 1, 0);
    if (this.#used + size > this.#block.length) [this.#block, this.#used] = [new Uint8Array(Math.max(BLOCK, size)), 0];
    const start = this.#used;
    for (const part of parts) {
      this.#block.set(part, this.#used);
      this.#used += part.length + 1;
      this.#block[this.#used - 1] = END;
    }
    return [this.#block, start];
  }
}

export class CompactRow<Kind> {
  readonly kind: Kind;
  readonly path: string;
  readonly offset: number;
  readonly length: number;
  readonly record: number;
  readonly block: number;
  readonly at: EpochMs;
  readonly section: Section;
  readonly request: Request | null;
  readonly size: number;
  index = 0;
  readonly #bytes: Uint8Array;
  readonly #start: number;

  constructor(kind: Kind, origin: RowOrigin, block: number, size: number, texts: ReturnType<TextBlocks["add"]>) {
    this.kind = kind;
    ({ path: this.path, offset: this.offset, length: this.length, record: this.record } = origin.where);
    ({ at: this.at, section: this.section, request: this.request } = origin);
    this.block = block;
    this.size = size;
    [this.#bytes, this.#start] = texts;
  }

  get excerpt(): string {
    return this.textAt(0);
  }

  protected textAt(place: number): string {
    if (this.#bytes === NO_BYTES) return "";
    let start = this.#start;
    for (let passed = 0; passed < place; passed += 1) start = this.#bytes.indexOf(END, start) + 1;
    return decoder.decode(this.#bytes.subarray(start, this.#bytes.indexOf(END, start)));
  }
}

/** Its texts are its target and its id. */
export class CompactToolCall extends CompactRow<"tool"> implements ToolCall {
  name = "";
  result: ToolOutcome | null = null;

  get id(): string {
    return this.textAt(1);
  }
}

export class CompactRequest implements Request {
  advisors: readonly Call[] = [];
  duration: Request["duration"] = null;
  growth: Request["growth"] = null;
  setup: Request["setup"] = null;
  follows: Request["follows"] = null;
  readonly section: Section;
  readonly index: number;
  readonly #calls: CallTable;
  readonly #row: number;

  constructor(calls: CallTable, call: Call, section: Section, index: number) {
    [this.#calls, this.#row, this.section, this.index] = [calls, calls.push(call), section, index];
  }

  get kind(): "request" {
    return "request";
  }

  /** A new object each time. */
  get call(): Call {
    return unpackCall(this.#calls, this.#row);
  }

  set call(call: Call) {
    this.#calls.set(this.#row, call);
  }
}
