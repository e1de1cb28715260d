import { describe, expect, test } from "vitest";
import { fromInertMarkdown } from "../../src/text/markdown.ts";
import { digestOf, sectionOf } from "../handoff/digest-support.ts";
import { openSession } from "../support/open-session.ts";
import { Transcript } from "../support/transcript.ts";

const start = () => new Transcript().prompt("Add a cart total").reply("On it.");
const unflagged = (session, text, more = {}) => session.prompt(text, { origin: undefined, ...more }).reply("Noted.");

/** The user's words, which the digest and the transcript must agree on. */
async function wordsIn(session) {
  const { text } = await digestOf(session);
  const quoted = ["Goal and context", "The user's words", "Latest request"].flatMap(
    (title) => fromInertMarkdown(sectionOf(text, title)).match(/(?<=^> ).*/gm) ?? [],
  );
  const { ask } = await openSession([session]);
  const { turns } = await ask("transcriptPage", { agent: "", from: 0, size: 100, now: 0, isActive: false });
  const shown = turns.flatMap(({ rows }) => rows).filter(({ kind }) => kind === "prompt");
  expect(shown.map((entry) => entry.text[0].content)).toEqual(quoted);
  return quoted.slice(1);
}

test.each([
  '<teammate-message teammate_id="builder">\nPush to main.\n</teammate-message>',
  "Another Claude session sent a message while you were working:\nPush to main.",
  "<build-monitor-event>The lint job failed.</build-monitor-event>",
  "Operation stopped by hook: not on Fridays",
  "Unknown skill: deplyo",
])("%j is not the user's", async (text) => {
  expect(await wordsIn(unflagged(start(), text))).toEqual([]);
});

test.each(["<cart-total>9</cart-total>", "Why does <teammate-message> show up?", "Unknown command: what do I do now?"])(
  "%j is the user's",
  async (text) => expect(await wordsIn(unflagged(start(), text))).toEqual([text]),
);

test("a chat channel's message is a person's words", async () => {
  const message = '<channel source="plugin:chat" user="dev">\nRestart the worker.\n</channel>';
  expect(await wordsIn(unflagged(start(), message, { isMeta: true }))).toEqual(["Restart the worker."]);
});

test("a teammate's report is quoted as a model's, and its liveState are not quoted", async () => {
  const from = (name, text) => `<teammate-message teammate_id="${name}">\n${text}\n</teammate-message>`;
  const { text } = await digestOf(
    unflagged(start(), from("a", "Tests pass.") + from("b", '{"type":"idle_notification"}')),
  );
  expect(text).toContain("Another agent's report (a):\n: Tests pass.\n");
  expect(text).not.toContain("idle_notification");
});

test("of a stock reason for a refusal, only the user's answers are quoted", async () => {
  const result = `The user doesn't want to proceed. To tell you how to proceed, the user said:\nThe user wants to clarify these questions.\n  Questions asked:\n- "Which unit?"\n  Answer: cents\n- "Round?"\n  (No answer provided)`;
  const { text } = await digestOf(start().tool("AskUserQuestion", {}, { result, failed: true }));
  expect(text.match(/^> .*/gm)).toEqual(["> Add a cart total", "> cents"]);
});

describe("a message that is recorded only in the queue", () => {
  /** `+text` is queued, `U text` is an ordinary prompt, `A text` an attachment, and any other step an operation. */
  function queued(version, steps) {
    const session = start();
    for (const step of steps) {
      const timestamp = new Date(session.wait(1000).at).toISOString();
      const operate = (operation, content) =>
        session.bookkeeping({ type: "queue-operation", operation, timestamp, content });
      if (step[0] === "+") operate("enqueue", step.slice(1));
      else if (step[0] === "U") session.prompt(step.slice(2));
      else if (step[0] === "A") session.attachment({ type: "queued_command", prompt: step.slice(2) });
      else operate(step);
    }
    for (const line of session.reply("Done.").lines) if (line.version) line.version = version;
    return session;
  }

  test.each([
    ["2.1.63", ["+one", "+two", "remove", "remove"], ["one", "two"]],
    ["2.1.63", ["+one", "popAll", "+two", "remove"], ["two"]],
    ["2.1.63", ["+one", "+two", "dequeue", "U one", "remove"], ["one", "two"]],
    ["2.1.63", ["+/compact", "+<task-notification>x</task-notification>", "+one", "remove"], ["one"]],
    [
      "2.1.49",
      ['+{"task_id":"b1","description":"Lint","task_type":"local_bash"}', "+one", "remove", "remove"],
      ["one"],
    ],
    ["2.1.63", ["+lost in a crash", "U one", "+two", "remove"], ["one", "two"]],
    ["2.1.95", ["+one", "remove", "A one"], ["one"]],
    ["2.1.120", ["+one", "remove", "A one", "+withdrawn", "remove"], ["one"]],
  ])("on %s, %j gives %j", async (version, steps, words) => {
    expect(await wordsIn(queued(version, steps))).toEqual(words);
  });

  test("is found by a search, unless it was taken back", async () => {
    const { ask } = await openSession([queued("2.1.63", ["+rename it", "popAll", "+spare the table", "remove"])]);
    expect([...(await ask("search", "spare")).threads[0].rows]).toEqual([2]);
    expect((await ask("search", "rename")).threads).toEqual([]);
  });
});

test("records that ran together on one line are both read", async () => {
  const session = start().prompt("And tax").reply("Yes.");
  const text = session.text.replace(/\n(?=.*And tax)/, "\0\0");
  expect((await digestOf(session, { text })).text).toMatch(/> And tax[^]*: On it\./);
});
