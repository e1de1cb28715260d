import type { FileSnapshot } from "../basics/storage.ts";
import { type Bytes, KIB, MIB } from "../basics/units.ts";

/** Below this, setting up a stream costs more than the read. */
const ONE_READ: Bytes = 16 * KIB;
/** As much as Chromium holds ready for a stream, so that one read takes it all. */
const CHUNK: Bytes = 2 * MIB;

// Fresh buffers for every chunk pile up faster than they are collected.
const spareBuffers: ArrayBuffer[] = [];
// Chromium 156 collects a reader that only its own pending read refers to, and that read then never ends. No public
// bug is known. "A read carries on through garbage collection" in e2e/dependable.spec.ts holds this.
const openReaders = new Set<ReadableStreamBYOBReader>();

async function* slicesOf(blob: Blob): AsyncGenerator<Uint8Array, void> {
  for (let at = 0; at < blob.size; at += CHUNK) yield new Uint8Array(await blob.slice(at, at + CHUNK).arrayBuffer());
}

export async function* chunksOf(blob: Blob): AsyncGenerator<Uint8Array, void> {
  if (blob.size <= ONE_READ) return yield new Uint8Array(await blob.arrayBuffer());
  // Safari before 26.4 can't stream into a buffer of ours: https://github.com/WebKit/WebKit/pull/53630
  if (typeof ReadableStreamBYOBReader === "undefined") return yield* slicesOf(blob);
  const reader = blob.stream().getReader({ mode: "byob" });
  openReaders.add(reader);
  let buffer = spareBuffers.pop() ?? new ArrayBuffer(CHUNK);
  try {
    for (let left = blob.size; left > 0;) {
      const { value, done } = await reader.read(new Uint8Array(buffer));
      if (value) buffer = value.buffer;
      if (done) return;
      left -= value.length;
      yield value;
    }
  } finally {
    openReaders.delete(reader);
    if (buffer.byteLength > 0) spareBuffers.push(buffer);
    void reader.cancel().catch(() => undefined);
  }
}

/** A file, and whether a read gives exactly its size or fails. Only files from Chromium's handles are known to. */
export interface PortableBlob {
  file: File;
  isGuarded: boolean;
}

export function snapshotOf(portable: PortableBlob): FileSnapshot {
  const { file } = portable;
  return {
    size: file.size,
    modifiedAt: file.lastModified,
    portable,
    // Slicing waits for the browser's own process, which is the dearest step in reading a small file.
    read: (start, end) => chunksOf(start === 0 && end >= file.size ? file : file.slice(start, end)),
  };
}
