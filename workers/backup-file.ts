// The platform's gzip streams, which verify the file's checksum.
import { BACKUP_FORMAT, BACKUP_LIMITS, BackupRefused, checkSize } from "../src/history/backup/format.ts";
import { type Backup, BackupReader, damaged, NOT_A_BACKUP } from "../src/history/backup/read.ts";
import type { Pause } from "../src/history/steps.ts";
import { type Bytes, KIB } from "../src/model/units.ts";

/** A stream unpacks all that it is given at once, up to a thousand times the size, so it is given little. */
const PACKED_STEP: Bytes = 32 * KIB;
const PACKED_READ: Bytes = 32 * PACKED_STEP;

const TELLING_BYTES: Bytes = 64;

/** Why a file with this start can't be unpacked. Mail, archivers and editors each leave their own mark. */
function refusalOf(start: string): BackupRefused {
  if (start.startsWith("\x1f\x8b")) return damaged("it is cut short, added to, or its checksum is wrong");
  if (start.replace("\xef\xbb\xbf", "").startsWith("\x1f")) return damaged("it was saved or sent as text");
  if (start.startsWith("PK")) return new BackupRefused("It is a zip archive. Unzip it, and choose the backup inside.");
  if (start.includes(BACKUP_FORMAT))
    return new BackupRefused("It has been unpacked, and has lost its checksum. Choose the original, or gzip it again.");
  return new BackupRefused(NOT_A_BACKUP);
}

export function packBackup(lines: Iterable<Uint8Array<ArrayBuffer>>, pause: Pause): Promise<Blob> {
  const next = lines[Symbol.iterator]();
  let failure: unknown;
  const source = new ReadableStream<BufferSource>({
    async pull(controller) {
      await pause();
      try {
        const { done, value } = next.next();
        if (done) controller.close();
        else controller.enqueue(value);
      } catch (error) {
        controller.error((failure = error));
      }
    },
  });
  // A response hides why its stream failed.
  return new Response(source.pipeThrough(new CompressionStream("gzip")))
    .blob()
    .catch((error: unknown) => Promise.reject(failure ?? error));
}

/** Rejects with `BackupRefused` unless the whole file is sound. */
export async function unpackBackup(file: Blob, pause: Pause, limits = BACKUP_LIMITS): Promise<Backup> {
  checkSize({ unpacked: file.size }, limits);
  const reader = new BackupReader(limits);
  let [held, offset] = [new Uint8Array(), 0];
  const source = new ReadableStream<BufferSource>({
    async pull(controller) {
      await pause();
      if (held.length === 0) held = new Uint8Array(await file.slice(offset, (offset += PACKED_READ)).arrayBuffer());
      if (held.length === 0) return controller.close();
      controller.enqueue(held.subarray(0, PACKED_STEP));
      held = held.subarray(PACKED_STEP);
    },
  });
  try {
    await source
      .pipeThrough(new DecompressionStream("gzip"))
      .pipeTo(new WritableStream({ write: (chunk) => reader.push(chunk) }));
  } catch (error) {
    if (error instanceof BackupRefused) throw error;
    throw refusalOf(String.fromCharCode(...new Uint8Array(await file.slice(0, TELLING_BYTES).arrayBuffer())));
  }
  return reader.finish();
}
