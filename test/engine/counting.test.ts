import { describe, expect, it } from "vitest";
import { contextOf, titleOf } from "../../src/basics/session.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { helperCallLine } from "../../src/transcript/notes/helper-calls.ts";
import { billOf, indexed, jsonl } from "../support/engine.ts";
import { MemorySource } from "../support/memory-source.ts";
import { filesOf, START, Transcript, usage } from "../support/transcript.ts";

const MAIN = "projects/-shop/s.jsonl";

function answer(id, counts, { message, ...more } = {}) {
  return {
    type: "assistant",
    sessionId: "s",
    requestId: `req-${id}`,
    timestamp: new Date(START).toISOString(),
    message: { id, model: "claude-opus-5", stop_reason: "end_turn", content: [], usage: usage(counts), ...message },
    ...more,
  };
}
const billOfLines = async (...lines) => billOf(await indexed({ [MAIN]: jsonl(...lines) }));
const sessionOfLines = async (...lines) => (await indexed({ [MAIN]: jsonl(...lines) })).summaryOf("s");
const costsOfKind = (engine, ...kinds) =>
  engine.callsOf("s").flatMap((call) => (kinds.includes(call.label.kind) ? [engine.prices.costOf(call)] : []));

describe("each call counts once", () => {
  it("when its lines lie apart, and takes the largest", async () => {
    const lines = [
      answer("a", { input: 9, output: 1 }),
      answer("b", { input: 5 }),
      answer("a", { input: 9, output: 70 }),
      answer("a", { input: 9, output: 2 }),
    ];
    expect(await billOfLines(...lines)).toMatchObject({ requests: 2, input: 14, output: 70 });
  });

  it("without a request id", async () => {
    const lines = [null, "", undefined].map((requestId) => answer("a", { input: 9, output: 3 }, { requestId }));
    expect(await billOfLines(...lines)).toMatchObject({ requests: 1, output: 3 });
  });

  it("but a gateway's one id for every call is many calls", async () => {
    const lines = [10, 20, 30].map((input) => answer("same", { input }, { requestId: null }));
    expect(await billOfLines(...lines)).toMatchObject({ requests: 3, input: 60 });
  });

  it("when a side question replays it under a new request id", async () => {
    const engine = await indexed({
      [MAIN]: jsonl(answer("a", { input: 9 })),
      "projects/-shop/s/subagents/agent-aside.jsonl": jsonl(answer("a", { input: 9 }, { requestId: "other" })),
    });
    expect(billOf(engine).requests).toBe(1);
    expect(engine.callsOf("s")).toMatchObject([{ label: { agent: "" } }]);
  });

  it("when a fork copies it, and the parent pays while the fork keeps the context", async () => {
    const copy = answer("a", { input: 900 }, { sessionId: "fork", requestSessionId: "s" });
    const engine = await indexed({
      "projects/-shop/fork.jsonl": jsonl(copy),
      [MAIN]: jsonl(answer("a", { input: 900 })),
    });
    expect(engine.summaryOf("s").totals.requests).toBe(1);
    expect(engine.summaryOf("fork").totals.requests).toBe(0);
    expect(contextOf(engine.summaryOf("fork"))).toBe(900);
  });

  it("and usage nested in progress lines or tool results is no call", async () => {
    const nested = answer("inner", { input: 500 });
    const result = {
      type: "user",
      message: { role: "user", content: [{ tool_use_id: "t", type: "tool_result", content: JSON.stringify(nested) }] },
      toolUseResult: nested,
    };
    expect(
      await billOfLines(answer("a", { input: 9 }), { type: "progress", data: { message: nested } }, result),
    ).toMatchObject({ requests: 1, input: 9 });
  });
});

