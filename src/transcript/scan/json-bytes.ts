// Checks and reads JSON values in place. It knows only the compact spelling that `JSON.stringify` writes, with whole
// numbers, and answers `NO_END` to anything else, which sends the line to `JSON.parse`.

export const NO_END = -1;

const [SPACE, QUOTE, COMMA, MINUS, ZERO, COLON, BACKSLASH, SMALL_F, SMALL_U] = [32, 34, 44, 45, 48, 58, 92, 102, 117];
const [OPEN_BRACKET, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE, LAST_ASCII] = [91, 93, 123, 125, 127];
/** Four letters, read as one little-endian word. */
const [NULL, TRUE, ALSE] = [0x6c6c756e, 0x65757274, 0x65736c61];
const TOP_BITS = 0x80808080 | 0;
const DEEPEST = 32;
const MOST_EXACT_DIGITS = 15;

const decoder = new TextDecoder();
const byteSet = (members: string): boolean[] =>
  Array.from({ length: 256 }, (_, byte) => members.includes(String.fromCharCode(byte)));
const SHORT_ESCAPES = byteSet('"\\/bfnrt');
const HEX_DIGITS = byteSet("0123456789abcdefABCDEF");
/** One list for each length. Ids and times are this short, and a browser's decoder is slow to call. */
const SHORT_TEXTS = Array.from({ length: 64 }, (_, length) => Array.from({ length }, () => 0));

export const isDigit = (byte: number): boolean => byte >= ZERO && byte <= ZERO + 9;

/** Whether any of these four bytes is a quote, a backslash or a control character. */
function interruptsText(word: number): boolean {
  // Flipping one bit puts the quote just above the control characters. A byte that is too small then borrows.
  const control = ((word ^ 0x02020202) - 0x21212121) | 0;
  const backslash = ((word ^ 0x5c5c5c5c) - 0x01010101) | 0;
  return ((control | backslash) & ~word & TOP_BITS) !== 0;
}

function endOfString(view: DataView, start: number, limit: number): number {
  for (let at = start + 1; at < limit; at += 1) {
    while (at + 4 < limit && !interruptsText(view.getInt32(at, true))) at += 4;
    const byte = view.getUint8(at);
    if (byte === QUOTE) return at + 1;
    if (byte < SPACE) break;
    if (byte !== BACKSLASH) continue;
    if ((at += 1) < limit && SHORT_ESCAPES[view.getUint8(at)]) continue;
    if (at + 4 >= limit || view.getUint8(at) !== SMALL_U) break;
    for (let digit = 0; digit < 4; digit += 1) if (!HEX_DIGITS[view.getUint8((at += 1))]) return NO_END;
  }
  return NO_END;
}

function endOfInteger(view: DataView, start: number, limit: number): number {
  const first = view.getUint8(start) === MINUS ? start + 1 : start;
  let at = first;
  while (at < limit && isDigit(view.getUint8(at))) at += 1;
  return at === first || (at > first + 1 && view.getUint8(first) === ZERO) ? NO_END : at;
}

function endOfMembers(view: DataView, start: number, limit: number, close: number, depth: number): number {
  if (start + 1 < limit && view.getUint8(start + 1) === close) return start + 2;
  if (depth === DEEPEST) return NO_END;
  for (let at = start; ;) {
    if (close === CLOSE_BRACE) {
      at = at + 1 < limit && view.getUint8(at + 1) === QUOTE ? endOfString(view, at + 1, limit) : NO_END;
      if (at === NO_END || at === limit || view.getUint8(at) !== COLON) return NO_END;
    }
    at = endOfValue(view, at + 1, limit, depth + 1);
    if (at === NO_END || at === limit) return NO_END;
    if (view.getUint8(at) !== COMMA) return view.getUint8(at) === close ? at + 1 : NO_END;
  }
}

/** The place after the value that begins at `start`. Nothing from `limit` on is looked at. */
export function endOfValue(view: DataView, start: number, limit: number, depth = 0): number {
  if (start >= limit) return NO_END;
  const first = view.getUint8(start);
  if (first === QUOTE) return endOfString(view, start, limit);
  if (first === OPEN_BRACE) return endOfMembers(view, start, limit, CLOSE_BRACE, depth);
  if (first === OPEN_BRACKET) return endOfMembers(view, start, limit, CLOSE_BRACKET, depth);
  if (first === MINUS || isDigit(first)) return endOfInteger(view, start, limit);
  if (first === SMALL_F) return start + 5 <= limit && view.getInt32(start + 1, true) === ALSE ? start + 5 : NO_END;
  const word = start + 4 <= limit ? view.getInt32(start, true) : 0;
  return word === NULL || word === TRUE ? start + 4 : NO_END;
}

function shortPlainText(view: DataView, start: number, end: number): string | undefined {
  if (end - start >= SHORT_TEXTS.length) return undefined;
  const codes = SHORT_TEXTS[end - start]!;
  for (let place = 0; place < codes.length; place += 1) {
    const code = (codes[place] = view.getUint8(start + place));
    if (code > LAST_ASCII || code === BACKSLASH) return undefined;
  }
  return String.fromCharCode.apply(null, codes);
}

/** The value that `endOfValue` found. */
export function valueBetween(view: DataView, start: number, end: number): unknown {
  const first = view.getUint8(start);
  if (end - start === 4 && view.getInt32(start, true) === NULL) return null;
  if (isDigit(first) && end - start <= MOST_EXACT_DIGITS) {
    let number = 0;
    for (let at = start; at < end; at += 1) number = number * 10 + (view.getUint8(at) - ZERO);
    return number;
  }
  const text = first === QUOTE ? shortPlainText(view, start + 1, end - 1) : undefined;
  return text ?? JSON.parse(decoder.decode(new Uint8Array(view.buffer, view.byteOffset + start, end - start)));
}
