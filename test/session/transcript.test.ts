import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { markdownTreeOf } from "../../src/session/markdown-tree.ts";
import { phraseOf } from "../../src/text/phrase.ts";
import { openSession, wholeTable } from "../support/open-session.ts";
import { START, Transcript } from "../support/transcript.ts";

const LIVENESS = { now: START, isActive: false };
const pageOf = (session, more) =>
  session.ask("transcriptPage", { agent: "", from: 0, size: 900, ...LIVENESS, ...more });
const rowsOf = (page) => page.turns.flatMap(({ rows }) => rows);
const hitsOf = async (session, query) =>
  (await session.ask("search", query)).threads.flatMap(({ agent, rows }) => [...rows].map((at) => `${agent}${at}`));

describe("the transcript", () => {
  it("is cut into turns, each with its tokens", async () => {
    const main = new Transcript()
      .prompt("One<system-reminder>not the user's</system-reminder>")
      .tool("Bash", { command: "ls" }, { counts: { input: 1000, output: 10 } })
      .attachment({ type: "queued_command", prompt: "Meanwhile" })
      .reply("Done", { input: 1500, output: 20 })
      .prompt("<command-name>/review</command-name><command-args>42</command-args>")
      .reply("Fine", { input: 4000, output: 5 });
    const { turns } = await pageOf(await openSession([main]));
    expect(turns).toMatchObject([
      { prompt: "One", next: 4, figures: { context: 1500, growth: 500, totals: { requests: 2, output: 30 } } },
      { prompt: "/review 42", previous: 0, next: null, figures: { context: 4000, growth: 2500 } },
    ]);
    expect(turns[0].rows.map(({ kind, text }) => [kind, text !== null])).toEqual([
      ["prompt", true],
      ["tool", false],
      ["prompt", true],
      ["reply", true],
    ]);
  });

  it("marks a rewound turn, and takes neither a summary nor a compaction's own call for a prompt", async () => {
    const main = new Transcript().prompt("Keep").reply("Kept");
    const fork = main.leaf;
    main.prompt("Undo").reply("Undone").leaf = fork;
    main.prompt("Instead").reply("Done").compact().reply("On");
    const record = main.path.replace(".jsonl", "/subagents/model-calls/calls.jsonl.record");
    const files = { [record]: new Transcript().prompt("Summarise this").text };
    const { turns } = await pageOf(await openSession([main], { files }));
    expect(turns.map(({ prompt, rewound }) => [prompt, rewound])).toEqual([
      ["Keep", false],
      ["Undo", true],
      ["Instead", false],
    ]);
    expect(turns[2].rows.map(({ kind }) => kind)).toEqual(["prompt", "reply", "compaction", "summary", "reply"]);
  });

  it("opens at the end, and finds a request, a tool call, a line and a subagent", async () => {
    const main = new Transcript();
    for (let turn = 0; turn < 100; turn += 1) main.prompt(`Turn ${turn}`).tool("Read", { file_path: `${turn}.ts` });
    const session = await openSession([
      main,
      new Transcript({ agent: "a", at: START + 1e7 }).prompt("Task").reply("Done"),
    ]);
    expect(await pageOf(session, { from: null, size: 30 })).toMatchObject({ from: 180, to: 200, count: 200 });

    const requests = (await session.ask("requests", wholeTable())).rows;
    const tools = (await session.ask("toolCalls", wholeTable(LIVENESS))).rows;
    const find = (address) => session.ask("findRow", address);
    expect(await find({ request: requests[7].id })).toEqual({ agent: "", index: 15 });
    expect(await find({ request: requests[100].id })).toEqual({ agent: "a", index: 1 });
    expect(await find({ tool: tools[8].id })).toEqual({ agent: "", index: 17 });
    expect(await find({ line: main.lines[5].uuid })).toEqual({ agent: "", index: 3 });
    expect(await find({ row: "7" })).toEqual({ agent: "", index: 7 });
    expect(await find({ agent: "a" })).toEqual({ agent: "a", index: 0 });
    for (const key of ["request", "tool", "line", "agent"]) expect(await find({ [key]: "nothing" })).toBeNull();
  });

  it("gives a tool call's input and result on request, and says how much it cut", async () => {
    const main = new Transcript()
      .prompt("Go")
      .tool("Bash", { command: "ls" }, { result: `\u001b[31m${"x".repeat(5000)}` });
    const session = await openSession([main]);
    expect(await session.ask("rowText", { agent: "", index: 1, isWhole: false })).toEqual([
      { name: "command", content: "ls", cut: 0 },
      { name: "Result", content: "x".repeat(4000), cut: 1000 },
    ]);
    expect((await session.ask("rowText", { agent: "", index: 1, isWhole: true }))[1].cut).toBe(0);
  });

  it("reads only what was appended, for the open page and the open search", async () => {
    const main = new Transcript();
    for (let turn = 0; turn < 50; turn += 1)
      main.prompt(`Needle ${turn}`).tool("Read", {}, { result: "x".repeat(20_000) });
    const session = await openSession([main]);
    await pageOf(session);
    expect(await hitsOf(session, "needle")).toHaveLength(50);

    session.bytesRead = 0;
    main.prompt("Needle again");
    await session.save();
    expect(rowsOf(await pageOf(session)).at(-1).text).toMatchObject([{ content: "Needle again" }]);
    expect(await hitsOf(session, "needle")).toHaveLength(51);
    expect(session.bytesRead).toBeLessThan(5000);
  });

  it("starts afresh when the file is rewritten", async () => {
    const main = new Transcript().prompt("Old words").reply("Old reply");
    const session = await openSession([main]);
    expect(await hitsOf(session, "old")).toHaveLength(2);
    session.source.write(main.path, new Transcript().prompt("New").text);
    await session.look();
    expect(rowsOf(await pageOf(session)).map(({ preview }) => preview)).toEqual(["New"]);
    expect(await hitsOf(session, "old")).toEqual([]);
  });

  it("is the same with a byte order mark, CRLF and no last line feed", async () => {
    const main = new Transcript().prompt("Crème brûlée").tool("Read", { file_path: "a" }).reply("Voilà");
    const files = { [main.path]: `\ufeff${main.text.trimEnd().replaceAll("\n", "\r\n")}` };
    const clean = await openSession([main]);
    const saved = await openSession([main], { files, chunkSize: 7 });
    expect(await pageOf(saved)).toEqual(await pageOf(clean));
    expect([await hitsOf(saved, "CRÈME"), await hitsOf(saved, "là")]).toEqual([["0"], ["2"]]);
  });
});

