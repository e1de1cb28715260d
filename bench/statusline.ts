// The status line, as Claude Code starts it, against a bare Node and ccstatusline.
// Usage: npm run build:helper && [CCSTATUSLINE=path/to/ccstatusline] tsx bench/statusline.ts [RUNS]
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { median } from "d3-array";
import { HOUR } from "../src/basics/units.ts";
import { Machine } from "../test/support/machine.ts";
import { statusPayload } from "../test/support/payloads.ts";
import { Transcript } from "../test/support/transcript.ts";

const RUNS = Number(process.argv[2] ?? 30);
const SESSIONS = { "short session (20 kB)": 20e3, "long session (50 MB)": 50e6 };

using machine = new Machine();
for (const program of ["sh", "cat", "git"]) machine.allow(program);
const git = (...args) => execFileSync("git", args, { cwd: machine.project, env: machine.env });
git("init", "-q", "-b", "main");
for (let file = 0; file < 200; file += 1) machine.write(`${machine.project}/file-${file}.txt`, "text");
git("add", ".");

async function installed(settings) {
  machine.write("settings.json", settings);
  await machine.run(["exact", "on"]);
  return machine.readJson("settings.json").statusLine.command;
}

function writeSession(id, bytes) {
  const transcript = new Transcript({ id, cwd: machine.project });
  const path = machine.write(transcript.path, "");
  for (let written = 0; written < bytes; transcript.lines = []) {
    transcript.tool("Read", { file_path: "a.ts" }, { result: "x".repeat(8000), counts: { read: 100_000, output: 50 } });
    appendFileSync(path, transcript.text);
    written += transcript.text.length;
  }
  return path;
}

function time(command, input) {
  const started = performance.now();
  const options = { input: JSON.stringify(input), cwd: machine.project, env: { ...machine.env, COLUMNS: "160" } };
  const { status, stdout } = spawnSync("/bin/sh", ["-c", command], options);
  if (status !== 0) throw new Error(`${command} failed`);
  return { took: performance.now() - started, printed: stdout.toString() };
}

const chained = await installed({ statusLine: { type: "command", command: "echo mine" } });
const status = await installed({});
const resetsAt = Date.now() + 3 * HOUR;

for (const [title, bytes] of Object.entries(SESSIONS)) {
  const place = { cwd: machine.project, transcript: writeSession(`size-${bytes}`, bytes) };
  const limits = { five_hour: [42, resetsAt], seven_day: [18, resetsAt + 48 * HOUR] };
  // Each case has a session of its own, and each run is a new response, so that a note is written every time.
  const response = (session, run, more) =>
    statusPayload({
      ...place,
      session,
      limits,
      context: 100_000 + run,
      apiTime: run,
      requestedAt: Date.now(),
      ...more,
    });
  const cases = [
    ["node -e 0", "exec node -e 0", () => ({}), ""],
    ["status line", status, (run) => response("own", run), "main [200]"],
    [
      "status line, after an edit (runs git)",
      status,
      (run) => response("edits", run, { linesAdded: run }),
      "main [200]",
    ],
    ["status line, in front of the user's own", chained, (run) => response("chained", run), "mine"],
    ["loadline statusline", `exec node '${machine.cli}' statusline`, (run) => response("cli", run), "main [200]"],
    ...(process.env.CCSTATUSLINE
      ? [["ccstatusline", `exec node '${process.env.CCSTATUSLINE}'`, (run) => response("peer", run), "Opus"]]
      : []),
  ];
  const times = cases.map(() => []);
  // In turn, so that a busy spell slows every case alike. The first round only warms up.
  for (let run = 1; run <= RUNS + 1; run += 1) {
    for (const [index, [name, command, inputOf, expected]] of cases.entries()) {
      const { took, printed } = time(command, inputOf(run));
      if (!printed.includes(expected)) throw new Error(`${name} printed ${printed}`);
      if (run > 1) times[index].push(took);
    }
  }
  console.log(`\n${title}: median of ${RUNS}`);
  for (const [index, [name]] of cases.entries()) {
    const took = median(times[index]);
    console.log(`  ${name.padEnd(42)}${took.toFixed(1).padStart(8)} ms  ${(took / median(times[0])).toFixed(2)}x`);
  }
}