describe("spend beyond the main thread", () => {
  it("bills an advisor at its own model, and takes the context from the last pass", async () => {
    const iterations = [
      { type: "message", ...usage({ input: 100 }) },
      { type: "advisor_message", model: "claude-haiku-4-5", ...usage({ input: 1_000_000 }) },
      { type: "message", ...usage({ input: 150 }) },
    ];
    const session = await sessionOfLines(answer("a", { input: 250, iterations }));
    expect(contextOf(session)).toBe(150);
    expect(session.totals.requests).toBe(2);
    expect(session.totals.costUsd).toBeCloseTo(1 + (250 * 5) / 1e6, 9);
  });

  it("finds subagents at any depth, and keeps them out of the context and the list", async () => {
    const engine = await indexed({
      [MAIN]: jsonl(answer("a", { input: 100 }), answer("inline", { input: 7 }, { isSidechain: true })),
      "projects/-shop/s/subagents/workflows/w/agent-deep.jsonl": jsonl(answer("b", { input: 20 })),
      "projects/-shop/s/subagents/workflows/w/agent-deep.meta.json": '{"agentType":"Explore"}',
      "projects/-shop/agent-old.jsonl": jsonl(answer("c", { input: 3 }, { isSidechain: true })),
      "projects/-shop/s/tool-results/saved.jsonl": jsonl(answer("d", { input: 9000 })),
    });
    expect([...engine.ledger.sessions.keys()]).toEqual(["s"]);
    expect(contextOf(engine.summaryOf("s"))).toBe(100);
    expect(engine.summaryOf("s").totals).toMatchObject({ requests: 4, input: 130 });
    expect([...engine.ledger.sessions.get("s").agents.values()].map(({ type }) => type)).toContain("Explore");
  });

  it("bills a compaction, whose model is on an earlier line", async () => {
    const call = (attachment) => ({
      type: "attachment",
      attachment: { type: "model_call", source: "compact", ...attachment },
    });
    const engine = await indexed({
      [MAIN]: jsonl(answer("a", { input: 1 })),
      "projects/-shop/s/subagents/model-calls/calls.jsonl.record": jsonl(
        call({ sent: { model: "claude-haiku-4-5" } }),
        call({ came: { requestId: "r", usage: usage({ output: 1_000_000 }) } }),
      ),
    });
    expect(costsOfKind(engine, "compaction")).toEqual([5]);
  });

  it("bills the helper's own calls, which don't make the session active", async () => {
    const line = helperCallLine({
      purpose: "keep-warm",
      session: "s",
      id: "w",
      at: START + 5000,
      model: "claude-haiku-4-5",
      usage: usage({ read: 1_000_000 }),
    });
    const engine = await indexed({ [MAIN]: jsonl(answer("a", { input: 1 })), "loadline/calls.jsonl": line });
    expect(costsOfKind(engine, "handoff", "keep-warm")).toEqual([0.1]);
    expect(engine.summaryOf("s").activeAt).toBe(START);
  });
});

