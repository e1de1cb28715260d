// Finds a phrase as it reads on screen: in any case, with or without accents, and across Markdown's marks.
import { escapeRegExp } from "./tables.ts";
import { type Sieve, sieveOf } from "./word-sieve.ts";

/** Where a match starts and ends in the text that was searched. */
export type TextRange = [from: number, to: number];

export interface Phrase {
  /** Every occurrence, in order. The text may be plain, or Markdown's source. */
  rangesIn(text: string): TextRange[];
  isIn(text: string): boolean;
  /** False if a line of JSON can't hold the phrase, and so needn't be parsed. */
  mayBeInJson(line: string): boolean;
  /** The same for bytes. It is much quicker, but takes any character outside ASCII for the one that is wanted. */
  mayBeInBytes: Sieve;
}

const ACCENTS = /[\u0300-\u036f]/g;
/** Latin, Greek and Cyrillic letters that are written as one character with their accent. */
const ACCENTED_BLOCKS = [
  [0xc0, 0x52f],
  [0x1e00, 0x1fff],
] as const;
/** Between two letters, `*` and `_` are arithmetic or part of a name. */
const INLINE_MARK = String.raw`[\u0300-\u036f${"`"}~\\\[]|\](?:\([^)\s]*\))?|[*_](?<![\p{L}\p{N}].(?=[\p{L}\p{N}]))`;
const BLOCK_MARK = String.raw`\||(?<=\n[ >#]{0,20})(?:[>#+-]|\d+[.)])`;
/** Bounds the work at each place where a match may start. */
const LONGEST_GAP = 200;

const withoutAccents = (text: string): string => text.normalize("NFD").replace(ACCENTS, "").normalize();

let accentedForms: Map<string, string> | undefined;

function formsOf(letter: string): string {
  if (!accentedForms) {
    accentedForms = new Map();
    for (const [first, last] of ACCENTED_BLOCKS)
      for (let code = first; code <= last; code += 1) {
        const form = String.fromCharCode(code);
        const base = withoutAccents(form).toLowerCase();
        if (/^\p{L}$/u.test(base)) accentedForms.set(base, (accentedForms.get(base) ?? base) + form);
      }
  }
  const forms = accentedForms.get(letter.toLowerCase());
  return forms ? `[${forms}]` : escapeRegExp(letter);
}

/** A gap never takes the character that is wanted next, so there is only one way to match and nothing to try again. */
function patternOf(words: string[], flags: string): RegExp {
  const steps = words.flatMap((word, place) =>
    [...word].map(formsOf).map((wanted, at) => {
      const gapOf = (marks: string): string => `(?:(?!${wanted})(?:${marks})){0,${LONGEST_GAP}}`;
      if (at > 0) return gapOf(INLINE_MARK) + wanted;
      return place > 0 ? `${gapOf(INLINE_MARK)}\\s${gapOf(`\\s|${INLINE_MARK}|${BLOCK_MARK}`)}${wanted}` : wanted;
    }),
  );
  return new RegExp(`${steps.join("")}[\\u0300-\\u036f]*`, flags);
}

/** Null for a blank query. */
export function phraseOf(query: string): Phrase | null {
  const plain = withoutAccents(query);
  const words = plain.split(/\s+/).filter(Boolean);
  if (words.length === 0) return null;
  const pattern = patternOf(words, "giu");
  // JSON writes these as they are, unless it escapes them by number.
  const longest = (plain.match(/[\p{L}\p{N}_.-]+/gu) ?? []).toSorted((a, b) => b.length - a.length);
  // One word alone may be on every line, as "version" is.
  const quick = longest.slice(0, 3).map((word) => patternOf([word], "iu"));
  return {
    rangesIn: (text) => [...text.matchAll(pattern)].map(({ index, 0: found }) => [index, index + found.length]),
    isIn: (text) => text.search(pattern) >= 0,
    mayBeInJson: (line) => quick.every((word) => word.test(line)) || line.includes("\\u"),
    mayBeInBytes: sieveOf(
      longest.map((word) => [...word].map((letter) => new RegExp(formsOf(letter), "iu"))),
      new RegExp(INLINE_MARK, "u"),
    ),
  };
}
