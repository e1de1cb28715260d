import { statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import type { Fields } from "../src/basics/events.ts";
import { checkSettings, pickSettings, remedyFor } from "../src/settings/check.ts";
import type { SettingName, Settings } from "../src/settings/table.ts";
import { CONFIG_FILE, FILE_VERSION, isNewerFile } from "../src/transcript/notes/helper-files.ts";
import { HELPER_FILES } from "../src/transcript/paths.ts";
import { readFields } from "./files/best-effort.ts";
import { type JsonEdit, readJsonFile, withEdits, writeJsonFile } from "./files/json-file.ts";
import { Failure } from "./terminal.ts";

/** PowerShell leaves a `~` as it is, and so does bash after `--option=`. */
export const withHome = (path: string): string => path.replace(/^~(?=[\\/]|$)/, () => homedir());

export const defaultConfigDir = (): string => join(homedir(), ".claude");

/** Claude Code's folder, as an absolute path: the one given, else `CLAUDE_CONFIG_DIR`, else `~/.claude`. */
export const findConfigDir = (given?: string): string =>
  resolve(withHome(given ?? "") || process.env.CLAUDE_CONFIG_DIR || defaultConfigDir());

/** The folder that a command is to work on, whether or not it exists. */
export const configDirOf = (command: Command): string =>
  findConfigDir(command.optsWithGlobals<{ configDir?: string }>().configDir);

/** The same, but a mistyped folder is an error, and so never looks like an empty history. */
export function existingConfigDirOf(command: Command): string {
  const folder = configDirOf(command);
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new Failure(`There is no folder ${folder}. Run Claude Code once, or name its folder with --config-dir.`);
}

export const configPathOf = (configDir: string): string => join(configDir, HELPER_FILES, CONFIG_FILE);

/** The keys of `loadline/config.json`: none if there is no file, and a `Failure` if it doesn't parse. */
export const readConfig = (configDir: string): Fields => readJsonFile(configPathOf(configDir)).fields;

/** These settings, with their defaults. A bad value is an error here, and only for the commands that ask for it. */
export function readSettings<Name extends SettingName>(configDir: string, ...names: Name[]): Pick<Settings, Name> {
  const { values, refused } = checkSettings(readConfig(configDir));
  const bad = names.find((name) => refused.includes(name));
  if (bad) throw new Failure(`${bad} in ${configPathOf(configDir)} can't be used. ${remedyFor(bad)}`);
  return pickSettings(values, names);
}

/** For what runs beside a session, and must go on past a bad value or a broken file. */
export const settingsOrDefaults = (configDir: string): Settings =>
  checkSettings(readFields(configPathOf(configDir)) ?? {}).values;

/** Sets top-level keys, and removes those that are undefined. It is synchronous, so that two edits can't overlap. */
export function editConfigFile(configDir: string, patch: Fields): void {
  const file = readJsonFile(configPathOf(configDir));
  if (isNewerFile(file.fields))
    throw new Failure(`${file.path} is from a newer Loadline, so it was left alone. Update Loadline to change it.`);
  const edits = Object.entries({ version: FILE_VERSION, ...patch }).map(([key, value]): JsonEdit => [
    [key],
    key === "version" ? FILE_VERSION : value,
  ]);
  writeJsonFile(file, withEdits(file, edits).bytes);
}
