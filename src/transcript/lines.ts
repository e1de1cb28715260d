import { type Bytes, MIB } from "../basics/units.ts";

const LINE_FEED = 10;

/** The longest line in public transcripts is under 2 MB. A longer line than this is skipped without being held. */
export const MAX_LINE: Bytes = 128 * MIB;

export interface LineSink {
  /** A line without its line feed, valid during the call only. `offset` is its place in the file. */
  line(bytes: Uint8Array, start: number, end: number, offset: Bytes): void;
  oversizedLine(): void;
}

// Fresh buffers for every line that spans two chunks pile up faster than they are collected.
const spareBuffers: Uint8Array[] = [];
const LARGEST_SPARE: Bytes = 4 * MIB;

/** For a reader that now waits, and needn't hold the room of its longest line meanwhile. */
export const dropSpareBuffers = (): void => void spareBuffers.splice(0);

/** Node's buffers search with the system's memchr. A plain array looks at one byte at a time, and this at sixteen. */
function nextLineFeed(chunk: Uint8Array, view: DataView, from: number): number {
  if (chunk.constructor !== Uint8Array) return chunk.indexOf(LINE_FEED, from);
  const { length } = chunk;
  let at = from;
  while (
    at + 16 <= length &&
    !((low(view, at) | low(view, at + 4) | low(view, at + 8) | low(view, at + 12)) & 0x80808080)
  )
    at += 16;
  return chunk.indexOf(LINE_FEED, at);
}

/** Of four bytes, one has its top bit set if any is a line feed or below. */
function low(view: DataView, at: number): number {
  const word = view.getInt32(at, true);
  return (word - 0x0b0b0b0b) & ~word;
}

/** Cuts a file's chunks into lines, on LF alone. */
export class LineSplitter {
  /** Where the first line that has not ended yet begins. */
  offset: Bytes;
  readonly #sink: LineSink;
  readonly #maxLine: Bytes;
  /** A copy of that line so far, since the source reuses its buffer. Null if there is none, or it is too long. */
  #held: Uint8Array | null = null;
  #heldSize: Bytes = 0;

  constructor(offset: Bytes, sink: LineSink, maxLine: Bytes = MAX_LINE) {
    this.offset = offset;
    this.#sink = sink;
    this.#maxLine = maxLine;
  }

  push(chunk: Uint8Array): void {
    let start = 0;
    const view = new DataView(chunk.buffer, chunk.byteOffset, chunk.length);
    for (let end; (end = nextLineFeed(chunk, view, start)) >= 0;) {
      const size = this.#heldSize + end - start;
      if (size > this.#maxLine) this.#sink.oversizedLine();
      else if (this.#heldSize === 0) this.#sink.line(chunk, start, end, this.offset);
      else this.#sink.line(this.#hold(chunk.subarray(start, end))!.subarray(0, size), 0, size, this.offset);
      this.#advance(size + 1);
      start = end + 1;
    }
    if (start < chunk.length) this.#hold(chunk.subarray(start));
  }

  /** Offers a last line that has no line feed to `accept`, and moves past it if that finds it whole. */
  finish(accept: (bytes: Uint8Array, offset: Bytes) => boolean): void {
    if (this.#held && accept(this.#held.subarray(0, this.#heldSize), this.offset)) this.#advance(this.#heldSize);
  }

  #hold(part: Uint8Array): Uint8Array | null {
    const before = this.#heldSize;
    this.#heldSize += part.length;
    if (this.#heldSize > this.#maxLine) return (this.#held = null);
    let held = this.#held ?? spareBuffers.pop() ?? new Uint8Array();
    if (held.length < this.#heldSize) {
      const grown = new Uint8Array(Math.min(this.#maxLine, 2 * this.#heldSize));
      grown.set(held.subarray(0, before));
      held = grown;
    }
    held.set(part, before);
    return (this.#held = held);
  }

  #advance(size: Bytes): void {
    this.offset += size;
    if (this.#held && this.#held.length <= LARGEST_SPARE) spareBuffers.push(this.#held);
    this.#held = null;
    this.#heldSize = 0;
  }
}
