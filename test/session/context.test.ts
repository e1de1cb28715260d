import { sum } from "d3-array";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { sizeOf } from "../../src/basics/context.ts";
import { turnsUntil } from "../../src/session/labels.ts";
import { explained, openSession, wholeTable } from "../support/open-session.ts";
import { forAllAsync } from "../support/runs.ts";
import { Transcript, usage } from "../support/transcript.ts";

const text = (length) => "x".repeat(length);
const at = (context, output = 0) => ({ write: context, output });
const itemsIn = async ({ ask }) => (await ask("contextItems", wholeTable({ cwd: "" }))).rows;
const read = (file_path) => ["Read", { file_path }];
const definition = (name, length) => ({ name, schema: { name, description: text(length) } });
const snapshot = (tools) => ({ type: "prompt_snapshot", systemPrompt: [text(6000)], ...(tools && { tools }) });

/** The current client's opening, at three characters a token. */
function opening() {
  const files = [
    { path: "/home/dev/shop/CLAUDE.md", content: text(6000) },
    { path: "/home/dev/.claude/CLAUDE.md", content: text(3000) },
  ];
  const tools = [definition("Read", 2968), definition("Workflow", 8964), definition("mcp__db__query", 5958)];
  return new Transcript()
    .prompt("Go")
    .attachment({ type: "instructions", files }, text(9000))
    .attachment({ type: "skill_listing", content: text(2900) }, text(3000))
    .attachment({ type: "mcp_instructions_delta", addedNames: ["my.tickets"], addedBlocks: [text(10)] }, text(1500))
    .attachment({ type: "hook_success", hookName: "Stop", content: "Not sent, since it has no text" })
    .attachment(snapshot())
    .tool(...read("/home/dev/shop/a.js"), { result: text(3000), counts: at(12_513, 100) })
    .attachment(snapshot(tools));
}

