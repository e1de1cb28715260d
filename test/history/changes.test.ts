import { describe, expect, it } from "vitest";
import { DAY } from "../../src/basics/units.ts";
import { historyApi } from "../../src/browser/history-api.ts";
import { DEFAULT_SETTINGS } from "../../src/settings/table.ts";
import { contentViewIn, textOfTokens, withContents } from "../support/contents.ts";
import { START, Transcript } from "../support/transcript.ts";

/** Each thing that it loads weighs about 10k tokens, which cost $0.0625 to write and $0.045 to read nine times. */
function session(
  day,
  { servers = [], skills = [], memory = 0, hook = "", calls = "", model, cwd, write = "write" } = {},
) {
  const made = new Transcript({ id: `day-${day}`, at: START + day * DAY, model, cwd });
  const entries = [
    "- builtin: Small.",
    ...skills.map((name) => (name.startsWith("- ") ? name : `- ${name}: ${textOfTokens(10_000)}`)),
  ];
  made
    .attachment({ type: "prompt_snapshot", systemPrompt: [textOfTokens(5000)], tools: [] })
    .attachment({ type: "deferred_tools_delta", addedNames: ["WebFetch"] })
    .attachment({
      type: "mcp_instructions_delta",
      addedNames: servers,
      addedBlocks: servers.map(() => textOfTokens(10_000)),
    })
    .attachment({ type: "skill_listing", content: entries.join("\n") })
    .attachment({ type: "instructions", files: [{ path: "/home/dev/shop/CLAUDE.md", content: textOfTokens(memory) }] })
    .attachment({ type: "hook_success", hookEvent: "SessionStart", content: hook })
    .prompt("Go");
  const size = 5200 + memory + 10_000 * (servers.length + entries.filter(({ length }) => length > 10_000).length);
  made.tool(calls || "Bash", {}, { counts: { [write]: size } });
  for (let request = 0; request < 9; request += 1) made.reply("a", { read: size });
  return made;
}

const days = (count, setupOf) => Array.from({ length: count }, (_, day) => session(day, setupOf(day)));
const viewOf = async (count, setupOf) => contentViewIn(await withContents(...days(count, setupOf)));
const snippetsOf = async (...sessions) => (await viewOf(...sessions)).changes.map(({ snippet }) => snippet);

