import { afterEach, describe, expect, it, vi } from "vitest";
import { longHistory } from "../../bench/support/long-history.ts";
import { DAY } from "../../src/basics/units.ts";
import { Engine } from "../../src/engine/engine.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { listProjects, listSessions } from "../../src/engine/session-list.ts";
import { DIMENSION, DIMENSIONS } from "../../src/history/dimensions.ts";
import { rangesOf } from "../../src/history/query/filter.ts";
import { seriesOf } from "../../src/history/query/periods.ts";
import { select } from "../../src/history/query/selection.ts";
import { viewOf } from "../../src/history/query/view.ts";
import { HistoryIndex } from "../../src/history/rollup/history-index.ts";
import { DEFAULT_SETTINGS } from "../../src/settings/table.ts";
import { billOf, indexed, readInto } from "../support/engine.ts";
import { csvOf, engineOf, engineOn, exported, jsonOf, selected } from "../support/history.ts";
import { MemorySource } from "../support/memory-source.ts";
import { filesOf, START, Transcript } from "../support/transcript.ts";

afterEach(() => void vi.unstubAllEnvs());

/** One request at each time. */
function engineAt(zone, ...times) {
  vi.stubEnv("TZ", zone);
  const session = new Transcript();
  for (const time of times) Object.assign(session, { at: Date.parse(time) - 1000 }).reply("a");
  return engineOf(session);
}
const counts = (rows, key) => Object.fromEntries(rows.map((row) => [row[key], row.requests]));

describe("time", () => {
  it("cuts days at local midnight on both sides of a clock change", async () => {
    const engine = await engineAt(
      "America/New_York",
      "2026-11-01T03:59:59Z",
      "2026-11-01T04:00Z",
      "2026-11-01T05:30Z",
      "2026-11-01T06:30Z",
      "2026-11-02T04:59:59Z",
      "2026-11-02T05:00Z",
    );
    const found = await exported(engine);
    expect(counts(found.days, "date")).toEqual({ "2026-10-31": 1, "2026-11-01": 4, "2026-11-02": 1 });
    expect(counts(found.weeks, "date")).toEqual({ "2026-10-26": 5, "2026-11-02": 1 });
    expect(counts(found.months, "date")).toEqual({ "2026-10-01": 1, "2026-11-01": 5 });
    expect(counts(found.hours, "hour")[6 * 24 + 1], "one o'clock comes twice").toBe(2);
    expect((await exported(engine, { range: "custom", from: "2026-11-01", to: "2026-11-01" })).totals.requests).toBe(4);
  });

  it("follows a zone that is off the hour, and a day that has no midnight", async () => {
    const nepal = await exported(await engineAt("Asia/Kathmandu", "2026-12-01T18:14:59Z", "2026-12-01T18:15Z"));
    expect(counts(nepal.days, "date")).toEqual({ "2026-12-01": 1, "2026-12-02": 1 });
    const chile = await engineAt(
      "America/Santiago",
      "2026-09-06T03:59Z",
      "2026-09-06T04:00Z",
      "2026-09-07T02:59Z",
      "2026-09-07T03:00Z",
    );
    expect((await exported(chile, { range: "custom", from: "2026-09-06", to: "2026-09-06" })).totals.requests).toBe(2);
    expect((await exported(chile, { range: "today" }, { now: Date.parse("2026-09-06T15:00Z") })).totals.requests).toBe(
      2,
    );
  });

  it("opens a five-hour block on the hour of its first request, even one that the range leaves out", async () => {
    const engine = await engineAt(
      "UTC",
      "2026-12-01T22:40Z",
      "2026-12-02T02:59Z",
      "2026-12-02T03:00Z",
      "2026-12-02T20:10Z",
    );
    const [first, second, third] = ["2026-12-01T22:00:00.000Z", "2026-12-02T03:00:00.000Z", "2026-12-02T20:00:00.000Z"];
    expect(counts((await exported(engine)).blocks, "start")).toEqual({ [first]: 2, [second]: 1, [third]: 1 });
    expect(counts((await exported(engine, { range: "custom", from: "2026-12-02" })).blocks, "start")).toEqual({
      [first]: 1,
      [second]: 1,
      [third]: 1,
    });
    expect((await exported(engine, { block: first })).totals.requests).toBe(2);
  });

  it("compares a range with the one before, and one under way with as much of it", async () => {
    const engine = await engineAt(
      "UTC",
      "2026-11-10T08:00Z",
      "2026-11-20T08:00Z",
      "2026-12-03T23:59Z",
      "2026-12-04T00:00Z",
      "2026-12-09T08:00Z",
      "2026-12-09T20:00Z",
      "2026-12-10T08:00Z",
    );
    const both = async (range) => {
      const { totals, previous } = await exported(engine, { range }, { now: Date.parse("2026-12-10T09:30Z") });
      return [totals.requests, previous?.totals.requests];
    };
    expect(await Promise.all(["today", "yesterday", "7d", "30d", "month", "all"].map(both))).toEqual([
      [1, 1],
      [2, 0],
      [4, 1],
      [6, 1],
      [5, 1],
      [7, undefined],
    ]);
    expect(rangesOf({ range: "month" }, Date.parse("2026-03-31T12:00Z")).previous.to).toBe(Date.parse("2026-03-01"));
  });

  it("keeps a request with no time in the total and out of the days", async () => {
    const session = new Transcript().reply("a").reply("b");
    delete session.lines[0].timestamp;
    const engine = await engineOf(session);
    expect(await exported(engine)).toMatchObject({
      totals: { requests: 2 },
      undatedRequests: 1,
      days: [{ requests: 1 }],
    });
    expect((await exported(engine, { range: "custom", to: "2030-01-01" })).totals.requests).toBe(1);
  });

  it.each([
    [{ range: "custom", from: "2026-02-30" }, "is not a date"],
    [{ range: "custom", from: "2026-03-02", to: "2026-03-01" }, "ends before it begins"],
    [{ range: "0d" }, "is not a range"],
  ])("refuses %o", (filter, reason) => expect(() => rangesOf(filter, START)).toThrow(reason));
});

