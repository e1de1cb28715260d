import { sum } from "d3-array";
import fc from "fast-check";
import { afterEach, describe, expect, it, vi } from "vitest";
import { HOUR, MINUTE } from "../../src/basics/units.ts";
import { historyApi } from "../../src/browser/history-api.ts";
import { Engine } from "../../src/engine/engine.ts";
import { decodeEvents, encodeEvents } from "../../src/engine/event-frames.ts";
import { Ledger } from "../../src/engine/ledger/ledger.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { kindOfCommand } from "../../src/history/content/naming.ts";
import { unpack } from "../../src/history/content/sums.ts";
import { formatSessions } from "../../src/history/wording.ts";
import { backlogOf, contentViewIn, readAllContents, textOfTokens, withContents } from "../support/contents.ts";
import { indexed } from "../support/engine.ts";
import { exported } from "../support/history.ts";
import { MemorySource } from "../support/memory-source.ts";
import { forAllAsync } from "../support/runs.ts";
import { filesOf, START, Transcript } from "../support/transcript.ts";

afterEach(() => (vi.useRealTimers(), vi.unstubAllEnvs()));

// Opus 5, per million tokens: write 6.25, read 0.5.
const billOf = async (engine, filter) => (await contentViewIn(engine, filter)).bill;
const costsOf = async (...question) =>
  Object.fromEntries((await billOf(...question)).rows.map(({ name, costUsd }) => [name, Number(costUsd.toFixed(4))]));
const rowOf = async (engine, wanted) => (await billOf(engine)).rows.find(({ name }) => name === wanted);

/** 20k of start-up, then a file of 10k that two requests carry. */
const reading = (options, path = "/home/dev/shop/src/cart.ts") =>
  new Transcript(options)
    .tool("Read", { file_path: path }, { result: textOfTokens(10_000), counts: { write: 20_000 } })
    .reply("a", { read: 20_000, write: 10_000 })
    .reply("b", { read: 30_000 });

