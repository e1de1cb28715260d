import { bothEnds, CUT } from "./excerpt.ts";

const RULE =
  /\b(?:always|never|don['’]?t|do not|must|should(?:n['’]?t)?|only|avoid|instead|prefer|stop|keep|make sure|remember|from now on|rather than|no more|without|wrong|nie(?:mals)?|immer|nicht|jamais|toujours|nunca|siempre|sempre)\b|^\W*(?:no|use)\b|ないで|必ず|禁止|絶対|常に|不要|必须|始终|하지 마|항상|всегда|никогда/i;
const LONGEST_RULE = 500;

/** Whether the words look like a rule or a correction. This only ranks them: it never decides what is said. */
export const soundsStanding = (text: string): boolean => RULE.test(text);

/** Shortens the user's words to both ends, and the sentences between that sound like rules. */
export function keepingRules(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const rules = new Set<string>();
  let room = limit * 0.7;
  for (const sentence of text.split(/\n|(?<=[.!?] )|(?<=[。！？])/).map((each) => each.trim())) {
    if (sentence.length > Math.min(room, LONGEST_RULE) || !RULE.test(sentence) || rules.has(sentence)) continue;
    rules.add(sentence);
    room -= sentence.length + CUT.length;
  }
  const ends = bothEnds(text, Math.floor(limit * 0.3 + Math.max(0, room)));
  const between = [...rules].filter((rule) => !ends.includes(rule)).map((rule) => `${rule} ${CUT}\n`);
  return ends.replace(`${CUT}\n`, (cut) => cut + between.join(""));
}
