import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test } from "vitest";
import { savedSession } from "../support/helper-client.ts";
import { Machine } from "../support/machine.ts";

let machine;
beforeEach(() => {
  machine = new Machine();
  savedSession(machine, { id: "abc-old", age: 9000, prompt: "The older work" });
  savedSession(machine, { id: "abc-new", age: 6000, prompt: "The newer work" });
  savedSession(machine, { id: "home", age: 3000, prompt: "Work at home", cwd: machine.home });
  savedSession(machine, { id: "other", prompt: "Another project", cwd: `${machine.project}-two` });
});
afterEach(() => machine.dispose());

test("the default is the current folder's latest, also from a subfolder", async () => {
  const cwd = join(machine.project, "src");
  mkdirSync(cwd);
  for (const options of [{}, { cwd }])
    expect((await machine.run(["digest"], options)).stdout).toContain("The newer work");
  expect(await machine.run(["digest"], { cwd: machine.bin })).toMatchObject({ code: 1, stdout: "" });
});

test("a prefix is enough, and a wrong one lists the choices", async () => {
  expect((await machine.run(["digest", "abc-o"])).stdout).toContain("The older work");
  expect(await machine.run(["digest", "abc"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/Several[^]*abc-new[^]*abc-old/),
  });
  expect(await machine.run(["digest", "zzz"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/No session[^]*other/),
  });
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
