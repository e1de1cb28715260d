import { expect, it, test } from "vitest";
import { version } from "../../package.json" with { type: "json" };
import { failure, machine } from "../support/each-machine.ts";

test("--version prints the package's version", async () => {
  expect(await machine.run(["--version"])).toEqual({ code: 0, stdout: `${version}\n`, stderr: "" });
});

test("--help names every command", async () => {
  const { code, stdout } = await machine.run(["--help"]);
  expect(code).toBe(0);
  for (const name of "serve handoff digest export report exact plugin notes warm statusline doctor".split(" "))
    expect(stdout).toMatch(new RegExp(`^  ${name} `, "m"));
});

test("a wrong option exits with 2 and says so on stderr", async () => {
  const { code, stdout, stderr } = await machine.run(["digest", "--nope"]);
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toContain("unknown option '--nope'");
});

it("runs no command whose option npm kept for itself", async () => {
  Object.assign(machine.env, { npm_lifecycle_event: "start", npm_config_dry_run: "true", npm_config_since: "x" });
  expect(await machine.run(["warm", "abc", "30m"])).toMatchObject(failure("npm kept --dry-run", 2));
  expect(await machine.run(["report", "--since", "2026-12-01"])).toMatchObject({ code: 0 });
});
