import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { beforeEach, describe, expect, it } from "vitest";
import { MOST_NOTES_OF_A_KIND, NoteFiles } from "../../helper/probe/note-files.ts";
import { renderStatusLine } from "../../helper/probe/status-line.ts";
import { HOUR, MIB } from "../../src/basics/units.ts";
import { checkSettings } from "../../src/settings/check.ts";
import { readLimitsNote, readSentNote, readSessionNote } from "../../src/transcript/notes/read-probe-notes.ts";
import { machine } from "../support/each-machine.ts";
import { BUILT_CLI } from "../support/machine.ts";
import { runAsClient, statusPayload } from "../support/payloads.ts";
import { forAll } from "../support/runs.ts";

const RESET = Date.now() + 3 * HOUR;

beforeEach(() => void machine.write("loadline/probe.cjs", readFileSync(join(dirname(BUILT_CLI), "probe.cjs"))));

const path = (name) => join(machine.configDir, "loadline", name);
const note = (name) => machine.readJson(`loadline/notes/${name}.json`);
async function probe(job, input, env) {
  const { code, stdout, stderr } = await runAsClient(machine, `node '${path("probe.cjs")}' ${job}`, input, { env });
  expect([code, stderr]).toEqual([0, ""]);
  return stdout.trimEnd();
}
const line = (payload, env) => probe("statusline", statusPayload(payload), env);

describe("the status line", () => {
  it("prints the line, with growth that a repeat doesn't wipe", async () => {
    const payload = { requestedAt: Date.now() - 100_000, limits: { five_hour: [0.57 * 100, RESET] } };
    await line({ ...payload, context: 97_500 });
    await line(payload);
    expect(await line(payload)).toMatch(
      /^shop \| 300,000 free \(75.0%\) \| Dump \| MI:0.984 \| \+2,500 \| Opus 5.6 \| session- \| 5h 57% \| cache \dm$/,
    );
    expect(note("session-session-1")).toMatchObject({ window: 400_000, costUsd: 0.25, cache: { lifetime: "5m" } });
    expect(await line(payload, { COLUMNS: "40" })).toBe("shop | 300,000 free (75.0%) | Dump");
  });

  it("is the same through the command, and coloured unless NO_COLOR is set", async () => {
    const configDir = dirname(dirname(machine.write("../other/loadline/config.json", { statusLineTokens: "short" })));
    const stdin = JSON.stringify(statusPayload());
    for (const args of [
      ["statusline", `--config-dir=${configDir}`],
      ["statusline", "--config-dir=~/other"],
      ["--config-dir", configDir, "statusline"],
    ])
      expect((await machine.run(args, { stdin })).stdout).toContain("\u001b[32m300k free (75.0%)\u001b[0m");
    expect((await machine.run(["statusline"], { stdin, env: { NO_COLOR: "1" } })).stdout).toBe(`${await line()}\n`);
  });

  it("reads config.json as Windows saves it, and goes on without a broken one", async () => {
    const text = '\uFEFF{\r\n"statusLineTokens": "short"}';
    for (const content of [text, Buffer.from(text, "utf16le")]) {
      machine.write("loadline/config.json", content);
      expect(await line()).toContain("300k free");
    }
    machine.write("loadline/config.json", "{");
    expect(await line()).toMatch(/300,000 free.* \| config.json: not valid JSON$/);
    machine.write("loadline/config.json", { note: "x".repeat(8 * MIB) });
    expect(await line()).toMatch(/300,000 free.* \| config.json: unreadable or too large$/);
    machine.write("loadline/config.json", { statusLineTokens: "Short" });
    expect(await line()).toMatch(/300,000 free.* \| config.json: bad statusLineTokens$/);
    expect(await line({}, { COLUMNS: "80" })).toMatch(/bad statusLineTokens$/);
  });

  it("takes the window from the environment and from a project's settings", async () => {
    const early = { context: 20_000, window: 255_000 };
    expect(await line(early)).toMatch(/~[\d,]+ free/);
    expect(await line(early, { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "255000" })).toContain("| 235,000 free");
    machine.write("settings.json", { autoCompactWindow: 500_000, env: { TOKEN: "secret" } });
    machine.write(join(machine.project, ".claude/settings.local.json"), { autoCompactWindow: 255_000 });
    expect(await line({ ...early, cwd: machine.project })).toContain("| 235,000 free");
    expect(machine.read("loadline/notes/session-session-1.json")).not.toContain("secret");
  });

  it("shows the branch and its changes, in a worktree too, and asks git only when they may differ", async () => {
    machine.allow("git");
    const git = (...args) => execFileSync("git", args, { cwd: machine.project, env: machine.env, stdio: "pipe" });
    git("init", "-b", "main");
    git("-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "--allow-empty", "-m", "First");
    git("worktree", "add", "../side", "-b", "fix/cart");
    const cwd = machine.project;
    expect(await line({ cwd })).toContain("shop | main | ");
    machine.write(join(cwd, "new.txt"), "");
    expect(await line({ cwd, linesAdded: 1 })).toContain("shop | main [1] | ");
    rmSync(join(machine.bin, "git"));
    expect(await line({ cwd, linesAdded: 1 })).toContain("shop | main [1] | ");
    expect(await line({ cwd: join(machine.home, "side") })).toContain("side | fix/cart [?] | ");
  });

  it("shows an idle session the newest limits, and one on an API key none", async () => {
    const idle = { session: "idle", limits: { five_hour: [10, RESET] }, requestedAt: Date.now() - HOUR };
    await line(idle);
    await line({ session: "busy", limits: { five_hour: [35, RESET] }, requestedAt: Date.now() });
    expect(await line(idle)).toMatch(/5h 35% \| cache cold$/);
    expect(await line({ session: "key" })).not.toContain("5h");
  });

  it("logs each window that it replaces", async () => {
    for (const [apiTime, figure] of [
      [10, RESET],
      [35, RESET],
      [2, RESET + 5 * HOUR],
    ].entries())
      await line({ apiTime, limits: { five_hour: figure } });
    const { samples } = machine.readJson("loadline/limits.jsonl").fiveHour;
    expect(samples.map(([, percent]) => percent)).toEqual([10, 35]);
  });

  it("shows a gateway's spend limit, and only to the sessions behind it", async () => {
    const [gateway, plan] = [{ spend_limit: [112, RESET] }, { five_hour: [85, RESET] }];
    await line({ session: "plan", limits: plan });
    expect(await line({ session: "gate", limits: gateway })).toMatch(/gate \| spend 112% \(resets in [\dhm ]+\)$/);
    expect(await line({ session: "plan", limits: plan })).toMatch(/plan \| 5h 85% [^|]*$/);
  });

  it("prints one line for any input", async () => {
    for (const input of ["", "null", "[1]", '{"model":', Buffer.from([0xff, 0xfe, 0])])
      expect(await probe("statusline", input)).toBe("shop | – free");
    const whole = statusPayload({ cwd: machine.project, requestedAt: Date.now(), limits: { five_hour: [1, RESET] } });
    const damaged = (value) =>
      typeof value === "object"
        ? fc.record(Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, damagedOrNot(inner)])))
        : fc.constant(value);
    const damagedOrNot = (value) =>
      fc.oneof({ arbitrary: damaged(value), weight: 5 }, { arbitrary: fc.jsonValue({ maxDepth: 1 }), weight: 1 });
    forAll(damaged(whole), (payload) => {
      const printed = renderStatusLine(machine.configDir, Buffer.from(JSON.stringify(payload)));
      expect(printed).toMatch(/^[^\n]+\n$/);
      expect(printed).not.toMatch(/NaN|undefined|Infinity/);
    });
  });
});