describe("places", () => {
  it("rolls worktrees up, places orphan subagents, and tells namesakes apart", async () => {
    const orphan = new Transcript({ id: "gone", agent: "a1" }).reply("a");
    const engine = await indexed({
      ...filesOf(
        new Transcript().reply("a"),
        new Transcript({ id: "tree", cwd: "/home/dev/shop/.claude/worktrees/fix", branch: "fix" }).reply("a"),
        new Transcript({ id: "namesake", cwd: "/srv/shop", model: "us.anthropic.claude-opus-5-v1:0" }).reply("a"),
        new Transcript({ id: "blog", cwd: "/srv/blog", branch: "", model: "mystery" }).reply("a"),
        orphan,
      ),
      [orphan.path.replace(".jsonl", ".meta.json")]: JSON.stringify({ agentType: "Explore" }),
    });
    const found = await exported(engine);
    expect(counts(found.projects, "name")).toEqual({ "shop (dev)": 3, "shop (srv)": 1, blog: 1 });
    expect(found.branches.map(({ name, requests }) => `${name} ${requests}`)).toEqual([
      "main 2",
      "fix 1",
      "main 1",
      "No branch 1",
    ]);
    expect(counts(found.models, "name")).toEqual({ "Opus 5": 4, mystery: 1 });
    expect(counts(found.agents, "name")).toEqual({ "Main thread": 4, Explore: 1 });
    expect(found.totals).toMatchObject({ sessions: 5, projects: 3, unpricedRequests: 1 });
  });

  it("groups the workspaces of Conductor, Warp and Archon by repository", async () => {
    const cwds = [
      "/home/dev/conductor/workspaces/shop/lima",
      "/home/dev/conductor/workspaces/shop/oslo/web",
      "/home/dev/conductor/workspaces/blog/lima",
      "/home/dev/.warp/worktrees/game/feat/audio",
      "/home/dev/.warp/worktrees/game/issue-36",
      "/home/dev/.archon/worktrees/acme/site/archon/task-1",
      "/home/dev/.archon/worktrees/acme/site/archon/task-2",
      "/home/dev/workspaces/notes/diary",
    ];
    const sessions = cwds.map((cwd, index) => new Transcript({ id: `s${index}`, cwd }).reply("a"));
    const engine = await indexed(filesOf(...sessions));
    expect(counts((await exported(engine)).projects, "name")).toEqual({ shop: 2, blog: 1, game: 2, site: 2, diary: 1 });
    const projects = listProjects(engine);
    expect(projects.map((project) => listSessions(engine, { count: 9, project }).sessions.length)).toEqual([
      1, 1, 2, 2, 2,
    ]);
  });

  it("counts a call that is in two folders once", async () => {
    const shared = filesOf(new Transcript().reply("a"));
    const engine = await indexed(shared);
    await readInto(
      engine,
      new MemorySource({ ...shared, ...filesOf(new Transcript({ id: "other" }).reply("b")) }),
      "work",
    );
    const found = await exported(engine, {}, { labels: { home: "Laptop", work: "Laptop" } });
    expect(counts(found.machines, "name")).toEqual({ Laptop: 1, "Laptop (2)": 1 });
  });

  it("drills from every row down to sessions and requests that add up to it", async () => {
    const snapshot = await new HistoryIndex(engineOn(longHistory(3000, 30, START))).snapshot(DEFAULT_SETTINGS);
    const ask = (filter) => select(snapshot, { filter: { range: "200d", ...filter }, now: START, labels: {} });
    const all = jsonOf(ask({}));
    const drills = {
      ...Object.fromEntries(
        DIMENSIONS.map((dimension) => [
          DIMENSION[dimension].list,
          ({ key, project }) => ({ project, [dimension]: key }),
        ]),
      ),
      days: ({ date }) => ({ range: "custom", from: date, to: date }),
      blocks: ({ start }) => ({ block: start }),
      hours: ({ hour }) => ({ hour: String(hour) }),
    };
    for (const [list, filterOf] of Object.entries(drills)) {
      expect(all[list].length, list).toBeGreaterThan(1);
      for (const row of all[list].slice(0, 5)) {
        const { totals, sessions } = jsonOf(ask(filterOf(row)));
        expect([totals.costUsd, sessions.length, csvOf(ask(filterOf(row))).length], list).toEqual([
          row.costUsd,
          row.sessions,
          row.requests,
        ]);
      }
    }
    for (const { cause, costUsd, sessions } of all.bill) {
      const rows = viewOf(ask({}), { table: "session", stacking: "model", focus: cause }).sessions;
      expect([rows.length, rows.reduce((sum, row) => sum + row.focusUsd, 0)]).toEqual([
        sessions,
        expect.closeTo(costUsd, 6),
      ]);
    }
    for (const stacking of ["model", "project", "kind"])
      for (const { values, costUsd } of seriesOf(ask({}), "month", stacking, "cost").periods)
        expect(values.reduce((sum, value) => sum + value)).toBeCloseTo(costUsd, 6);
  });
});

