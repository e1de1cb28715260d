import { expect, it } from "vitest";
import { failure, machine } from "../support/each-machine.ts";

it("runs no command whose option npm kept for itself", async () => {
  Object.assign(machine.env, { npm_lifecycle_event: "start", npm_config_dry_run: "true", npm_config_since: "x" });
  expect(await machine.run(["warm", "abc", "30m"])).toMatchObject(failure("npm kept --dry-run", 2));
  expect(await machine.run(["report", "--since", "2026-12-01"])).toMatchObject({ code: 0 });
});
