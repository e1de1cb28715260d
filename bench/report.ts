// `loadline report` beside ccusage. Usage: tsx bench/report.ts [SHAPE | CONFIG_DIR]
// Set CCUSAGE to ccusage's binary. The index goes in a scratch folder, never in CONFIG_DIR.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { median } from "d3-array";
import { folderFor, machineReading } from "./support/given-folder.ts";
import { printFigure, printHeading, runLoadline, runProgram, timed } from "./support/measure.ts";

const ROUNDS = 7;
const { CCUSAGE } = process.env;

async function timeOn(shape) {
  using folder = folderFor(shape);
  using machine = machineReading(folder);
  const report = (format) => () => runLoadline(machine, "report", "--format", format);
  const jobs = Object.entries({
    ...(CCUSAGE && { ccusage: () => runProgram(machine, CCUSAGE, ["claude", "daily", "--offline", "--json"]) }),
    "report, no index yet": report("text"),
    ...Object.fromEntries(["text", "md", "json", "csv"].map((format) => [`with an index, ${format}`, report(format)])),
  }).map(([name, job]) => ({ name, job, times: [] }));

  // In turn, so that a slow minute falls on all alike.
  for (let round = 0; round < ROUNDS; round += 1) {
    rmSync(join(machine.configDir, "loadline"), { recursive: true, force: true });
    for (const { job, times } of jobs) times.push((await timed(job)).ms);
  }
  printHeading(`Reports on ${folder.title}`);
  for (const { name, times } of jobs)
    printFigure(name, median(times), CCUSAGE ? `${(median(jobs[0].times) / median(times)).toFixed(2)}x ccusage` : "");
}

for (const name of process.argv[2] ? [process.argv[2]] : ["small", "usual", "ten times usual"]) await timeOn(name);
