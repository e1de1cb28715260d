// Chromium sets up as much as 2 MB of shared memory for every stream (`GetDataPipeCapacity` in its
// third_party/blink/common/blob/blob_utils.cc), which costs as much as reading a transcript does.
// So a run of files is joined into one blob, read as one stream, and cut apart again by the files' sizes.
import type { FileSnapshot } from "../basics/storage.ts";
import type { Bytes } from "../basics/units.ts";
import { scanInTurn, type ScanJob, type ScanResult } from "../engine/scan-file.ts";
import { chunksOf, type PortableBlob, snapshotOf } from "./blob-snapshot.ts";

/** Snapshots that share the stream `chunks` while each is read whole and in order. Any other read goes to the file. */
export function fedFrom(chunks: AsyncIterator<Uint8Array, void>, files: FileSnapshot[]): FileSnapshot[] {
  let unread: Uint8Array = new Uint8Array();
  let position: Bytes = 0;
  async function* take(size: Bytes): AsyncIterable<Uint8Array> {
    for (const end = position + size; position < end;) {
      if (unread.length === 0) {
        const next = await chunks.next();
        if (next.done) return;
        unread = next.value;
      }
      const chunk = unread.subarray(0, end - position);
      unread = unread.subarray(chunk.length);
      position += chunk.length;
      yield chunk;
    }
  }

  let total: Bytes = 0;
  return files.map(({ size, modifiedAt, read }) => {
    const place = total;
    total += size;
    return {
      size,
      modifiedAt,
      read: (start, end) => (position === place && start === 0 && end === size ? take(size) : read(start, end)),
    };
  });
}

/** Gives `work` the files to read whole and in order, from one stream where that is sound. */
export async function readJoined<T>(blobs: PortableBlob[], work: (files: FileSnapshot[]) => Promise<T>): Promise<T> {
  const files = blobs.map(snapshotOf);
  if (blobs.length < 2 || blobs.some(({ isGuarded }) => !isGuarded)) return work(files);
  const chunks = chunksOf(new Blob(blobs.map(({ file }) => file)));
  return work(fedFrom(chunks, files)).finally(() => chunks.return());
}

export async function scanBlobs(blobs: PortableBlob[], jobs: ScanJob[]): Promise<ScanResult[]> {
  const results = await readJoined(blobs, (files) => scanInTurn(files, jobs));
  // One changed file breaks the stream for all, so the rest are not blamed for it.
  return blobs.length > 1 && results.some(({ failure }) => failure) ? scanInTurn(blobs.map(snapshotOf), jobs) : results;
}
