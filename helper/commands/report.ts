import { createWriteStream } from "node:fs";
import { basename, join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { Engine } from "../../src/engine/engine.ts";
import { HELPER_FOLDER } from "../../src/engine/helper-api.ts";
import { startOfDate } from "../../src/history/calendar.ts";
import { type Filter, MOST_DAYS } from "../../src/history/query/filter.ts";
import { select } from "../../src/history/query/selection.ts";
import { HistoryIndex } from "../../src/history/rollup/history-index.ts";
import { HISTORY_SETTINGS } from "../../src/settings/table.ts";
import { messageOf } from "../../src/text/format.ts";
import { HELPER_FILES } from "../../src/transcript/paths.ts";
import { existingConfigDirOf, readSettings } from "../config.ts";
import { nodeSource } from "../engine/node-source.ts";
import { openEngine } from "../engine/open-engine.ts";
import { whyUnwritable } from "../files/replace-file.ts";
import { FORMATS } from "../report/formats.ts";
import { projectNamed } from "../report/project.ts";
import { type TableMaker, TABLES } from "../report/tables.ts";
import { EXIT, Failure, printNote } from "../terminal.ts";

const PROBLEMS_SHOWN = 3;

interface Options {
  sinceDays?: number;
  since?: string;
  until?: string;
  project?: string;
  by?: keyof typeof TABLES;
  format: keyof typeof FORMATS;
  output?: string;
}

/** ccusage writes dates without hyphens. */
function parseDate(text: string): string {
  const date = text.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3");
  if (startOfDate(date) !== null) return date;
  throw new InvalidArgumentError("Give a day that exists, as in 2026-12-01 or 20261201.");
}

function parseDays(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= MOST_DAYS) return Number(text);
  throw new InvalidArgumentError(`Give a whole number of days from 1 to ${MOST_DAYS}.`);
}

function rangeOf({ sinceDays, since, until }: Options): Filter {
  if (since && until && since > until) throw new Failure("--until is before --since. Swap them.", EXIT.usage);
  return since || until ? { range: "custom", from: since, to: until } : { range: sinceDays ? `${sinceDays}d` : "all" };
}

async function noteGaps(engine: Engine, configDir: string): Promise<void> {
  const { storeProblem, folders } = engine.status();
  const folder = folders[HELPER_FOLDER]!;
  if (folder.phase === "unreachable") throw new Failure(folder.problem!);
  const cause = storeProblem && whyUnwritable(join(configDir, HELPER_FILES));
  if (storeProblem) printNote(`warning: ${cause ? `History can't be saved in ${configDir}: ${cause}` : storeProblem}`);
  const { problems } = await engine.folders.get(HELPER_FOLDER)!.feed!.report();
  for (const { path, message } of problems.slice(0, PROBLEMS_SHOWN)) printNote(`warning: ${path}: ${message}`);
  if (problems.length > PROBLEMS_SHOWN) printNote(`warning: and ${problems.length - PROBLEMS_SHOWN} more like these.`);
  // A total of nothing would be a wrong number.
  if (folder.filesFailed > 0 && folder.filesFound === 0) throw new Failure("No transcript could be read.");
}

async function write(pieces: Iterable<string>, output: string | undefined): Promise<void> {
  if (output === undefined) return pipeline(Readable.from(pieces), process.stdout, { end: false });
  await pipeline(Readable.from(pieces), createWriteStream(output)).catch((error: unknown) => {
    throw new Failure(`${output} can't be written. Name another file. ${messageOf(error)}`);
  });
}

async function report(options: Options, command: Command): Promise<void> {
  const { project, by, format, output } = options;
  const range = rangeOf(options);
  const configDir = existingConfigDirOf(command);
  const { prices, ...settings } = readSettings(configDir, "prices", ...HISTORY_SETTINGS);
  const { engine, close } = openEngine(configDir, { keepWatching: false });
  try {
    engine.setPrices(prices);
    await engine.read();
    const index = new HistoryIndex(engine);
    const snapshot = await index.snapshot(settings);
    index.keepSums();
    await engine.settled();
    await noteGaps(engine, configDir);
    const selection = select(snapshot, {
      filter: { ...range, project: project === undefined ? undefined : projectNamed(project, snapshot) },
      now: Date.now(),
      labels: { [HELPER_FOLDER]: basename(configDir) },
    });
    const makeTable: TableMaker | undefined = by && TABLES[by];
    await write(await FORMATS[format](selection, await makeTable?.(selection, engine, nodeSource(configDir))), output);
  } finally {
    close();
  }
}

export function define(command: Command): void {
  command
    .addOption(new Option("--by <table>", "print just this table").choices(Object.keys(TABLES)))
    .option("--since <date>", "from this day on, as in 2026-12-01 (default: all time)", parseDate)
    .option("--until <date>", "up to and including this day", parseDate)
    .addOption(
      new Option("--since-days <N>", "only the last N days, today included")
        .argParser(parseDays)
        .conflicts(["since", "until"]),
    )
    .option("--project <name>", "only this project: its name or its folder, such as .")
    .addOption(
      new Option("--format <format>", "without --by, csv has one row per request")
        .choices(Object.keys(FORMATS))
        .default("text"),
    )
    .option("--output <file>", "write to this file instead of stdout")
    .action(report);
}