describe("the split", () => {
  it("gives an old transcript one start-up row, and shares each growth by size", async () => {
    const transcript = new Transcript().prompt(text(264));
    const calls = ["Read", "Bash"].map((name) => ({ type: "tool_use", id: name, name, input: {} }));
    const results = [
      { type: "tool_result", tool_use_id: "Read", content: text(9000) },
      { type: "tool_result", tool_use_id: "Bash", content: text(3000) },
    ];
    transcript.respond(calls, at(20_000, 200), "tool_use").line({ type: "user", message: { content: results } });
    const { parts } = await explained(transcript.reply("Done", at(24_200, 50)));
    expect(parts).toEqual({
      "Start-up": 19_900,
      "Your messages": 100,
      "Tool calls": 200,
      "Read results": 2994,
      "Bash results": 1006,
    });
  });

  it("reads the system prompt, tools, MCP, memory and skills from what the client recorded", async () => {
    const { parts, item } = await explained(opening().reply("Done", at(13_613)));
    expect(parts).toEqual({
      "System prompt": 2000,
      Tools: 4000,
      "MCP db": 2000,
      "MCP my_tickets": 500,
      "Memory files": 3000,
      Skills: 1000,
      "Your messages": 13,
      "Tool calls": 100,
      "Read results": 1000,
    });
    expect([item("CLAUDE.md").tokens, item("/home/dev/.claude/CLAUDE.md").tokens]).toEqual([2000, 1000]);
  });

  it("keeps the tools in the start-up row until they are recorded", async () => {
    const { parts } = await explained(new Transcript().prompt("Go").attachment(snapshot()).reply("Hi", at(10_000)));
    expect(parts).toEqual({ "Start-up": 7987, "System prompt": 2000, "Your messages": 13 });
  });

  it("shows growth that nothing accounts for as its own row", async () => {
    const transcript = new Transcript().prompt("Go").reply("Hi", at(20_000, 10)).prompt(text(264));
    const { parts } = await explained(transcript.reply("Hi", at(25_110)));
    expect(parts.Unexplained).toBe(5000);
  });

  it("gives unrecorded thinking the rest of the output count, and drops it first when the context shrinks", async () => {
    const blocks = [
      { type: "thinking", thinking: "" },
      { type: "text", text: text(264) },
    ];
    const start = () => new Transcript().prompt("Go").respond(blocks, at(20_000, 5100)).prompt(text(264));
    const kept = await explained(start().reply("Hi", at(25_200)));
    expect([kept.item("Thinking about “Go”").tokens, kept.item("Replies to “Go”").tokens]).toEqual([5000, 100]);
    const stripped = await explained(start().reply("Hi", at(20_200)));
    expect(stripped.parts).toEqual({ "Start-up": 19_987, "Your messages": 113, Replies: 100 });
  });

  it("takes a loss from the oldest tool results", async () => {
    const transcript = new Transcript()
      .prompt("Go")
      .tool(...read("old"), { result: text(30_000), counts: at(20_000) })
      .tool(...read("new"), { result: text(30_000), counts: at(30_000) })
      .reply("Hi", at(40_000))
      .reply("Hi", at(30_000));
    const { item } = await explained(transcript);
    expect([item("Read old"), item("Read new").tokens]).toEqual([undefined, 10_000]);
  });

  it("gives what a tool search loads to that search", async () => {
    const transcript = new Transcript()
      .prompt("Go")
      .tool("ToolSearch", { query: "q" }, { result: "", counts: at(20_000) });
    expect((await explained(transcript.reply("Hi", at(23_000)))).parts["ToolSearch results"]).toBe(3000);
  });

  it("leaves out subagents and a line that was written twice", async () => {
    const transcript = opening();
    transcript.lines.push(...transcript.lines.slice(0, 3));
    const agent = new Transcript({ agent: "a1" }).prompt(text(9000)).tool("Workflow", {}, { counts: at(90_000) });
    const { parts, item } = await explained([transcript.reply("Done", at(13_613)), agent]);
    expect(parts).toEqual((await explained(opening().reply("Done", at(13_613)))).parts);
    expect(item("Workflow tool").neverUsed).toBe(false);
  });

  it("pairs a result with a call that was written after it", async () => {
    const swapped = new Transcript().prompt("Go").tool(...read("a"), { result: text(30_000), counts: at(20_000, 50) });
    swapped.lines.push(...swapped.lines.splice(-2).toReversed());
    const { parts } = await explained(swapped.reply("Hi", at(30_050)));
    expect(parts).toEqual({ "Start-up": 19_987, "Your messages": 13, "Tool calls": 50, "Read results": 10_000 });
  });

  it("lists every item, sorted and filtered", async () => {
    const { items } = await explained(opening().reply("Done", at(13_613)));
    const page = await items({ sort: { column: "tokens", descending: false }, filter: "memory" });
    expect(page.rows.map(({ name }) => name)).toEqual(["/home/dev/.claude/CLAUDE.md", "CLAUDE.md"]);
  });

  it("weighs wide characters as three", () => {
    expect([sizeOf(text(900)), sizeOf("語".repeat(900)), sizeOf("")]).toEqual([900, 2700, 0]);
  });
});

