import type { Fields } from "../../../src/basics/events.ts";
import { checkSettings } from "../../../src/settings/check.ts";
import {
  CONFIG_FILE,
  isFileSafeId,
  LIMITS_NOTE,
  sentNotePath,
  sessionNotePath,
} from "../../../src/transcript/notes/helper-files.ts";
import { readLimitsNote, readSentNote, readSessionNote } from "../../../src/transcript/notes/read-probe-notes.ts";
import { HELPER_FILES } from "../../../src/transcript/paths.ts";
import { parseSavedFields } from "../../../src/transcript/saved-text.ts";
import type { Client } from "./client.ts";
import { known, type Memory } from "./memory.ts";

/** The plugin lies two folders down. Several config folders may link to one `skills`, so no path is built in. */
export const configDirAbove = (pluginRoot: string): string => pluginRoot.replace(/(?:[\\/][^\\/]+){2}$/, "");

export const helperPath = (pluginRoot: string, path: string): string =>
  `${configDirAbove(pluginRoot)}/${HELPER_FILES}/${path}`;

/** Null if it is missing or damaged. */
export async function readJson($: Client, path: string): Promise<Fields | null> {
  try {
    const { base64 } = await $.fs.read(path, { as: "bytes" });
    return parseSavedFields(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  } catch {
    return null;
  }
}

/** Reads the files that the prompt's hook needs beforehand, since each would delay a prompt by milliseconds. */
export async function readAhead($: Client, memory: Memory): Promise<void> {
  const read = (path: string): Promise<Fields | null> => readJson($, helperPath($.plugin.root, path));
  const config = await read(CONFIG_FILE);
  // The hooks can't decode the UTF-16 that Windows PowerShell saves, so a measurement also brings the settings.
  if (config) known.settings = checkSettings(config).values;
  if (!known.settings.modelNotes || !isFileSafeId(memory.session)) return;
  const paths = [sessionNotePath(memory.session), sentNotePath(memory.session), LIMITS_NOTE];
  const [note, sent, limits] = await Promise.all(paths.map(read));
  [memory.note, known.limits] = [readSessionNote(note), readLimitsNote(limits)];
  memory.sentNote ??= readSentNote(sent);
}
