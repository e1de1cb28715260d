import type { Tokens } from "../model/units.ts";

function weightOf(code: number): number {
  if (code >= 0x2000) return code >= 0xac00 && code <= 0xd7af ? 1.5 : 1.25;
  if (code >= 0x80) return code < 0x530 ? 0.6 : 1;
  if (code >= 97 && code <= 122) return 0.27;
  if (code === 32) return 0.25;
  return 0.8;
}

/** An estimate that errs on the high side. It goes by kind of character, since a kanji or digit costs far more than a letter. */
export function estimateTokens(text: string): Tokens {
  let tokens = 0;
  for (let index = 0; index < text.length; index += 1) tokens += weightOf(text.charCodeAt(index));
  return Math.ceil(tokens);
}
