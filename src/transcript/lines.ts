import { type Bytes, MIB } from "../model/units.ts";

const LINE_FEED = 10;

/** The longest line in public transcripts is under 2 MB. A longer line than this is skipped without being held. */
const MAX_LINE: Bytes = 128 * MIB;

export interface LineSink {
  /** A line without its line feed, valid during the call only. `offset` is its place in the file. */
  line(bytes: Uint8Array, start: number, end: number, offset: Bytes): void;
  oversizedLine(): void;
}

/** Cuts a file's chunks into lines, on LF alone. */
export class LineSplitter {
  /** Where the first line that has not ended yet begins. */
  offset: Bytes;
  readonly #sink: LineSink;
  readonly #maxLine: Bytes;
  #held: Uint8Array[] = [];
  #heldSize: Bytes = 0;

  constructor(offset: Bytes, sink: LineSink, maxLine: Bytes = MAX_LINE) {
    this.offset = offset;
    this.#sink = sink;
    this.#maxLine = maxLine;
  }

  push(chunk: Uint8Array): void {
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      const size = this.#heldSize + end - start;
      if (size > this.#maxLine) this.#sink.oversizedLine();
      else if (this.#heldSize === 0) this.#sink.line(chunk, start, end, this.offset);
      else this.#sink.line(joined([...this.#held, chunk.subarray(start, end)], size), 0, size, this.offset);
      this.#advance(size + 1);
      start = end + 1;
    }
    if (start === chunk.length) return;
    this.#heldSize += chunk.length - start;
    // A copy, since the source reuses its buffer.
    if (this.#heldSize <= this.#maxLine) this.#held.push(new Uint8Array(chunk.subarray(start)));
    else this.#held = [];
  }

  /** Offers a last line that has no line feed to `accept`, and moves past it if that finds it whole. */
  finish(accept: (bytes: Uint8Array, offset: Bytes) => boolean): void {
    if (this.#held.length > 0 && accept(joined(this.#held, this.#heldSize), this.offset)) this.#advance(this.#heldSize);
  }

  #advance(size: Bytes): void {
    this.offset += size;
    if (this.#heldSize > 0) this.#held = [];
    this.#heldSize = 0;
  }
}

function joined(parts: Uint8Array[], size: Bytes): Uint8Array {
  const whole = new Uint8Array(size);
  let filled = 0;
  for (const part of parts) {
    whole.set(part, filled);
    filled += part.length;
  }
  return whole;
}
