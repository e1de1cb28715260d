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

/** What a first prompt is about: a plan's heading, and of a long address or path only its end. */
export function titleOfPrompt(prompt: string): string {
  // A backslash before Enter is how a new line is typed.
  const text = masked(prompt).replace(/\\$/gm, "");
  const shortened = (address: string, place: string): string =>
    address.length > LENGTH / 2 ? place.split("/").filter(Boolean).slice(-3).join("/") : address;
  return cut(subjectOfPrompt(text).replace(ADDRESS, shortened));
}