describe("search", () => {
  it("looks in what is shown, folded or not, and in subagents, but not in the format's own words", async () => {
    const main = new Transcript()
      .prompt('Say "hi"\nto C:\\dir')
      .tool("Bash", { command: "grep a.b" }, { result: "lo\u001b[1mud", record: { stdout: "unseen" } })
      .reply("axb");
    const session = await openSession([main, new Transcript({ agent: "a" }).prompt("a.b too")]);
    expect(await hitsOf(session, '"HI" to c:\\')).toEqual(["0"]);
    expect(await hitsOf(session, "a.b")).toEqual(["a0", "1"]);
    expect(await hitsOf(session, "loud")).toEqual(["1"]);
    for (const query of ["unseen", "parentUuid", " ", "("]) expect(await hitsOf(session, query)).toEqual([]);
  });

  it("counts every occurrence as it reads on screen, and still finds what only the source holds", async () => {
    const main = new Transcript()
      .prompt("Run npm test")
      .tool("Bash", { command: "npm test; npm test" }, { result: "> npm test" })
      .reply("Ran `npm` **test**, and [npm test](https://example.com/hidden).\n\n- npm\n- test\n\nnp\n\nm test");
    const session = await openSession([main]);
    const countsOf = async (query) => [...(await session.ask("search", query)).threads[0].counts];
    expect(await countsOf("NPM tést")).toEqual([1, 3, 3]);
    expect(await countsOf("hidden")).toEqual([1]);
  });

  it("goes on past a tool's input that is nested a hundred thousand deep", async () => {
    const main = new Transcript().prompt("Go").tool("Odd", { note: "needle", deep: "DEEP" }).reply("A needle");
    const text = main.text.replace('"DEEP"', "[".repeat(100_000) + "]".repeat(100_000));
    expect(await hitsOf(await openSession([main], { files: { [main.path]: text } }), "needle")).toEqual(["1", "2"]);
  });

  it("finds what a plain scan finds, however the file grew", () => {
    const words = fc.string({ unit: fc.constantFrom(...'abAé"\\.*😀'), minLength: 1, maxLength: 6 });
    const steps = fc.array(fc.tuple(fc.constantFrom("prompt", "reply"), words, fc.boolean()), { minLength: 1 });
    const property = fc.asyncProperty(
      steps,
      words.map((word) => [...word].slice(0, 2).join("")),
      async (said, query) => {
        const main = new Transcript().prompt("0");
        const session = await openSession([main], { chunkSize: 97 });
        for (const [kind, text, looks] of said) {
          main[kind](text);
          if (looks) await session.save().then(() => hitsOf(session, query));
        }
        await session.save();
        const wanted = said.flatMap(([, text], at) => (phraseOf(query).isIn(text) ? `${at + 1}` : []));
        expect(await hitsOf(session, query)).toEqual(wanted);
      },
    );
    return fc.assert(property, { seed: 4, numRuns: 40 });
  });
});