describe("what gateways and crashes write", () => {
  const estimate = (id, input) => answer(id, { input }, { requestId: undefined, message: { stop_reason: null } });
  const final = (id, counts) => answer(id, counts, { requestId: undefined, message: { stop_reason: "end_turn" } });

  it("counts a gateway's estimate and its final counts as one call, however they are read", async () => {
    const lines = [estimate("a", 900), final("a", { input: 100, read: 700, output: 5 })];
    const [source, store] = [new MemorySource({ [MAIN]: jsonl(lines[0]) }), new MemoryStore()];
    await indexed(source, store);
    source.append(MAIN, jsonl(lines[1]));
    const engine = await indexed(source, store);
    await engine.refresh(true);
    for (const each of [engine, await indexed(source)]) {
      expect(billOf(each)).toMatchObject({ requests: 1, input: 100, cacheRead: 700 });
      expect(each.summaryOf("s")).toMatchObject({ startContext: 800, lastRequest: { context: 800 } });
    }
  });

  it("bills an attempt that a fallback took over at its own model, unless it wrote nothing", async () => {
    const pass = (type, model, counts) => ({ type, model, ...usage(counts) });
    const iterations = [
      pass("message", "claude-opus-5", { input: 7 }),
      pass("message", "claude-haiku-4-5", { input: 1_000_000, output: 200_000 }),
      pass("fallback_message", "claude-opus-5", { input: 600_000 }),
    ];
    const engine = await indexed({ [MAIN]: jsonl(answer("a", { input: 600_000, iterations })) });
    expect(billOf(engine)).toMatchObject({ requests: 2, costUsd: 2 + 3 });
    expect(contextOf(engine.summaryOf("s"))).toBe(600_000);
  });

  it("prices a model whose version has a dot", async () => {
    const line = answer("a", { input: 1_000_000 }, { message: { model: "anthropic/claude-haiku-4.5" } });
    expect(billOf(await indexed({ [MAIN]: jsonl(line) })).costUsd).toBe(1);
  });

  it("counts a whole record behind a cut one, a run of NULs or another record", async () => {
    const session = new Transcript().tool("Bash", {}, { result: "x".repeat(5000), counts: { input: 1 } });
    const [call, result, ...replies] = session
      .reply("a", { input: 2 })
      .reply("b", { input: 4 })
      .reply("c", { input: 8 })
      .lines.map((line) => JSON.stringify(line));
    const text = `${call}\n${result.slice(0, 3000)}${replies[0]}\n${result}${replies[1]}\n\0\0\0${replies[2]}`;
    expect(billOf(await indexed({ [session.path]: text })).input).toBe(15);
  });

  it("reads a subagent's transcript under any name", async () => {
    const engine = await indexed({
      "projects/-shop/s/subagents/workflows/w/5b0c.jsonl": jsonl(answer("a", { input: 3 })),
    });
    expect(engine.callsOf("s")).toMatchObject([{ label: { agent: "5b0c" }, input: 3 }]);
  });
});

describe("context", () => {
  it("stays put while old lines are written again, and moves when the clock is set back", async () => {
    const session = new Transcript().prompt("Go").reply("One", { input: 90_000 }).compact();
    const source = new MemorySource(filesOf(session.prompt("More").reply("Two", { input: 20_000 })));
    const engine = await indexed(source);
    const after = async (changed) => {
      source.append(session.path, changed.takeNew());
      await engine.refresh();
      return [contextOf(engine.summaryOf(session.id)), engine.summaryOf(session.id).turnOpen];
    };
    expect(await after(session.bookkeeping(session.lines[0]).bookkeeping(session.lines[1]))).toEqual([20_000, false]);
    expect(await after(session.wait(-3_600_000).reply("Three", { input: 21_000 }))).toEqual([21_000, false]);
  });

  it.each([
    ["All done.", false],
    ["Now the tests:\n", true],
  ])("takes %j without a stop reason to leave the turn open: %s", async (text, isOpen) => {
    const session = new Transcript().prompt("Go").respond([{ type: "text", text }], undefined, null);
    expect((await indexed(new MemorySource(filesOf(session)))).summaryOf(session.id).turnOpen).toBe(isOpen);
  });

  it("notes when the request went out, which is when its cache starts to age", async () => {
    const session = new Transcript().prompt("Go").tool("Bash", {});
    const sentAt = session.at;
    session.wait(80_000).respond([{ type: "thinking" }, { type: "text", text: "Done" }], { input: 99 });
    expect((await indexed(filesOf(session))).summaryOf(session.id).lastRequest.sentAt).toBe(sentAt);
  });

  it("survives an error line and an all-zero copy", async () => {
    const error = answer("e", {}, { message: { model: "<synthetic>" } });
    const session = await sessionOfLines(
      answer("a", { input: 1, write: 20, read: 300, output: 4000 }),
      answer("a", {}),
      error,
    );
    expect(contextOf(session)).toBe(321);
    expect(session.totals.requests).toBe(1);
  });

  it("is unknown from a compaction until the next request, and a replayed boundary counts once", async () => {
    const session = new Transcript().prompt("Go").reply("Done", { input: 150_000 }).compact();
    expect(contextOf((await indexed({ [session.path]: session.text })).summaryOf(session.id))).toBeNull();
    session.reply("Again", { input: 20_000 }).bookkeeping(session.lines.find((line) => line.subtype));
    const summary = (await indexed({ [session.path]: session.text })).summaryOf(session.id);
    expect([contextOf(summary), summary.compactions.length]).toEqual([20_000, 1]);
  });
});

