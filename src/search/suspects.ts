// A snippet may show a secret that only another line of its session gives away.
import { greatest, range } from "d3-array";
import type { FileSnapshot } from "../basics/storage.ts";
import type { Masker } from "../text/secrets/masker.ts";
import { escapeRegExp } from "../text/tables.ts";
import { SHAPE, shapeOf } from "../text/secrets/shape.ts";
import type { LineOrigin } from "../transcript/calls.ts";
import { eventOf } from "../transcript/events.ts";
import { recordsOnLine } from "../transcript/fields.ts";
import { targetOf } from "../transcript/tools/tool-calls.ts";
import { eachLine } from "./each-line.ts";

/** The shortest secret that a masker remembers. */
const SHORTEST = 8;
/** A secret may be a whole word, or a part of a path or address. */
const WORDS = [/[^\s"'`=:,;()…]{8,}/g, /[\w-]{8,}/g];
/** A flag may run into a secret's start, so it is looked for by a few characters from its end. */
const MARK_LENGTH = 6;
const [MASKED_AROUND, STEP] = [2000, 500];
const decoder = new TextDecoder();

/** The mark alone may be on every line, as "null" is. A secret has enough of the word around it to be long enough. */
function piecesOf(word: string): string[] {
  const run = greatest(word.matchAll(/[\w-]+/g), ([each]) => each.length);
  if (!run) return [];
  const end = run.index + run[0].length;
  const start = Math.max(run.index, end - MARK_LENGTH);
  return range(Math.max(0, end - SHORTEST), Math.min(start, word.length - SHORTEST) + 1).map((at) =>
    word.slice(at, at + SHORTEST),
  );
}

/** Of each word that could be a secret or hold one, pieces of which that secret has at least one. */
export const suspectsIn = (text: string): string[] =>
  WORDS.flatMap((pattern) => text.match(pattern) ?? [])
    .filter((word) => shapeOf(word, true) >= SHAPE.mixed)
    .flatMap(piecesOf);

function* textsIn(record: object): Iterable<string> {
  for (const waiting: unknown[] = [record]; waiting.length > 0;) {
    const next = waiting.pop();
    if (typeof next === "string") yield next;
    else if (typeof next === "object" && next) for (const inner of Object.values(next)) waiting.push(inner);
  }
}

/** Shows the masker each place where a suspect stands, tools' output included. */
export function learnSecrets(
  file: FileSnapshot,
  origin: LineOrigin,
  suspects: string[],
  masker: Masker,
): Promise<void> {
  const targets = new Map<string, string>();
  // JSON may also escape a character by its number, or a slash.
  const asJson = [...suspects.map((suspect) => JSON.stringify(suspect).slice(1, -1)), "\\u", "\\/"];
  const mayHold = new RegExp(asJson.map(escapeRegExp).join("|"));
  return eachLine(file, (bytes) => {
    const line = decoder.decode(bytes);
    const isSuspect = mayHold.test(line);
    if (!isSuspect && !line.includes('"tool_use"')) return;
    for (const record of recordsOnLine(bytes).records) {
      const event = eventOf(record, origin);
      const calls = event?.kind === "response" ? event.blocks.filter((block) => block.type === "tool-call") : [];
      for (const call of calls) targets.set(call.id, targetOf(call));
      // The file or command that a text is from can be what gives it away.
      const from = targets.get((event?.kind === "tool-results" ? event.results[0]?.toolUseId : calls[0]?.id) ?? "");
      for (const text of isSuspect ? textsIn(record) : []) {
        // Pieces of one word lie side by side, and need only one look.
        const places = suspects.map((suspect) => text.indexOf(suspect)).filter((at) => at >= 0);
        for (const step of new Set(places.map((at) => Math.floor(at / STEP)))) {
          const around = text.slice(Math.max(0, step * STEP - MASKED_AROUND), (step + 1) * STEP + MASKED_AROUND);
          masker.mask(masker.maskBlocks(around, from));
        }
      }
    }
  });
}
