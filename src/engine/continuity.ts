// Telling a file that grew from one that was replaced, and reading one that keeps changing.
import type { Fields } from "../basics/events.ts";
import { hashText } from "../basics/hash.ts";
import { type FileSnapshot, type FileSource, readBytes } from "../basics/storage.ts";
import type { Bytes, EpochMs } from "../basics/units.ts";
import { LARGEST_SMALL_FILE, parseSavedFields } from "../transcript/saved-text.ts";

/** Long enough to take in the last line's uuid and time. */
export const TAIL_LENGTH: Bytes = 1024;
const ATTEMPTS = 8;

export interface ReadMark {
  offset: Bytes;
  /** The file's, once it was read to its end. Null after a read that was cut short. */
  size: Bytes | null;
  modifiedAt: EpochMs;
  /** A hash of the bytes just before `offset`, if they could be read. */
  tailHash: number | null;
}

/** Of at most `TAIL_LENGTH` bytes. */
export const hashOfBytes = (bytes: Uint8Array): number => hashText(Reflect.apply(String.fromCharCode, null, bytes));

export async function tailHashOf(file: FileSnapshot, offset: Bytes): Promise<number> {
  return hashOfBytes(await readBytes(file, Math.max(0, offset - TAIL_LENGTH), offset));
}

/** A file that was touched and did not grow may have been rewritten anywhere. */
export const mayHaveGrown = (file: FileSnapshot, { size, offset }: ReadMark): boolean =>
  file.size >= offset && (size === null || file.size > size);

export async function continuesFrom(file: FileSnapshot, mark: ReadMark): Promise<boolean> {
  return (
    mayHaveGrown(file, mark) && (mark.tailHash === null || mark.tailHash === (await tailHashOf(file, mark.offset)))
  );
}

/** A browser refuses to read a snapshot once its file has changed, so `read` may run again on a newer one. */
export async function withFreshSnapshot<T>(
  source: FileSource,
  path: string,
  read: (file: FileSnapshot) => Promise<T>,
): Promise<T | null> {
  for (let attempt = 1; ; attempt += 1) {
    const file = await source.open(path);
    try {
      return file && (await read(file));
    } catch (error) {
      if (attempt === ATTEMPTS) throw error;
    }
  }
}

/** Null if the file is not one JSON object, which is also what a write in progress looks like. */
export async function readSmallJson(file: FileSnapshot): Promise<Fields | null> {
  return file.size > LARGEST_SMALL_FILE ? null : parseSavedFields(await readBytes(file));
}
