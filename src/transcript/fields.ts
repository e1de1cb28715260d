// The format is private and changes often, so every field is read as if it could be missing or of another type.
import type { Fields } from "../basics/events.ts";
import { plainText } from "../basics/text.ts";
import type { EpochMs } from "../basics/units.ts";

const NO_FIELDS: Fields = Object.freeze({});
const LARGEST_COUNT = 2 ** 32 - 1;
const LATEST_TIME: EpochMs = LARGEST_COUNT * 1000;
const decoder = new TextDecoder();

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : NO_FIELDS);
export const textOf = (value: unknown): string => (typeof value === "string" ? value : "");
/** For a model, a branch or another name that is shown among other words. */
export const nameOf = (value: unknown): string => (typeof value === "string" ? plainText(value) : "");
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Null for a count that no request can have. One that is absent is 0, and a gateway may send one as text. */
export function possibleCountOf(value: unknown): number | null {
  const count = typeof value === "string" ? Number(value) : (value ?? 0);
  return typeof count === "number" && count >= 0 && count <= LARGEST_COUNT ? Math.floor(count) : null;
}

export const countOf = (value: unknown): number => possibleCountOf(value) ?? 0;

/** Null unless it is a number from 0 up. */
export const amountOf = (value: unknown): number | null =>
  typeof value === "number" && value >= 0 && value <= Number.MAX_SAFE_INTEGER ? value : null;

export function timeOf(value: unknown): EpochMs {
  const time = typeof value === "string" ? Date.parse(value) : value;
  return typeof time === "number" && time > 0 && time <= LATEST_TIME ? Math.floor(time) : 0;
}

export function parseText(text: string): Fields | null {
  try {
    const value: unknown = JSON.parse(text);
    return isFields(value) ? value : null;
  } catch {
    return null;
  }
}

/** Null unless the bytes are exactly one JSON object. A byte order mark and bad UTF-8 are let through. */
export const parseFields = (bytes: Uint8Array): Fields | null => parseText(decoder.decode(bytes));

/** How every line of the conversation begins. Quoted in a text, it has backslashes. */
export const RECORD_START = '{"parentUuid":';
// oxlint-disable-next-line no-control-regex -- A crash leaves runs of NUL.
const RECORD_BREAK = /\0+|(?=\{"parentUuid":)|(?<=\})(?=\{"\w+":)/;

export interface LineRecords {
  records: Fields[];
  isDamaged: boolean;
  /** False for a line that may still be being written. */
  endsWhole: boolean;
}

/** A line's record. Where a write was cut short or two ran together, the whole ones among the damage. */
export function recordsOnLine(bytes: Uint8Array): LineRecords {
  const text = decoder.decode(bytes);
  const whole = parseText(text);
  if (whole) return { records: [whole], isDamaged: false, endsWhole: true };
  const parts = text.split(RECORD_BREAK).filter((part) => part.trim() !== "");
  const parsed = parts.map((part) => (part.startsWith('{"') ? parseText(part) : null));
  const records = parsed.filter((record) => record !== null);
  return {
    records,
    isDamaged: records.length < parts.length || text.includes("\0"),
    endsWhole: Boolean(parsed.at(-1)),
  };
}
