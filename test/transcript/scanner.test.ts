import fc from "fast-check";
import { describe, expect, it, vi } from "vitest";
import { emptyFacts } from "../../src/basics/session.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { timeOf } from "../../src/transcript/fields.ts";
import { LineSplitter } from "../../src/transcript/lines.ts";
import { classifyPath } from "../../src/transcript/paths.ts";
import { viewOf } from "../../src/transcript/scan/bytes.ts";
import { freshScanState } from "../../src/transcript/scan/scan-state.ts";
import { Scanner } from "../../src/transcript/scan/scanner.ts";
import { timeBetween } from "../../src/transcript/scan/times.ts";
import { anyLine, anySpelling, lineOfAnyShape } from "../support/any-line.ts";
import { billOf, indexed, jsonl, storedBill } from "../support/engine.ts";
import { MemorySource } from "../support/memory-source.ts";
import { moreRuns } from "../support/runs.ts";

const PATH = "projects/-shop/s.jsonl";
const encode = (text) => new TextEncoder().encode(text);

function scan(bytes, { cuts = [], thorough }) {
  const facts = emptyFacts("s", "home", PATH);
  const scanner = new Scanner({
    folder: "home",
    file: classifyPath(PATH),
    state: freshScanState(),
    facts,
    thorough,
  });
  const ends = [...cuts.map((cut) => cut % (bytes.length + 1)).toSorted((a, b) => a - b), bytes.length];
  for (const [index, end] of ends.entries()) {
    const chunk = bytes.slice(ends[index - 1] ?? 0, end);
    scanner.push(chunk);
    // Real sources reuse their buffer.
    chunk.fill(0);
  }
  const { state, ...found } = scanner.finish(true);
  return { ...found, response: state.response, offset: state.offset, unknownTypes: state.unknownTypes };
}

const skimmed = (bytes, cuts) => scan(bytes, { cuts });

/** The same line with other ids, content and usage. Once it is read, the line itself can take the shortcut. */
function twinOf(line) {
  if (line.type !== "assistant" || !line.message?.usage) return { type: "mode" };
  const message = {
    ...line.message,
    id: "twin",
    content: [{ type: "" }],
    stop_reason: null,
    usage: { input_tokens: 77 },
  };
  return { ...line, parentUuid: "p", uuid: "t", timestamp: "2001", message };
}

const plainly = (lines) => scan(encode(lines.map((line) => `${JSON.stringify(line)}\n`).join("")), { thorough: true });
const figuresOf = ({ calls, facts, agent, response }) => ({ calls, facts, agent, response });

