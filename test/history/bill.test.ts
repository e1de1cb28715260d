import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/basics/units.ts";
import { readSegment } from "../../src/engine/ledger/segment.ts";
import { budgetPaceOf } from "../../src/history/budget.ts";
import { roundedToAddUp } from "../../src/history/query/bill.ts";
import { formatUsd } from "../../src/text/format.ts";
import { helperCallLine } from "../../src/transcript/notes/helper-calls.ts";
import { billOf, indexed } from "../support/engine.ts";
import { causesOf, engineOf, exported } from "../support/history.ts";
import { forAll, forAllAsync } from "../support/runs.ts";
import { filesOf, START, Transcript, usage } from "../support/transcript.ts";

// Opus 5, per million tokens: input 5, write 6.25 or 10, read 0.5, output 25.
const figures = async (...transcripts) => exported(await engineOf(...transcripts));
const savingOf = ({ savings }, wanted) => savings.find(({ change }) => change === wanted);

describe("the bill by cause", () => {
  it("charges a rebuild what it cost beyond a hit, and a first write to new input", async () => {
    const session = new Transcript().reply("a", { input: 1000, write: 100_000, output: 2000 });
    session
      .reply("b", { write: 4000, read: 100_000 })
      .wait(20 * MINUTE)
      .reply("c", { write: 110_000 });
    const found = await figures(session);
    expect(causesOf(found)).toEqual({ writing: 0.05, newInput: 0.6925, rereading: 0.102, idleRebuild: 0.598 });
    expect(found.totals.costUsd).toBe(1.4425);
    expect(found.cache).toMatchObject({ rebuilds: 1, rebuiltTokens: 104_000, lostUsd: 0.598, savedUsd: 0.1825 });
  });

  it("names model switches, compaction, searches and the helper's calls", async () => {
    const session = new Transcript({ model: "claude-sonnet-4-6" }).reply("a", { write: 100_000 });
    session.model = "claude-opus-5";
    session
      .reply("b", { write: 100_000, server_tool_use: { web_search_requests: 3 } })
      .compact()
      .reply("c", { write: 20_000 });
    const compaction = new Transcript({ agent: "acompact-1" }).reply("summary", { input: 10_000 });
    const ping = {
      purpose: "keep-warm",
      session: session.id,
      id: "ping",
      at: START,
      model: "claude-opus-5",
      usage: usage({ read: 20_000 }),
    };
    const engine = await indexed({ ...filesOf(session, compaction), "loadline/calls.jsonl": helperCallLine(ping) });
    expect(causesOf(await exported(engine))).toEqual({
      newInput: 0.375,
      rereading: 0.06,
      modelRebuild: 0.575,
      compactionRebuild: 0.115,
      compacting: 0.05,
      searching: 0.03,
      helping: 0.01,
    });
  });

  it("counts the main thread's re-reading above the threshold of its own window", async () => {
    const large = new Transcript().reply("a", { read: 190_000 });
    const small = new Transcript({ id: "small", model: "claude-opus-4-5" }).reply("a", { read: 130_000 });
    const agent = new Transcript({ agent: "a1" }).reply("a", { read: 300_000 });
    const engine = await engineOf(large, small, agent);
    expect((await exported(engine)).aboveThresholdUsd).toBe(0.025);
    expect((await exported(engine, {}, { settings: { warnTokens: 100_000 } })).aboveThresholdUsd).toBe(0.06);
  });

  it("sees a fork's rebuild of the cache that its parent paid for", async () => {
    const parent = new Transcript().reply("a", { write: 100_000 });
    const found = await figures(parent, parent.fork("fork").wait(HOUR).reply("b", { write: 100_000 }));
    expect(causesOf(found)).toEqual({ newInput: 0.625, rereading: 0.05, idleRebuild: 0.575 });
  });

  it("adds up to the ledger's own total, whatever the calls", async () => {
    const tokens = fc.oneof(fc.constant(0), fc.nat(300_000));
    const call = fc.record({
      counts: fc.record({
        input: tokens,
        write: tokens,
        write1h: tokens,
        read: tokens,
        output: tokens,
        speed: fc.constantFrom("fast", "standard"),
        inference_geo: fc.constantFrom("us", ""),
      }),
      model: fc.constantFrom("claude-opus-5", "claude-haiku-5-5", "mystery"),
      pause: fc.nat(2 * HOUR),
      inAgent: fc.boolean(),
    });
    const money = (list) => list.reduce((sum, { costUsd }) => sum + Math.round(costUsd * 1e9), 0);
    await forAllAsync({ numRuns: 60 }, fc.array(call, { maxLength: 12 }), async (calls) => {
      const threads = [new Transcript(), new Transcript({ agent: "a1" })];
      for (const { counts, model, pause, inAgent } of calls)
        Object.assign(threads[+inAgent], { model }).wait(pause).reply("x", counts);
      const engine = await engineOf(...threads);
      const [found, truth] = [await exported(engine), billOf(engine)];
      expect(found.totals).toMatchObject({ ...truth, costUsd: expect.closeTo(truth.costUsd, 6) });
      for (const list of [
        "bill",
        "composition",
        "days",
        "weeks",
        "months",
        "blocks",
        "hours",
        "projects",
        "branches",
        "models",
        "agents",
        "machines",
        "sessions",
      ])
        expect(money(found[list]), list).toBe(money([found.totals]));
      expect(found.bill.filter(({ costUsd }) => costUsd < 0)).toEqual([]);
      expect(found.aboveThresholdUsd).toBeLessThanOrEqual(causesOf(found).rereading ?? 0);
    });
  });

  it("shows parts that add up to the total that it shows", () => {
    expect(roundedToAddUp([0.334, 0.333, 0.333], 1)).toEqual(["~$0.34", "~$0.33", "~$0.33"]);
    const digitsOf = (text) => (text.includes("<") ? 0 : Number(text.replace(/\D/g, "")));
    forAll(fc.array(fc.integer({ min: 1e6, max: 1e12 }), { minLength: 1 }), (money) => {
      const total = money.reduce((sum, part) => sum + part) / 1e9;
      const shown = roundedToAddUp(
        money.map((part) => part / 1e9),
        total,
      );
      expect(shown.reduce((sum, text) => sum + digitsOf(text), 0)).toBe(digitsOf(formatUsd(total)));
    });
  });
});

