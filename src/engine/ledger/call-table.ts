import type { Call, CallLabel } from "../../basics/call.ts";
import { hashText } from "../../basics/hash.ts";

/** The stored order of a row's 32-bit words. A key or a time takes two, the low word first. */
export const COLUMN = {
  requestKey: 0,
  inputKey: 2,
  at: 4,
  input: 6,
  cacheWrite5m: 7,
  cacheWrite1h: 8,
  cacheRead: 9,
  output: 10,
  context: 11,
  webSearches: 12,
  label: 13,
} as const;
export const ROW_WORDS = 14;

const WORD = 2 ** 32;
/** A `Map` holds keys this small without boxing them. */
const SMALL_INTEGER = 2 ** 30 - 1;

/** Calls at 56 bytes each, as they are stored and sent between threads. */
export interface PackedCalls {
  labels: CallLabel[];
  words: Uint32Array;
}

export const rowCountOf = (calls: PackedCalls): number => calls.words.length / ROW_WORDS;

/** A key or a time. */
export function wideOf({ words }: PackedCalls, row: number, column: number): number {
  return words[row * ROW_WORDS + column]! + words[row * ROW_WORDS + column + 1]! * WORD;
}

function setWide(words: Uint32Array, place: number, value: number): void {
  words[place] = value >>> 0;
  words[place + 1] = value / WORD;
}

export const labelOfRow = ({ labels, words }: PackedCalls, row: number): CallLabel =>
  labels[words[row * ROW_WORDS + COLUMN.label]!]!;
export const timeOfRow = (calls: PackedCalls, row: number): number => wideOf(calls, row, COLUMN.at);

export function unpackCall(calls: PackedCalls, row: number): Call {
  const { labels, words } = calls;
  const base = row * ROW_WORDS;
  return {
    requestKey: wideOf(calls, row, COLUMN.requestKey),
    inputKey: wideOf(calls, row, COLUMN.inputKey),
    at: wideOf(calls, row, COLUMN.at),
    input: words[base + COLUMN.input]!,
    cacheWrite5m: words[base + COLUMN.cacheWrite5m]!,
    cacheWrite1h: words[base + COLUMN.cacheWrite1h]!,
    cacheRead: words[base + COLUMN.cacheRead]!,
    output: words[base + COLUMN.output]!,
    context: words[base + COLUMN.context]!,
    webSearches: words[base + COLUMN.webSearches]!,
    label: labels[words[base + COLUMN.label]!]!,
  };
}

function sameLabel(a: CallLabel, b: CallLabel): boolean {
  if (a !== b) for (const field in a) if (a[field as keyof CallLabel] !== b[field as keyof CallLabel]) return false;
  return true;
}

/** A growing table of packed calls. */
export class CallTable implements PackedCalls {
  labels: CallLabel[] = [];
  /** Longer than the rows in use. */
  words: Uint32Array;
  length = 0;
  /** Labels are chained by a hash of their texts. Those of one chain mostly differ in a few flags. */
  readonly #latestByHash = new Map<number, number>();
  #earlier: number[] = [];
  #lastLabel = -1;

  constructor(capacity = 8) {
    this.words = new Uint32Array(Math.max(1, capacity) * ROW_WORDS);
  }

  /** Makes these the rows of an empty table, without a copy. A later label that equals one of theirs is held twice. */
  takeOver(calls: PackedCalls): void {
    [this.labels, this.words, this.length] = [calls.labels, calls.words, rowCountOf(calls)];
    this.#earlier = calls.labels.map(() => -1);
  }

  push(call: Call): number {
    this.reserve(1);
    this.set(this.length, call);
    return this.length++;
  }

  /** Gives a function that adds a row of `from` without unpacking it. */
  copierOf(from: PackedCalls): (row: number) => number {
    const numbers = new Map<number, number>();
    return (row) => {
      this.reserve(1);
      const { words } = this;
      const source = row * ROW_WORDS;
      const target = this.length * ROW_WORDS;
      for (let column = 0; column < COLUMN.label; column += 1) words[target + column] = from.words[source + column]!;
      const theirs = from.words[source + COLUMN.label]!;
      let ours = numbers.get(theirs);
      if (ours === undefined) numbers.set(theirs, (ours = this.#numberOf(from.labels[theirs]!)));
      words[target + COLUMN.label] = ours;
      return this.length++;
    };
  }

  set(row: number, call: Call): void {
    const { words } = this;
    const base = row * ROW_WORDS;
    setWide(words, base + COLUMN.requestKey, call.requestKey);
    setWide(words, base + COLUMN.inputKey, call.inputKey);
    setWide(words, base + COLUMN.at, call.at);
    words[base + COLUMN.input] = call.input;
    words[base + COLUMN.cacheWrite5m] = call.cacheWrite5m;
    words[base + COLUMN.cacheWrite1h] = call.cacheWrite1h;
    words[base + COLUMN.cacheRead] = call.cacheRead;
    words[base + COLUMN.output] = call.output;
    words[base + COLUMN.context] = call.context;
    words[base + COLUMN.webSearches] = call.webSearches;
    words[base + COLUMN.label] = this.#numberOf(call.label);
  }

  packed(): PackedCalls {
    return { labels: this.labels, words: this.words.subarray(0, this.length * ROW_WORDS) };
  }

  reserve(rows: number): void {
    const needed = (this.length + rows) * ROW_WORDS;
    if (needed <= this.words.length) return;
    const grown = new Uint32Array(Math.max(needed, Math.ceil(this.length * 1.5) * ROW_WORDS));
    grown.set(this.words);
    this.words = grown;
  }

  #numberOf(label: CallLabel): number {
    if (this.#lastLabel >= 0 && sameLabel(label, this.labels[this.#lastLabel]!)) return this.#lastLabel;
    const hash = hashText(label.session, label.agent, label.branch, label.model) & SMALL_INTEGER;
    const latest = this.#latestByHash.get(hash) ?? -1;
    let number = latest;
    while (number >= 0 && !sameLabel(label, this.labels[number]!)) number = this.#earlier[number]!;
    if (number < 0) {
      this.#latestByHash.set(hash, (number = this.labels.push(label) - 1));
      this.#earlier.push(latest);
    }
    return (this.#lastLabel = number);
  }
}

/** These rows as they are, with only their own labels. */
export function packRows(from: PackedCalls, rows: number[]): PackedCalls {
  const table = new CallTable(rows.length);
  const copy = table.copierOf(from);
  for (const row of rows) copy(row);
  return table.packed();
}
