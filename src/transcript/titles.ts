import { lastSegmentOf } from "../basics/project.ts";
import { plainText } from "../basics/text.ts";
import { maskSecrets } from "../text/secrets/masker.ts";
import { textOf } from "./fields.ts";

const LENGTH = 80;
/** Masking looks this far, since a secret that is cut short, or cut off from its cue, no longer looks like one. */
const MASKED = { length: 2000, words: /^(?:\s*\S+){0,64}/ };
// oxlint-disable-next-line no-control-regex -- A terminal's colour codes open with the escape character.
const COLOUR_CODES = /\u001b\[[\d;?]*[A-Za-z]/g;
const PLAN_HEADING = /^Implement the following plan:\s*#* *(?:(?:Implementation )?Plan *[:—–-] *)?(.+)/i;
const ADDRESS = /(?:\bhttps?:\/|(?<!\S))\/([^\s?#]+)\S*/g;
/** The stock prompt that continues a handoff. Its file's name holds the title, but past where a title is cut. */
const CONTINUING = /^(Pick up from [^:]+:) read the handoff @\.loadline\/handoffs\/\d{4}-\d\d-\d\d-(\S+)\.md [^]*/;
/** A line that is one path, and no command. Only a short file name or a screenshot's may have spaces. */
const PATH =
  /^(?=@\S*[\\/.]|~?\/[^\s/]+\/|[A-Za-z]:\\)(?:[!-~]+|\S*[\\/](?:[^\s\\/.]+ ){0,3}[^\s\\/]+\.\w+|\S*[\\/]Screen[^\\/]+\.png)$/;
const PASTED = /\[(?:Image|Pasted text)(?: #\d|: )[^\]]*\]/g;
const NAMED_FILE = /^(?!pasted_text_).+\.(?!(?:png|jpe?g|gif|webp|heic)$)\w+$/i;

function masked(text: string): string {
  const [start] = MASKED.words.exec(text.slice(0, MASKED.length))!;
  return maskSecrets(start.replace(COLOUR_CODES, "").replace(/.+/g, plainText));
}

function cut(text: string): string {
  const characters = Array.from(plainText(text).slice(0, 2 * LENGTH + 1));
  return characters.length > LENGTH ? `${characters.slice(0, LENGTH - 1).join("")}…` : characters.join("");
}

/** One short line without secrets. Every title passes through here before it is stored or shown. */
export const asTitle = (value: unknown): string => cut(masked(textOf(value)));

/** A prompt's text, or only the heading of a plan that the client passed on as one. */
export const subjectOfPrompt = (text: string): string => PLAN_HEADING.exec(text)?.[1] ?? text;

/** A prompt or a command in one line: a plan's heading, and of a long address or path only its end. */
export function lineOf(prompt: string): string {
  // A backslash before Enter is how a new line is typed.
  const text = masked(prompt).replace(/\\$/gm, "");
  const shortened = (address: string, place: string): string =>
    address.length > LENGTH / 2 ? place.split("/").filter(Boolean).slice(-3).join("/") : address;
  return cut(subjectOfPrompt(text).replace(ADDRESS, shortened));
}

/** The paths in a prompt that has nothing but attachments, or else null. */
function attachmentsIn(prompt: string): string[] | null {
  if (prompt.length > MASKED.length) return null;
  const paths = prompt
    .replace(PASTED, "\n")
    .split(/\n| (?=@)/)
    // A terminal quotes a dropped file's path or escapes its spaces, and Conductor adds the file's size.
    .map((line) =>
      line
        .trim()
        .replace(/ \([\d.]+ \w?B\)$/, "")
        .replace(/^(@?)(["'])(.*)\2$/, "$1$3")
        .replaceAll("\\ ", " "),
    )
    .filter(Boolean);
  return paths.every((path) => PATH.test(path)) ? paths : null;
}

/** What a first prompt is about. A picture, a folder or pasted text doesn't say, and gives "" for the next prompt to fill. */
export function titleOfPrompt(prompt: string): string {
  const paths = attachmentsIn(prompt);
  // The path of a handoff links two sessions.
  if (!paths || prompt.includes(".loadline")) return lineOf(prompt.replace(CONTINUING, "$1 $2"));
  const names = paths.map((path) => lastSegmentOf(masked(path).replace(/^@/, "")));
  return asTitle(names.filter((name) => NAMED_FILE.test(name)).join(", "));
}
