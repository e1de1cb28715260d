import {
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { editConfigFile, readConfig } from "../../helper/config.ts";
import { withEdits } from "../../helper/files/json-file.ts";
import { withLock } from "../../helper/files/lock.ts";
import { replaceFile } from "../../helper/files/replace-file.ts";
import { EXACT, OLD_NOTES_HOOK } from "../../helper/install/features.ts";
import { setFeature } from "../../helper/install/install.ts";
import { readProbeCommand, statusCommand } from "../../helper/install/probe-commands.ts";
import { runChained, shellsFor } from "../../helper/probe/chain.ts";
import { MIB } from "../../src/basics/units.ts";
import { failure, machine } from "../support/each-machine.ts";
import { BUILT_CLI } from "../support/machine.ts";
import { runAsClient, statusPayload } from "../support/payloads.ts";
import { forAll } from "../support/runs.ts";

const THEIRS = `input=$(cat); echo "it's \${#input} long" # a comment`;
const SETTINGS = {
  env: { TOKEN: "sécret" },
  statusLine: { type: "command", command: THEIRS, padding: 2 },
  hooks: { UserPromptSubmit: [{ hooks: [{ type: "command", command: "true" }] }], Stop: [] },
};
const TEXT = `${JSON.stringify(SETTINGS, null, 2)}\n`;
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, "utf16le");

beforeEach(() => void machine.allow("cat"));

const path = (name = "settings.json") => join(machine.configDir, name);
const settings = () => machine.readJson("settings.json");
const render = (payload = statusPayload(), options) =>
  runAsClient(machine, settings().statusLine.command, payload, options);
async function run(...commands) {
  for (const command of commands) expect(await machine.run(command.split(" "))).toMatchObject({ code: 0, stderr: "" });
}

describe("off gives back the same bytes", () => {
  it.each([
    ["a clean file", TEXT],
    ["one line", '{"model":"a\\/b",   "hooks":{}, "n": 1.50}'],
    ["a byte order mark, tabs and CRLF", `\uFEFF${JSON.stringify(SETTINGS, null, "\t").replaceAll("\n", "\r\n")}`],
    ["UTF-16", utf16(TEXT)],
    ["big-endian UTF-16", utf16(TEXT).swap16()],
    ["an empty file", ""],
  ])("for %s, however often", async (_, content) => {
    const before = readFileSync(machine.write("settings.json", content));
    await run("exact on", "exact on");
    expect(readFileSync(path()).equals(before)).toBe(false);
    await run("exact off", "exact off");
    expect(readFileSync(path())).toEqual(before);
  });

  it("and no file where there was none", async () => {
    await run("exact off");
    expect(readdirSync(machine.configDir)).toEqual([]);
    await run("exact on", "exact off");
    expect(existsSync(path())).toBe(false);
  });
});