describe("damaged and unusual files", () => {
  const [a, b] = [JSON.stringify(answer("a", { input: 1 })), JSON.stringify(answer("b", { input: 2, note: "\u2028" }))];

  it.each([
    ["a byte order mark", `\uFEFF${a}\n${b}\n`, 0],
    ["CRLF", `${a}\r\n${b}\r\n`, 0],
    ["no last line feed", `${a}\n${b}`, 0],
    ["blank lines", `\n${a}\n \r\n${b}\n\n`, 0],
    [
      "a cut line, a NUL run and a spliced record",
      `${a}\n${b.slice(0, 50)}\n\0\0\0\n${b.slice(0, 9)}${a}\n[1]\n${b}\n`,
      4,
    ],
  ])("reads a file with %s", async (_, text, damaged) => {
    const engine = await indexed({ [MAIN]: text });
    const { problems } = (await engine.diagnostics()).folders.home;
    expect(billOf(engine)).toMatchObject({ requests: 2, input: 3 });
    expect(problems.map(({ lines }) => lines)).toEqual(damaged ? [damaged] : []);
  });

  it("counts a file with no line feed in it as damaged, and reads counts sent as text", async () => {
    const source = new MemorySource({
      "projects/-shop/text.jsonl": b.replace('"input_tokens":2', '"input_tokens":"2"'),
    });
    source.write(MAIN, `${a}\r${a}\r`, 1);
    const engine = await indexed(source);
    expect(billOf(engine).input).toBe(2);
    expect((await engine.diagnostics()).folders.home.problems).toMatchObject([{ path: MAIN, lines: 1 }]);
  });

  it.each([
    ["UTF-16", Buffer.from(`\uFEFF${a}\r\n${b}\r\n`, "utf16le")],
    ["impossible token count", jsonl(answer("a", { input: -5 }), answer("b", { output: 1e12 }))],
  ])("names %s as the cause", async (cause, text) => {
    const { problems } = (await (await indexed({ [MAIN]: text })).diagnostics()).folders.home;
    expect(problems).toEqual([{ path: MAIN, lines: 2, message: expect.stringContaining(cause) }]);
  });

  it("counts in diagnostics the sessions that History counts", async () => {
    const engine = await indexed({
      [MAIN]: a,
      "projects/-shop/gone/subagents/agent-one.jsonl": b,
      "projects/-shop/also-gone/subagents/agent-two.jsonl": jsonl(answer("c", { input: 3 })),
      "projects/-shop/unused.jsonl": jsonl({ type: "user", message: { content: "Hi" }, timestamp: "2026-12-01" }),
    });
    expect(await engine.diagnostics()).toMatchObject({ sessions: 3, requests: 3 });
  });

  it("names a settings.json that it can't read", async () => {
    const { folders } = await (await indexed({ [MAIN]: a, "settings.json": '{"autoCompactWindow": ' })).diagnostics();
    expect(folders.home.problems).toMatchObject([
      { path: "settings.json", message: expect.stringContaining("not valid JSON") },
    ]);
  });

  it("names line types and models that it doesn't know, and never guesses a price", async () => {
    const engine = await indexed({
      [MAIN]: jsonl({ type: "hologram" }, answer("a", { input: 9 }, { message: { model: "claude-opus-9" } })),
    });
    expect(billOf(engine)).toMatchObject({ input: 9, costUsd: 0, unpricedRequests: 1 });
    expect(await engine.diagnostics()).toMatchObject({
      folders: { home: { unknownLineTypes: ["hologram"] } },
      unpricedModels: [{ model: "claude-opus-9", requests: 1 }],
    });
  });
});

