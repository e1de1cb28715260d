import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { writingTo } from "../../helper/files/replace-file.ts";
import { machine } from "../support/each-machine.ts";
import { statusPayload } from "../support/payloads.ts";
import { Transcript } from "../support/transcript.ts";

const snapshot = () =>
  readdirSync(machine.home, { recursive: true }).map((name) => [name, statSync(join(machine.home, name)).mtimeMs]);

it("says what it finds and what it doesn't understand, and changes nothing", async () => {
  const session = new Transcript({ model: "mystery" }).prompt("Hi").reply("Hello").bookkeeping({ type: "novelty" });
  machine.write(session.path, `{"type":"user",\n${session.text}`);
  machine.write("settings.json", { env: { TOKEN: "secret" } });
  machine.installClaude();
  await machine.run(["exact", "on"]);
  await machine.run(["statusline"], { stdin: JSON.stringify(statusPayload()) });
  const before = snapshot();
  const { code, stdout } = await machine.run(["doctor"]);
  for (const finding of [
    "1 session and 1 request in 1 file",
    "1 line skipped",
    "unknown line types: novelty",
    "No price for mystery",
    "measured a window of 400k",
    " notes on",
    join(machine.bin, "claude"),
  ])
    expect(stdout).toContain(finding);
  expect(stdout).not.toContain("secret");
  expect([code, snapshot(), machine.claudeCalls]).toEqual([0, before, []]);
});

it("fails on what is set up and can't work, and says what to do", async () => {
  machine.write("settings.json", { disableAllHooks: true });
  machine.write(join(machine.project, ".claude/settings.json"), { statusLine: { type: "command", command: "echo" } });
  expect((await machine.run(["exact", "on"])).stderr).toMatch(/disableAllHooks.*\n.*has its own statusLine/);
  rmSync(join(machine.configDir, "loadline/probe.cjs"));
  machine.write("loadline/config.json", {
    warnPercent: 90,
    statusLineTokens: "tiny",
    wranTokens: 1,
    handoffTimeoutSeconds: "60",
    claudePath: "/gone",
  });
  const { code, stdout } = await machine.run(["doctor"]);
  for (const finding of [
    "is missing. Run: node ",
    'statusLineTokens can\'t be used. Make it "exact" or "short"',
    "warnPercent is 90 and criticalPercent is 80. The warning must come before the critical level",
    "no setting named wranTokens.",
    "handoffTimeoutSeconds can't be used",
    "claudePath in config.json is not a program",
  ])
    expect(stdout).toContain(finding);
  expect(code).toBe(1);
});

it.each([
  ["managed-settings.json", { allowManagedHooksOnly: true }, ["exact", "plugin"]],
  ["managed-settings.json", { disableAllHooks: true }, ["exact", "plugin"]],
  ["managed-settings.json", { statusLine: { type: "command", command: "echo" } }, ["exact"]],
  ["managed-settings.d/10-hooks.json", { strictPluginOnlyCustomization: ["skills"] }, ["plugin"]],
  ["managed-settings.json", { strictKnownMarketplaces: [] }, ["plugin"]],
  ["managed-settings.json", { blockedMarketplaces: [{ source: "skills-dir" }] }, ["plugin"]],
])("names what %s forbids with %j", async (file, policy, forbidden) => {
  machine.write(join(machine.home, "managed", file), policy);
  machine.installClaude();
  for (const feature of ["exact", "plugin"]) {
    const { stderr } = await machine.run([feature, "on"]);
    expect(stderr.includes(`set ${Object.keys(policy)[0]}, so`)).toBe(forbidden.includes(feature));
  }
  const { code, stdout } = await machine.run(["doctor"]);
  expect([code, stdout.match(/The managed settings/g)?.length]).toEqual([1, forbidden.length]);
});

it("goes on past files that don't parse", async () => {
  machine.write("settings.json", "{,}");
  machine.write("loadline/config.json", "[");
  const { code, stdout } = await machine.run(["doctor"]);
  expect(stdout).toMatch(/settings.json is not valid JSON.*config.json is not valid JSON.*None found.*2 problems/s);
  expect(code).toBe(1);
});

it.each([
  ["ENOSPC", "its disk is full"],
  ["EROFS", "its disk is mounted read-only"],
  ["EACCES", "it is read-only for you"],
])("a write that fails with %s says that %s", (code, cause) => {
  const write = () => {
    throw Object.assign(new Error(code), { code });
  };
  expect(() => writingTo(join(machine.configDir, "a"), write)).toThrow(`a can't be written: ${cause}`);
});
