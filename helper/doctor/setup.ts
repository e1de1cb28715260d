import { join } from "node:path";
import type { Fields } from "../../src/basics/events.ts";
import { LIMITS } from "../../src/basics/limits.ts";
import { describeWarmNote } from "../../src/meter/cache/keep-warm.ts";
import { formatLimitPercent, limitsAt } from "../../src/meter/limits.ts";
import { checkSettings, conflictsIn, remedyFor } from "../../src/settings/check.ts";
import { formatAge, formatCounted, formatTokens } from "../../src/text/format.ts";
import {
  isNewerFile,
  LIMITS_NOTE,
  SENT_NOTE_PREFIX,
  SESSION_NOTE_PREFIX,
  WARM_NOTE_PREFIX,
} from "../../src/transcript/notes/helper-files.ts";
import type { SessionNote } from "../../src/transcript/notes/probe-notes.ts";
import { readLimitsNote, readSentNote, readSessionNote } from "../../src/transcript/notes/read-probe-notes.ts";
import { isWarming, readWarmNote } from "../../src/transcript/notes/warm-note.ts";
import { HELPER_FILES } from "../../src/transcript/paths.ts";
import { findClaude } from "../claude/run.ts";
import { configPathOf, settingsOrDefaults } from "../config.ts";
import { readSmallFile } from "../files/best-effort.ts";
import { readJsonFile } from "../files/json-file.ts";
import { whyUnwritable } from "../files/replace-file.ts";
import { EXACT, OLD_NOTES_HOOK, oldHookRemedy } from "../install/features.ts";
import { bundled } from "../install/install.ts";
import { obstaclesTo } from "../install/obstacles.ts";
import { isPluginCurrent, isPluginOn, whyNoPlugin } from "../install/plugin.ts";
import { PROBE_FILE, readProbeCommand } from "../install/probe-commands.ts";
import { ownCommand } from "../own-command.ts";
import { NoteFiles } from "../probe/note-files.ts";
import { type Finding, note, ok, problem, someOf } from "./finding.ts";

function notesOf(configDir: string, prefix: string): (Fields | null)[] {
  const files = new NoteFiles(configDir);
  return files.list(prefix).map((path) => files.read(path));
}

const sessionNotesOf = (configDir: string): SessionNote[] =>
  notesOf(configDir, SESSION_NOTE_PREFIX)
    .flatMap((one) => readSessionNote(one) ?? [])
    .toSorted((a, b) => b.renderedAt - a.renderedAt);

export function checkExact(settings: Fields, configDir: string): Finding[] {
  const turnOn = `${ownCommand(configDir)} exact on`;
  if (!EXACT.commandIn(settings)) return [note(`Off. To measure through the status line: ${turnOn}`)];
  const command = readProbeCommand(EXACT.commandIn(settings));
  if (!command) return [note("On, with a command that was changed by hand, so it can't be checked.")];
  const probe = readSmallFile(command.probe);
  if (!probe) return [problem(`On, but ${command.probe} is missing. Run: ${turnOn}`)];
  return [
    ok(command.theirs ? "On, in front of your own status line." : "On."),
    ...(probe.equals(bundled(PROBE_FILE)) ? [] : [note(`The installed probe is not this release's. Run: ${turnOn}`)]),
    ...obstaclesTo("statusLine", settings, configDir).map(problem),
  ];
}

export async function checkPlugin(settings: Fields, configDir: string): Promise<Finding[]> {
  const turnOn = `${ownCommand(configDir)} plugin on`;
  if (!isPluginOn(configDir)) return [note(`Off. For /handoff and more inside Claude Code: ${turnOn}`)];
  const hasRun = sessionNotesOf(configDir).some(({ stated }) => stated);
  const obstacles = [await whyNoPlugin(configDir), ...obstaclesTo("plugin", settings, configDir)];
  return [
    hasRun
      ? ok("On.")
      : note("On, but it has measured nothing yet. Send a prompt in a new session, or after /reload-plugins."),
    ...(isPluginCurrent(configDir)
      ? []
      : [problem(`Its files are not this release's, or its Node is gone. Run: ${turnOn}`)]),
    ...obstacles.filter((text) => text !== null).map(problem),
  ];
}

