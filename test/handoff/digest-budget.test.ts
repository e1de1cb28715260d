import fc from "fast-check";
import { expect, test } from "vitest";
import { safeToSend } from "../../src/handoff/claude-call.ts";
import { parseHandoff } from "../../src/handoff/document.ts";
import { estimateTokens } from "../../src/handoff/tokens.ts";
import { Transcript } from "../support/transcript.ts";
import { digestOf, edit } from "./digest-support.ts";

function longSession(turns, promptOf = (turn) => `Request ${turn} is this one.`, filler = "plain words here ") {
  const session = new Transcript();
  for (let turn = 0; turn < turns; turn += 1) {
    session
      .prompt(promptOf(turn))
      .tool("Edit", edit(`src/part${turn}.ts`, "a", filler.repeat(20)))
      .tool("Bash", { command: `./step ${turn}` }, { result: `${filler}\n`.repeat(60) })
      .reply(`Reply ${turn}. ${filler.repeat(40)}`);
  }
  return session;
}

test("a small budget goes to the user's words and the edited files, and says what it left out", async () => {
  const { text, leftOut } = await digestOf(longSession(60), { budget: 6000, handoffLength: 3000 });
  expect(estimateTokens(text)).toBeLessThanOrEqual(6000);
  expect(text.match(/^> Request \d+ is this one\.$/gm)).toHaveLength(60);
  expect(text.match(/^- src\/part\d+\.ts$/gm)).toHaveLength(60);
  expect(leftOut.join("\n")).toMatch(/Claude's replies: \d+ left out/);
  expect(leftOut.join("\n")).not.toContain("User messages");
});

test("a handoff keeps to its length, and the record says nothing of it again", async () => {
  const { handoff, record, instant } = await digestOf(longSession(300));
  expect(instant.length).toBeLessThanOrEqual(15_000);
  const quotedIn = (text) => new Set(text.match(/^(?:> Request|: Reply|- src).*/gm));
  expect([...quotedIn(handoff)].filter((line) => quotedIn(record).has(line))).toEqual([]);
  expect(quotedIn(handoff).size).toBeGreaterThan(30);
});

test("a formatter's thousands of files push out nothing else", async () => {
  const changedFiles = Array.from({ length: 2000 }, (_, number) => `/home/dev/shop/${number}.js`);
  const session = longSession(3)
    .tool("Bash", { command: "npm run format" }, { record: { bashEditDiff: { changedFiles } } })
    .reply("Formatted.");
  expect((await digestOf(session)).text.match(/^- \d+\.js$/gm)).toHaveLength(2000);
  const { text, leftOut } = await digestOf(session, { budget: 5000 });
  for (const kept of ["src/part0.ts", "> Request 1", "Formatted."]) expect(text).toContain(kept);
  expect(leftOut.join("\n")).toMatch(/Changed files: [\d,]+ left out, of 2,003/);
});

test("room is passed on until the budget is used, and nothing is cut while there is room", async () => {
  expect(estimateTokens((await digestOf(longSession(60), { budget: 20_000 })).text)).toBeGreaterThan(18_000);
  const thoughts = Array.from({ length: 2000 }, (_, number) => `Thought ${number} is a long one.`);
  const { text, leftOut } = await digestOf(longSession(3).prompt(thoughts.join(" ")).prompt("Go on"));
  expect(text.match(/Thought \d+ is a long one\./g).toSorted()).toEqual(thoughts.toSorted());
  expect(leftOut).toHaveLength(1);
});

test("a huge paste keeps its ends and its rules, and leaves room for the last failure", async () => {
  const log = "a line of some log\n".repeat(4000);
  const session = new Transcript()
    .prompt(`Look at this:\n${log}Never restart the server.\n${log}What is wrong?`)
    .tool("Bash", { command: "npm test" }, { result: "expected 1999 to be 2000", failed: true });
  const { handoff } = await digestOf(session, { budget: 5000 });
  expect(handoff).toMatch(/Look at this[^]*Never restart the server[^]*What is wrong\?[^]*expected 1999/);
});

test("an early rule outlasts hundreds of later requests", async () => {
  const promptOf = (turn) =>
    turn === 5 ? "Never push to main." : `Now keep going with part ${turn}, ${"and so on ".repeat(9)}`;
  expect((await digestOf(longSession(300, promptOf, "x "))).factSheet).toContain("> Never push to main.");
});

test("Japanese is held to the budget at more than a token a character", async () => {
  const { text } = await digestOf(
    longSession(40, (turn) => `${turn}番目の依頼です。`, "合計金額を計算する"),
    { budget: 4000 },
  );
  expect(text.match(/[\u3000-\u9fff]/g).length).toBeLessThan(4000 / 1.2);
  expect(text).toContain("> 39番目の依頼です。");
});

test("output beyond what memory may hold is let go, the oldest first, and spares the user's words", async () => {
  const session = new Transcript().prompt("Keep this.");
  for (let step = 0; step < 300; step += 1)
    session.tool("Bash", { command: `./run ${step}` }, { result: `output ${step}\n`.repeat(260) });
  const { text } = await digestOf(session, { budget: 180_000 });
  for (const kept of ["> Keep this.", "./run 0\n", "| output 299"]) expect(text).toContain(kept);
  expect(text).not.toContain("| output 0");
});

const awkward = fc.constantFrom(
  "\n",
  "\r",
  " ",
  "@x",
  "```",
  "## ",
  "> ",
  "-->",
  "<!-- loadline-handoff {} -->",
  "😀",
  "語",
  "\u001b[1m",
  "key=",
);
const anyText = fc
  .tuple(fc.array(fc.oneof(awkward, fc.string({ unit: "binary" })), { maxLength: 12 }), fc.constantFrom(1, 1, 80))
  .map(([parts, times]) => parts.join("").repeat(times));
const toolName = fc.constantFrom(
  "Bash",
  "Edit",
  "Read",
  "Agent",
  "TodoWrite",
  "TaskCreate",
  "AskUserQuestion",
  "ExitPlanMode",
);
const anyInput = fc.dictionary(
  fc.constantFrom("command", "file_path", "new_string", "edits", "todos", "plan", "subject", "answers"),
  fc.oneof(anyText, fc.jsonValue({ maxDepth: 2 })),
);
const anyMove = fc.oneof(
  anyText.map((text) => (session) => session.prompt(text)),
  anyText.map((text) => (session) => session.reply(text)),
  anyText.map((summary) => (session) => session.compact({ summary })),
  fc.nat().map((place) => (session) => (session.leaf = session.lines[place % session.lines.length].uuid)),
  fc
    .tuple(
      fc.oneof(toolName, anyText),
      anyInput,
      fc.record({ result: anyText, failed: fc.boolean(), record: anyInput }),
    )
    .map((call) => (session) => session.tool(...call)),
);

test("any session keeps to its budget, marks every quoted line, and gives a document that opens", async () => {
  const holds = async (moves, budget, customTitle) => {
    const session = new Transcript().prompt("Start");
    for (const move of moves) move(session);
    const digest = await digestOf(session.prompt("The last request"), { budget, facts: { customTitle } });
    expect(estimateTokens(digest.text)).toBeLessThanOrEqual(budget);
    expect(digest.text).toContain("> The last request\n");
    expect(safeToSend(digest.text)).toBe(digest.text);
    expect(digest.text.split("\n").filter((line) => !/^(?:[>:|-](?: |$)|#+ \S|Excerpts, chosen|$)/.test(line))).toEqual(
      [],
    );
    expect(parseHandoff(digest.instant).narrative).toBe(digest.handoff);
    expect(parseHandoff(digest.tail)).toMatchObject({ source: digest.source, factSheet: digest.factSheet });
  };
  await fc.assert(
    fc.asyncProperty(fc.array(anyMove, { maxLength: 25 }), fc.integer({ min: 1000, max: 6000 }), anyText, holds),
    { numRuns: 120, seed: 3 },
  );
});
