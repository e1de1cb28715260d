import { bothEnds, CUT } from "./cuts.ts";

const STRONG =
  /\b(?:always|never|don['’]?t|do not|must|from now on|remember|niemals|immer|jamais|toujours|nunca|siempre|sempre)\b|ないで|必ず|禁止|絶対|常に|不要|必须|始终|하지 마|항상|всегда|никогда/i;
const WEAK =
  /\b(?:should(?:n['’]?t)?|only|avoid|instead|prefer|stop|keep|make sure|rather than|no more|without|wrong|nicht)\b|^\W{0,9}(?:no|use)\b/i;
const LONGEST_RULE = 500;

/** How much words sound like a rule or a correction, from 0 to 2. It decides only what is cut first. */
export const firmnessOf = (text: string): number => (STRONG.test(text) ? 2 : Number(WEAK.test(text)));

/** Shortens the user's words to both ends, and the sentences between that sound like rules. */
export function keepingRules(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const rules = new Set<string>();
  let room = limit * 0.7;
  const sentences = text.split(/\n|(?<=[.!?] )|(?<=[。！？])/).flatMap((each) => each.trim() || []);
  for (const sentence of [2, 1].flatMap((firmness) => sentences.filter((each) => firmnessOf(each) === firmness))) {
    if (sentence.length > Math.min(room, LONGEST_RULE) || rules.has(sentence)) continue;
    rules.add(sentence);
    room -= sentence.length + CUT.length;
  }
  const ends = bothEnds(text, Math.floor(limit * 0.3 + Math.max(0, room)));
  const between = [...new Set(sentences)]
    .filter((rule) => rules.has(rule) && !ends.includes(rule))
    .map((rule) => `${rule} ${CUT}\n`);
  return ends.replace(`${CUT}\n`, (cut) => cut + between.join(""));
}
