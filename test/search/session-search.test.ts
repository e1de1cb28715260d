import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { searchInOrder } from "../../src/search/batches.ts";
import { passagesOf } from "../../src/search/passages.ts";
import { searchSessions } from "../../src/search/session-search.ts";
import { searchTargetsOf } from "../../src/search/targets.ts";
import { phraseOf } from "../../src/text/phrase.ts";
import { eventOf } from "../../src/transcript/events.ts";
import { indexed } from "../support/engine.ts";
import { MemorySource } from "../support/memory-source.ts";
import { filesOf, START, Transcript } from "../support/transcript.ts";

const searchFiles = async (query, files, source = new MemorySource(files)) =>
  (await searchSessions(source, query, [{ paths: Object.keys(files), from: 0 }]))[0];
const hitsIn = async (query, ...transcripts) =>
  (await searchFiles(query, Object.fromEntries(transcripts.map(({ path, text }) => [path, text])))).hits;
const shown = (hits) => hits.map(({ speaker, text }) => `${speaker}: ${text}`);

const refused = (text) =>
  `The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n${text}`;
/** Each way that words get into a transcript. */
const WRITERS = {
  prompt: (session, text) => session.prompt(text),
  reply: (session, text) => session.reply(text),
  command: (session, text) => session.tool("Bash", { command: text }),
  path: (session, text) => session.tool("Read", { file_path: text }),
  "searched folder": (session, text) => session.tool("Grep", { pattern: "}]", path: text }),
  "first argument": (session, text) => session.tool("mcp__shop__find", { filter: [{ type: "text" }], type: text }),
  "later block"(session, text) {
    const { content } = session.reply(text).lines.at(-1).message;
    content.unshift({ type: "thinking", thinking: '"}]\\' }, { text: "So", type: "text" });
    return session;
  },
  plan: (session, text) => session.tool("ExitPlanMode", { plan: text }),
  queued: (session, text) => session.attachment({ type: "queued_command", prompt: text }),
  refusal: (session, text) => session.tool("Bash", {}, { result: refused(text), failed: true }),
  answer: (session, text) =>
    session.tool(
      "AskUserQuestion",
      {},
      { result: "User has answered your questions:", record: { answers: { Which: text } } },
    ),
  note(session, text) {
    session.tool("Bash", {}).lines.at(-1).message.content.push({ type: "text", text });
    return session;
  },
};

