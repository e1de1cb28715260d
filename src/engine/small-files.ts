import type { Fields } from "../model/events.ts";
import { type FileSnapshot, readBytes } from "../model/file-source.ts";
import { type Bytes, MIB } from "../model/units.ts";
import { parseSavedFields } from "../transcript/saved-text.ts";

const LARGEST: Bytes = 8 * MIB;

/** Null if the file is not one JSON object, which is also what a write in progress looks like. */
export async function readSmallJson(file: FileSnapshot): Promise<Fields | null> {
  return file.size > LARGEST ? null : parseSavedFields(await readBytes(file));
}