describe("settings.json", () => {
  it("is backed up privately, and keeps its other keys, its style and its mode", async () => {
    const content = JSON.stringify(SETTINGS, null, "\t").replaceAll("\n", "\r\n");
    chmodSync(machine.write("settings.json", content), 0o640);
    await run("exact on");
    expect(settings()).toMatchObject({ env: SETTINGS.env, statusLine: { padding: 2 }, hooks: { Stop: [] } });
    expect(settings().hooks.UserPromptSubmit).toEqual(SETTINGS.hooks.UserPromptSubmit);
    expect(machine.read("settings.json")).not.toMatch(/[^\r]\n|\n /);
    expect(statSync(path()).mode & 0o777).toBe(0o640);
    const backup = path(`loadline/backups/${readdirSync(path("loadline/backups")).toSorted()[0]}`);
    expect([machine.read(backup), statSync(backup).mode & 0o777]).toEqual([content, 0o600]);
  });

  it.each([[SETTINGS], [{}]])("keeps later edits, even without Loadline's folder", async (original) => {
    machine.write("settings.json", original);
    await run("exact on");
    machine.write("settings.json", { ...settings(), model: "opus" });
    rmSync(path("loadline"), { recursive: true });
    await run("exact off");
    expect(settings()).toEqual({ ...original, model: "opus" });
  });

  it("is never put back whole over a later edit", async () => {
    machine.write("settings.json", TEXT);
    await run("exact on");
    machine.write("settings.json", { ...settings(), model: "opus" });
    await run("exact off");
    expect(settings()).toEqual({ ...SETTINGS, model: "opus" });
  });

  it("has a bounded number of backups, which keeps those that off may need", async () => {
    machine.write("settings.json", TEXT);
    for (let later = 10; later < 22; later += 1)
      machine.write(`loadline/backups/settings-2999-${later}-00000000.json`, "");
    await run("exact on");
    expect(readdirSync(path("loadline/backups"))).toHaveLength(10 + 1);
    expect((await machine.run(["exact", "off"])).stdout).toContain("is back as it was");
  });

  it("keeps a status line that the user set since", async () => {
    await run("exact on");
    machine.write("settings.json", TEXT);
    await run("exact off");
    expect(machine.read("settings.json")).toBe(TEXT);
  });

  it("keeps what the user has added to the command", async () => {
    await run("exact on");
    const edited = machine.read("settings.json").replace("n=", "my-script; n=");
    machine.write("settings.json", edited);
    for (const state of ["on", "off"])
      expect((await machine.run(["exact", state])).stderr).toContain("changed by hand");
    expect(machine.read("settings.json")).toBe(edited);
  });

  it("stays a symbolic link", async () => {
    const target = machine.write(join(machine.home, "dotfiles/settings.json"), TEXT);
    symlinkSync(target, path());
    await run("exact on");
    expect(machine.read(target)).toContain("probe.cjs");
    await run("exact off");
    expect([lstatSync(path()).isSymbolicLink(), machine.read(target)]).toEqual([true, TEXT]);
  });

  /** Turns Exact mode off, and calls `act` between the reading of the file and its writing. */
  function turnOffDuring(act) {
    const turnOff = (fields) => {
      if (existsSync(path("loadline/install.lock"))) act();
      return EXACT.turnOff(fields);
    };
    return setFeature(machine.configDir, { ...EXACT, turnOff }, false);
  }

  it("keeps what Claude Code writes to it in the middle of a change", async () => {
    await run("exact on");
    const theirs = { ...settings(), model: "opus" };
    expect(() => turnOffDuring(() => machine.write("settings.json", theirs))).toThrow("changed just now");
    expect(settings()).toEqual(theirs);
    await run("exact off");
    expect(settings()).toEqual({ model: "opus" });
  });

  it("is checked for a change once its replacement is whole on disk", () => {
    machine.write("settings.json", "{}");
    const check = () => {
      const texts = readdirSync(machine.configDir).map((name) => machine.read(name));
      throw new Error(texts.toSorted().join(" "));
    };
    expect(() => replaceFile(path(), "new", { check })).toThrow("new {}");
    expect(readdirSync(machine.configDir)).toEqual(["settings.json"]);
  });

  it("is not cut short when only a part of it fits on the disk", async () => {
    // A limit on file size makes a write stop short, as a nearly full disk does. It is in blocks of 512 bytes.
    const limit = 2 ** 20;
    const before = `{"a": "${"x".repeat(limit - 50)}"}`;
    machine.write("settings.json", before);
    const command = `ulimit -f ${limit / 512}; node '${BUILT_CLI}' exact on`;
    const { code } = await runAsClient(machine, command, "");
    expect([code, machine.read("settings.json") === before]).toEqual([1, true]);
  });

  it("is changed by one command at a time", async () => {
    await run("exact on");
    const lock = path("loadline/install.lock");
    const turns = new Set();
    turnOffDuring(() => {
      // However slow the machine, the lock is not old enough to count as abandoned.
      let clock = statSync(lock).mtimeMs;
      const now = vi.spyOn(Date, "now").mockImplementation(() => (clock += 1));
      turns.add(withLock(lock, 10, () => "had a turn"));
      now.mockRestore();
    });
    expect([...turns]).toEqual([undefined]);
    expect(existsSync(lock)).toBe(false);
  });

  it("takes two changes at once", async () => {
    await Promise.all([run("exact on"), run("exact on")]);
    await run("exact off");
    expect(existsSync(path())).toBe(false);
  });

  it.each([
    ["exact", "not valid JSON (line 3", '{\n"a": 1,\n}'],
    ["exact", "not valid JSON (line 1", "// mine\n{}"],
    ["exact", "does not hold a JSON object", "[]"],
    ["exact", "over 8 MiB", `{"a": "${"x".repeat(8 * MIB)}"}`],
    ["exact", "nested over 100 deep", `{"a": ${"[".repeat(100_000)}${"]".repeat(100_000)}}`],
    ["exact", "UTF-8", Buffer.from(TEXT, "latin1")],
    ["exact", "not a command", '{"statusLine": "echo"}'],
    ["exact", "same key twice", '{"statusLine": null, "statusLine": null}'],
  ])("is left alone by %s, which says: %s", async (command, message, content) => {
    const before = readFileSync(machine.write("settings.json", content), "latin1");
    expect(await machine.run([command, "on"])).toMatchObject(failure(message));
    expect([readFileSync(path(), "latin1"), readdirSync(machine.configDir)]).toEqual([before, ["settings.json"]]);
  });

  it("is left alone as a broken link, or when a newer release set it up", async () => {
    symlinkSync(path("gone.json"), path());
    expect((await machine.run(["exact", "on"])).stderr).toContain("is a link to a file that doesn't exist");
    rmSync(path());
    machine.write("loadline/install.json", { version: 2 });
    expect((await machine.run(["exact", "on"])).stderr).toContain("newer Loadline");
    expect(readdirSync(path("loadline"))).toEqual(["install.json"]);
  });

  it("comes back from the first release's record", async () => {
    machine.copyFixture("probe-v1");
    await run("notes off", "exact off");
    expect(machine.read("settings.json")).toBe('{ "statusLine": { "type": "command", "command": "echo mine" } }\n');
  });
});

