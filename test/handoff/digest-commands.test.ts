// The commands that a handoff lists as the way to do things.
import { expect, test } from "vitest";
import { Transcript } from "../support/transcript.ts";
import { digestOf, edit, sectionOf } from "./digest-support.ts";

const start = () => new Transcript().prompt("Add a cart total");
const run = (session, command, more) => session.tool("Bash", { command }, more);
const ran = (...commands) => commands.reduce((session, command) => run(session, command), start());
const listedIn = async (session) =>
  sectionOf((await digestOf(session)).handoff, "Commands used").match(/(?<=^- `).*(?=`$)/gm) ?? [];

test("a command that is no check is listed only while it is in use", async () => {
  const session = ran("gh run view 7 --log-failed", "npm test");
  expect(await listedIn(session)).toEqual(["npm test", "gh run view 7 --log-failed"]);
  for (let times = 0; times < 200; times += 1) session.tool("Read", edit("cart.ts"));
  expect(await listedIn(session)).toEqual(["npm test"]);
});

test("the same task is listed for each package, and once for runs that differ in flags or ids", async () => {
  const builds = ["pnpm --filter api build", "pnpm --filter web build"];
  const session = ran(...builds, "./ticket show 41", "./ticket show 42 --full");
  expect((await listedIn(session)).toSorted()).toEqual(["./ticket show 42 --full", ...builds]);
});

test.each([
  ["cargo test -p cart", "cargo test -p cart"],
  ["pnpm dev > /tmp/dev.log 2>&1 &", "pnpm dev"],
  ["$HOME/bin/deploy --stage $STAGE", "$HOME/bin/deploy --stage …"],
  ["curl -s -X POST http://localhost:8288/e/test", "curl -s -X POST http://localhost:8288/e/test"],
  ["curl -s https://example.com", undefined],
  ["curl -u admin:hunter http://localhost/x", "curl -u admin:[masked] http://localhost/x"],
  ["curl -b sid=a81c02fe77 http://localhost/x", "curl -b [masked] http://localhost/x"],
  ["gh secret set DEPLOY --body marzipan", "gh secret set DEPLOY --body [masked]"],
  ['cd "web app" && npm test', 'cd "web app" && npm test'],
  ['python3 "C:/Users/dev/AppData/Local/Temp/claude/scratchpad/fix.py"', undefined],
  ['"C:/Program Files/Microsoft Visual Studio/2022/MSBuild.exe" shop.sln', undefined],
  ["python3 -c 'print(1)'", undefined],
])("`%s` is listed as %s", async (command, listed) => {
  expect((await listedIn(ran(command)))[0]).toBe(listed);
});

test("a server that was started in the background is listed", async () => {
  expect(await listedIn(run(start(), "pnpm dev", { record: { backgroundTaskId: "b1" } }))).toEqual(["pnpm dev"]);
});

test.each([
  ["node probe.js", "rm probe.js"],
  ["cd sidecar/cmd && go build", "rm -rf sidecar"],
  ["cd sidecar && go build", "rm -rf sidecar"],
])("`%s` is not listed after `%s`", async (command, removal) => {
  expect(await listedIn(ran(command))).toEqual([command]);
  expect(await listedIn(ran(command, removal))).toEqual([]);
});

test("a command from a removed worktree moves to the project, and one from a folder of the same name stays", async () => {
  const session = ran(
    "cd .worktrees/api/web && npm test",
    "cd apps/api && go build",
    "git worktree remove .worktrees/api",
  );
  expect((await listedIn(session)).toSorted()).toEqual(["cd apps/api && go build", "cd web && npm test"]);
});

test("a command whose filter matched no package is not listed", async () => {
  const session = run(start(), "pnpm --filter app check", { result: "No projects matched the filters" });
  expect(await listedIn(session)).toEqual([]);
});
