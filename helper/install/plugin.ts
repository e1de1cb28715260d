// Claude Code loads a plugin from a folder under `skills/` by itself, so turning it on or off edits no settings.
import { existsSync, readdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { version } from "../../package.json" with { type: "json" };
import { isAtLeast } from "../../src/basics/text.ts";
import { SECOND } from "../../src/basics/units.ts";
import { peekAtSession } from "../../src/engine/scan-file.ts";
import { PLUGIN_NAME } from "../../src/transcript/client/settings-file.ts";
import { textOf } from "../../src/transcript/fields.ts";
import {
  FILE_VERSION,
  NOTES_FOLDER,
  SENT_NOTE_PREFIX,
  SESSION_NOTE_PREFIX,
  WARM_FOLDER,
  WARM_NOTE_PREFIX,
} from "../../src/transcript/notes/helper-files.ts";
import { HELPER_FILES, LIMIT_LOG } from "../../src/transcript/paths.ts";
import { findClaude, runClaude } from "../claude/run.ts";
import { settingsOrDefaults } from "../config.ts";
import { latestTranscripts } from "../engine/latest-transcripts.ts";
import { attempt, readFields, readSmallFile } from "../files/best-effort.ts";
import { replaceFile, writingTo } from "../files/replace-file.ts";
import { INSTALL_RECORD, JOBS_FILE, OLDEST_CLIENT } from "../plugin/protocol.ts";
import { NoteFiles } from "../probe/note-files.ts";
import { Failure } from "../terminal.ts";
import { refuseIfNewer } from "./backups.ts";
import { bundled } from "./install.ts";
import { PROBE_FILE } from "./probe-commands.ts";

const MANIFEST = {
  name: PLUGIN_NAME,
  version,
  description: "/handoff, and compactions that forget nothing",
  license: "MIT",
};

export const pluginFolderOf = (configDir: string): string => join(configDir, "skills", PLUGIN_NAME);
const recordPathOf = (configDir: string): string => join(pluginFolderOf(configDir), INSTALL_RECORD);

export const isPluginOn = (configDir: string): boolean => existsSync(recordPathOf(configDir));

/** An open session loads the plugin once it has a manifest, so that comes last. */
const pluginFiles = (): [path: string, bytes: Buffer][] => [
  [JOBS_FILE, bundled("plugin-jobs.cjs")],
  ["hooks/register.js", bundled("plugin-hooks.mjs")],
  ["hooks/hooks.json", Buffer.from(JSON.stringify({ modules: ["./register.js"] }))],
  [".claude-plugin/plugin.json", Buffer.from(JSON.stringify(MANIFEST))],
];

const staleFiles = (configDir: string): [path: string, bytes: Buffer][] =>
  pluginFiles().filter(([path, bytes]) => !readSmallFile(join(pluginFolderOf(configDir), path))?.equals(bytes));

export const isPluginCurrent = (configDir: string): boolean =>
  staleFiles(configDir).length === 0 && existsSync(textOf(readFields(recordPathOf(configDir))?.node));

/** An editor's extension brings a client of its own, which only its transcripts show. "" if there is no sign of one. */
async function clientVersion(configDir: string): Promise<string> {
  if (findClaude(settingsOrDefaults(configDir).claudePath)) {
    const { message } = await runClaude(configDir, { args: ["--version"], cwd: configDir, timeout: 30 * SECOND });
    return /^\d+\.\d+\.\d+/m.exec(message)?.[0] ?? "";
  }
  for (const { file, job } of await latestTranscripts(configDir, () => true)) {
    const facts = await peekAtSession(file, job);
    if (facts) return facts.clientVersion;
  }
  return "";
}

/** Null if the client can run it. */
export async function whyNoPlugin(configDir: string): Promise<string | null> {
  const found = await clientVersion(configDir);
  if (found && isAtLeast(found, OLDEST_CLIENT)) return null;
  const remedy = found ? `Yours is ${found}: run claude update.` : "None was found: check that claude --version works.";
  return `The plugin needs Claude Code ${OLDEST_CLIENT} or later. ${remedy}`;
}

/** Throws, and changes nothing, if the plugin can't be turned on. */
export async function checkCanInstall(configDir: string): Promise<void> {
  const folder = pluginFolderOf(configDir);
  if (
    !isPluginOn(configDir) &&
    statSync(folder, { throwIfNoEntry: false }) &&
    attempt(() => readdirSync(folder).length) !== 0
  )
    throw new Failure(`${folder} is not Loadline's, so it was left alone. Rename it and try again.`);
  refuseIfNewer(recordPathOf(configDir));
  const obstacle = await whyNoPlugin(configDir);
  if (obstacle) throw new Failure(`${obstacle} Nothing was changed.`);
}

/** The files are copies, so they outlive the checkout. Those that are current are not touched, which would reload them. */
export function installPlugin(configDir: string): void {
  const folder = pluginFolderOf(configDir);
  const madeSkills = readFields(recordPathOf(configDir))?.madeSkills ?? !existsSync(dirname(folder));
  replaceFile(recordPathOf(configDir), JSON.stringify({ version: FILE_VERSION, node: process.execPath, madeSkills }));
  for (const [path, bytes] of staleFiles(configDir)) replaceFile(join(folder, path), bytes);
}

/** Removes what the plugin filed. What the status line may have measured too stays, without the plugin's part. */
function removeNotes(configDir: string): void {
  const [root, files] = [join(configDir, HELPER_FILES), new NoteFiles(configDir)];
  const sessions = files.list(SESSION_NOTE_PREFIX).map((path) => ({ path, note: files.read(path) }));
  // `exact off` leaves its probe. A script of the user's own has none, but only a status line is told the API's time.
  const isShared = existsSync(join(root, PROBE_FILE)) || sessions.some(({ note }) => note?.apiTime);
  const own = isShared
    ? [...files.list(SENT_NOTE_PREFIX), ...files.list(WARM_NOTE_PREFIX)]
    : [NOTES_FOLDER, basename(LIMIT_LOG)];
  for (const path of [...own, WARM_FOLDER]) rmSync(join(root, path), { recursive: true, force: true, maxRetries: 3 });
  for (const { path, note } of sessions)
    if (isShared && note?.stated) files.write(path, { ...note, stated: null }, note);
  // It stays if it holds anything else, such as the helper's options or history.
  attempt(() => rmdirSync(root));
}

export function removePlugin(configDir: string): void {
  const [folder, record] = [pluginFolderOf(configDir), readFields(recordPathOf(configDir))];
  writingTo(folder, () => rmSync(folder, { recursive: true, maxRetries: 3 }));
  // It stays if the user has put skills in it since.
  if (record?.madeSkills) attempt(() => rmdirSync(dirname(folder)));
  writingTo(join(configDir, HELPER_FILES, NOTES_FOLDER), () => removeNotes(configDir));
}
