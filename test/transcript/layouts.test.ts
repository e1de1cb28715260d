import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseFields } from "../../src/transcript/fields.ts";
import { endOfValue, NO_END, valueBetween } from "../../src/transcript/scan/json-bytes.ts";
import { Layouts } from "../../src/transcript/scan/layouts.ts";
import { anyLine, anySpelling, lineOfAnyShape } from "../support/any-line.ts";
import { moreRuns } from "../support/runs.ts";

const encode = (text) => new TextEncoder().encode(text);
const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
const TELLING_BYTES = [...encode('"\\{}[],:-.0129eEu tfn\r\t'), 0, 0x1f, 0x7f, 0x80, 0xa2, 0xdc, 0xff];

/** The bytes with one of them replaced, added or removed, or cut short. */
const edited = (bytes) =>
  fc.tuple(fc.nat(bytes.length - 1), fc.constantFrom(...TELLING_BYTES), fc.nat(3)).map(([at, byte, how]) => {
    const list = [...bytes];
    list.splice(at, [1, 0, 1, Infinity][how], ...(how < 2 ? [byte] : []));
    return new Uint8Array(list);
  });

const { value: compactJson } = fc.letrec((again) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(fc.string({ unit: "binary", maxLength: 70 }), fc.string({ unit: "binary-ascii" })),
    fc.oneof(fc.integer(), fc.maxSafeInteger(), fc.constantFrom(null, true, false)),
    fc.array(again("value"), { maxLength: 3 }),
    fc.dictionary(fc.string(), again("value"), { maxKeys: 3 }),
  ),
}));

describe("a JSON value in bytes", () => {
  it("is found and read as JSON.parse reads it", () =>
    fc.assert(
      fc.property(compactJson, (value) => {
        const bytes = encode(JSON.stringify(value));
        expect(endOfValue(viewOf(bytes), 0, bytes.length)).toBe(bytes.length);
        expect(valueBetween(viewOf(bytes), 0, bytes.length)).toEqual(JSON.parse(JSON.stringify(value)));
      }),
      moreRuns(10),
    ));

  it("is never found in bytes that JSON.parse refuses, nor looked for past the limit", () =>
    fc.assert(
      fc.property(
        compactJson.chain((value) => edited(encode(JSON.stringify(value)))),
        (bytes) => {
          const end = endOfValue(viewOf(bytes), 0, bytes.length);
          if (end === NO_END) return;
          const parsed = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
          expect(valueBetween(viewOf(bytes), 0, end)).toEqual(parsed);
        },
      ),
      moreRuns(30),
    ));

  it("ends a text at a quote and refuses a control character, for every byte in every place of a word", () => {
    for (let byte = 0; byte < 256; byte += 1) {
      for (let place = 1; place <= 8; place += 1) {
        const bytes = encode(`"${"q".repeat(16)}"`).with(place, byte);
        const expected = byte === 34 ? place + 1 : byte < 32 || byte === 92 ? NO_END : bytes.length;
        expect(endOfValue(viewOf(bytes), 0, bytes.length)).toBe(expected);
      }
    }
  });

  it.each(["01", "-", '"\\u12g4"', '"\\x"', "[1,]", '{"a"}', '{"a":1,}', "{1:2}", "[1}", "nul", "falsy"])(
    "refuses %s",
    (text) => expect(endOfValue(viewOf(encode(text)), 0, text.length)).toBe(NO_END),
  );
});

/** What the layouts read, beside the full parse that they then learn from. */
function readAll(lines, isUnread = () => false) {
  const layouts = new Layouts(isUnread);
  return lines.map((bytes) => {
    const read = structuredClone(layouts.read(viewOf(bytes), 0, bytes.length));
    const parsed = parseFields(bytes);
    if (!read && parsed) layouts.learn(parseFields(bytes));
    return { read, parsed };
  });
}

describe("layouts", () => {
  it("read a line as a full parse does, or not at all, whatever came before it", () => {
    const compact = fc.oneof(anyLine, lineOfAnyShape).map((line) => encode(JSON.stringify(line)));
    const family = compact.chain((bytes) => fc.array(fc.oneof(fc.constant(bytes), edited(bytes)), { minLength: 4 }));
    const respelled = anyLine.chain(anySpelling).map((text) => [encode(text)]);
    let hits = 0;
    fc.assert(
      fc.property(fc.array(fc.oneof(family, respelled), { maxLength: 8 }), (families) => {
        for (const { read, parsed } of readAll(families.flat()).filter((outcome) => outcome.read)) {
          expect(JSON.stringify(read)).toBe(JSON.stringify(parsed));
          hits += 1;
        }
      }),
      moreRuns(3),
    );
    expect(hits).toBeGreaterThan(moreRuns(3).numRuns);
  });

  it("tell a value from one that it begins, and follow it from long to short", () => {
    const values = [1, 12, 123, 12, 1, "a", "ab", "x".repeat(500), "x".repeat(501), "ab", null, { b: [1] }, 1];
    const [, ...later] = readAll([0, ...values].map((a) => encode(JSON.stringify({ a, z: true }))));
    expect(later.map(({ read }) => read?.a)).toEqual(values);
  });

  it("check an unread value, and keep nothing of it", () => {
    const texts = ['{"text":"first","n":1}', '{"text":{"a":["b"]},"n":2}', '{"text":"cut,"n":3}'];
    const outcomes = readAll(texts.map(encode), (path) => path === "text");
    expect(outcomes.map(({ read }) => read)).toStrictEqual([null, { text: undefined, n: 2 }, null]);
  });

  it("try only so many at one place, when keys are data", () => {
    const layouts = new Layouts(() => false);
    const lines = Array.from({ length: 300 }, (_, number) => encode(`{"files":{"/src/${number}.ts":1}}`));
    for (const bytes of lines) layouts.learn(parseFields(bytes));
    expect(lines.filter((bytes) => layouts.read(viewOf(bytes), 0, bytes.length)).length).toBe(64);
  });

  it("still learn after very many lines that are all different", () => {
    const odd = Array.from({ length: 3000 }, (_, number) => `{"key${number}":1}`);
    const usual = Array.from({ length: 200 }, () => '{"usual":1}');
    expect(readAll([...odd, ...usual].map(encode)).at(-1).read).toEqual({ usual: 1 });
  });
});