describe("Markdown", () => {
  const elementsOf = (nodes) =>
    nodes.flatMap((node) => (typeof node === "string" ? [] : [node, ...elementsOf(node.children)]));

  it("keeps lists, code and web links", () => {
    expect(elementsOf(markdownTreeOf("3. **a** `b` [c](https://example.com)\n\n```\n<d>\n```"))).toMatchObject([
      { tag: "ol", start: 3 },
      { tag: "li" },
      { tag: "span" },
      { tag: "strong", children: ["a"] },
      { tag: "code", children: ["b"] },
      { tag: "a", href: "https://example.com" },
      { tag: "pre", children: ["<d>"] },
    ]);
  });

  it.each([
    ["- a\n  b\n- c\nAfter", "ul"],
    ["1. a\n   - b\nAfter", "ol"],
    ["1. a\n  too little indented\n2. b\nAfter", "ol"],
    ["> a\n> b\nAfter", "blockquote"],
    ["| a |\n| - |\n| b |\nAfter", "table"],
  ])("sets the line after %j apart", (text, tag) => {
    expect(markdownTreeOf(text)).toMatchObject([{ tag }, "\n", { tag: "p", children: ["After"] }, "\n"]);
  });

  it("gives no element that loads or runs anything, and no link but to the web", () => {
    const pieces = ["![a](", "[a](", "[a]: ", "[a]", ")", "<", ">", "\n\n", "https://example.com", "javascript:void 0"];
    const more = [
      "data:image/png;base64,AA",
      "#/settings",
      "//example.com",
      "file:///a",
      "<img src=a>",
      "<script>",
      "*",
      "|-|\n",
    ];
    const property = fc.property(fc.string({ unit: fc.constantFrom(...pieces, ...more), maxLength: 12 }), (text) => {
      for (const { tag, href } of elementsOf(markdownTreeOf(text))) {
        expect(tag).toMatch(/^(?:p|span|a|em|strong|br|hr|ul|li|blockquote|heading|table|thead|tbody|tr|th|td)$/);
        if (tag === "a") expect(href).toMatch(/^https:\/\//);
      }
    });
    fc.assert(property, { seed: 4, numRuns: 1500 });
  });
});
