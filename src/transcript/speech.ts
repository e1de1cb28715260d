// What people and models say is a twentieth of a transcript's bytes. This finds it without decoding the rest.
import type { ResponseBlock } from "../basics/events.ts";
import type { Sieve } from "../text/word-sieve.ts";
import { blocksOf } from "./events.ts";
import { afterNested, CLOSE_BRACKET, COMMA, has, patternOf, valueBetween, viewOf } from "./scan/bytes.ts";
import { Needles } from "./scan/needles.ts";
import { kindOfLine, RECORD_KEY } from "./scan/shortcut.ts";

/** The result of a question to the user has one of these. */
export const ANSWER_MARKS = ["user answered", "has answered your", "have been answered"];
/** Another record may have run into a line. */
const OTHER_RECORDS = [RECORD_KEY, '"type":"queue-operation"'];
/** The user's words beside or within a result. */
const IN_RESULT = new Needles([
  ',{"type":"text"',
  '"type":"text"}',
  "the user said",
  "reason for the rejection",
  ...ANSWER_MARKS,
  ...OTHER_RECORDS,
]);
const [ROLE, CONTENT] = ['"role":"assistant"', '"content":[{"type":'];
const IN_RESPONSE = new Needles([ROLE, CONTENT]);
const AFTER_RESPONSE = new Needles(OTHER_RECORDS);
const THINKING = patternOf('{"type":"thinking"');
const TOOL_CALL = patternOf('{"type":"tool_use"');

function blocksOnLine(view: DataView, start: number, end: number, sieve: Sieve): ResponseBlock[] | null {
  const isUsual =
    IN_RESPONSE.find(view, start, end) === ROLE && IN_RESPONSE.find(view, IN_RESPONSE.foundAt, end) === CONTENT;
  if (!isUsual || AFTER_RESPONSE.find(view, start + 1, end) !== null) return null;
  const blocks: unknown[] = [];
  for (let at = IN_RESPONSE.foundAt + CONTENT.indexOf("{"), after; ; at = after + 1) {
    if ((after = afterNested(view, at, end)) < 0 || after === end) return null;
    const from = at + (has(view, at, end, TOOL_CALL) ? TOOL_CALL.length : 0);
    if (!has(view, at, end, THINKING) && sieve(view, from, after)) blocks.push(valueBetween(view, at, after));
    const next = view.getUint8(after);
    if (next !== COMMA) return next === CLOSE_BRACKET ? blocksOf(blocks) : null;
  }
}

/** Those of a response's texts and tool calls that pass `sieve`. Null for another line that may say what is wanted. */
export function speechOnLine(bytes: Uint8Array, start: number, end: number, sieve: Sieve): ResponseBlock[] | null {
  const view = viewOf(bytes);
  const kind = kindOfLine(view, start, end);
  if ((kind === "tool-result" || kind === "unused") && IN_RESULT.find(view, start + 1, end) === null) return [];
  return (kind === "response" && blocksOnLine(view, start, end, sieve)) || (sieve(view, start, end) ? null : []);
}
