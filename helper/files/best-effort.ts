// Nothing here throws: a file that can't be read must not cost the user their line.
import { readFileSync, statSync } from "node:fs";
import type { Fields } from "../../src/model/events.ts";
import { type Bytes, type EpochMs, MIB } from "../../src/model/units.ts";
import { parseSavedFields } from "../../src/transcript/saved-text.ts";

export const LARGEST_FILE: Bytes = 8 * MIB;

export function attempt<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}

export const changedAt = (path: string): EpochMs =>
  Math.floor(attempt(() => statSync(path, { throwIfNoEntry: false })?.mtimeMs) ?? 0);

/** Undefined for anything but a small, plain file: reading a pipe would never end. */
export function readSmallFile(path: string): Buffer | undefined {
  return attempt(() => {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= LARGEST_FILE ? readFileSync(path) : undefined;
  });
}

export function readFields(path: string): Fields | null {
  const bytes = readSmallFile(path);
  return bytes ? parseSavedFields(bytes) : null;
}
