// Rules out JSON that lacks a word, without decoding it. This is shift-and matching, with one bit for each letter.

const BITS = 31;
const [FIRST_NON_ASCII, FIRST_LEAD_BYTE] = [0x80, 0xc0];
/** After either, the next letter may be anywhere: a link's address, and a character that is escaped by its number. */
const [LINK, ESCAPE] = ["](", "\\u"].map((pair) => (pair.charCodeAt(0) << 8) | pair.charCodeAt(1));

export type Sieve = (view: DataView, start: number, end: number) => boolean;

/** Each word is a pattern for each of its letters. `marks` may stand between them, and so may anything but ASCII. */
export function sieveOf(words: RegExp[][], marks: RegExp): Sieve {
  /** By byte: the letters that it can be, and whether it can be passed over. */
  const [letters, passes] = [new Int32Array(256).fill(-1, FIRST_LEAD_BYTE), new Int32Array(256).fill(-1)];
  const ascii = Array.from({ length: FIRST_NON_ASCII }, (_, byte) => String.fromCharCode(byte));
  for (const [byte, character] of ascii.entries()) if (!marks.test(character)) passes[byte] = 0;
  let [used, firsts, lasts] = [0, 0, 0];
  for (const word of words) {
    if (used === BITS) break;
    firsts |= 1 << used;
    for (const letter of word.slice(0, BITS - used)) {
      for (const [byte, character] of ascii.entries()) if (letter.test(character)) letters[byte]! |= 1 << used;
      used += 1;
    }
    lasts |= 1 << (used - 1);
  }

  return (view, start, end) => {
    let seen = 0;
    for (let at = start, matched = 0, pair = 0; at < end; at += 1) {
      const byte = view.getUint8(at);
      matched = (((matched << 1) | firsts) & letters[byte]!) | (matched & passes[byte]!);
      seen |= matched;
      pair = ((pair & 0xff) << 8) | byte;
      if (pair === LINK || pair === ESCAPE) return true;
    }
    return (seen & lasts) === lasts;
  };
}
