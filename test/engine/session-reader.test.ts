import { expect, it } from "vitest";
import { MemorySource } from "../support/memory-source.ts";
import { SessionReader } from "../../src/engine/session-reader.ts";
import { Transcript } from "../support/transcript.ts";

function prompts() {
  const seen = [];
  return { said: { seen, add: (event, place) => event.kind === "prompt" && seen.push({ text: event.text, place }) } };
}

it.each(["utf8", "utf16le"])(
  "folds each line of a %s file once, and starts afresh when it is rewritten",
  async (encoding) => {
    const session = new Transcript().prompt("最初");
    const source = new MemorySource({}, 50);
    const reader = new SessionReader(source, "home", prompts);
    const read = async (text) => {
      source.write(session.path, Buffer.from(`\uFEFF${text}`, encoding));
      return (await reader.catchUp([session.path])).said.seen;
    };
    const first = await read(session.text);
    const second = await read(session.prompt("Next").text);
    expect(second).toBe(first);
    expect(second.map(({ text }) => text)).toEqual(["最初", "Next"]);
    expect(await reader.eventAt(second[1].place)).toMatchObject({ text: "Next" });
    expect((await read(session.text.replace("Next", "Rewritten"))).map(({ text }) => text)).toEqual([
      "最初",
      "Rewritten",
    ]);
  },
);