describe("savings", () => {
  it("replays a long session with a handoff, and deducts what that costs", async () => {
    const session = new Transcript().reply("a", { write: 20_000 }).reply("b", { read: 20_000, write: 215_000 });
    for (let turn = 0; turn < 10; turn += 1) session.reply("c", { read: 235_000 });
    // Ten reads of 200k fewer tokens, less the handoff and the write of a fresh 35k.
    expect(savingOf(await figures(session), "handoffSaving")).toMatchObject({
      savedUsd: 0.78965625,
      sessions: 1,
      topSessions: [{ id: "session-1", savedUsd: 0.78965625 }],
    });
  });

  it("prices the handoff at the user's own handoff model, and claims nothing if that has no price", async () => {
    const session = new Transcript().reply("a", { write: 20_000 }).reply("b", { read: 20_000, write: 215_000 });
    for (let turn = 0; turn < 10; turn += 1) session.reply("c", { read: 235_000 });
    session.wait(DAY).reply("d", { write: 235_000 });
    const engine = await engineOf(session);
    const savingsWith = (handoffModel) => exported(engine, {}, { settings: { handoffModel } });
    // 200k unwritten at 6.25, less a digest of 60,750 at 6.25 and 3,000 of output at 25.
    expect(savingOf(await savingsWith("claude-opus-5"), "breakSaving").savedUsd).toBe(0.7953125);
    expect((await savingsWith("local")).savings).toEqual([]);
  });

  it("claims nothing for a break whose rebuild was smaller than catching up", async () => {
    const session = new Transcript().reply("a", { write: 20_000 }).reply("b", { read: 20_000, write: 100_000 });
    session.wait(DAY).reply("c", { read: 110_000, write: 10_000 });
    expect(savingOf(await figures(session), "breakSaving")).toBeUndefined();
  });

  it("advises the 1-hour cache only where breaks outweigh its dearer writes", async () => {
    const withBreaks = (count, pause) => {
      const session = new Transcript().reply("a", { write: 100_000 });
      for (let turn = 0; turn < count; turn += 1) session.wait(pause).reply("b", { write: 100_000 });
      return figures(session);
    };
    expect(savingOf(await withBreaks(2, 20 * MINUTE), "hourCacheSaving").savedUsd).toBe(0.775);
    expect(savingOf(await withBreaks(2, 2 * HOUR), "hourCacheSaving")).toBeUndefined();
  });

  it("counts apart the sessions that a change would have made dearer", async () => {
    const breaks = new Transcript().reply("a", { write: 100_000 });
    for (let turn = 0; turn < 4; turn += 1) breaks.wait(20 * MINUTE).reply("b", { write: 100_000 });
    const busy = new Transcript({ id: "busy" }).reply("a", { write: 100_000 });
    const agent = new Transcript({ agent: "a1" }).reply("a", { write: 900_000 });
    expect(savingOf(await figures(breaks, busy, agent), "hourCacheSaving")).toMatchObject({
      savedUsd: 1.55,
      sessions: 1,
      dearerSessions: 1,
      evidence: "4 times the 5-minute cache expired in a break of under an hour.",
    });
  });

  it("stops advising a setting once the latest sessions have it", async () => {
    const after = async (days) => {
      const later = Array.from({ length: days }, (_, day) =>
        new Transcript({ id: `day-${day}`, at: START + (day + 1) * DAY }).reply("a"),
      );
      return savingOf(
        await figures(new Transcript().reply("a", { output: 10_000, speed: "fast" }), ...later),
        "speedSaving",
      );
    };
    expect([(await after(9)).savedUsd, await after(10)]).toEqual([0.25, undefined]);
  });

  it("takes a stray 5-minute write for no sign that the 1-hour cache is off", async () => {
    const after = async (write) => {
      const before = new Transcript().reply("a", { write: 900_000 }).wait(600_000).reply("b", { write: 900_000 });
      const later = Array.from({ length: 10 }, (_, day) =>
        new Transcript({ id: `day-${day}`, at: START + (day + 1) * DAY }).reply("a", { write, write1h: 10_000 }),
      );
      return savingOf(await figures(before, ...later), "hourCacheSaving");
    };
    expect([await after(50), await after(1000)]).toEqual([undefined, expect.anything()]);
  });

  it("advises the 5-minute cache only where the hour goes unused", async () => {
    const after = (pause) =>
      figures(
        new Transcript().reply("a", { write1h: 100_000 }).wait(pause).reply("b", { read: 100_000, write1h: 1000 }),
      );
    expect(savingOf(await after(MINUTE), "minuteCacheSaving").savedUsd).toBe(0.37875);
    expect(savingOf(await after(20 * MINUTE), "minuteCacheSaving")).toBeUndefined();
  });

  it("says what the hour cost and what it saved", async () => {
    const session = new Transcript().reply("a", { write1h: 40_000 }).wait(20 * MINUTE);
    expect(
      savingOf(await figures(session.reply("b", { read: 40_000, write1h: 120_000 })), "minuteCacheSaving"),
    ).toMatchObject({
      savedUsd: 0.37,
      evidence: "The 1-hour cache cost ~$0.60 more to write, and saved ~$0.23 after pauses.",
    });
  });

  it.each([
    ["a switch of model", { modelRebuild: 0.575 }, (session) => (session.model = "claude-opus-4-8")],
    ["a switch after the cache had expired", {}, (session) => (session.wait(HOUR).model = "claude-opus-4-8")],
    ["new tools", { setupRebuild: 0.575 }, (session) => session.attachment({ type: "deferred_tools_delta" })],
    ["an update of the client", {}, (session) => (session.lines[0].version = "2.1.300")],
  ])("claims the rebuild after %s only if the user could have avoided it", async (_, expected, change) => {
    const session = new Transcript().reply("a", { write: 100_000 });
    change(session);
    const { savings, cache } = await figures(session.reply("b", { write: 100_000 }));
    expect(cache.lostUsd).toBe(0.575);
    expect(Object.fromEntries(savings.map((saving) => [saving.change, saving.savedUsd]))).toEqual(expected);
  });

  it("blames no server when a rewind to the first prompt announces the tools again", async () => {
    const session = new Transcript().reply("a", { read: 17_000, write: 33_000 });
    session.reply("b", { read: 50_000, write: 30_000 }).attachment({ type: "deferred_tools_delta" });
    const { savings, bill } = await figures(session.reply("c", { read: 17_000, write: 31_000 }));
    expect(savings).toEqual([]);
    expect(bill.find(({ cause }) => cause === "setupRebuild").costUsd).toBe(0);
  });

  it("prices a fresh start after a break, standard speed and cheaper subagents, the largest first", async () => {
    const session = new Transcript().reply("a", { write: 20_000 }).reply("b", { read: 20_000, write: 115_000 });
    session.wait(DAY).reply("c", { write: 135_000 });
    const fast = new Transcript({ id: "fast" }).reply("a", { output: 10_000, speed: "fast" });
    const agent = new Transcript({ agent: "a1" }).reply("a", { output: 100_000 });
    const cheap = new Transcript({ agent: "a2", model: "claude-haiku-4-5" }).reply("a", { output: 100_000 });
    const { savings } = await figures(session, fast, agent, cheap);
    expect(savings.map(({ change, savedUsd }) => [change, savedUsd])).toEqual([
      // 1.50 less on Opus, and 0.50 more on Haiku.
      ["subagentSaving", 1],
      ["breakSaving", 0.61590625],
      ["speedSaving", 0.25],
    ]);
  });
});