describe("compactions and rewinds", () => {
  it("keeps only the setup, the summary and preserved lines", async () => {
    const transcript = opening().reply("Kept", at(13_613, 40));
    const preserved = transcript.leaf;
    transcript.compact({ summary: text(2964) });
    transcript.lines.at(-2).compactMetadata.preservedMessages = { uuids: [preserved] };
    const { parts } = await explained(transcript.reply("Next", at(9040)));
    expect(parts).toEqual({
      "System prompt": 2000,
      Tools: 4000,
      "MCP db": 2000,
      "Compaction summary": 1000,
      Replies: 40,
    });
  });

  it("keeps the summary where the context is smaller than the start-up seemed to be", async () => {
    const transcript = new Transcript()
      .prompt("Go")
      .reply("Hi", at(90_000))
      .compact({ summary: text(8964) });
    const { parts } = await explained(transcript.reply("Next", at(25_000)).reply("Less", at(24_000)));
    expect(parts).toEqual({ "Start-up": 21_000, "Compaction summary": 3000 });
  });

  it("gives a compaction's before, after and cost", async () => {
    const transcript = new Transcript()
      .prompt("Go")
      .reply("Hi", at(100_000))
      .compact({ before: 101_000, summary: "So far." });
    const writer = new Transcript({ agent: "acompact-1", at: transcript.at - 3000 }).reply("S", {
      read: 100_000,
      output: 2000,
    });
    const answers = await explained([transcript.reply("Next", { read: 15_000, write: 10_000 }), writer]);
    const [compaction] = await answers.compactions();
    expect(compaction).toMatchObject({ before: 101_000, after: 25_000, summaryCost: { costUsd: 0.1 } });
    expect(compaction.rebuildUsd).toBeCloseTo(0.0575, 9);
  });

  it("knows no size after a compaction that another followed at once", async () => {
    const transcript = new Transcript().prompt("Go").reply("Hi", at(100_000)).compact().compact();
    const compactions = await (await explained(transcript.reply("Next", at(25_000)))).compactions();
    expect(compactions.map(({ after }) => after)).toEqual([null, 25_000]);
  });

  it("drops a rewound turn once a request has measured the new branch, and still charges for it", async () => {
    const transcript = new Transcript().prompt("Go").reply("Hi", at(20_000));
    const fork = transcript.leaf;
    transcript
      .prompt("Wrong")
      .tool(...read("big"), { result: text(90_000), counts: at(20_010) })
      .reply("Hi", at(50_010));
    transcript.leaf = fork;
    transcript.prompt("Right");
    expect((await explained(transcript)).details.total).toBe(50_010);
    const { parts, item } = await explained(transcript.reply("Hi", at(20_010)));
    expect(parts).toEqual({ "Start-up": 19_987, "Your messages": 23 });
    expect(item("Start-up").carry.requests).toBe(4);
  });
});

it("follows the last request when two terminals share a session", async () => {
  const transcript = new Transcript().prompt("Go").reply("Hi", at(20_000));
  const shared = transcript.leaf;
  const first = transcript.prompt("One").tool(...read("a"), { result: text(30_000), counts: at(20_010) }).leaf;
  Object.assign(transcript, { leaf: shared }).prompt(text(9000)).reply("Hi", at(23_000));
  const { parts } = await explained(Object.assign(transcript, { leaf: first }).reply("Hi", at(30_010)));
  expect(parts).toEqual({ "Start-up": 19_987, "Your messages": 23, "Read results": 10_000 });
});

describe("what an item costs to carry", () => {
  const session = (model) =>
    new Transcript({ model })
      .prompt("Go")
      .tool(...read("a"), { result: text(30_000), counts: { write: 20_000 } })
      .reply("1", { read: 20_000, write: 10_000 })
      .reply("2", { read: 30_000 })
      .reply("3", { write: 30_000 });

  it("is its write, each read and each rebuild, and all items together are the session's input bill", async () => {
    const { item, details, session: facts } = await explained(session("claude-opus-5"));
    expect(item("Read a").carry).toMatchObject({ requests: 3, tokens: 30_000 });
    expect(item("Read a").carry.costUsd).toBeCloseTo((10_000 * (6.25 + 0.5 + 6.25)) / 1e6, 9);
    expect(sum(details.items, ({ carry }) => carry.costUsd)).toBeCloseTo(facts.totals.costUsd, 9);
  });

  it("leaves out what a fork's parent paid", async () => {
    const parent = session("claude-opus-5");
    const { item } = await explained([parent.fork("fork").reply("4", { read: 30_000 }), parent]);
    expect(item("Read a").carry.costUsd).toBeCloseTo((10_000 * 0.5) / 1e6, 9);
  });

  it("follows a change of prices while the session is open", async () => {
    const open = await openSession([session("acme-1")]);
    const costAt = async (prices) => {
      open.engine.setPrices(prices);
      await open.look();
      return (await itemsIn(open)).find(({ name }) => name === "Read a").carry.costUsd;
    };
    expect(await costAt({})).toBe(0);
    const rates = { input: 1, cacheWrite5m: 1, cacheWrite1h: 1, cacheRead: 1, output: 1 };
    expect(await costAt({ "acme-1": rates })).toBeCloseTo(0.03, 9);
  });

  it("is unpriced for an unknown model", async () => {
    expect((await explained(session("acme-1"))).item("Read a").carry).toMatchObject({
      requests: 3,
      unpricedRequests: 3,
    });
  });

  it("starts again at a compaction, except for what the client loads again", async () => {
    const memory = [{ type: "instructions", files: [{ path: "m.md", content: "m" }] }, text(3000)];
    const transcript = new Transcript()
      .prompt("Go")
      .attachment(...memory)
      .reply("1", at(20_000, 9))
      .reply("2", at(29_000));
    transcript
      .compact()
      .attachment(...memory)
      .reply("3", at(30_000));
    const { item } = await explained(transcript);
    expect([item("m.md").carry.requests, item("Unexplained").carry.requests]).toEqual([3, 1]);
  });
});

