import type { Fields } from "../model/events.ts";
import { type FileSnapshot, readBytes } from "../model/file-source.ts";
import { LARGEST_SMALL_FILE, parseSavedFields } from "../transcript/saved-text.ts";

/** Null if the file is not one JSON object, which is also what a write in progress looks like. */
export async function readSmallJson(file: FileSnapshot): Promise<Fields | null> {
  return file.size > LARGEST_SMALL_FILE ? null : parseSavedFields(await readBytes(file));
}
