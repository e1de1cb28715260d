// A message's ending is all that follows its content: how it stopped, and its usage. A client writes a few kinds of
// ending, which differ only in their counts, so each kind is parsed once for all files.
import type { Fields } from "../../basics/events.ts";
import { type Outcome, outcomeOf } from "../calls.ts";
import { openKeys, Template } from "./template.ts";

const COUNTS = openKeys(/stop_reason|\w+_tokens|\w+_requests/);
const MOST_KINDS = 32;

interface Ending {
  /** Its text without the counts. */
  kind: string;
  template: Template;
  message: Fields;
  /** For each of the template's values, the object in `message` that holds it. */
  holders: Record<string, unknown>[];
  outcome: Outcome;
}

/** Those in use stay near the front. */
const endings: Ending[] = [];

/** `text` runs from the bracket that closes the content to the brace that closes the message. */
export function learnEnding(text: string): void {
  const kind = text.replace(COUNTS, "$1");
  if (endings.some((known) => known.kind === kind)) return;
  const [template, holders] = [new Template(text, COUNTS), [] as Ending["holders"]];
  try {
    const message: Fields = JSON.parse(`{"content":[${text}`, function (key, value: unknown) {
      if (template.keys.includes(key)) holders.push(this);
      return value;
    });
    if (holders.length !== template.keys.length || "model" in message) return;
    endings.unshift({ kind, template, message, holders, outcome: outcomeOf(message) });
    endings.splice(MOST_KINDS);
  } catch {
    // A brace within a text was taken for the message's. Such lines are parsed.
  }
}

/** What the ending at `at` says, if it is of a known kind and `closing` takes the line from there to its end. */
export function readEnding(view: DataView, at: number, end: number, closing: Template): Outcome | null {
  const found = endings.findIndex(({ template }) => closing.match(view, template.match(view, at, end), end) === end);
  const ending = endings[found];
  if (!ending) return null;
  if (found > 1) endings.unshift(...endings.splice(found, 1));
  const { template, holders } = ending;
  let [hasChanged, isSound] = [false, true];
  for (let place = 0; place < holders.length; place += 1) {
    const key = template.keys[place]!;
    const value = template.valueAt(place);
    isSound &&= value !== undefined;
    if (holders[place]![key] === value) continue;
    holders[place]![key] = value;
    hasChanged = true;
  }
  if (hasChanged) ending.outcome = outcomeOf(ending.message);
  return isSound ? ending.outcome : null;
}
