// Timing and printing, shared by the benchmarks.
import { spawnSync } from "node:child_process";
import { median } from "d3-array";

/** Runs `job` once. */
export async function timed(job) {
  const start = performance.now();
  const result = await job();
  return { ms: performance.now() - start, result };
}

/** The median time of `job` in milliseconds, after untimed runs that warm it up. */
export async function medianMs(job, { runs = 5, warmUps = 1 } = {}) {
  await samples(warmUps, () => job());
  return medianOf(runs, async () => (await timed(job)).ms);
}

/** Runs a program to its end in a scratch home, and discards what it prints. */
export function runProgram(machine, program, args) {
  const { status, stderr } = spawnSync(program, args, { env: machine.env, stdio: ["ignore", "ignore", "pipe"] });
  if (status !== 0) throw new Error(`${program} failed: ${stderr}`);
}

export const formatMs = (ms) => (ms < 1000 ? `${Number(ms.toPrecision(3))} ms` : `${(ms / 1000).toFixed(2)} s`);
export const formatMegabytes = (bytes) => `${(bytes / 1e6).toFixed(bytes < 1e7 ? 1 : 0)} MB`;

export function printHeading(title) {
  console.log(`\n${title}`);
}

/** One figure. A number is taken as milliseconds. */
export function printFigure(what, value, note = "") {
  const figure = typeof value === "number" ? formatMs(value) : value;
  console.log(`  ${what.padEnd(56)} ${figure.padStart(10)}  ${note}`.trimEnd());
}

/** What `measure` gives in this many runs, one after another. */
export async function samples(runs, measure) {
  const values = [];
  while (values.length < runs) values.push(await measure(values.length));
  return values;
}

export const medianOf = async (runs, measure) => median(await samples(runs, measure));

export const runLoadline = (machine, ...args) => runProgram(machine, process.execPath, [machine.cli, ...args]);