it("flags repeated reads, and tools and servers that were never used", async () => {
  const transcript = opening()
    .tool(...read("/home/dev/shop/a.js"), { result: text(3000), counts: at(13_613) })
    .tool(...read("/home/dev/shop/b.js"), { failed: true, counts: at(14_613) })
    .tool(...read("/home/dev/shop/b.js"), { counts: at(14_620) })
    .tool("mcp__db__query", {}, { counts: at(14_630) });
  const { details } = await explained(transcript);
  expect(details.items.filter(({ reads }) => reads === 2).map(({ name }) => name)).toEqual(["Read a.js", "Read a.js"]);
  expect(details.items.filter(({ neverUsed }) => neverUsed).map(({ name }) => name)).toEqual([
    "Workflow tool",
    "MCP server my_tickets",
  ]);
  // The others have cost less than five cents so far.
  expect(details.findings.map((finding) => finding.text)).toEqual(["Never used: Workflow."]);

  for (let request = 0; request < 20; request += 1) transcript.reply("", at(14_640));
  expect((await explained(transcript)).details.findings.map((finding) => finding.text)).toEqual([
    "Never used: Workflow.",
    "Read more than once: a.js ×2.",
    "Never used: my_tickets.",
  ]);
});

it("takes another part of a file for no repeat, and tells files of one name apart", async () => {
  const transcript = new Transcript().prompt("Implement the following plan:\n\n# Plan: Mend the cart\n\nFirst, look.");
  const reads = [
    ["api/a.js", { offset: 1, limit: 400 }],
    ["api/a.js", { offset: 390, limit: 300 }],
    ["api/a.js", { offset: 900 }],
    ["api/a.js", { offset: 100, limit: 200 }],
    ["web/a.js", {}],
    ["web/a.js", { offset: 5000, limit: 50 }],
  ];
  let size = 10_000;
  for (const [index, [file, lines]] of reads.entries()) {
    const tokens = 60_000 - 8000 * index;
    const input = { file_path: `/home/dev/shop/${file}`, ...lines };
    transcript.tool("Read", input, { result: text(3 * tokens), counts: at(size) });
    size += tokens;
  }
  const { details } = await explained(transcript.reply("", at(size)));
  expect(details.items.filter(({ file }) => file).map((item) => item.reads)).toEqual([2, 0, 0, 2, 2, 2]);
  expect(details.findings.at(-1).text).toBe("Read more than once: api/a.js ×2, web/a.js ×2.");
  expect(details.items.map(({ name }) => name)).toContain("“Mend the cart”");
});

it("ranks the categories, one for all the results of an MCP server, and says what to do about the first", async () => {
  const transcript = new Transcript()
    .prompt("Go")
    .tool("mcp__db__query", {}, { result: text(90_000), counts: at(1000) })
    .tool("mcp__db__schema", {}, { result: text(30_000), counts: at(31_000) })
    .tool("Bash", {}, { result: text(6000), counts: at(41_000) })
    .reply("Done", at(43_000));
  const { details, items } = await explained(transcript);
  expect(details.categories.slice(0, 3).map(({ name }) => name)).toEqual([
    "MCP db results",
    "Bash results",
    "Start-up",
  ]);
  expect(details.findings).toMatchObject([
    { advice: expect.stringContaining("subagent"), carry: details.categories[0].carry },
  ]);
  expect((await items({ group: "MCP db results" })).rows.map(({ tokens }) => tokens)).toEqual([30_000, 10_000]);
});