/** Other ways to write the same records. */
const SPELLINGS = {
  "a space before each comma between blocks": (json) => json.replaceAll("},{", "} ,{"),
  "a text block's type last": (json) =>
    json.replace(/\{"type":"text",("text":"(?:[^"\\]|\\.)*")\}/g, '{$1,"type":"text"}'),
  "all on one line, and another key first": (json) =>
    `{"type":"mode"}${json.replace(/^\{/gm, '{"a":1,').replaceAll("}\n{", "}{")}`,
};

describe("what is found", () => {
  it.each(Object.keys(SPELLINGS))("is the same with %s", async (spelling) => {
    for (const [kind, write] of Object.entries(WRITERS)) {
      const { path, text } = write(new Transcript(), "Open a tunnel");
      expect((await searchFiles("tunnel", { [path]: SPELLINGS[spelling](text) })).hits, kind).toHaveLength(1);
    }
  });

  it.each(Object.keys(WRITERS))("takes in a %s", async (kind) => {
    const session = WRITERS[kind](new Transcript(), "Open a Túnnel");
    const [{ text, marks, line }, ...more] = await hitsIn("TUNNEL", session);
    expect([text.slice(...marks[0]), more]).toEqual(["Túnnel", []]);
    expect(JSON.stringify(session.lines.find(({ uuid }) => uuid === line))).toContain("Túnnel");
  });

  it("leaves out tools' output, thinking, reminders and the format's own words", async () => {
    const session = new Transcript()
      .prompt("Go <system-reminder>usage</system-reminder>")
      .respond([{ type: "thinking", thinking: "usage" }])
      .tool("Write", { file_path: "a.txt", content: "usage" }, { result: "usage" });
    expect(await hitsIn("usage", session)).toEqual([]);
  });

  it("reads across Markdown, with either slash, and in subagents", async () => {
    const main = new Transcript()
      .reply("## Next\nRun **the** `cart` tests")
      .tool("Edit", { file_path: "C:\\shop\\cart.ts" });
    const agent = new Transcript({ agent: "a1" }).reply("See [the cart](https://example.com/x).");
    expect(shown(await hitsIn("the cart", main, agent))).toEqual([
      "Claude: Run the cart tests",
      "Subagent: See the cart.",
    ]);
    expect((await hitsIn("the cart", agent))[0].agent).toBe("a1");
    expect(shown(await hitsIn("shop/cart", main))).toEqual(["Edit: C:/shop/cart.ts"]);
  });

  it("gives the first three different hits, and a queued message once", async () => {
    const session = new Transcript().bookkeeping({ type: "queue-operation", operation: "enqueue", content: "cart 1" });
    for (const number of [1, 1, 2, 3]) session.prompt(`cart ${number}`);
    const hits = [{ text: "cart 1", line: expect.stringMatching(/^uuid/) }, { text: "cart 2" }, { text: "cart 3" }];
    expect(await searchFiles("cart", { [session.path]: session.text })).toMatchObject({ hits, hasMore: false });
    expect(await searchFiles("cart", filesOf(session.prompt("cart 4")))).toMatchObject({ hits, hasMore: true });
  });

  it("is what a full parse of every line finds, however the text is written or escaped", async () => {
    const pieces = [
      "a",
      "É",
      "e\u0301",
      "K",
      "\u212a",
      "ſ",
      "σ",
      "ς",
      "İ",
      "日",
      "😀",
      " ",
      "\n",
      "\t",
      "/",
      "\\",
      '"',
      "<",
      "*",
      "**",
      "_",
      "`",
      "[",
      "](u)",
      "1.",
      "-",
      "}",
      "abcdefghijklmnop",
      "\u001b[1m",
    ];
    const words = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 12 });
    const escapes = fc.constantFrom(
      (json) => json,
      (json) => json.replace(/[^ -~\n]|[<>&']/g, (one) => `\\u${one.charCodeAt(0).toString(16).padStart(4, "0")}`),
      (json) => json.replaceAll("/", "\\/"),
      (json) => json.replace("}\n{", "}{"),
      (json) => json.replaceAll("}\n{", "}{"),
      (json) => json.replace(/^(.{200}).*"assistant".*\n.*\n/, "$1"),
      (json) => json.replaceAll('"role":"assistant",', ""),
      ...Object.values(SPELLINGS),
      (json) => `\uFEFF${json.replaceAll("\n", "\r\n").trimEnd()}`,
    );
    let found = 0;
    await fc.assert(
      fc.asyncProperty(
        words,
        fc.nat(),
        fc.nat(4),
        fc.constantFrom(...Object.values(WRITERS)),
        escapes,
        async (parts, start, length, write, escape) => {
          const asked = parts.slice(start % parts.length).slice(0, length + 1);
          const query = asked
            .filter((part, place) => place === 0 || !/^[*_`[\]]/.test(part))
            .join("")
            .toUpperCase();
          const session = write(new Transcript().tool("Bash", {}), parts.join(""));
          const origin = { folder: "", file: { role: "session", session: session.id } };
          const passages = session.lines.flatMap((line) => passagesOf(eventOf(line, origin)));
          const isThere = passages.some(({ text }) => phraseOf(query)?.isIn(text));
          const { hits } = await searchFiles(query, { [session.path]: escape(session.text) });
          expect(hits.length > 0).toBe(isThere);
          found += hits.length;
        },
      ),
    );
    expect(found).toBeGreaterThan(20);
  });
});

describe("a snippet", () => {
  const key = `ghp_${"aB3dE6gH9jK2".repeat(3)}`;

  it.each([
    ["beside the match", `Deploy with ${key} today`, "deploy"],
    ["where it is cut", `${key} ${"word ".repeat(3)}deploy`, "deploy"],
    ["that is the match", `Deploy with ${key} today`, key],
    [
      "in a private key",
      `-----BEGIN PRIVATE KEY-----\n${"aB3dE6gH9jK2QmFzZTY0\n".repeat(60)}-----END PRIVATE KEY----- deploy`,
      "deploy",
    ],
  ])("masks a secret %s", async (_, text, query) => {
    const [hit] = await hitsIn(query, new Transcript().prompt(text));
    expect([hit.text.includes("[masked]"), hit.text.includes("gH9jK2")]).toEqual([true, false]);
  });

  it.each([
    ["a message", (session) => session.prompt("The password is Tr0ub4dor77")],
    ["a tool's output", (session) => session.tool("Bash", { command: "env" }, { result: "DB_PASSWORD=Tr0ub4dor77" })],
    ["its file", (session) => session.tool("Read", { file_path: "/shop/.env" }, { result: "DB=Tr0ub4dor77" })],
  ])("masks a secret that only %s gives away", async (_, giveAway) => {
    const session = () => new Transcript().reply("The cart took Tr0ub4dor77 at commit 3fa9c1d07b");
    expect(shown(await hitsIn("cart", session()))).toEqual(["Claude: The cart took Tr0ub4dor77 at commit 3fa9c1d07b"]);
    expect(shown(await hitsIn("cart", giveAway(session())))).toEqual([
      "Claude: The cart took [masked] at commit 3fa9c1d07b",
    ]);
  });

  it.each(["Tr0ub4d!", "Tr0ub4dor+7/7", "Tr0ub4dör77"])("masks %s, however little of it is plain", async (secret) => {
    const session = new Transcript().prompt(`The password is ${secret}`).reply(`The cart took ${secret} today`);
    for (const text of [session.text, session.text.replaceAll("/", "\\/").replaceAll("ö", "\\u00f6")])
      expect(shown((await searchFiles("cart", { [session.path]: text })).hits)).toEqual([
        "Claude: The cart took [masked] today",
      ]);
  });

  it("keeps to the match's own line, without its marks", async () => {
    const table = "| Step | State |\n|---|---|\n| Empty the **cart** on sign-out | `done` |\n| Pay | open |";
    expect(shown(await hitsIn("cart", new Transcript().reply(table)))).toEqual([
      "Claude: Empty the cart on sign-out · done",
    ]);
  });

  it("is one short line around the match", async () => {
    const [{ text }] = await hitsIn(
      "cart",
      new Transcript().reply(`${"before ".repeat(9000)}\u202ecart${" after".repeat(9000)}`),
    );
    expect(text).toMatch(/^…(before ){1,9}cart( after){1,30}…$/);
  });
});

it("reads a file again if it changes under the search, and names one that can't be read", async () => {
  const files = filesOf(new Transcript().prompt("cart"));
  const failing = (times) => ({
    async open(path) {
      const file = await new MemorySource(files).open(path);
      const fail = () => {
        throw new Error("It changed.");
      };
      return (times -= 1) < 0 ? file : { ...file, read: fail };
    },
  });
  expect(await searchFiles("cart", files, failing(2))).toMatchObject({ hits: [{ text: "cart" }], problem: null });
  expect(await searchFiles("cart", files, failing(99))).toMatchObject({ hits: [], problem: "It changed." });
});

it("opens nothing but conversations, whatever it is asked", async () => {
  const { text } = new Transcript().prompt("cart");
  const files = { ".credentials.json": text, "settings.json": text, "projects/a/../../b.jsonl": text };
  expect((await searchFiles("cart", files)).hits).toEqual([]);
});

async function searchHistory(engine, source) {
  const { sessions } = searchTargetsOf(engine);
  const findings = await searchSessions(source, "cart", sessions);
  return findings.flatMap(({ hits }, place) => hits.map(({ text }) => `${sessions[place].id}: ${text}`));
}

it.each([true, false])("finds only a fork's own work once its parent is forgotten (marked: %s)", async (isMarked) => {
  const parent = new Transcript({ id: "parent" });
  for (const number of [1, 2, 3]) parent.prompt(`old cart ${number}`).reply(`old cart reply ${number}`);
  const fork = parent.prompt("unanswered cart").fork("the-fork").prompt("new cart").reply("new cart reply");
  if (!isMarked) for (const line of fork.lines) delete line.requestSessionId;
  const other = new Transcript({ id: "other", at: START - 1e8 }).prompt("a cart").prompt("b cart").reply("Done");
  const source = new MemorySource(filesOf(parent, fork, other));
  const engine = await indexed(source);
  await engine.forget(["parent"]);
  expect(await searchHistory(engine, source)).toEqual([
    "the-fork: new cart",
    "the-fork: new cart reply",
    "other: a cart",
    "other: b cart",
  ]);
});

it("never finds forgotten work, even in a session that goes on", async () => {
  const [kept, dropped] = ["kept", "dropped"].map((id, days) =>
    new Transcript({ id, at: START + days * 1e8 }).prompt("old cart").reply("Done"),
  );
  const source = new MemorySource(filesOf(kept, dropped));
  const engine = await indexed(source);
  const search = () => searchHistory(engine, source);
  expect(await search()).toEqual(["dropped: old cart", "kept: old cart"]);
  await engine.forget(["dropped"]);
  expect(await search()).toEqual(["kept: old cart"]);
  source.write(dropped.path, dropped.prompt("Go on").reply("new cart").text);
  await engine.refresh();
  expect(await search()).toEqual(["dropped: new cart", "kept: old cart"]);
});

it("keeps the sessions' order whichever batch ends first, and starts few that nobody waits for", async () => {
  const targets = Array.from({ length: 500 }, (_, id) => ({ id, folder: id < 5 ? "a" : "b", paths: ["one"] }));
  const [batches, seen] = [[], []];
  const search = (batch) =>
    new Promise((resolve) =>
      setTimeout(
        resolve,
        batches.push(batch) % 3,
        batch.map(({ id }) => ({ found: id })),
      ),
    );
  for await (const results of searchInOrder(targets, search))
    if (seen.push(...results.map(({ found }) => found)) > 50) break;
  expect(seen).toEqual([...seen.keys()]);
  expect(batches.flat().length).toBeLessThan(150);
  expect(batches.filter((batch) => batch[0].folder !== batch.at(-1).folder)).toEqual([]);
});