describe("the notes", () => {
  it("lose nothing when sessions write at once, even past an abandoned lock", async () => {
    utimesSync(machine.write("loadline/notes/limits.json.lock", ""), 1, 1);
    const requestedAt = Date.now();
    const sessions = [11, 17, 12, 16, 13, 15].map((percent) => ({
      session: `s${percent}`,
      requestedAt: requestedAt - (20 - percent) * 1000,
      limits: { five_hour: [percent, RESET] },
    }));
    await Promise.all(sessions.map((session) => line(session)));
    expect(readdirSync(path("notes"))).toHaveLength(sessions.length + 1);
    expect(note("limits").fiveHour.samples.at(-1)[1]).toBe(17);
  });

  it("are bounded in number, and leave other files alone", () => {
    machine.write("loadline/notes/warm-a.json", {});
    const files = new NoteFiles(machine.configDir);
    for (let index = 0; index < MOST_NOTES_OF_A_KIND + 30; index += 1) {
      files.write(`notes/session-${index}.json`, {}, null);
      utimesSync(path(`notes/session-${index}.json`), index + 1, index + 1);
    }
    const names = readdirSync(path("notes"));
    expect(names.length).toBeLessThanOrEqual(MOST_NOTES_OF_A_KIND + 1);
    expect(names).toEqual(expect.arrayContaining(["warm-a.json", "session-100.json", "session-229.json"]));
    expect(names).not.toContain("session-0.json");
  });

  it("are not rewritten by an idle session, written outside their folder, or put over a newer release's", async () => {
    await line();
    const { ino } = statSync(path("notes/session-session-1.json"));
    await line();
    expect(statSync(path("notes/session-session-1.json")).ino).toBe(ino);
    await line({ session: "x/../../../escape" });
    expect(readdirSync(machine.configDir, { recursive: true }).filter((name) => name.includes("escape"))).toEqual([]);
    for (const name of ["limits", "session-session-1"]) machine.write(`loadline/notes/${name}.json`, { version: 2 });
    expect(await line({ limits: { five_hour: [42, RESET] } })).toContain("5h 42%");
    expect([note("limits"), note("session-session-1")]).toEqual([{ version: 2 }, { version: 2 }]);
  });

  it("of the first release open whole", () => {
    machine.copyFixture("probe-v1");
    const readers = { limits: readLimitsNote, "session-one": readSessionNote, "sent-one": readSentNote };
    for (const [name, read] of Object.entries(readers))
      expect({ version: 1, ...read(note(name)) }).toMatchObject(note(name));
    const config = machine.readJson("loadline/config.json");
    expect({ version: 1, ...checkSettings(config).values }).toMatchObject(config);
  });
});

it("is small, since Node reads all of it at every start", () => {
  expect(machine.read("loadline/probe.cjs").length).toBeLessThan(100_000);
});