describe("the scanner's shortcuts", () => {
  it("give what a full parse gives, whatever the key order, spacing, escapes and look-alike content", () => {
    const spelled = anyLine.chain((line) => anySpelling(line).map((text) => ({ line, text })));
    const withTwin = ({ line, text }) => `${JSON.stringify(twinOf(line))}\n${text}\n`;
    fc.assert(
      fc.property(fc.array(spelled, { maxLength: 12 }), fc.array(fc.nat(), { maxLength: 6 }), (lines, cuts) => {
        const bytes = encode(lines.map(withTwin).join(""));
        expect(figuresOf(skimmed(bytes, cuts))).toEqual(
          figuresOf(plainly(lines.flatMap(({ line }) => [twinOf(line), line]))),
        );
      }),
      moreRuns(4),
    );
  });

  it("give it with any JSON in any field", () =>
    fc.assert(
      fc.property(fc.array(fc.oneof(anyLine, lineOfAnyShape), { maxLength: 8 }), (made) => {
        const lines = made.flatMap((line) => [twinOf(line), line]);
        const bytes = encode(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
        expect(figuresOf(skimmed(bytes))).toEqual(figuresOf(plainly(lines)));
      }),
      moreRuns(4),
    ));

  it("give it for a line that differs from the one before only in its counts", () =>
    fc.assert(
      fc.property(anyLine, fc.array(fc.nat(), { minLength: 1 }), (line, counts) => {
        let place = 0;
        const recounted = JSON.stringify(line).replace(/(?<=_tokens":)\d+/g, () => counts[place++ % counts.length]);
        const bytes = encode(`${recounted}\n${JSON.stringify(line)}\n${recounted}\n`);
        expect(skimmed(bytes)).toEqual(scan(bytes, { thorough: true }));
      }),
      moreRuns(4),
    ));

  it("read a time as the full parse does, in whatever hour and form the one before was", () => {
    const time = fc.tuple(
      fc.constantFrom("2027-01-02T08:", "2027-01-02T24:", "2027-02-31T23:", "2027-13-01T00:", "9999-01-01T00:"),
      fc.stringMatching(/^[0-6x][09][:.][0-6][09][:.][0-9x]{2,4}(?:Z|z|\+01:00)$|^[0-6]\d:[0-6]\d\.\d{3}Z$/),
    );
    fc.assert(
      fc.property(fc.array(time, { minLength: 10 }), (times) => {
        for (const text of times.map((parts) => parts.join(""))) {
          const bytes = encode(JSON.stringify(text));
          expect(timeBetween(viewOf(bytes), 0, bytes.length), text).toBe(timeOf(text));
        }
      }),
      moreRuns(4),
    );
  });

  it("parse neither a response's content, nor later responses, nor a pasted image", () => {
    const reply = (id, input_tokens, uuid) => ({
      parentUuid: "0",
      message: { id, content: [{ type: "text", text: "Hello" }], stop_reason: "end_turn", usage: { input_tokens } },
      type: "assistant",
      uuid,
      timestamp: "2027-01-02T08:00:00.000Z",
    });
    const image = { type: "image", source: { type: "base64", media_type: "image/png", data: "PIXELS" } };
    const prompt = { type: "user", message: { content: [image, { type: "text", text: "What is this?" }] } };
    const bytes = encode(jsonl(prompt, reply("a", 5, "1"), reply("later", 56, "2"), reply("later", 56, "3")));
    const parse = vi.spyOn(JSON, "parse");
    const found = skimmed(bytes);
    const parsed = parse.mock.calls.map(([text]) => text).join("\n");
    parse.mockRestore();
    expect(found).toMatchObject({ calls: [{ input: 5 }, { input: 56 }], facts: { opening: "What is this?" } });
    expect(parsed).not.toMatch(/Hello|later|PIXELS/);
  });

  it("see that text with no stop reason ends the turn, wherever the bytes are cut", () => {
    const message = { id: "a", content: [{ type: "text" }], stop_reason: null, usage: { input_tokens: 1 } };
    const reply = { parentUuid: null, message, type: "assistant", uuid: "u", timestamp: "2027" };
    const bytes = encode(jsonl(reply, reply, { type: "progress", data: "x".repeat(60) }));
    for (let cut = 0; cut < bytes.length; cut += 1)
      expect(skimmed(bytes, [cut, bytes.length - 2]).facts.turnOpen).toBe(false);
  });

  it("give the same when the bytes are cut at any one place", () => {
    const reply = { type: "assistant", message: { id: "sure", usage: { input_tokens: 1 } } };
    const lines = [...fc.sample(anyLine, 6).flatMap((line) => [twinOf(line), line]), reply];
    const bytes = encode(lines.map((line) => JSON.stringify(line)).join("\n"));
    const whole = scan(bytes, { thorough: true });
    expect(whole.calls.length).toBeGreaterThan(0);
    for (let cut = 0; cut <= bytes.length; cut += 1) expect(skimmed(bytes, [cut])).toEqual(whole);
  });

  const [content, usage] = [[{ type: "text", text: "Hello" }], { input_tokens: 5 }];
  const replyWith = (message) => ({ parentUuid: "0", message, type: "assistant", uuid: "u", timestamp: "2027" });
  const ranInto = (line) => `{"type":"mode"}${JSON.stringify(line)}\n`;

  it.each([
    ["another list before the stop reason", jsonl(replyWith({ id: "a", content, usage, more: [], stop_reason: null }))],
    [
      "a model that is named last, and then not at all",
      jsonl(
        replyWith({ id: "a", content, stop_reason: null, usage }),
        replyWith({ id: "b", content, stop_reason: null, usage, model: "claude-opus-4-8" }),
        replyWith({ id: "c", content, stop_reason: null, usage }),
      ),
    ],
    ["a second record that has its keys in another order", ranInto({ uuid: "u", ...replyWith({ id: "a", usage }) })],
    [
      "NULs in an id that is seldom read",
      jsonl(..."abc".split("").map((id) => replyWith({ id, content, stop_reason: "end_turn", usage }))).replace(
        /"u"(?![^]*"u")/,
        '"u\0\0"',
      ),
    ],
    ["a title that is such a record", ranInto({ aiTitle: "Fix the cart", type: "ai-title" })],
    [
      "a change of tools that is cut after a brace",
      `{"attachment":{"type":"deferred_tools_delta"}\n${jsonl(replyWith({ id: "a", usage }))}`,
    ],
  ])("give it for %s", (_, text) => expect(skimmed(encode(text))).toEqual(scan(encode(text), { thorough: true })));

  it("give what a full parse gives for cut, spliced and zeroed lines", () => {
    const text = anyLine.map((line) => JSON.stringify(line));
    const damaged = fc.tuple(text, text, fc.nat(), fc.nat(), fc.nat(3)).map(([a, b, first, second, how]) => {
      const [head, rest] = [a.slice(0, first % a.length), b.slice(second % b.length)];
      const twin = JSON.stringify(twinOf(JSON.parse(a)));
      return `${twin}\n${[head, head + b, a + b, head + "\0".repeat(13) + rest][how]}`;
    });
    fc.assert(
      fc.property(fc.array(fc.oneof(text, damaged), { maxLength: 8 }), (lines) => {
        const bytes = encode(lines.join("\n"));
        const [quick, parsed] = [skimmed(bytes), scan(bytes, { thorough: true })].map(figuresOf);
        // A damaged tool result still shows the shortcut its time.
        for (const { facts } of [quick, parsed]) delete facts.lastRequest?.sentAt;
        expect(quick).toEqual(parsed);
      }),
      moreRuns(4),
    );
  });
});

describe("the index", () => {
  it("is the same whether a file arrives whole or in any pieces", () =>
    fc.assert(
      fc.asyncProperty(
        fc.array(anyLine, { minLength: 1, maxLength: 12 }),
        fc.array(fc.nat(), { maxLength: 5 }),
        async (lines, cuts) => {
          const bytes = encode(lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
          const source = new MemorySource({}, 97);
          const engine = await indexed(source);
          for (const end of [...cuts.map((cut) => cut % bytes.length).toSorted((a, b) => a - b), bytes.length]) {
            source.write(PATH, bytes.subarray(0, end));
            await engine.refresh();
          }
          const whole = await indexed({ [PATH]: bytes });
          expect(billOf(engine)).toEqual({ ...billOf(whole), costUsd: expect.closeTo(billOf(whole).costUsd, 9) });
          expect(engine.summaryOf("s")?.lastRequest).toEqual(whole.summaryOf("s")?.lastRequest);
        },
      ),
    ));

  it("takes any JSON in any field, and any bytes, and stores a history that opens again", () =>
    fc.assert(
      fc.asyncProperty(fc.array(lineOfAnyShape, { maxLength: 8 }), fc.uint8Array(), async (lines, noise) => {
        const store = new MemoryStore();
        const bytes = new Uint8Array([...encode(lines.map((line) => `${JSON.stringify(line)}\n`).join("")), ...noise]);
        const bill = billOf(await indexed({ [PATH]: bytes }, store));
        expect(Object.values(bill).every((figure) => Number.isFinite(figure) && figure >= 0)).toBe(true);
        expect(await storedBill(store)).toEqual(bill);
      }),
      moreRuns(3),
    ));

  it("counts a line nested a hundred thousand deep as any other", async () => {
    const deep = "[".repeat(100_000) + "]".repeat(100_000);
    const line = `{"type":"assistant","message":{"id":"a","content":${deep},"usage":{"input_tokens":5}}}`;
    expect(billOf(await indexed({ [PATH]: line })).input).toBe(5);
  });
});

it("skips a line past the limit without holding it, and goes on", () => {
  const seen = [];
  const sink = {
    line: (bytes, start, end, offset) => seen.push([offset, end - start]),
    oversizedLine: () => seen.push("oversized"),
  };
  const splitter = new LineSplitter(0, sink, 10);
  for (const chunk of ["abc\n0123456", "789abcdef", "gh\nxy", "z\n"]) splitter.push(encode(chunk));
  expect(seen).toEqual([[0, 3], "oversized", [23, 3]]);
});

it("finds every line's end, whatever bytes stand around it", () =>
  fc.assert(
    fc.property(fc.array(fc.constantFrom(0, 9, 10, 11, 97, 97, 97, 128, 138, 255), { size: "large" }), (list) => {
      const ends = [];
      new LineSplitter(0, { line: (_, __, end) => ends.push(end) }).push(Uint8Array.from(list));
      expect(ends).toEqual(list.flatMap((byte, place) => (byte === 10 ? place : [])));
    }),
  ));
