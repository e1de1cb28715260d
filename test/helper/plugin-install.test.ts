import { cpSync, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeEach, expect, it } from "vitest";
import { HOUR } from "../../src/basics/units.ts";
import { failure, machine } from "../support/each-machine.ts";
import { savedSession } from "../support/helper-client.ts";
import { BUILT_CLI } from "../support/machine.ts";
import { runAsClient } from "../support/payloads.ts";
import { PluginClient, pluginIn } from "../support/plugin-client.ts";

beforeEach(() => void machine.installClaude());

const run = (command) => machine.run(command.split(" "));
const files = () => readdirSync(machine.configDir, { recursive: true }).toSorted();
const config = () => machine.readJson("loadline/config.json");

it.each([[[]], [["skills/mine/SKILL.md"]]])("off leaves no trace, however often it was turned on: %j", async (own) => {
  for (const path of own) machine.write(path, "");
  const before = files();
  expect((await run("plugin on")).stdout).toMatch(/^The plugin is on\./);
  const hooks = () => statSync(join(machine.configDir, "skills/loadline/hooks/register.js")).ino;
  const loaded = hooks();
  expect([(await run("plugin on")).stdout, hooks()]).toEqual([
    expect.stringMatching(/^The plugin is already on/),
    loaded,
  ]);
  expect((await run("plugin off")).stdout).toMatch(/^The plugin is off\./);
  expect([(await run("plugin off")).stdout, files()]).toEqual(["The plugin is already off.\n", before]);
});

it("off takes the plugin's notes, and leaves what the status line measured too", async () => {
  const session = savedSession(machine);
  const before = files();
  async function useAndTurnOff() {
    const client = await pluginIn(machine, session, { surfaces: ["vscode"] });
    for (const hours of [1, 6])
      await client.answer({ context: 160_000, limits: { five_hour: [9, Date.now() + hours * HOUR] } });
    client.stop();
    expect(files()).toEqual(expect.arrayContaining(["loadline/notes/sent-abc-123.json", "loadline/limits.jsonl"]));
    await run("plugin off");
  }
  await useAndTurnOff();
  expect(files()).toEqual(before);

  await run("exact on");
  await useAndTurnOff();
  expect(readdirSync(join(machine.configDir, "loadline/notes"))).toEqual(["limits.json", "session-abc-123.json"]);
  expect(machine.readJson("loadline/notes/session-abc-123.json")).toMatchObject({
    window: 400_000,
    stated: null,
  });
});

it.each([
  ["Yours is 2.1.99", () => machine.write("../claude-version", "2.1.99")],
  ["None was found", () => rmSync(join(machine.bin, "claude"))],
  ["is not Loadline's", () => machine.write("skills/loadline/SKILL.md", "mine")],
  ["A newer Loadline", () => machine.write("skills/loadline/loadline.json", { version: 2 })],
])("on changes nothing, and says: %s", async (message, arrange) => {
  machine.copyFixture("probe-v1");
  arrange();
  const before = [files(), machine.read("settings.json"), config()];
  for (const command of ["plugin on", "notes on"]) expect(await run(command)).toMatchObject(failure(message));
  expect([files(), machine.read("settings.json"), config()]).toEqual(before);
});

it("off leaves a folder of that name that is the user's", async () => {
  const mine = machine.write("skills/loadline/SKILL.md", "mine");
  await run("plugin off");
  expect(existsSync(mine)).toBe(true);
});

it("goes by the transcripts where only an editor has a client, and outlives the package and its Node", async () => {
  rmSync(join(machine.bin, "claude"));
  const session = savedSession(machine);
  cpSync(dirname(BUILT_CLI), join(machine.home, "package"), { recursive: true });
  machine.cli = join(machine.home, "package/loadline.js");
  await run("plugin on");
  rmSync(join(machine.home, "package"), { recursive: true });
  machine.write("skills/loadline/loadline.json", { version: 1, node: "/gone/node" });
  const client = await new PluginClient(machine, session).start();
  await client.answer();
  client.stop();
  expect(machine.readJson("loadline/notes/session-abc-123.json").window).toBe(400_000);

  machine.cli = BUILT_CLI;
  expect(await run("doctor")).toMatchObject({ code: 1, stdout: expect.stringMatching(/its Node is gone.* plugin on/) });
  expect((await run("plugin on")).stdout).toContain("brought up to date");
  expect(await run("doctor")).toMatchObject({ code: 0, stdout: expect.stringMatching(/The plugin\n {2}ok +On\.\n\n/) });
});

it.each(["notes on", "plugin on"])(
  "%s moves the first release's notes from their hook to the plugin",
  async (command) => {
    machine.copyFixture("probe-v1");
    const [{ statusLine }, settings] = [machine.readJson("settings.json"), config()];
    expect((await run("doctor")).stdout).toMatch(/problem Notes to the model now come from.* notes on/);
    expect(await run(command)).toMatchObject({ code: 0, stdout: expect.stringContaining("hook was taken out") });
    expect([machine.readJson("settings.json"), config()]).toEqual([{ statusLine }, { ...settings, modelNotes: true }]);
    expect((await run("doctor")).stdout).toMatch(/Notes to the model\n {2}ok +On\./);
    await run("notes off");
    expect([config(), existsSync(join(machine.configDir, "skills/loadline"))]).toEqual([settings, true]);
  },
);

it("a new probe is silent as the old hook, and exact on says what to do", async () => {
  machine.copyFixture("probe-v1");
  expect((await run("exact on")).stderr).toMatch(/replace the hook.* notes on/);
  const [probe, before] = [join(machine.configDir, "loadline/probe.cjs"), files()];
  expect(await runAsClient(machine, `node '${probe}' hook`, { session_id: "a" })).toEqual({
    code: 0,
    stdout: "",
    stderr: "",
  });
  expect(files()).toEqual(before);
});

it("keeps what the user has added to the old hook", async () => {
  machine.copyFixture("probe-v1");
  const edited = machine.read("settings.json").replace(" hook 2>", " hook; my-script 2>");
  machine.write("settings.json", edited);
  for (const command of ["notes on", "notes off"]) expect((await run(command)).stderr).toContain("changed by hand");
  expect([machine.read("settings.json"), existsSync(join(machine.configDir, "skills"))]).toEqual([edited, false]);
});
