// Reading JSON where it lies in a chunk. In Chromium, decoding each line would cost more than all the rest, and a
// decoded text stays in memory until a full collection.

export const [QUOTE, COMMA, COLON, BACKSLASH, CLOSE_BRACKET, OPEN_BRACE, CLOSE_BRACE] = [34, 44, 58, 92, 93, 123, 125];
const [SPACE, ZERO, OPEN_BRACKET, LAST_ASCII] = [32, 48, 91, 127];
const LONGEST_BY_HAND = 64;
const [encoder, decoder] = [new TextEncoder(), new TextDecoder("utf-8", { ignoreBOM: true })];

/** A fixed text, ready to compare. */
export interface Pattern {
  view: DataView;
  length: number;
}

export function patternOf(text: string): Pattern {
  const { buffer, length } = encoder.encode(text);
  return { view: new DataView(buffer), length };
}

const NULL = patternOf("null");

let [latestBytes, latestView]: [Uint8Array?, DataView?] = [];

/** One chunk holds many lines, so its view is made once. */
export function viewOf(bytes: Uint8Array): DataView {
  if (bytes !== latestBytes) latestView = new DataView(bytes.buffer, bytes.byteOffset, (latestBytes = bytes).length);
  return latestView!;
}

/** Whether the pattern stands at `at`, before `end`. */
export function has(view: DataView, at: number, end: number, { view: wanted, length }: Pattern): boolean {
  if (at + length > end) return false;
  if (length < 8) {
    for (let place = 0; place < length; place += 1)
      if (view.getUint8(at + place) !== wanted.getUint8(place)) return false;
    return true;
  }
  // Equal doubles are equal bytes, except for 0 and -0, which no text has. Bytes that make a NaN only miss a shortcut.
  const last = length - 8;
  for (let place = 0; place < last; place += 8)
    if (view.getFloat64(at + place, true) !== wanted.getFloat64(place, true)) return false;
  return view.getFloat64(at + last, true) === wanted.getFloat64(last, true);
}

/** The place after the string, number, boolean or null at `at`, or -1 for anything else. It sees no damage but a NUL. */
export function afterScalar(view: DataView, at: number, end: number): number {
  if (at < end && view.getUint8(at) === QUOTE) {
    for (let place = at + 1; place < end; place += 1) {
      const byte = view.getUint8(place);
      if (byte === BACKSLASH) place += 1;
      else if (byte > QUOTE) continue;
      else if (byte === QUOTE) return place + 1;
      else if (byte === 0) break;
    }
    return -1;
  }
  for (let place = at; place < end; place += 1) {
    const byte = view.getUint8(place);
    if (byte === COMMA || byte === CLOSE_BRACE || byte === CLOSE_BRACKET) return place;
    if (byte === OPEN_BRACE || byte === OPEN_BRACKET || byte === QUOTE || byte === 0) break;
  }
  return -1;
}

export const textBetween = ({ buffer, byteOffset }: DataView, start: number, end: number): string =>
  decoder.decode(new Uint8Array(buffer, byteOffset + start, end - start));

/** The place after the object or list at `at`, or -1 if it doesn't end. */
export function afterNested(view: DataView, at: number, end: number): number {
  for (let place = at, depth = 0; place >= 0 && place < end;) {
    const byte = view.getUint8(place);
    place = byte === QUOTE ? afterScalar(view, place, end) : place + 1;
    if (byte === OPEN_BRACE || byte === OPEN_BRACKET) depth += 1;
    else if ((byte === CLOSE_BRACE || byte === CLOSE_BRACKET) && --depth === 0) return place;
  }
  return -1;
}

const codesByLength = Array.from({ length: LONGEST_BY_HAND + 1 }, (_, length) => Array.from({ length }, () => 0));

/** A short text such as an id, if it is plain ASCII. Chromium's decoder takes a microsecond for any. */
function shortText(view: DataView, start: number, end: number): string | undefined {
  const codes = codesByLength[end - start];
  if (!codes) return undefined;
  for (let place = 0; place < codes.length; place += 1) {
    const byte = view.getUint8(start + place);
    if (byte < SPACE || byte > LAST_ASCII || byte === BACKSLASH) return undefined;
    codes[place] = byte;
  }
  return String.fromCharCode.apply(null, codes);
}

/** NaN unless all are digits. */
export function digitsBetween(view: DataView, start: number, end: number): number {
  let number = 0;
  for (let place = start; place < end; place += 1) {
    const digit = view.getUint8(place) - ZERO;
    if (digit < 0 || digit > 9) return NaN;
    number = 10 * number + digit;
  }
  return number;
}

function wholeNumber(view: DataView, start: number, end: number): number | undefined {
  if (end === start || end - start > 15 || (end - start > 1 && view.getUint8(start) === ZERO)) return undefined;
  const number = digitsBetween(view, start, end);
  return Number.isNaN(number) ? undefined : number;
}

/** What `JSON.parse` makes of these bytes, which hold one value, or undefined if it throws. */
export function valueBetween(view: DataView, start: number, end: number): unknown {
  const simple = view.getUint8(start) === QUOTE ? shortText(view, start + 1, end - 1) : wholeNumber(view, start, end);
  if (simple !== undefined) return simple;
  if (end - start === NULL.length && has(view, start, end, NULL)) return null;
  try {
    return JSON.parse(textBetween(view, start, end));
  } catch {
    return undefined;
  }
}
