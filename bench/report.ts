// `loadline report` beside ccusage, and beside the least that Node must do. Usage: tsx bench/report.ts [CONFIG_DIR]
// Set CCUSAGE to ccusage's binary. The index goes in a scratch folder, never in CONFIG_DIR.
import { rmSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { median } from "d3-array";
import { Machine } from "../test/support/machine.ts";
import { writeFolder } from "./support/folders.ts";
import { printFigure, printHeading, runProgram, timed } from "./support/measure.ts";

const ROUNDS = 7;
const { CCUSAGE } = process.env;

async function timeOn(title, root) {
  const [machine, projects] = [new Machine(), resolve(root, "projects")];
  symlinkSync(projects, join(machine.configDir, "projects"));
  const node = (...args) => runProgram(machine, process.execPath, args);
  const bare = (job) => () => node(join(import.meta.dirname, "support/bare-node.mjs"), job, projects);
  const report = (format) => () => node(machine.cli, "report", "--format", format);
  const jobs = Object.entries({
    ...(CCUSAGE && { ccusage: () => runProgram(machine, CCUSAGE, ["claude", "daily", "--offline", "--json"]) }),
    "report, no index yet": report("text"),
    ...Object.fromEntries(["text", "md", "json", "csv"].map((format) => [`with an index, ${format}`, report(format)])),
    "bare Node: list the files": bare("list"),
    "bare Node: and read them, on every core": bare("read"),
    "bare Node: and parse the responses": bare("parse"),
  }).map(([name, job]) => ({ name, job, times: [] }));

  // In turn, so that a slow minute falls on all alike.
  for (let round = 0; round < ROUNDS; round += 1) {
    rmSync(join(machine.configDir, "loadline"), { recursive: true, force: true });
    for (const { job, times } of jobs) times.push((await timed(job)).ms);
  }
  printHeading(title);
  for (const { name, times } of jobs)
    printFigure(name, median(times), CCUSAGE ? `${(median(jobs[0].times) / median(times)).toFixed(2)}x ccusage` : "");
  machine.dispose();
}

if (process.argv[2]) await timeOn(`Reports on ${process.argv[2]}`, process.argv[2]);
else {
  for (const shape of ["small", "usual", "ten times usual"]) {
    const folder = writeFolder(shape);
    await timeOn(`Reports on a ${shape} folder: ${(folder.bytes / 1e6).toFixed(0)} MB`, folder.root);
    folder.dispose();
  }
}