describe("a session's title", () => {
  it("is the user's, else the model's, else the first prompt", async () => {
    const session = new Transcript()
      .prompt("<command-name>/clear</command-name>")
      .prompt("Fix   the\ncart")
      .reply("Done");
    const title = async (more = {}) =>
      titleOf((await indexed({ [session.path]: session.text, ...more })).summaryOf(session.id));
    expect(await title()).toBe("Fix the cart");
    session.bookkeeping({ type: "ai-title", aiTitle: "Cart repair" });
    expect(await title()).toBe("Cart repair");
    expect(await title({ [session.path.replace(".jsonl", "/custom-title.json")]: '{"customTitle":"Mine"}' })).toBe(
      "Mine",
    );
  });

  it.each([
    ["Implement the following plan:\n\n# Plan: Split the cart\n\n## Context", "Split the cart"],
    [`https://git.example.com/shop/front/issues/71#${"x".repeat(60)} Find the cause`, "front/issues/71 Find the cause"],
    [`${"word ".repeat(13)}ghp_${"a1B2c3".repeat(6)}`, `${"word ".repeat(13)}[masked]`],
    ["It fails with:\\\nC:\\shop is missing", "It fails with: C:\\shop is missing"],
    ["\u001b[31mRed\u202E txet\u0007", "Red txet"],
  ])("from %j is %j", async (prompt, title) => {
    const session = new Transcript().prompt(prompt).reply("Done");
    expect(titleOf((await indexed(filesOf(session))).summaryOf(session.id))).toBe(title);
  });

  it.each([
    ["/home/dev/conductor/workspaces/shop/lima/.context/attachments/plan.md", "plan.md"],
    ["/tmp/attachments/PR instructions.md (6.5 KB)\n/tmp/attachments/ci.log", "PR instructions.md, ci.log"],
    ["@docs/tax.md @README.md", "tax.md, README.md"],
    ["'C:\\Users\\dev\\cart notes.txt'", "cart notes.txt"],
    ["@src/", "Fix the cart"],
    ["[Image #1] [Image #2]", "Fix the cart"],
    ["[Image: source: /tmp/a.png]", "Fix the cart"],
    ["/Users/dev/Desktop/Screenshot\\ 2027-01-02\\ at\\ 9.41.07\u202fAM.png", "Fix the cart"],
    ["/tmp/attachments/pasted_text_2027-01-02_09-41-07.txt", "Fix the cart"],
    ["@src/a.ts breaks b.ts", "@src/a.ts breaks b.ts"],
    ["@src/ review cart.ts", "@src/ review cart.ts"],
    ["/review a/b.ts", "/review a/b.ts"],
    ["[Image #1] is wrong", "[Image #1] is wrong"],
  ])("is an attached file's name, or else the next prompt: %j", async (prompt, title) => {
    const session = new Transcript().prompt(prompt).reply("Seen").prompt("Fix the cart").reply("Done");
    expect(titleOf((await indexed(filesOf(session))).summaryOf(session.id))).toBe(title);
  });

  it("is a command only if the model answers it", async () => {
    const session = new Transcript()
      .prompt("<command-name>/agents</command-name>")
      .prompt("<local-command-stdout>Dismissed</local-command-stdout>")
      .prompt("<command-name>/review</command-name><command-args>42</command-args>")
      .reply("Done");
    expect(titleOf((await indexed(filesOf(session))).summaryOf(session.id))).toBe("/review 42");
  });

  it("goes with the latest branch, whichever line names it", async () => {
    const session = new Transcript().prompt("Go").reply("Done");
    Object.assign(session, { branch: "release" }).line({ type: "system", subtype: "away_summary" });
    expect((await indexed(filesOf(session))).summaryOf(session.id).branch).toBe("release");
  });

  it("goes with the first working directory", async () => {
    const session = new Transcript({ cwd: "/home/dev/my.app" }).prompt("Go").reply("Done");
    const files = {
      [session.path]:
        session.text + filesOf(new Transcript({ cwd: "/tmp" }).reply("Moved"))["projects/-tmp/session-1.jsonl"],
    };
    expect((await indexed(files)).summaryOf(session.id).cwd).toBe("/home/dev/my.app");
  });
});
