import { execFile } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeEach, expect, test } from "vitest";
import { machine } from "../support/each-machine.ts";
import { ask, savedSession, send } from "../support/helper-client.ts";

const run = async (program, args, cwd) =>
  (await promisify(execFile)(program, args, { cwd, maxBuffer: 2 ** 26 })).stdout;
let checkout;

beforeEach(() => void (checkout = join(machine.home, "checkout")));

/** Copies what a clone would hold, uncommitted changes included. */
async function copySources() {
  const paths = (await run("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"])).split("\0");
  for (const path of paths.filter((name) => existsSync(name))) cpSync(path, join(checkout, path));
}

async function installAndUse(specifier, ...flags) {
  const prefix = join(machine.home, "installed");
  machine.write(join(prefix, "package.json"), {});
  await run("npm", ["install", "--no-audit", "--no-fund", ...flags, specifier], prefix);
  expect(readdirSync(join(prefix, "node_modules")).filter((name) => !name.startsWith("."))).toEqual(["loadline"]);
  machine.cli = join(prefix, "node_modules/.bin/loadline");
  const { stdout } = await promisify(execFile)(machine.cli, ["--version"], { env: machine.env });
  expect(stdout).toMatch(/^\d+\.\d+\.\d+\n$/);

  savedSession(machine);
  machine.installClaude([{ text: "# Installed" }]);
  const server = await machine.serve();
  const [, script] = /src="([^"]+\.js)"/.exec((await send(server, "/", { method: "GET" })).text);
  expect((await send(server, script, { method: "GET" })).status).toBe(200);
  expect((await machine.run(["handoff"])).code).toBe(0);
  expect((await ask(server, "listHandoffs")).json).toMatchObject([{ title: "Installed" }]);
  expect((await machine.totals()).requests).toBe(2);
  expect((await machine.run(["exact", "on"])).code).toBe(0);
}

test("the packed tarball installs nothing else, and works outside the checkout", async () => {
  // Packing builds, which would pull the built files from under the other tests. So a copy is packed as it is built.
  mkdirSync(checkout);
  for (const name of ["dist", "dist-helper", "docs"]) cpSync(name, join(checkout, name), { recursive: true });
  const { scripts: _, ...manifest } = JSON.parse(machine.read(realpathSync("package.json")));
  machine.write(join(checkout, "package.json"), manifest);
  const [{ filename }] = JSON.parse(await run("npm", ["pack", "--json"], checkout));
  await installAndUse(join(checkout, filename), "--offline");
});

// It installs every build tool from the registry, which takes a while.
test.runIf(process.env.CI)("a git URL builds, installs and works", { timeout: 600_000 }, async () => {
  await copySources();
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], [...identity, "commit", "-m", "Test"]]) await run("git", args, checkout);
  await installAndUse(`git+file://${checkout}`, "--prefer-offline");
});
