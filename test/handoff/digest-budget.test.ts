import fc from "fast-check";
import { expect, test } from "vitest";
import { safeToSend } from "../../src/handoff/claude-call.ts";
import { parseHandoff } from "../../src/handoff/document.ts";
import { estimateTokens } from "../../src/handoff/tokens.ts";
import { Transcript } from "../support/transcript.ts";
import { digestOf, edit, sectionOf } from "./digest-support.ts";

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
  const { text, tokens, leftOut } = await digestOf(longSession(60), { budget: 2500 });
  expect(tokens).toBeLessThanOrEqual(2500);
  expect(text.match(/^> Request \d+ is this one\.$/gm)).toHaveLength(60);
  expect(sectionOf(text, "Files changed").match(/part\d+\.ts/g)).toHaveLength(60);
  expect(leftOut.join("\n")).toMatch(/Claude's replies: \d+ left out/);
  expect(leftOut.join("\n")).not.toContain("User messages");
});

test("no message is dropped or cut short for a long list of edited files", async () => {
  const session = longSession(10, (turn) => `Request ${turn}: ${"and so on ".repeat(40)}to its end.`);
  for (let file = 0; file < 400; file += 1) session.tool("Edit", edit(`src/generated/client${file}.ts`, "a", "b"));
  const { text, factSheet, leftOut } = await digestOf(session, { budget: 2500 });
  expect(text.match(/^> Request \d: (?:and so on ){40}to its end\.$/gm)).toHaveLength(10);
  expect(text).toContain("client399.ts");
  expect(leftOut.join("\n")).toMatch(/Changed files: \d+ left out, of 410/);
  expect(sectionOf(factSheet, "Files changed").match(/^- /gm)).toHaveLength(410);
});

test("long messages leave room to name the edited files", async () => {
  const { text } = await digestOf(
    longSession(12, () => "and so on ".repeat(700)),
    { budget: 4000 },
  );
  expect(sectionOf(text, "Files changed").match(/part\d+\.ts/g)).toHaveLength(12);
});

test("room is passed on until the budget is used, and nothing is cut while there is room", async () => {
  expect((await digestOf(longSession(60), { budget: 20_000 })).tokens).toBeGreaterThan(19_000);
  const prompt = "A long thought. ".repeat(2000).trim();
  const { text, leftOut } = await digestOf(longSession(3).prompt(prompt).prompt("Go on"));
  expect(text).toContain(prompt);
  expect(leftOut).toHaveLength(1);
});

test("a huge paste keeps its ends and its rules, and leaves room for the last failure", async () => {
  const log = "a line of some log\n".repeat(8000);
  const session = new Transcript()
    .prompt(`Look at this:\n${log}Never restart the server.\n${log}What is wrong?`)
    .tool("Bash", { command: "npm test" }, { result: "expected 1999 to be 2000", failed: true });
  const { text, factSheet } = await digestOf(session, { budget: 5000 });
  for (const each of [text, factSheet])
    expect(each).toMatch(/Look at this[^]*Never restart the server[^]*What is wrong\?[^]*expected 1999/);
});

test("an early rule outlasts hundreds of later requests in the fact sheet", async () => {
  const promptOf = (turn) =>
    turn === 5 ? "Never push to main." : `Now keep going with part ${turn}, ${"and so on ".repeat(9)}`;
  const { factSheet } = await digestOf(longSession(300, promptOf, "x "));
  expect(factSheet).toContain("> Never push to main.");
  expect(factSheet).toMatch(/User messages: \d+ left out/);
  expect(factSheet.match(/^- src\/part\d+\.ts$/gm)).toHaveLength(300);
});

test("Japanese is held to the budget at more than a token a character", async () => {
  const { text } = await digestOf(
    longSession(40, (turn) => `${turn}番目の依頼です。`, "合計金額を計算する"),
    { budget: 4000 },
  );
  expect(text.match(/[\u3000-\u9fff]/g).length).toBeLessThan(4000 / 1.2);
  expect(text).toContain("> 39番目の依頼です。");
});

test("output beyond what memory may hold shortens the oldest, and spares the user's words", async () => {
  const session = new Transcript().prompt("Keep this. ".repeat(500).trim());
  for (let step = 0; step < 900; step += 1)
    session.tool("Bash", { command: `./run ${step}` }, { result: `output ${step}\n`.repeat(260) });
  const { text } = await digestOf(session);
  expect(text).toContain("Keep this. ".repeat(499));
  expect(text).toContain("| output 899");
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
    expect(
      digest.text
        .split("\n")
        .filter((line) => !/^(?:[>:|-] |#+ [A-Z]|U\d|Claude|Event|Project|Branch|Lines|$)/.test(line)),
    ).toEqual([]);
    expect(parseHandoff(digest.instant)).toMatchObject({ source: digest.source, factSheet: digest.factSheet });
  };
  await fc.assert(
    fc.asyncProperty(fc.array(anyMove, { maxLength: 25 }), fc.integer({ min: 1000, max: 6000 }), anyText, holds),
    { numRuns: 120, seed: 3 },
  );
});