describe("the index", () => {
  const totalsIn = (snapshot) => jsonOf(select(snapshot, { filter: { range: "all" }, now: START, labels: {} })).totals;

  it("does again only the session that changed, and everything after repricing or forgetting", async () => {
    const [quiet, busy] = ["quiet", "busy"].map((id) =>
      new Transcript({ id, model: "mystery" }).reply("a", { output: 1e6 }),
    );
    const source = new MemorySource(filesOf(quiet, busy));
    const engine = new Engine(new MemoryStore());
    engine.addFolder("home", source);
    await engine.settled();
    const index = new HistoryIndex(engine);
    const before = await index.snapshot(DEFAULT_SETTINGS);

    source.append(busy.path, busy.reply("b", { output: 1e6 }).takeNew());
    await vi.waitUntil(() => billOf(engine).requests === 3, { timeout: 20_000 });
    const after = await index.snapshot(DEFAULT_SETTINGS);
    expect(after.rollups.filter((rollup) => !before.rollups.includes(rollup)).map(({ session }) => session.id)).toEqual(
      ["busy"],
    );
    expect([totalsIn(before).requests, totalsIn(after).requests]).toEqual([2, 3]);

    engine.setPrices({ mystery: { input: 0, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0, output: 7 } });
    expect(totalsIn(await index.snapshot(DEFAULT_SETTINGS))).toMatchObject({ costUsd: 21, unpricedRequests: 0 });
    await engine.forget(["busy"]);
    expect(totalsIn(await index.snapshot(DEFAULT_SETTINGS))).toMatchObject({ costUsd: 7, sessions: 1 });
    engine.stop();
  });

  it("counts a call once when it moves to another session during a pause", async () => {
    const parent = new Transcript({ id: "parent" });
    const fork = new Transcript({ id: "fork" });
    parent.prompt("go").reply("a");
    fork.lines = parent.lines.map((line) => ({ ...line, sessionId: "fork", requestSessionId: "parent" }));
    const { calls, ...facts } = (await engineOf(parent)).ledger.toSegment();
    const engine = await engineOf(fork);
    engine.ledger.add({ ...facts, calls: { labels: [], words: new Uint32Array() } });
    let clock = 0;
    const now = vi.spyOn(Date, "now").mockImplementation(() => (clock += 1000));
    const snapshot = await new HistoryIndex(engine, async () => engine.ledger.add({ ...facts, calls })).snapshot(
      DEFAULT_SETTINGS,
    );
    now.mockRestore();
    expect(totalsIn(snapshot).requests).toBe(1);
    expect((await selected(engine)).sessions[0].rollup.session.id).toBe("parent");
  });
});

it("follows a session's branches, whatever order its lines are in", async () => {
  const session = new Transcript().reply("a", { write: 100_000 });
  session.wait(2 * DAY).reply("b", { write: 100_000 });
  session.lines.at(-1).gitBranch = "fix";
  session.lines.reverse();
  const { branches, bill } = await exported(await engineOf(session));
  expect(branches.map(({ key, requests }) => [key, requests]).toSorted()).toEqual([
    ["fix", 1],
    ["main", 1],
  ]);
  expect(bill.find(({ cause }) => cause === "idleRebuild").costUsd).toBe(0.575);
});
