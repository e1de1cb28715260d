// A cut, a label or a pairing never changes what was said, or who said it.
import { describe, expect, test } from "vitest";
import { blocksOf } from "../../src/handoff/digest-text.ts";
import { keyLines } from "../../src/handoff/digest/commands.ts";
import { joinPhrases, phrasesOf, shorten } from "../../src/handoff/digest/user-words.ts";
import { withoutLineNumbers } from "../../src/transcript/tools/tool-replies.ts";
import { Transcript } from "../support/transcript.ts";
import { digestOf, sectionOf } from "./digest-support.ts";

const REFUSED = "The user doesn't want to proceed with this tool use. To tell you how to proceed, the user said:\n";
const start = () => new Transcript().prompt("Add a cart total");
const textOf = async (session, title) => sectionOf((await digestOf(session)).handoff, title);
const refuse = (session, tool, input, words) => session.tool(tool, input, { result: REFUSED + words, failed: true });

describe("the user's words", () => {
  test.each(["\n\n", "\n"])("keep their closing line whole, before the prose above it (%j)", (gap) => {
    const review = [
      "The totals are worked out again on each render.",
      "That is slow for a cart with many lines, and it will get slower.",
      "A cache in front of the price service would help here.",
      "Its entries must expire within a minute.",
    ].join("\n");
    const own = "Fair point about speed. A cache is the last thing I would add, though. What else is there?";
    const phrases = phrasesOf({ text: review + gap + own });
    const kept = shorten(phrases, 160);
    expect(joinPhrases(phrases, (phrase) => kept.has(phrase))).toBe(
      `The totals are worked out again on each render. […]\nIts entries must expire within a minute.${gap}${own}`,
    );
  });

  const links = ["Home", "Blog", "Jobs", "Help", "Legal"].map((name) => `* [${name}](https://example.com/${name})`);
  test.each([
    [[...links, "* Never miss an offer"].join("\n"), []],
    ["Cookie settings\nDo not sell my personal data", []],
    [`${links.join("\n")}\nNever link to these pages`, ["Never link to these pages"]],
    [`${links[0]}\n* Never link to that page`, ["* Never link to that page"]],
  ])("hold no rule from a pasted page's menu or small print: %j", (text, rules) => {
    expect(phrasesOf({ text }).flatMap((each) => (each.firmness === 2 ? each.text : []))).toEqual(rules);
  });

  test("leave out a CI monitor's event that shares their line", async () => {
    const session = start()
      .reply("Done.")
      .prompt("<ci-monitor-event>A bot says hello</ci-monitor-event>\nSkip that job");
    expect(await textOf(session, "Latest request")).toContain("- Turn 2:\n> Skip that job\n");
  });

  test("are no rule if they only ask, and name the whole of a call that they refuse", async () => {
    const session = refuse(start(), "Bash", { command: "\\\ncd build\nrm -r old" }, "is that safe? 😬");
    expect(await textOf(session.reply("Yes.").prompt("Now add the tax to it"), "The user's words")).toContain(
      '### Earlier requests and answers\n\n- Turn 1, refusing "Bash cd build ⏎ rm -r old":\n> is that safe? 😬',
    );
  });

  test("are called queued when they leave the queue after a finished turn", async () => {
    const session = start().reply("Done.");
    for (const operation of ["enqueue", "dequeue"])
      session.lines.push({ type: "queue-operation", operation, content: "Add the tax" });
    expect(await textOf(session, "Latest request")).toContain("- Turn 1, then queued for Claude:\n> Add the tax");
  });
});

test.each([
  ["2. Translate the checkout page - German first", "", undefined],
  ["2. Round each line, half up, in cents", "", ": 2. Round each line"],
  ["2. Round up the shipping on each line of overseas orders and invoices", "", undefined],
  ["2. sounds right", "", ": 2. Round each line"],
  ["1+2", "", ": 1. Round the total\n: 2. Round each line"],
  ["do 1, 3", "", ": 1. Round the total\n: 3. Show both"],
  ["yes", "", undefined],
  ["yes", "\n\nShall I start?", ": Shall I start?"],
])("%j is paired only with what it answers (%j)", async (answer, closing, said) => {
  const session = start().reply(`1. Round the total\n2. Round each line\n3. Show both${closing}`).prompt(answer);
  expect(/Claude had said:\n([^]*?)\n\n/.exec(await textOf(session, "Latest request"))?.[1]).toBe(said);
});

describe("a check's output", () => {
  const errors = Array.from({ length: 7 }, (_, line) => `cart.go:${line}:1: undefined: total`);
  test("ends in a mark if more errors followed", () => {
    expect(keyLines(errors.join("\n"))).toEqual([...errors.slice(0, 6), "[…]"]);
    expect(keyLines(errors.slice(1).join("\n"))).toEqual(errors.slice(1));
  });

  test("gives its end, and no passing test, for a failure in unknown words", () => {
    const lines = [
      "Exit code 1",
      "  ✓ rounds as expected",
      "Checking style",
      "[warn] cart.ts",
      "[warn] Run the formatter",
    ];
    expect(keyLines(lines.join("\n"))).toEqual([lines[0], ...lines.slice(-2)]);
  });
});

test("a call that was made again and worked is not left standing as stopped", async () => {
  const session = refuse(start(), "mcp__tracker__add", { title: "Totals" }, "file it under Shop");
  expect(await textOf(session, "Where the work stands")).toContain("(stopped by the user)");
  session.tool("mcp__tracker__add", { title: "Shop: totals" });
  expect(await textOf(session, "Where the work stands")).not.toContain("(stopped by the user)");
});

test("an example, or another site's page about a pull request, is no pull request", async () => {
  const stateAfter = (address) => textOf(start().reply(`See ${address}`), "Where the work stands");
  expect(await stateAfter("https://git.example.com/dev/shop/pull/7")).toContain("Pull request last linked");
  expect(await stateAfter("https://bot.example.com/reviews/dev/shop/pull/7")).not.toContain("Pull request");
  expect(await stateAfter("https://github.com/owner/repo/pull/123")).not.toContain("Pull request");
});

test("each agent's report stands under its own name", async () => {
  const reports = {
    ana: "The rounding in `sumLines` drops half cents.",
    bo: "The coupon table lacks an index on `code`.",
  };
  const mail = Object.entries(reports).map(
    ([name, text]) => `<teammate-message teammate_id="${name}">${text}</teammate-message>`,
  );
  const session = start().prompt(mail.join("\n")).tool("Read", { file_path: "cart.ts" }, { result: null });
  const findings = await textOf(session, "Found and decided, oldest first");
  for (const [name, text] of Object.entries(reports))
    expect(findings).toContain(`Another agent's report (${name}):\n: ${text}`);
});

test.each([
  ["1\tport\n2\t80\n     3", "port\n80\n"],
  ["1→port\n2→80", "port\n80"],
  ["port\n80", "port\n80"],
])("a file loses its line numbers and nothing else: %j", (shown, file) => {
  expect(withoutLineNumbers(shown)).toBe(file);
});

test("a tool's output is shown without the backslashes that keep it inert", async () => {
  const { handoff } = await digestOf(start().tool("Bash", { command: "./notes" }, { result: "# Notes\n<b>" }));
  expect(handoff).toContain("| \\# Notes\n| \\<b>");
  expect(blocksOf(handoff)).toContainEqual({ speaker: "tool", text: "# Notes\n<b>" });
});