export function checkMeasurements(configDir: string): Finding[] {
  if (notesOf(configDir, SESSION_NOTE_PREFIX).some(isNewerFile))
    return [note("A newer Loadline wrote some of the notes. Update this one to read them.")];
  const [[latest], now] = [sessionNotesOf(configDir), Date.now()];
  if (!latest)
    return [note("None yet, so windows are assumed. The plugin or Exact mode makes them with each response.")];
  const ran = `The latest was ${formatAge(now - latest.renderedAt)}`;
  const limits = limitsAt(readLimitsNote(new NoteFiles(configDir).read(LIMITS_NOTE)), now);
  const figures = limits.map(({ kind, percent }) => `${LIMITS[kind].short} ${formatLimitPercent(percent)}`);
  return [
    latest.window
      ? ok(`${ran}, and measured a window of ${formatTokens(latest.window)}.`)
      : note(`${ran}. No window fits the client's percentage yet, so that session keeps its ~.`),
    limits.length > 0
      ? ok(`Plan limits: ${figures.join(", ")}.`)
      : note("No current plan limits. They come with each response on a subscription, and never on an API key."),
  ];
}

export function checkNotes(settings: Fields, configDir: string): Finding[] {
  if (OLD_NOTES_HOOK.commandIn(settings)) return [problem(oldHookRemedy(configDir))];
  if (!settingsOrDefaults(configDir).modelNotes || !isPluginOn(configDir))
    return [note(`Off. To tell the model when a limit or the context runs low: ${ownCommand(configDir)} notes on`)];
  const sent = notesOf(configDir, SENT_NOTE_PREFIX).flatMap((one) => readSentNote(one).sent);
  return [ok(`On. ${formatCounted(sent.length, "note")} sent.`)];
}

/** A run spends money unseen, so there must be one place that lists them all. */
export function checkWarm(configDir: string): Finding[] {
  const [files, now] = [new NoteFiles(configDir), Date.now()];
  const runs = files.list(WARM_NOTE_PREFIX).flatMap((path) => {
    const [run, session] = [readWarmNote(files.read(path)), path.slice(WARM_NOTE_PREFIX.length, -".json".length)];
    if (!run || !isWarming(run, now)) return [];
    return [note(`${describeWarmNote(run, now)} To stop: ${ownCommand(configDir)} warm ${session} off`)];
  });
  return runs.length > 0 ? runs : [ok("None is running.")];
}

export function checkConfig(configDir: string): Finding[] {
  const { path, bytes, fields } = readJsonFile(configPathOf(configDir));
  if (!bytes) return [ok(`No ${path}, so the helper uses its defaults.`)];
  const { version: _, ...settings } = fields;
  const { values, refused, unknown } = checkSettings(settings);
  return [
    ok(`${path} is valid JSON.`),
    ...(isNewerFile(fields) ? [note("A newer Loadline wrote it. Update this one to change it from the app.")] : []),
    ...refused.map((name) => problem(`${name} can't be used. ${remedyFor(name)}`)),
    ...conflictsIn(values).map(({ pair, message }) =>
      problem(`${pair.map((name) => `${name} is ${values[name]}`).join(" and ")}. ${message}`),
    ),
    ...(unknown.length > 0 ? [note(`Loadline has no setting named ${someOf(unknown)}. Check the spelling.`)] : []),
  ];
}

export function checkDisk(configDir: string): Finding[] {
  const folder = join(configDir, HELPER_FILES);
  const cause = whyUnwritable(folder);
  return [cause ? problem(`No history or notes can be kept in ${folder}: ${cause}`) : ok(`${folder} can be written.`)];
}

/** It only looks for the program, and doesn't run it. */
export function checkClaude(configDir: string): Finding[] {
  const chosen = settingsOrDefaults(configDir).claudePath;
  const found = findClaude(chosen);
  if (found) return [ok(found)];
  if (chosen) return [problem("claudePath in config.json is not a program. Give its full path, or remove the key.")];
  return [note("Not found, so the helper can't write handoffs. Put it on PATH, or set claudePath in config.json.")];
}
