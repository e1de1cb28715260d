import { rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { csvParse } from "d3-dsv";
import { afterEach, beforeEach, expect, it, vi } from "vitest";
import { FORMATS } from "../../helper/report/formats.ts";
import { TABLES } from "../../helper/report/tables.ts";
import { DAY, HOUR, MINUTE } from "../../src/basics/units.ts";
import { activeBlockOf } from "../../src/history/query/active-block.ts";
import { indexed } from "../support/engine.ts";
import { engineOf, exported, selected } from "../support/history.ts";
import { Machine } from "../support/machine.ts";
import { Transcript } from "../support/transcript.ts";

let machine, sessions;
const json = async (...args) => JSON.parse((await machine.run(["report", "--format", "json", ...args])).stdout);

async function idsIn(project, options) {
  const args = ["report", "--by", "session", "--format", "json", "--project", project];
  const { stdout, stderr } = await machine.run(args, options);
  return (
    stderr ||
    JSON.parse(stdout)
      .sessions.map(({ id }) => id)
      .toSorted()
  );
}

beforeEach(() => {
  machine = new Machine();
  sessions = [
    new Transcript({ id: "old", at: Date.now() - 40 * DAY, cwd: "/srv/\u001b[31mred" })
      .prompt("Old work")
      .reply("a", { output: 40_000 }),
    new Transcript({ id: "new", at: Date.now() - DAY, model: "mystery" })
      .prompt("New work")
      .reply("a", { output: 1e6 }),
  ];
  for (const { path, text } of sessions) machine.write(path, text);
});
afterEach(() => {
  machine.dispose();
  vi.unstubAllEnvs();
});

it("gives the page's JSON, over all time unless told otherwise", async () => {
  vi.stubEnv("TZ", "UTC");
  const page = await exported(await indexed(Object.fromEntries(sessions.map(({ path, text }) => [path, text]))));
  expect(await json()).toEqual({
    ...page,
    generatedAt: expect.any(String),
    machines: [{ ...page.machines[0], key: "helper", name: ".claude" }],
  });
  expect((await json("--since-days", "7")).sessions).toMatchObject([{ id: "new" }]);
});

it("prints the bill by content, and still has it once the transcript is gone", async () => {
  const session = new Transcript({ id: "reads" })
    .tool("Read", { file_path: "/home/dev/shop/a.ts" }, { result: "abc".repeat(8000), counts: { write: 16_000 } })
    .reply("b", { write: 8000, read: 16_000 });
  machine.write(session.path, session.text);
  expect((await machine.run(["report", "--by", "content"])).stdout).toMatch(/a\.ts +Files read +1 +– +~\$0\.050/);
  rmSync(join(machine.configDir, session.path));
  expect((await json("--by", "content")).content.slice(0, 2)).toMatchObject([
    { kind: "startup", costUsd: expect.closeTo(0.108, 3), sessions: 1 },
    { kind: "file", name: "shop/a.ts", costUsd: expect.closeTo(0.05, 3), sessions: 1 },
  ]);
});

it("stops only for a bad setting that it needs", async () => {
  machine.write("loadline/config.json", { listDays: 0, zoneDumpTokens: 1000, criticalPercent: 5 });
  expect((await machine.run(["report"])).code).toBe(0);
  machine.write("loadline/config.json", { warnTokens: "90k" });
  expect((await machine.run(["report"])).stderr).toMatch(/warnTokens in .* Make it a whole number from 1,000/);
});

it("remembers a deleted transcript, and takes prices from config.json", async () => {
  const { stdout, stderr } = await machine.run(["report"]);
  expect([stdout.match(/Cost +(.*)\n/g)[0], stderr]).toEqual([expect.stringContaining("~$1.00 + 1 unpriced"), ""]);
  expect(stdout).not.toContain("\u001b");
  rmSync(join(machine.configDir, sessions[0].path));
  machine.write("loadline/config.json", {
    prices: { mystery: { input: 1, cacheWrite5m: 1, cacheWrite1h: 1, cacheRead: 1, output: 2 } },
  });
  expect((await json()).totals).toMatchObject({ requests: 2, costUsd: 3 });
});

it("reads past links that loop or lead back up", async () => {
  const projects = join(machine.configDir, "projects");
  symlinkSync("loop", join(projects, "loop"));
  symlinkSync(".", join(projects, "again"));
  symlinkSync("loop.jsonl", join(projects, "-home-dev-shop", "loop.jsonl"));
  const { stdout, stderr } = await machine.run(["report", "--format", "json"]);
  expect([JSON.parse(stdout).totals.requests, stderr]).toEqual([2, ""]);
});

it("writes to a file, and then prints nothing", async () => {
  expect(await machine.run(["report", "--format", "csv", "--output", "out.csv"])).toEqual({
    code: 0,
    stdout: "",
    stderr: "",
  });
  expect(machine.read(join(machine.project, "out.csv")).trimEnd().split("\n")).toHaveLength(3);
  expect((await machine.run(["report", "--format", "md"])).stdout).toContain("| Old work | old |");
});

it.each([
  [["--since-days", "0"], 2, "whole number of days"],
  [["--since", "2026-02-30"], 2, "a day that exists"],
  [["--since", "2026-03-02", "--until", "2026-03-01"], 2, "before --since"],
  [["--since", "2026-03-02", "--since-days", "3"], 2, "cannot be used with"],
  [["--format", "xml"], 2, "text, md, json, csv"],
  [["--output", "no/such/file"], 1, "can't be written"],
  [["--config-dir", "nowhere"], 1, "There is no folder"],
])("refuses %j", async (args, code, reason) => {
  expect(await machine.run(["report", ...args])).toEqual({ code, stdout: "", stderr: expect.stringContaining(reason) });
});

it("prints one table, with the same rows as the whole report, in every format", async () => {
  const engine = await engineOf(...sessions);
  const [whole, selection] = [await exported(engine), await selected(engine)];
  const lists = { day: "days", week: "weeks", month: "months", block: "blocks", project: "projects" };
  Object.assign(lists, { branch: "branches", model: "models", session: "sessions" });
  for (const [by, list] of Object.entries(lists)) {
    const table = TABLES[by](selection);
    const [text, md, data, csv] = await Promise.all(
      Object.values(FORMATS).map(async (format) => [...(await format(selection, table))].join("")),
    );
    expect(JSON.parse(data)[list].map(({ output }) => output)).toEqual(whole[list].map(({ output }) => output));
    expect(Object.values(lists).filter((name) => name in JSON.parse(data))).toEqual([list]);
    expect(text).toMatch(/\n {2}Total +2 .*~\$1\.00 \+ 1 unpriced\n/);
    expect(md.match(/^## /gm)).toHaveLength(1);
    const rows = csvParse(csv.slice(1));
    expect(rows.map(({ output }) => Number(output))).toEqual(whole[list].map(({ output }) => output));
    expect(text + md + data + csv).not.toContain("\u001b");
  }
});

it("takes both days of a range, and leaves an unknown cost empty", async () => {
  const day = new Date(sessions[1].at).toISOString().slice(0, 10);
  const range = ["--since", day.replaceAll("-", ""), "--until", day];
  const { stdout } = await machine.run(["report", "--by", "day", "--format", "csv", ...range]);
  expect([...csvParse(stdout.slice(1))]).toMatchObject([{ date: day, output: "1000000", cost_usd: "" }]);
});

it("finds a project by name, path or subfolder, and never guesses between two", async () => {
  const here = new Transcript({ id: "here", cwd: machine.project }).prompt("Go").reply("a");
  machine.write(here.path, here.text);
  machine.write(join(machine.project, "src/a.ts"), "");
  expect(await idsIn(".", { cwd: join(machine.project, "src") })).toEqual(["here"]);
  expect(await idsIn("/home/dev/shop/")).toEqual(["new"]);
  expect(await idsIn("shop (dev)")).toEqual(["new"]);
  expect(await idsIn("shop")).toMatch(/Several projects.*\n {2}shop \(dev\) {2}\/home\/dev\/shop\n/);
  expect(await idsIn("./typo")).toContain("no project");
});

it("takes a workspace for all of its siblings, and a name that they share with a repository for that", async () => {
  const folder = join(machine.home, "conductor/workspaces");
  for (const place of ["shop/lima", "shop/oslo", "blog/riga"])
    machine.save(new Transcript({ id: basename(place), cwd: join(folder, place) }).prompt("Go").reply("Done"));
  machine.write(join(folder, "shop/lima/src/a.ts"), "");
  expect(await idsIn(".", { cwd: join(folder, "shop/lima/src") })).toEqual(["lima", "oslo"]);
  expect(await idsIn(join(folder, "shop/oslo"))).toEqual(["lima", "oslo"]);
  expect(await idsIn("shop (workspaces)")).toEqual(["lima", "oslo"]);
  expect(await idsIn("shop")).toEqual(["new"]);
  expect(await idsIn("Blog")).toEqual(["riga"]);
});

it("takes the active block's pace from its first request until now", async () => {
  const start = Date.UTC(2026, 11, 1, 23);
  const work = new Transcript({ at: start + 30 * MINUTE }).prompt("Go").reply("a", { output: 40_000 });
  const engine = await engineOf(work);
  const blockAt = async (now, filter) => activeBlockOf(await selected(engine, filter, { now }));
  const block = await blockAt(work.at + 30 * MINUTE);
  expect(block).toMatchObject({ start, end: start + 5 * HOUR, requests: 1 });
  expect(block.pace.usdPerHour).toBeCloseTo(2, 1);
  expect(block.pace.projectedUsd).toBeCloseTo(9, 1);
  expect((await blockAt(work.at + MINUTE)).pace).toBeNull();
  expect(await blockAt(start + 5 * HOUR)).toBeNull();
  expect(await blockAt(work.at + MINUTE, { range: "custom", to: "2026-11-20" })).toBeNull();
});
