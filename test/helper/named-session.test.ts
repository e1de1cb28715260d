import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { failure, machine } from "../support/each-machine.ts";
import { savedSession } from "../support/helper-client.ts";

beforeEach(() => {
  savedSession(machine, { id: "abc-old", age: 9000, prompt: "The older work" });
  savedSession(machine, { id: "abc-new", age: 6000, prompt: "The newer work" });
  savedSession(machine, { id: "home", age: 3000, prompt: "Work at home", cwd: machine.home });
  savedSession(machine, { id: "other", prompt: "Another project", cwd: `${machine.project}-two` });
});

test("the default is the current folder's latest, also from a subfolder", async () => {
  const cwd = join(machine.project, "src");
  mkdirSync(cwd);
  for (const options of [{}, { cwd }])
    expect((await machine.run(["digest"], options)).stdout).toContain("The newer work");
  expect(await machine.run(["digest"], { cwd: machine.bin })).toMatchObject({ code: 1, stdout: "" });
});

const addLine = ({ path }, line) => machine.write(path, `${machine.read(path)}${JSON.stringify(line)}\n`);
const chosen = async (options) => /^Session (\S+)/.exec((await machine.run(["digest"], options)).stderr)?.[1];

test("inside a session, the default is that session", async () => {
  expect(await chosen({ env: { CLAUDE_CODE_SESSION_ID: "other" } })).toBe("other");
  expect(await chosen({ env: { CLAUDE_CODE_SESSION_ID: "of-another-config-folder" } })).toBe("abc-new");
});

test("a session that moved is found where it works, and where it began only if no other is there", async () => {
  const [began, worktree] = [join(machine.home, "began"), join(machine.project, ".claude/worktrees/tax")];
  for (const folder of [began, worktree]) mkdirSync(folder, { recursive: true });
  addLine(savedSession(machine, { id: "moved" }), { type: "relocated", relocatedCwd: worktree });
  addLine(savedSession(machine, { id: "left", cwd: began }), { type: "relocated", relocatedCwd: machine.bin });
  const folders = [worktree, machine.project, machine.bin, began];
  expect(await Promise.all(folders.map((cwd) => chosen({ cwd })))).toEqual(["moved", "abc-new", "left", "left"]);
});

test.for(["sdk-cli", "sdk-ts", "sdk-py"])("a newer and nearer %s run is not the default", async (entrypoint) => {
  const cwd = join(machine.project, "scripts");
  mkdirSync(cwd);
  const { path } = savedSession(machine, { id: "script", cwd });
  machine.write(path, machine.read(path).replaceAll('"entrypoint":"cli"', `"entrypoint":"${entrypoint}"`));
  expect(await chosen({ cwd })).toBe("abc-new");
});

test("a prefix is enough, and a wrong one lists the choices", async () => {
  expect((await machine.run(["digest", "abc-o"])).stdout).toContain("The older work");
  expect(await machine.run(["digest", "abc"])).toMatchObject(failure(/Several[^]*abc-new[^]*abc-old/));
  expect(await machine.run(["digest", "zzz"])).toMatchObject(failure(/No session[^]*other/));
});

test("a digest masks secrets unless told not to, and can't drive the terminal", async () => {
  savedSession(machine, { id: "keys", prompt: "Use postgres://admin:hunter2pass@db.test/shop \u001b]0;title\u0007" });
  const { stdout, stderr } = await machine.run(["digest", "keys"]);
  expect(stdout).not.toContain("hunter2pass");
  expect(stdout + stderr).not.toContain("\u001b");
  expect((await machine.run(["digest", "keys", "--no-mask"])).stdout).toContain("hunter2pass");
  expect((await machine.run(["digest", "--budget", "lots"])).code).toBe(2);
});

test("export uses config.json, and still works once the transcript is gone", async () => {
  const { path } = savedSession(machine, { id: "gone", prompt: "Soon deleted" });
  machine.write("loadline/config.json", { windowForAll: 500_000 });
  expect((await machine.run(["export", "gone"])).stdout).toMatch(/^# Soon deleted[^]*100,003[^]*500,000/);
  rmSync(join(machine.configDir, path));
  expect((await machine.run(["export", "gone", "--output", "report.md"])).stdout).toBe("");
  expect(machine.read(join(machine.project, "report.md"))).toMatch(/transcript is gone[^]*100,003/);
  expect((await machine.run(["digest", "gone"])).stderr).toContain("has been deleted");
});