describe("the bill by content", () => {
  it("charges each thing for its write and for every read", async () => {
    expect(await costsOf(await withContents(reading()))).toEqual({
      "Start-up, not listed": 0.145,
      "src/cart.ts": 0.0675,
    });
  });

  it("keeps what a compaction dropped, and adds subagents", async () => {
    const session = reading()
      .compact({ summary: textOfTokens(1000) })
      .reply("c", { read: 20_000, write: 1000 });
    const engine = await withContents(session, reading({ agent: "a1" }));
    expect(await costsOf(engine)).toMatchObject({ "src/cart.ts": 0.135, "Compaction summaries": 0.0063 });
    expect(await costsOf(engine, { agent: "(main)" })).toMatchObject({ "src/cart.ts": 0.0675 });
  });

  it("charges a rebuild to what was not in the cache", async () => {
    const session = reading()
      .wait(20 * MINUTE)
      .reply("c", { read: 20_000, write: 10_000 });
    expect(await costsOf(await withContents(session))).toEqual({ "Start-up, not listed": 0.155, "src/cart.ts": 0.13 });
  });

  it("follows the range within a session, and a changed price", async () => {
    const engine = await withContents(
      reading()
        .wait(48 * HOUR)
        .reply("c", { read: 30_000 }),
    );
    const later = { range: "custom", from: "2026-12-03" };
    expect(await costsOf(engine, later)).toEqual({ "Start-up, not listed": 0.01, "src/cart.ts": 0.005 });
    engine.setPrices({ "claude-opus-5": { input: 0, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 5, output: 0 } });
    expect(await costsOf(engine, later)).toEqual({ "Start-up, not listed": 0.1, "src/cart.ts": 0.05 });
  });

  it("calls a file's count of sessions a lower bound once a session has files without a name", async () => {
    const wide = new Transcript({ id: "wide" });
    for (let file = 0; file < 45; file += 1)
      wide.tool(
        "Read",
        { file_path: `/home/dev/shop/${file}.ts` },
        { result: textOfTokens(100), counts: { write: 20_000 + file * 200 } },
      );
    expect(formatSessions(await rowOf(await withContents(reading()), "src/cart.ts"))).toBe("1");
    expect(formatSessions(await rowOf(await withContents(reading(), wide), "src/cart.ts"))).toBe("≥1");
  });

  it("charges a fork only for its own requests", async () => {
    const parent = reading();
    const engine = await withContents(parent, parent.fork("fork").reply("c", { read: 30_000 }));
    expect(await rowOf(engine, "src/cart.ts")).toMatchObject({ costUsd: expect.closeTo(0.0725, 5), sessions: 2 });
  });

  it("names each server, skill, agent type, hook and memory file, and says who used it", async () => {
    const start = (id) =>
      new Transcript({ id })
        .attachment({ type: "instructions", files: [{ path: "/home/dev/shop/CLAUDE.md", content: "Be brief." }] })
        .attachment({ type: "deferred_tools_delta", addedNames: ["mcp__my_db__query"] })
        .attachment({ type: "mcp_instructions_delta", addedNames: ["my.db"], addedBlocks: ["Query with care."] })
        .attachment({
          type: "skill_listing",
          content: "- kit:ship: Ships it.\n- Not a skill, but more text\n- lint: Lints.",
        })
        .attachment({ type: "agent_listing_delta", addedLines: ["- critic: Finds faults."] })
        .attachment({
          type: "hook_success",
          hookEvent: "SessionStart",
          command: "sh hooks/greet.sh",
          stdout: "additionalContext",
        })
        .attachment({ type: "hook_additional_context", hookEvent: "SessionStart", content: ["Hello"] });
    const user = start("user")
      .tool("mcp__my_db__query", {}, { counts: { write: 5000 } })
      .tool("Skill", { skill: "ship" }, { counts: { read: 5000, write: 20 } })
      .line({ type: "user", isMeta: true, message: { content: textOfTokens(1000) } })
      .reply("a", { read: 5020, write: 1020 });
    const { rows } = await billOf(await withContents(user, start("idle").reply("a", { write: 5000 })));
    const usage = Object.fromEntries(
      rows.map(({ kind, name, sessions, usedIn }) => [`${kind} ${name}`, [sessions, usedIn]]),
    );
    expect(usage).toMatchObject({
      "mcp my.db": [2, 1],
      "skill kit:ship": [2, 1],
      "skill lint": [2, 0],
      "agent critic": [2, 0],
      "hook SessionStart: greet.sh": [2, null],
      "memory CLAUDE.md": [2, null],
      "result my_db query": [1, null],
    });
    expect(rows.filter(({ kind }) => kind === "skill")).toMatchObject([{ tokens: expect.closeTo(1100, -2.5) }, {}]);
  });

  it.each([
    ["cd app && git -C lib diff main | head", "git diff"],
    ["# Run them\necho start; TOKEN=abc npx vitest run", "vitest"],
    ["mysql -phunter2 secretdb", "mysql"],
    ["$CMD --now", "Other commands"],
  ])("calls %j %s", (command, name) => expect(kindOfCommand(command).name).toBe(name));

  it("adds up to the prompts' cost, whatever the calls, the zone and the filter", async () => {
    vi.stubEnv("TZ", "Asia/Kolkata");
    const tokens = fc.oneof(fc.constant(0), fc.nat(150_000));
    const step = fc.record({
      counts: fc.record({ input: tokens, write: tokens, write1h: tokens, read: tokens, output: fc.nat(999) }),
      model: fc.constantFrom("claude-opus-5", "claude-haiku-5-5", "mystery"),
      pause: fc.nat(HOUR),
      thread: fc.nat(2),
      verb: fc.constantFrom("reply", "read", "compact", "rewind"),
    });
    const filters = fc.constantFrom({}, { model: "claude-opus-5" }, { agent: "(main)" }, { hour: "39" });
    await forAllAsync({ numRuns: 60 }, fc.array(step, { maxLength: 12 }), filters, async (steps, filter) => {
      const threads = [new Transcript(), new Transcript({ agent: "a1" }), new Transcript({ agent: "acompact-1" })];
      threads[0].prompt("Go");
      for (const { counts, model, pause, thread, verb } of steps) {
        const own = Object.assign(threads[thread], { model }).wait(pause);
        if (verb === "compact") own.compact();
        if (verb === "rewind") Object.assign(own, { leaf: own.lines[1]?.uuid ?? null }).prompt("Again");
        if (verb === "read") own.tool("Read", { file_path: `/f${pause}` }, { result: textOfTokens(900), counts });
        else own.reply("x", counts);
      }
      const engine = await withContents(...threads);
      const [{ rows, kinds, coverage }, { composition }] = [
        await billOf(engine, filter),
        await exported(engine, filter),
      ];
      const prompts = composition.slice(0, 3);
      for (const list of [rows, kinds])
        for (const field of ["costUsd", "tokens"])
          expect(sum(list, (row) => row[field])).toBeCloseTo(
            sum(prompts, (kind) => kind[field]),
            6,
          );
      expect([coverage, rows.filter(({ costUsd, name }) => costUsd < 0 || name === "No transcript")]).toEqual([1, []]);
    });
  });
});