it("projects a month's cost from its second day on", () => {
  const month = new Date(2026, 10, 1).getTime();
  expect(budgetPaceOf(100, { costUsd: 20 }, month + HOUR)).toMatchObject({ state: "within", projectedUsd: null });
  expect(budgetPaceOf(100, { costUsd: 101 }, month + HOUR).state).toBe("over");
  expect(budgetPaceOf(100, { costUsd: 50 }, month + 10 * DAY)).toMatchObject({
    state: "ahead",
    projectedUsd: expect.closeTo(150, 0),
    runsOutAt: month + 20 * DAY,
  });
});

describe("calls that no transcript records", () => {
  const dollar = { output: 40_000 };
  const search = { record: { query: "tax", results: [], durationSeconds: 1, searchCount: 3 }, counts: dollar };
  const unrecordedOf = async (engine) => {
    const { unrecordedUsd, sessions } = await exported(engine);
    for (const session of sessions)
      expect(engine.summaryOf(session.id).unrecordedUsd).toBeCloseTo(session.unrecordedUsd, 9);
    return Number(unrecordedUsd.toFixed(6));
  };

  it("are the search fees, once, while the client's total is unknown", async () => {
    const parent = new Transcript().tool("WebSearch", {}, search).reply("Found", dollar);
    const engine = await engineOf(parent, parent.fork("fork"));
    expect([await unrecordedOf(engine), (await exported(engine)).totals.costUsd]).toEqual([0.03, 2]);
  });

  it("are the rest of the client's total at list prices, and of no fork's", async () => {
    const parent = new Transcript().tool("WebSearch", {}, search).reply("Found", dollar);
    const fork = parent.fork("fork").reply("b", dollar).bookkeeping({ type: "cost-state", totalCostUSD: 3.5 });
    parent.bookkeeping({ type: "cost-state", totalCostUSD: 2.25 }).prompt("Go on").reply("Later", dollar);
    const engine = await engineOf(parent, fork);
    engine.setPrices({ "claude-opus-5": { input: 0, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0, output: 0 } });
    expect(await unrecordedOf(engine)).toBe(0.25);
  });

  it("are counted for a /branch, whose total starts afresh", async () => {
    const parent = new Transcript().prompt("Go").reply("Done", dollar);
    const branch = parent.fork("branch");
    for (const line of branch.lines) line.forkedFrom = { sessionId: parent.id };
    branch.reply("b", dollar).bookkeeping({ type: "cost-state", totalCostUSD: 1.5 });
    expect(await unrecordedOf(await engineOf(parent, branch))).toBe(0.5);
  });

  it("are not the parent's again in a fork that format 1 stored", async () => {
    const parent = new Transcript().prompt("Go").reply("Done", dollar);
    const fork = parent.fork("fork").reply("b", dollar).bookkeeping({ type: "cost-state", totalCostUSD: 3.5 });
    const segment = (await engineOf(parent, fork)).ledger.toSegment();
    const sessions = segment.sessions.map((facts) => ({ ...facts, isFork: undefined }));
    const engine = await engineOf();
    await engine.merge([readSegment({ ...segment, sessions, version: 1 })]);
    expect(await unrecordedOf(engine)).toBe(0);
  });

  it("lack the plugin's calls, which the client records and counts, and the helper's, which it never hears of", async () => {
    const session = new Transcript().prompt("Go").reply("Done", dollar);
    const record = new Transcript({ agent: "model-calls" });
    for (const source of ["fork", "complete"])
      for (const half of [{ sent: { model: session.model } }, { came: { requestId: source, usage: usage(dollar) } }])
        record.attachment({ type: "model_call", source, plugin: "loadline", ...half });
    const outside = { purpose: "handoff", session: session.id, id: "a", at: session.at, model: session.model };
    const engine = await indexed({
      [session.path]: session.bookkeeping({ type: "cost-state", totalCostUSD: 3.25 }).text,
      [session.path.replace(".jsonl", "/subagents/model-calls/calls.jsonl.record")]: record.text,
      "loadline/calls.jsonl": helperCallLine({ ...outside, usage: usage(dollar) }),
    });
    const kinds = engine.callsOf(session.id).map(({ label }) => label.kind);
    expect([kinds.toSorted(), await unrecordedOf(engine)]).toEqual([
      ["handoff", "handoff", "keep-warm", "response"],
      0.25,
    ]);
  });

  it.each([
    ["once the transcript has caught up", 10, 0.5],
    ["but not while it is ahead of the transcript", 11, 0],
  ])("come from the status line %s", async (_, context, expected) => {
    const session = new Transcript().prompt("Go").reply("Done", { ...dollar, input: 10 });
    const note = { version: 1, renderedAt: session.at + 1000, model: "m", context, costUsd: 1.50005 };
    const engine = await indexed({
      [session.path]: session.text,
      "sessions/1.json": JSON.stringify({ pid: 1, sessionId: session.id }),
      [`loadline/notes/session-${session.id}.json`]: JSON.stringify(note),
    });
    expect(await unrecordedOf(engine)).toBe(expected);
  });
});