describe("what to change", () => {
  it("turns off a server that is seldom used, and counts only the sessions that didn't use it", async () => {
    const { changes } = await viewOf(10, (day) => ({
      servers: ["playwright", "db"],
      calls: day === 0 ? "mcp__playwright__click" : "mcp__db__query",
    }));
    expect(changes).toMatchObject([
      {
        name: "Turn off the MCP server playwright in shop",
        evidence: "playwright: loaded in 10 sessions, used in 1.",
        snippet: "/mcp disable playwright",
        sessions: 9,
        savedUsd: expect.closeTo(9 * 0.1075, 1),
      },
    ]);
  });

  it("gives settings for several servers, and a rule where the name may be spelt otherwise", async () => {
    const [snippet] = await snippetsOf(5, () => ({ servers: ["claude.ai Mail", "my_notes"] }));
    expect(JSON.parse(snippet)).toEqual({
      deniedMcpServers: expect.arrayContaining([{ serverName: "claude.ai Mail" }, { serverName: "my_notes" }]),
      permissions: { deny: ["mcp__my_notes"] },
    });
  });

  it("turns off a plugin as a whole, unless a hook shows it at work", async () => {
    const setup = { servers: ["plugin:kit:db"], skills: ["kit:ship"] };
    expect(await snippetsOf(5, () => setup)).toEqual(["claude plugin disable kit --scope local"]);
    expect(await snippetsOf(5, () => ({ ...setup, hook: "KIT is on" }))).toEqual([]);
  });

  it("gives both ways to turn off skills whose prefix may be a plugin or a folder of commands", async () => {
    const [{ name, snippet, otherwise }] = (await viewOf(5, () => ({ skills: ["git:ship", "git:tag"] }))).changes;
    expect([name, snippet]).toEqual(["Turn off the skill set git in shop", "claude plugin disable git --scope local"]);
    expect(JSON.parse(otherwise.snippet)).toEqual({
      skillOverrides: { "git:ship": "user-invocable-only", "git:tag": "user-invocable-only" },
    });
    const [plugin] = (await viewOf(5, () => ({ skills: ["kit:ship"], servers: ["plugin:kit:db"] }))).changes;
    expect([plugin.name, plugin.otherwise]).toEqual(["Turn off the plugin kit in shop", undefined]);
  });

  it("reaches the page's exports, with the bill by content", async () => {
    const api = historyApi(await withContents(...days(5, () => ({ servers: ["db"] }))));
    const exported = async (format) =>
      (await api.exportAs(format, { range: "all" }, { settings: DEFAULT_SETTINGS, labels: {} })).text();
    const { contentSavings, content, promptCostUsd, contentCoverage } = JSON.parse(await exported("json"));
    expect([contentSavings, contentCoverage]).toMatchObject([[{ snippet: "/mcp disable db", sessions: 5 }], 1]);
    expect(content[0]).toMatchObject({ kind: "mcp", name: "db", sessions: 5, usedIn: 0 });
    expect(content.reduce((total, { costUsd }) => total + costUsd, 0)).toBeCloseTo(promptCostUsd, 9);
    expect(await exported("md")).toMatch(/The bill by content[^]*Turn off the MCP server db in shop/);
  });

  it("hides unused skills, but claims nothing while their list is full", async () => {
    const [snippet] = await snippetsOf(5, () => ({ skills: ["deploy"] }));
    expect(JSON.parse(snippet)).toEqual({ skillOverrides: { deploy: "user-invocable-only" } });
    expect(await snippetsOf(5, () => ({ skills: ["deploy", "- bare", "- plain"] }))).toEqual([]);
  });

  it("turns off everywhere what no project uses, and otherwise only where it is idle", async () => {
    const inTurn = (day) => ({
      servers: ["db", "mail"],
      cwd: day % 2 ? "/blog" : "/shop",
      calls: day % 2 ? "" : "mcp__db__q",
    });
    expect((await viewOf(10, inTurn)).changes).toMatchObject([
      { name: "Turn off the MCP server mail everywhere", step: "Add this to ~/.claude/settings.json:", sessions: 10 },
      { name: "Turn off the MCP server db in blog", sessions: 5 },
    ]);
  });

  it("calls nothing unused that was used just before the range", async () => {
    const engine = await withContents(...days(8, (day) => ({ servers: ["db"], calls: day < 2 ? "mcp__db__q" : "" })));
    expect((await contentViewIn(engine, { range: "custom", from: "2026-12-03" })).changes).toEqual([]);
  });

  it("guesses at a start-up that is not listed, and says that it does", async () => {
    const { changes } = await contentViewIn(await withContents(new Transcript().reply("a", { write: 60_000 })));
    expect(changes).toMatchObject([
      { snippet: "/context", savedUsd: 0.125, assumption: expect.stringContaining("guess") },
    ]);
  });

  it("says nothing after too few sessions, or of a name that a shell would act on", async () => {
    expect(await snippetsOf(4, () => ({ servers: ["db"] }))).toEqual([]);
    expect(await snippetsOf(5, () => ({ servers: ["db; rm -rf ~"] }))).toEqual([]);
  });

  it("prices a long memory file against a lean one", async () => {
    expect((await viewOf(3, () => ({ memory: 10_000 }))).changes).toMatchObject([
      { name: "Shorten CLAUDE.md in shop", savedUsd: expect.closeTo(3 * 0.75 * 0.1075, 2) },
    ]);
  });
});