it("takes the pace from whole turns, with neither start-up nor a compaction in it", async () => {
  const transcript = new Transcript().prompt("1").reply("", at(50_000));
  expect((await explained(transcript)).details.pace).toBeNull();
  transcript.prompt("2").reply("", at(60_000)).prompt("3").reply("", at(70_000)).compact();
  transcript.reply("", at(57_000)).reply("", at(67_000));
  const { details } = await explained(transcript);
  expect(details.pace).toEqual({ lastTurn: 20_000, perTurn: 15_000, turns: 2 });
  expect([150_000, 60_000].map((limit) => turnsUntil(limit, details.total, details.pace))).toEqual([5, null]);
});

it("takes a ! command for a turn, as the transcript does", async () => {
  const transcript = new Transcript().prompt("Go").reply("", at(50_000)).reply("", at(60_000));
  transcript.prompt("<bash-input>ls</bash-input>", { origin: undefined }).reply("", at(60_080));
  expect((await explained(transcript)).details.pace).toMatchObject({ lastTurn: 80, turns: 2 });
});

describe("whatever happened", () => {
  const steps = {
    prompt: (t, size) => t.prompt(text(size + 1)),
    reply: (t, size, context) => t.reply(text(size), at(context, size)),
    think: (t, size, context) => t.respond([{ type: "thinking", thinking: "" }], at(context, size), null),
    tool: (t, size, context) => t.tool(...read(`f${size % 3}`), { result: text(size), counts: at(context, 30) }),
    compact: (t, size) => t.compact({ summary: text(size) }),
    rewind: (t, size) => Object.assign(t, { leaf: t.lines[size % t.lines.length].uuid }).prompt("Again"),
    snapshot: (t, size) => t.attachment(snapshot(size % 2 ? [definition("Read", size)] : undefined)),
    skills: (t, size) => t.attachment({ type: "skill_listing", content: text(size) }, size % 2 ? text(size) : ""),
    streamed(t, size, context) {
      const blocks = [
        { type: "thinking", thinking: "" },
        { type: "text", text: text(size) },
      ];
      t.respond(blocks, at(context, size));
      if (size % 2) t.lines.at(-2).message.usage.output_tokens = 1;
    },
    passes: (t, size, context) =>
      t.reply("", { ...at(2 * context, size), iterations: [{ type: "message", ...usage(at(context)) }] }),
  };
  const context = fc.integer({ min: 1, max: 50_000 });
  const step = fc.tuple(fc.constantFrom(...Object.keys(steps)), fc.nat(5000), context);
  const stories = fc.array(step, { maxLength: 30, size: "max" });
  function told(story) {
    const transcript = new Transcript().prompt("Go");
    for (const [name, ...sizes] of story) steps[name](transcript, ...sizes);
    return transcript;
  }

  it("is the same read line by line as read at once", async () => {
    const split = async (session) => [
      (await session.ask("contextDetails", { cwd: "" }))?.pace,
      (await itemsIn(session)).map(({ name, tokens, carry }) => [
        name,
        tokens,
        carry.tokens,
        Math.round(carry.costUsd * 1e6 + 0.123),
      ]),
    ];
    await forAllAsync({ seed: 1, numRuns: 100 }, stories, async (story) => {
      const transcript = told(story);
      const [first, ...later] = transcript.text.split(/(?<=\n)/);
      const whole = await openSession([transcript]);
      const growing = await openSession([transcript], { files: { [transcript.path]: first } });
      growing.open.longestSplitAgain = 0;
      for (const line of later) {
        growing.source.append(transcript.path, line);
        await growing.look();
        await split(growing);
      }
      expect(await split(growing)).toEqual(await split(whole));
    });
  });

  it("sums exactly to the measured context", async () => {
    await forAllAsync({ seed: 1, numRuns: 150 }, stories, context, async (story, last) => {
      const transcript = told(story);
      const { details } = await explained(transcript.reply("End", at(last)));
      expect([sum(details.categories, ({ tokens }) => tokens), sum(details.items, ({ tokens }) => tokens)]).toEqual([
        last,
        last,
      ]);
      expect(
        details.items.every(({ tokens, carry }) => Number.isInteger(tokens) && tokens > 0 && carry.costUsd >= 0),
      ).toBe(true);
    });
  });
});
