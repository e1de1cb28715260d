import type { FileSnapshot } from "../model/file-source.ts";
import { type Bytes, KIB, MIB } from "../model/units.ts";

/** Below this, setting up a stream costs more than the read. */
const ONE_READ: Bytes = 64 * KIB;
const CHUNK: Bytes = MIB;

// Fresh buffers for every chunk pile up faster than they are collected.
const spareBuffers: ArrayBuffer[] = [];

async function* chunksOf(blob: Blob): AsyncIterable<Uint8Array> {
  if (blob.size <= ONE_READ) return yield new Uint8Array(await blob.arrayBuffer());
  const reader = blob.stream().getReader({ mode: "byob" });
  let buffer = spareBuffers.pop() ?? new ArrayBuffer(CHUNK);
  try {
    // Chromium may never answer a read that waits for the stream's end, so the size tells when to stop.
    for (let left = blob.size; left > 0;) {
      const { value, done } = await reader.read(new Uint8Array(buffer));
      if (value) buffer = value.buffer;
      if (done) return;
      left -= value.length;
      yield value;
    }
  } finally {
    if (buffer.byteLength > 0) spareBuffers.push(buffer);
    void reader.cancel().catch(() => undefined);
  }
}

export function snapshotOf(file: File): FileSnapshot {
  return {
    size: file.size,
    modifiedAt: file.lastModified,
    portable: file,
    read: (start, end) => chunksOf(file.slice(start, end)),
  };
}
