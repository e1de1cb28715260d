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

export function keywordsOf(text: string): string[] {
  const keywords = new Set<string>();
  for (const word of text.toLowerCase().match(WORD) ?? []) {
    if (UNSPACED.test(word)) for (let at = 1; at < word.length; at += 1) keywords.add(word.slice(at - 1, at + 1));
    else if (!STOP_WORDS.has(word) && (word.length > 2 || /\d/.test(word)))
      keywords.add(word.length > 4 ? word.replace(/(?:ing|ed|es|e|s)$/, "") : word);
  }
  return [...keywords];
}

/** How much of the purpose some keywords touch on, from 0 to 1. A word that few of the texts have counts for more. */
export function relevanceTo(purpose: string, texts: string[][]): (keywords: string[]) => number {
  const rarity = new Map<string, number>();
  for (const keyword of keywordsOf(purpose)) {
    const count = texts.filter((keywords) => keywords.includes(keyword)).length;
    if (count > 0) rarity.set(keyword, count ** -0.5);
  }
  const whole = sum(rarity.values());
  return (keywords) => whole && sum(keywords, (keyword) => rarity.get(keyword)) / whole;
}
