// The format is private and changes often, so every field is read as if it could be missing or of another type.
import type { Fields } from "../model/events.ts";
import type { EpochMs } from "../model/units.ts";

const NO_FIELDS: Fields = Object.freeze({});
const LARGEST_COUNT = 2 ** 32 - 1;
const LATEST_TIME: EpochMs = LARGEST_COUNT * 1000;
const decoder = new TextDecoder();

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : NO_FIELDS);
export const textOf = (value: unknown): string => (typeof value === "string" ? value : "");
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** A gateway may send a count as text. */
export function countOf(value: unknown): number {
  const count = typeof value === "string" ? Number(value) : value;
  return typeof count === "number" && count > 0 && count <= LARGEST_COUNT ? Math.floor(count) : 0;
}

/** Null unless it is a number from 0 up. */
export const amountOf = (value: unknown): number | null =>
  typeof value === "number" && value >= 0 && value <= Number.MAX_SAFE_INTEGER ? value : null;

export function timeOf(value: unknown): EpochMs {
  const time = typeof value === "string" ? Date.parse(value) : value;
  return typeof time === "number" && time > 0 && time <= LATEST_TIME ? Math.floor(time) : 0;
}

/** Null unless the bytes are exactly one JSON object. A byte order mark and bad UTF-8 are let through. */
export function parseFields(bytes: Uint8Array): Fields | null {
  try {
    const value: unknown = JSON.parse(decoder.decode(bytes));
    return isFields(value) ? value : null;
  } catch {
    return null;
  }
}