describe("did it help?", () => {
  it("marks a server that went, stops suggesting it, and says what that has saved", async () => {
    const { changes, made, trend } = await viewOf(9, (day) => ({ servers: day < 6 ? ["db"] : [] }));
    expect(changes).toEqual([]);
    expect(made).toMatchObject([
      { changes: ["Removed MCP server db"], sessions: 3, usd: expect.closeTo(3 * 0.1075, 2) },
    ]);
    expect(trend.marks).toMatchObject([
      {
        before: {
          sessions: 5,
          startUp: expect.closeTo(15_200, -2),
          usdPerTurn: expect.closeTo(0.1634, 4),
          lostShare: 0,
        },
        after: { sessions: 3, startUp: expect.closeTo(5200, -2), usdPerTurn: expect.closeTo(0.0559, 4) },
      },
    ]);
  });

  it("blames no client for the files that a first prompt brought in, and keeps a lasting rise", async () => {
    const sizes = [40, 64, 40, 66, 63, 40, 40, 50, 50, 50, 70];
    const versions = sizes.map((_, day) => (day < 3 ? "2.1.39" : day < 7 ? "2.1.41" : "2.1.44"));
    const sessions = sizes.map((size, day) => {
      const made = new Transcript({ id: `day-${day}`, at: START + day * DAY }).reply("a", { write: 1000 * size });
      for (const line of made.lines) line.version = versions[day];
      return made;
    });
    const { trend } = await contentViewIn(await withContents(...sessions));
    expect(trend.points.map(({ startUp }) => startUp / 1000)).toEqual([40, 40, 40, 40, 40, 40, 40, 50, 50, 50, 50]);
    expect(trend.marks.map(({ before, after }) => after.startUp - before.startUp)).toEqual([0, 10_000]);
  });

  it("claims nothing for a server that gave way to another", async () => {
    const { made, trend } = await viewOf(6, (day) => ({ servers: day < 3 ? ["db"] : ["db2", "mail"] }));
    expect([made, trend.marks.length]).toEqual([[], 1]);
  });

  it("says what standard speed and subagents on Sonnet have saved", async () => {
    const pairs = [0, 1, 2, 3, 4, 5].flatMap((day) => {
      const own = { id: `day-${day}`, at: START + day * DAY };
      return [
        new Transcript(own).reply("a", { input: 1, output: 40_000, speed: day < 3 ? "fast" : "standard" }),
        new Transcript({ ...own, agent: "a1", model: day < 3 ? "claude-opus-5" : "claude-sonnet-5" }).reply("a", {
          output: 100_000,
        }),
      ];
    });
    // Each day, 1.00 of fast mode's surcharge, and 2.50 on Opus less 1.00 on Sonnet.
    expect((await contentViewIn(await withContents(...pairs))).made).toMatchObject([
      { changes: ["Subagents on Sonnet 5", "Fast mode off"], usd: expect.closeTo(7.5, 3) },
    ]);
  });

  it.each([
    { fastDays: 3, counted: 3 },
    { fastDays: 10, counted: 17 },
  ])("counts $counted sessions as saved after $fastDays in fast mode", async ({ fastDays, counted }) => {
    const sessions = Array.from({ length: 30 }, (_, day) => {
      const speed = day >= 3 && day < 3 + fastDays ? "fast" : "standard";
      return new Transcript({ id: `day-${day}`, at: START + day * DAY }).reply("a", {
        input: 1,
        output: 40_000,
        speed,
      });
    });
    // Fast mode's surcharge is 1.00 a day.
    expect((await contentViewIn(await withContents(...sessions))).made).toMatchObject([
      { changes: ["Fast mode off"], sessions: counted, usd: expect.closeTo(counted, 3) },
    ]);
  });

  it("stops counting once the change is undone", async () => {
    const { made } = await viewOf(9, (day) => ({ servers: day < 3 || day > 4 ? ["db"] : [] }));
    expect(made).toMatchObject([{ sessions: 2 }]);
  });

  it("marks a memory file and a model, but not one odd session", async () => {
    const { trend, made } = await viewOf(12, (day) => ({
      memory: day < 4 ? 12_000 : 2000,
      servers: day === 2 ? ["flaky"] : [],
      model: day === 1 || day > 7 ? "claude-sonnet-5" : "claude-opus-5",
    }));
    expect(trend.marks.map(({ changes }) => changes)).toEqual([
      ["CLAUDE.md from ~12k to ~2.1k tokens"],
      ["Opus 5 to Sonnet 5"],
    ]);
    expect(made).toMatchObject([{ sessions: 8, usd: expect.closeTo(4 * 0.1075 + 4 * 0.043, 2) }]);
  });

  it("says what another cache lifetime has saved", async () => {
    const { made } = await viewOf(6, (day) => ({
      memory: 3000,
      servers: ["db"],
      calls: "mcp__db__q",
      write: day < 3 ? "write1h" : "write",
    }));
    expect(made).toMatchObject([{ changes: ["5-minute cache"], usd: expect.closeTo(3 * 18_200 * 3.75e-6, 6) }]);
  });
});
