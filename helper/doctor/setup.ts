import type { Fields } from "../../src/basics/events.ts";
import { LIMITS } from "../../src/basics/limits.ts";
import { formatLimitPercent, limitsAt } from "../../src/meter/limits.ts";
import { formatAge, formatCounted, formatTokens } from "../../src/text/format.ts";
import {
  isNewerFile,
  LIMITS_NOTE,
  SENT_NOTE_PREFIX,
  SESSION_NOTE_PREFIX,
} from "../../src/transcript/notes/helper-files.ts";
import type { SessionNote } from "../../src/transcript/notes/probe-notes.ts";
import { readLimitsNote, readSentNote, readSessionNote } from "../../src/transcript/notes/read-probe-notes.ts";
import { settingsOrDefaults } from "../config/config-file.ts";
import { readSmallFile } from "../files/best-effort.ts";
import { EXACT, OLD_NOTES_HOOK, oldHookRemedy } from "../install/features.ts";
import { bundled } from "../install/install.ts";
import { obstaclesTo } from "../install/obstacles.ts";
import { isPluginCurrent, isPluginOn, whyNoPlugin } from "../install/plugin.ts";
import { PROBE_FILE, readProbeCommand } from "../install/probe-commands.ts";
import { ownCommand } from "../own-command.ts";
import { NoteFiles } from "../probe/note-files.ts";
import { type Finding, note, ok, problem } from "./finding.ts";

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