describe("what is installed", () => {
  it("outlives the package, in a folder with any name", async () => {
    const configDir = join(machine.home, `it's "$(a)" \`b\` é`);
    cpSync(dirname(BUILT_CLI), join(machine.home, "package"), { recursive: true });
    machine.cli = join(machine.home, "package/loadline.js");
    machine.write(join(configDir, "settings.json"), {});
    await machine.run(["--config-dir", configDir, "exact", "on"]);
    rmSync(join(machine.home, "package"), { recursive: true });
    machine.configDir = configDir;
    expect((await render(statusPayload(), { env: { PATH: "" } })).stdout).toMatch(/^shop \| 300,000 free \(75.0%\)/);
    expect(readdirSync(path("loadline/notes"))).toEqual(["session-session-1.json"]);
  });

  it("hands the user's own line its input, whatever that is and even without the probe", async () => {
    machine.write("settings.json", SETTINGS);
    await run("exact on");
    const length = JSON.stringify(statusPayload()).length;
    expect(await render()).toEqual({ code: 0, stdout: `it's ${length} long\n`, stderr: "" });
    expect(machine.readJson("loadline/notes/session-session-1.json").window).toBe(400_000);
    expect((await render("x".repeat(300_000))).stdout).toBe("it's 300000 long\n");
    rmSync(path("loadline"), { recursive: true });
    expect(await render()).toEqual({ code: 0, stdout: `it's ${length} long\n`, stderr: "" });
  });

  it("finds another Node when its own is gone, and chains in the form for Windows", async () => {
    await run("exact on");
    for (const isWindows of [false, true]) {
      const site = { node: "/gone/node", probe: path("loadline/probe.cjs"), isWindows };
      expect((await runAsClient(machine, statusCommand(site, ""), statusPayload())).stdout).toMatch(/^shop \|/);
      expect((await runAsClient(machine, statusCommand(site, THEIRS), "12345")).stdout).toBe("it's 5 long\n");
    }
  });

  it("chains in the PowerShell that the client prefers, under the same policy", () => {
    const launches = (env) => shellsFor("line.ps1", "win32", env).map((launch) => launch.flat().join(" "));
    expect(launches({})).toEqual(
      ["pwsh", "powershell"].map(
        (name) => `${name} -NoProfile -NonInteractive -ExecutionPolicy Bypass -Command line.ps1`,
      ),
    );
    expect(launches({ CLAUDE_CODE_POWERSHELL_RESPECT_EXECUTION_POLICY: "1" })[0]).not.toContain("Bypass");
    const exiting = (code) => ["/bin/sh", ["-c", `exit ${code}`]];
    expect(runChained([[path("missing"), []], exiting(7), exiting(8)], new Uint8Array())).toBe(7);
  });

  it("holds any command so that it can be read back", () => {
    const text = fc.string({ unit: fc.constantFrom(..."'\\\"$` \n|;{}aé") });
    forAll(text, fc.boolean(), (theirs, isWindows) => {
      const probe = "/home/o'brien/.claude/loadline/probe.cjs";
      expect(readProbeCommand(statusCommand({ node: "/bin/node", probe, isWindows }, theirs))).toEqual({
        probe,
        theirs,
      });
    });
  });
});

it("a hook comes out of any place among the user's own, however the file is laid out", () => {
  const groups = fc.array(
    fc.array(fc.constantFrom("a", "b", 'node "/a/loadline/probe.cjs" hook'), { minLength: 1, maxLength: 3 }),
  );
  forAll(groups, fc.constantFrom("", " ", "\t"), (commands, indent) => {
    const fields = {
      hooks: { UserPromptSubmit: commands.map((own) => ({ hooks: own.map((command) => ({ command })) })) },
    };
    let file = { path: "settings.json", bytes: Buffer.from(JSON.stringify(fields, null, indent)), fields };
    while (OLD_NOTES_HOOK.commandIn(file.fields)) file = withEdits(file, OLD_NOTES_HOOK.turnOff(file.fields));
    const left = (file.fields.hooks?.UserPromptSubmit ?? []).map(({ hooks }) => hooks.map(({ command }) => command));
    expect(left).toEqual(commands.map((own) => own.filter((one) => one.length === 1)).filter((own) => own.length > 0));
  });
});

describe("config.json", () => {
  it("is made, patched in place and read as editors save it", () => {
    editConfigFile(machine.configDir, { warnPercent: 50, absent: undefined });
    expect(readConfig(machine.configDir)).toEqual({ version: 1, warnPercent: 50 });
    machine.write("loadline/config.json", utf16('{\r\n  "mine": "é",\r\n  "warnPercent": 50\r\n}'));
    editConfigFile(machine.configDir, { warnPercent: undefined, statusLineHide: ["mi"] });
    expect(readConfig(machine.configDir)).toEqual({ version: 1, mine: "é", statusLineHide: ["mi"] });
  });

  it.each([
    ['{"version": 2}', "newer Loadline"],
    ['{"warnPercent": ', "not valid JSON"],
  ])("is left alone when it is %s", (content, message) => {
    machine.write("loadline/config.json", content);
    expect(() => editConfigFile(machine.configDir, { warnPercent: 50 })).toThrow(message);
    expect(machine.read("loadline/config.json")).toBe(content);
  });
});
