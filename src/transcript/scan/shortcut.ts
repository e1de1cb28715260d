// Two thirds of a transcript's bytes are lines that the index has no use for. This proves a line to be one of them
// from its first keys, without decoding it. A line of any other shape gets the full parse.
import { ATTACHMENTS_READ, BULKY_LINE_TYPES } from "./line-types.ts";

const [QUOTE, COMMA, COLON, OPEN_BRACKET, BACKSLASH, OPEN_BRACE, CLOSE_BRACE] = [34, 44, 58, 91, 92, 123, 125];
const LONGEST_HEAD = 1024;

const encoder = new TextEncoder();
const TYPE_KEY = encoder.encode('"type":"');
const ATTACHMENT_TYPE_KEY = encoder.encode('"attachment":{"type":"');
const READ_ATTACHMENTS = ATTACHMENTS_READ.map((type) => encoder.encode(`${type}"`));
const SKIPPED_TYPES = [
  'user","message":{"role":"user","content":[{"tool_use_id":"',
  'user","message":{"role":"user","content":[{"type":"tool_result"',
  ...BULKY_LINE_TYPES.map((type) => `${type}"`),
].map((text) => encoder.encode(text));

function startsWith(bytes: Uint8Array, at: number, wanted: Uint8Array): boolean {
  for (let index = 0; index < wanted.length; index += 1) if (bytes[at + index] !== wanted[index]) return false;
  return true;
}

function startsWithAny(bytes: Uint8Array, at: number, choices: Uint8Array[]): boolean {
  for (let index = 0; index < choices.length; index += 1) if (startsWith(bytes, at, choices[index]!)) return true;
  return false;
}

/** The place after the string that opens at `at`, or past `limit` if it has an escape or doesn't end. */
function afterPlainString(bytes: Uint8Array, at: number, limit: number): number {
  for (let index = at + 1; index < limit && bytes[index] !== BACKSLASH; index += 1) {
    if (bytes[index] === QUOTE) return index + 1;
  }
  return limit + 1;
}

/** The place of the comma after a string, number, boolean or null, or past `limit` for any other value. */
function afterScalar(bytes: Uint8Array, at: number, limit: number): number {
  if (bytes[at] === QUOTE) return afterPlainString(bytes, at, limit);
  for (let index = at; index < limit; index += 1) {
    const byte = bytes[index];
    if (byte === COMMA) return index;
    if (byte === OPEN_BRACE || byte === OPEN_BRACKET || byte === QUOTE) break;
  }
  return limit + 1;
}

const REQUEST_LOG = encoder.encode('{"type":"api-request');

/** The client's log of what it sent, which repeats the whole conversation and is no part of it. */
export const isRequestLogLine = (bytes: Uint8Array, start: number, end: number): boolean =>
  end - start > REQUEST_LOG.length && startsWith(bytes, start, REQUEST_LOG);

export function isIrrelevantLine(bytes: Uint8Array, start: number, end: number): boolean {
  if (bytes[start] !== OPEN_BRACE || bytes[end - 1] !== CLOSE_BRACE) return false;
  const limit = Math.min(end, start + LONGEST_HEAD);
  for (let at = start + 1; at < limit && bytes[at] === QUOTE; at += 1) {
    if (startsWith(bytes, at, TYPE_KEY)) return startsWithAny(bytes, at + TYPE_KEY.length, SKIPPED_TYPES);
    if (startsWith(bytes, at, ATTACHMENT_TYPE_KEY)) {
      const value = at + ATTACHMENT_TYPE_KEY.length;
      return afterPlainString(bytes, value - 1, limit) < limit && !startsWithAny(bytes, value, READ_ATTACHMENTS);
    }
    at = afterPlainString(bytes, at, limit);
    if (at >= limit || bytes[at] !== COLON) return false;
    at = afterScalar(bytes, at + 1, limit);
    if (at >= limit || bytes[at] !== COMMA) return false;
  }
  return false;
}
