// The words of a text that carry its meaning, in a form that lets two texts be compared.
import { sum } from "d3-array";

const STOP_WORDS = new Set(
  `the and for that this with are was were been being have has had not but you your our its from they them their there here
  what which when where who why how can could would should will may might must does did done doing into onto over under out
  all any each every both some more most much many other another such only also just even still already now then than too
  very really actually about after before because since while until again between through without within these those one two
  let lets need want like get got make made use used using see look way thing things good great right well yes sure okay
  don doesn didn isn won that's same new first next last own per via either whether yet instead rather`.split(/\s+/),
);
const WORD = /[\p{L}\p{N}_][\p{L}\p{N}_.-]*[\p{L}\p{N}]/gu;
/** Scripts without spaces are compared by pairs of characters. */
const UNSPACED = /[\u3040-\u9fff]/;

export function termsOf(text: string): string[] {
  const terms = new Set<string>();
  for (const word of text.toLowerCase().match(WORD) ?? []) {
    if (UNSPACED.test(word)) for (let at = 1; at < word.length; at += 1) terms.add(word.slice(at - 1, at + 1));
    else if (!STOP_WORDS.has(word) && (word.length > 2 || /\d/.test(word)))
      terms.add(word.length > 4 ? word.replace(/(?:ing|ed|es|e|s)$/, "") : word);
  }
  return [...terms];
}

/** How much of the purpose some terms touch on, from 0 to 1. A word that few of the texts have counts for more. */
export function relevanceTo(purpose: string, texts: string[][]): (terms: string[]) => number {
  const rarity = new Map<string, number>();
  for (const term of termsOf(purpose)) {
    const count = texts.filter((terms) => terms.includes(term)).length;
    if (count > 0) rarity.set(term, count ** -0.5);
  }
  const whole = sum(rarity.values());
  return (terms) => whole && sum(terms, (term) => rarity.get(term)) / whole;
}
