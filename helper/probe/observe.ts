import { join } from "node:path";
import type { Fields } from "../../src/basics/events.ts";
import { type ByLimit, LIMIT_KINDS, type LimitSeries, mapLimits } from "../../src/basics/limits.ts";
import type { ClientWindowSettings } from "../../src/basics/live-state.ts";
import type { StatusInput } from "../../src/basics/status-input.ts";
import { type EpochMs, type Milliseconds, MINUTE } from "../../src/basics/units.ts";
import { withReport } from "../../src/meter/status-line/limit-series.ts";
import { limitReportsOf, nextSessionNote } from "../../src/meter/status-line/session-note.ts";
import { PROJECT_SETTINGS, readClientWindowSettings } from "../../src/transcript/client/settings-file.ts";
import { FILE_VERSION, isFileSafeId, LIMITS_NOTE, sessionNotePath } from "../../src/transcript/notes/helper-files.ts";
import type { SessionNote } from "../../src/transcript/notes/probe-notes.ts";
import { readLimitsNote, readSessionNote } from "../../src/transcript/notes/read-probe-notes.ts";
import { CLIENT_SETTINGS } from "../../src/transcript/paths.ts";
import { changedAt, readFields } from "../files/best-effort.ts";
import { gitStateOf } from "./git.ts";
import { NoteFiles } from "./note-files.ts";

/** Each write wakes the page, so an idle session only shows this often that it is still open. */
const HEARTBEAT: Milliseconds = MINUTE;

/** The window's settings as the running client has them. The probe is its child, and so has its environment. */
function runningClientSettings(configDir: string, projectDir: string): ClientWindowSettings {
  const paths = [
    join(configDir, CLIENT_SETTINGS),
    ...(projectDir ? PROJECT_SETTINGS : []).map((path) => join(projectDir, path)),
  ];
  return readClientWindowSettings(...paths.map((path) => readFields(path) ?? {}), { env: process.env });
}

function fileLimits(files: NoteFiles, note: SessionNote, previous: SessionNote | null): ByLimit<LimitSeries> {
  const reports = limitReportsOf(note, previous);
  const merge = (): { fields: Fields | null; merged: ByLimit<LimitSeries>; isNew: boolean } => {
    const fields = files.read(LIMITS_NOTE);
    const stored = readLimitsNote(fields);
    const merged = mapLimits((kind) => {
      const [report, series] = [reports[kind], stored[kind]];
      // The clock was set back, and nothing new could be later than this series.
      const trusted = series && series.measuredAt > Date.now() + MINUTE ? undefined : series;
      return report && report.resetsAt > note.renderedAt ? withReport(trusted, report) : series;
    });
    return { fields, merged, isNew: LIMIT_KINDS.some((kind) => merged[kind] !== stored[kind]) };
  };
  let latest = merge();
  // A report that misses its turn is offered again at the next render.
  if (latest.isNew)
    files.lockLimits(() => {
      latest = merge();
      if (latest.isNew) files.writeLimits(latest.merged, latest.fields);
    });
  return latest.merged;
}

/** Files what a status-line payload says. The limits returned are the newest that any session has seen. */
export function observe(
  configDir: string,
  input: StatusInput,
  { now, withGit }: { now: EpochMs; withGit: boolean },
): { note: SessionNote; limits: ByLimit<LimitSeries> } {
  const files = new NoteFiles(configDir);
  const path = isFileSafeId(input.session) ? sessionNotePath(input.session) : null;
  const stored = path ? files.read(path) : null;
  const previous = readSessionNote(stored);
  const note = nextSessionNote(input, {
    client: runningClientSettings(configDir, input.projectDir),
    previous,
    now,
    transcriptChangedAt: () => changedAt(input.transcriptPath),
  });
  const limits = fileLimits(files, note, previous);
  if (withGit) note.git = gitStateOf(input.cwd, input.linesChanged, note.git, now);

  const isRepeat =
    previous &&
    Math.abs(now - previous.renderedAt) < HEARTBEAT &&
    JSON.stringify({ version: FILE_VERSION, ...note, renderedAt: previous.renderedAt }) === JSON.stringify(stored);
  if (path && !isRepeat) files.write(path, note, stored);
  return { note, limits };
}