describe("reading in the background", () => {
  it("takes the newest first, and says how much is covered", async () => {
    const source = new MemorySource(filesOf(reading({ id: "old" }), reading({ id: "new", at: START + HOUR })));
    const engine = await indexed(source);
    const backlog = backlogOf(engine, source);
    expect(backlog.dueAmong(engine.ledger.sessions.values())).toEqual(["new", "old"]);
    await backlog.read(["new"]);
    expect([(await billOf(engine)).coverage, (await costsOf(engine))["Not read yet"]]).toEqual([0.5, 0.2125]);
    expect(engine.status().saving).toBe(false);
  });

  it("lets a live session rest between readings", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const session = reading();
    const source = new MemorySource(filesOf(session));
    const engine = await indexed(source);
    const backlog = backlogOf(engine, source);
    const due = () => backlog.dueAmong(engine.ledger.sessions.values());
    await backlog.read(due());
    source.append(session.path, session.reply("c", { read: 30_000 }).takeNew());
    await engine.refresh();
    expect(due()).toEqual([]);
    vi.advanceTimersByTime(MINUTE);
    expect(due()).toEqual([session.id]);
  });
});

describe("the stored sums", () => {
  it("outlive the transcript, in the store, a backup and the helper's feed", async () => {
    const [source, store] = [new MemorySource(filesOf(reading())), new MemoryStore()];
    const engine = await readAllContents(await indexed(source, store), source);
    const [restored, fed] = [new Engine(new MemoryStore()), new Engine(new MemoryStore())];
    await historyApi(restored).restore(await historyApi(engine).backUp(new Map(), "a"), new Map(), "b");
    const events = [];
    engine.mirror("home", (event) => events.push(event));
    fed.addFeed("home", (emit) => (decodeEvents(encodeEvents(events).buffer).forEach(emit), { stop() {} }));
    await fed.settled();
    for (const other of [await indexed({}, store), restored, fed])
      expect(await costsOf(other)).toEqual({ "Start-up, not listed": 0.145, "src/cart.ts": 0.0675 });
  });

  it("merge in any order, and keep a subagent whose file has gone", async () => {
    const [session, agent] = [reading(), reading({ agent: "a1" })];
    const engine = await withContents(session, agent);
    const early = engine.ledger.toSegment();
    engine.source.remove(agent.path);
    engine.source.append(session.path, session.reply("c", { read: 30_000 }).takeNew());
    await engine.refresh();
    const late = (await readAllContents(engine, engine.source)).ledger.toSegment();
    expect((await costsOf(engine))["src/cart.ts"]).toBe(0.14);
    for (const order of [
      [early, late, early],
      [late, early],
    ]) {
      const ledger = new Ledger();
      for (const segment of order) ledger.add(segment);
      expect(ledger.toSegment().contents).toEqual(late.contents);
    }
  });

  it("say so where a transcript went before it was read, or the record is damaged", async () => {
    const { ledger } = await withContents(reading());
    const segment = ledger.toSegment();
    for (const contents of [[], [{ ...segment.contents[0], packed: "AAAA" }]]) {
      const engine = new Engine(new MemoryStore());
      await engine.merge([{ ...segment, contents }]);
      expect(await costsOf(engine)).toEqual({ "No transcript": 0.2125 });
    }
  });

  it("hold no secret and no conversation", async () => {
    const key = `ghp_${"aB3dE6gH9".repeat(4)}`;
    const session = reading({}, `/tmp/${key}/notes.md`).prompt("A private thought");
    session.tool("Bash", { command: "curl private.example" }, { counts: { read: 30_000, write: 10 } });
    const { ledger } = await withContents(session.reply("c", { read: 30_010, write: 10 }));
    const text = JSON.stringify(unpack(ledger.toSegment().contents[0]));
    expect(text).toMatch(/"\/tmp\/\[masked\].*"curl"/);
    expect(text).not.toMatch(/aB3dE6|private/);
  });
});
