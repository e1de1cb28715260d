import * as v from "valibot";
import { COLUMN, ROW_WORDS, rowCountOf, timeOfRow } from "../../ledger/call-table.ts";
import type { Segment } from "../../ledger/segment.ts";
import { SegmentSchema } from "../../ledger/stored-segment.ts";
import type { Bytes, EpochMs } from "../../model/units.ts";
import { LineSplitter } from "../../transcript/lines.ts";
import {
  BACKUP_FORMAT,
  BACKUP_LIMITS,
  BACKUP_VERSION,
  type BackupLimits,
  BackupRefused,
  checkSize,
  type StoredSettings,
} from "./format.ts";
import { isSoundSetting, SETTING_VERSION } from "./settings.ts";

export const NOT_A_BACKUP = "It is not a Loadline backup. Choose a file that Back up made.";
const NEWER = "It was made by a newer Loadline. Update Loadline, then restore it.";
export const damaged = (how: string): BackupRefused => new BackupRefused(`It is damaged: ${how}. Try another copy.`);

/** The last time that a `Date` holds. */
const END_OF_TIME: EpochMs = 8.64e15;
/** Keys have 53 bits. */
const HIGH_WORD_LIMIT = 2 ** 21;
const MOST_SETTINGS = 1000;

const Versioned = v.looseObject({ format: v.literal(BACKUP_FORMAT), version: v.pipe(v.number(), v.minValue(1)) });
const Header = v.object({ version: v.literal(BACKUP_VERSION), createdAt: v.number(), origin: v.string() });
const Words = v.pipe(
  v.custom<number[]>(
    (words) => Array.isArray(words) && words.every((word) => typeof word === "number" && word >>> 0 === word),
  ),
  v.transform((words) => new Uint32Array(words)),
);
const Line = v.variant("type", [
  v.object({ type: v.literal("setting"), name: v.string(), version: v.number(), value: v.optional(v.unknown()) }),
  v.looseObject({ type: v.literal("history"), calls: v.looseObject({ words: Words }) }),
  v.object({ type: v.literal("end"), lines: v.number() }),
]);

export interface Backup {
  createdAt: EpochMs;
  origin: string;
  settings: StoredSettings;
  segment: Segment;
}

function isInRange({ sessions, calls }: Segment): boolean {
  for (let row = 0; row < rowCountOf(calls); row += 1) {
    const highWordOf = (column: number): number => calls.words[row * ROW_WORDS + column + 1]!;
    const hasKeys = highWordOf(COLUMN.requestKey) < HIGH_WORD_LIMIT && highWordOf(COLUMN.inputKey) < HIGH_WORD_LIMIT;
    if (!hasKeys || timeOfRow(calls, row) > END_OF_TIME) return false;
  }
  return sessions.every(({ startedAt, lastAt, promptedAt, lastRequest, compactions }) =>
    [startedAt, lastAt, promptedAt, lastRequest?.at ?? 0, ...compactions.map(({ at }) => at)].every(
      (at) => at <= END_OF_TIME,
    ),
  );
}

function joined(parts: Segment[], rows: number): Segment {
  const words = new Uint32Array(rows * ROW_WORDS);
  let [filled, labels] = [0, 0];
  for (const { calls } of parts) {
    words.set(calls.words, filled);
    for (const end = filled + calls.words.length; filled < end; filled += ROW_WORDS)
      words[filled + COLUMN.label]! += labels;
    labels += calls.labels.length;
  }
  return {
    sessions: parts.flatMap(({ sessions }) => sessions),
    agents: parts.flatMap(({ agents }) => agents),
    calls: { labels: parts.flatMap(({ calls }) => calls.labels), words },
  };
}

/** Takes a backup's unpacked bytes. It gives nothing back until all of them have proved sound, and throws `BackupRefused`. */
export class BackupReader {
  readonly #limits: BackupLimits;
  readonly #splitter: LineSplitter;
  readonly #decoder = new TextDecoder("utf-8", { fatal: true });
  readonly #settings: StoredSettings = new Map();
  readonly #parts: Segment[] = [];
  readonly #size = { unpacked: 0 as Bytes, requests: 0, sessions: 0 };
  #header: v.InferOutput<typeof Header> | null = null;
  #lines = 0;
  #hasEnded = false;

  constructor(limits = BACKUP_LIMITS) {
    this.#limits = limits;
    const line = (bytes: Uint8Array, start: number, end: number): void => this.#read(bytes.subarray(start, end));
    this.#splitter = new LineSplitter(
      0,
      { line, oversizedLine: () => checkSize({ line: Infinity }, limits) },
      limits.line,
    );
  }

  push(chunk: Uint8Array): void {
    this.#size.unpacked += chunk.length;
    this.#splitter.push(chunk);
    checkSize({ ...this.#size, line: this.#size.unpacked - this.#splitter.offset }, this.#limits);
  }

  finish(): Backup {
    if (!this.#header) throw new BackupRefused(NOT_A_BACKUP);
    if (!this.#hasEnded || this.#splitter.offset < this.#size.unpacked) throw damaged("it is cut short");
    const { createdAt, origin } = this.#header;
    return { createdAt, origin, settings: this.#settings, segment: joined(this.#parts.splice(0), this.#size.requests) };
  }

  #parse(bytes: Uint8Array): unknown {
    try {
      return JSON.parse(this.#decoder.decode(bytes));
    } catch {
      return null;
    }
  }

  #read(bytes: Uint8Array): void {
    const fields = this.#parse(bytes);
    this.#lines += 1;
    const unreadable = (): BackupRefused => damaged(`line ${this.#lines} can't be read`);
    if (!this.#header) {
      if (!v.is(Versioned, fields)) throw new BackupRefused(NOT_A_BACKUP);
      if (fields.version > BACKUP_VERSION) throw new BackupRefused(NEWER);
      if (!v.is(Header, fields)) throw unreadable();
      this.#header = fields;
      return;
    }
    const { success, output: line } = v.safeParse(Line, fields, { abortEarly: true });
    if (!success || this.#hasEnded) throw unreadable();
    if (line.type === "end") {
      if (line.lines !== this.#lines - 1) throw damaged("lines are missing");
      this.#hasEnded = true;
    } else if (line.type === "setting") {
      const { name, version, value } = line;
      if (version > SETTING_VERSION) throw new BackupRefused(NEWER);
      if (!isSoundSetting(name, value) || this.#settings.size >= MOST_SETTINGS) throw unreadable();
      this.#settings.set(name, { version, value });
    } else {
      const part = v.safeParse(SegmentSchema, line, { abortEarly: true });
      if (!part.success || !isInRange(part.output)) throw unreadable();
      this.#parts.push(part.output);
      this.#size.requests += rowCountOf(part.output.calls);
      this.#size.sessions += part.output.sessions.length;
    }
  }
}
