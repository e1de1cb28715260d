// Telling a file that grew from one that was replaced, and reading one that keeps changing.
import { type FileSnapshot, type FileSource, readBytes } from "../model/file-source.ts";
import { hashText } from "../model/hash.ts";
import type { Bytes, EpochMs } from "../model/units.ts";

/** Long enough to take in the last line's uuid and time. */
export const SEAL_LENGTH: Bytes = 1024;
const ATTEMPTS = 8;
const decoder = new TextDecoder();

export interface ReadMark {
  offset: Bytes;
  size: Bytes;
  modifiedAt: EpochMs;
  /** A hash of the bytes just before `offset`, or 0 if unknown. */
  seal: number;
}

export const sealOfBytes = (bytes: Uint8Array): number => hashText(decoder.decode(bytes));

export async function sealOf(file: FileSnapshot, offset: Bytes): Promise<number> {
  return sealOfBytes(await readBytes(file, Math.max(0, offset - SEAL_LENGTH), offset));
}

/** A file that was touched and did not grow may have been rewritten anywhere. */
export const mayHaveGrown = (file: FileSnapshot, mark: ReadMark): boolean =>
  file.size > mark.size && file.size >= mark.offset;

export async function continuesFrom(file: FileSnapshot, mark: ReadMark): Promise<boolean> {
  return mayHaveGrown(file, mark) && (mark.seal === 0 || mark.seal === (await sealOf(file, mark.offset)));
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
