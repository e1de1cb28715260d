import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Command } from "commander";
import { HELPER_FOLDER } from "../../src/engine/helper-api.ts";
import { resolveWindow, windowSubjectOf } from "../../src/meter/context/window.ts";
import { measuredWindowIn } from "../../src/meter/status-line/measure-window.ts";
import { historyOf } from "../../src/session/history.ts";
import { OpenSession } from "../../src/session/open-session.ts";
import { sessionReport } from "../../src/session/report.ts";
import { namesIn } from "../../src/settings/table.ts";
import { sessionNotePath } from "../../src/transcript/notes/helper-files.ts";
import { readSessionNote } from "../../src/transcript/notes/read-probe-notes.ts";
import { existingConfigDirOf, readSettings } from "../config.ts";
import { nodeSource } from "../engine/node-source.ts";
import { replaceFile } from "../files/replace-file.ts";
import { SESSION_HELP, withSession } from "../named-session.ts";
import { Failure, print } from "../terminal.ts";

function reportOf(configDir: string, id: string | undefined): Promise<string> {
  const settings = readSettings(configDir, ...namesIn("window", "zones", "prices"));
  return withSession(configDir, id, (found, engine) => {
    engine.setPrices(settings.prices);
    const session = engine.summaryOf(found.id)!;
    const { client, notes } = engine.folders.get(HELPER_FOLDER)!.liveState;
    const note = readSessionNote(notes[sessionNotePath(session.id)]);
    const measured = measuredWindowIn(note, session, Date.now);
    const window = resolveWindow(windowSubjectOf(session), { overrides: settings, client, measured });
    const open = new OpenSession(session.id, nodeSource(configDir), historyOf(engine), engine.prices);
    return sessionReport(open, { session, window, zones: settings, now: Date.now() });
  });
}

export function define(command: Command): void {
  command
    .argument("[session]", SESSION_HELP)
    .option("--output <file>", "write to this file instead of stdout")
    .action(async (id: string | undefined, { output }: { output?: string }) => {
      const report = await reportOf(existingConfigDirOf(command), id);
      if (output === undefined) return print(report.trimEnd());
      if (!existsSync(dirname(output)))
        throw new Failure(`${output} can't be written. Name a file in a folder that exists.`);
      replaceFile(output, report);
    });
}
