import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { HANDOFF_SYSTEM_PROMPT, safeToSend } from "../../src/handoff/claude-call.ts";
import { carriedWords } from "../../src/handoff/digest/carried.ts";
import { LARGEST_HANDOFF, parseHandoff } from "../../src/handoff/document.ts";
import { Transcript } from "../support/transcript.ts";
import { digestOf, edit } from "./digest-support.ts";

const FROZEN = readFileSync(new URL("../fixtures/handoff-v1.txt", import.meta.url), "utf8");
const bytes = (text, encoding = "utf8") => new Uint8Array(Buffer.from(text, encoding));

test("a version 1 handoff opens whole", () => {
  const { title, narrative, factSheet, source } = parseHandoff(bytes(FROZEN));
  expect(title).toBe("Café cart total");
  expect(narrative).toMatch(/^# Café[^]*Run the tests\.$/);
  expect(factSheet).toMatch(/^## Fact sheet[^]*- src\/cart\.ts[^]*`main`$/);
  expect(source).toEqual({
    session: "session-1",
    transcript: "projects/-home-dev-shop/session-1.jsonl",
    project: "/home/dev/shop",
    title: "Add a cart total",
    at: 1_796_115_600_000,
    context: 182_000,
  });
  expect(carriedWords(FROZEN)).toEqual(["Add a cart total\n", "Never use floats\n"]);
});

test.each([
  ["a BOM and CRLF", bytes(`\uFEFF${FROZEN.replaceAll("\n", "\r\n")}`)],
  ["CR alone", bytes(FROZEN.replaceAll("\n", "\r"))],
  ["UTF-16LE", bytes(`\uFEFF${FROZEN}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\uFEFF${FROZEN}`, "utf16le").swap16()],
])("saved with %s, it reads the same", (_, saved) => {
  expect(parseHandoff(saved)).toEqual(parseHandoff(FROZEN));
});

test.each([
  ["Latin-1", bytes(FROZEN, "latin1"), "UTF-8"],
  ["UTF-16 with no mark", bytes(FROZEN.replace("é", "e"), "utf16le"), "UTF-8"],
  ["other Markdown", "# Notes", "no loadline-handoff comment"],
  ["a newer version", FROZEN.replace('"version":1,"session"', '"version":2,"id"'), "Update Loadline"],
  ["a damaged comment", FROZEN.replace('"session":', "session:"), "damaged"],
  ["a huge file", new Uint8Array(LARGEST_HANDOFF + 1), "too large"],
])("%s is refused with its cause", (_, saved, cause) => {
  expect(() => parseHandoff(saved)).toThrow(cause);
});

test("any output of the model, followed by the tail, is a document", async () => {
  const { tail, source } = await digestOf(new Transcript({ cwd: "/a --> b" }).prompt(FROZEN));
  for (const output of ["", "No title, no line end", "```\nunclosed", FROZEN])
    expect(parseHandoff(output + tail)).toMatchObject({ narrative: output.trim(), source });
});

test("a transcript's text can't become markup in the document", async () => {
  const markup = "```\n<img src=x> ![a](http://example.com/a) `\n````\n# Heading";
  const session = new Transcript({ branch: markup })
    .prompt(`![b](c) ${markup}`)
    .tool("Edit", edit(markup, "a", "b"))
    .reply(markup);
  const html = new MarkdownIt({ html: true, linkify: true }).render((await digestOf(session)).instant);
  expect(html).not.toMatch(/<img|<a |>Heading/);
  expect(html).toContain("&lt;img src=x&gt;");
});

test("`@` is escaped once, wherever the client would take it for a mention", () => {
  const safe = '\\@a \\@"b c"\t\\@d、\\@e\uFEFF\\@f me@example.com';
  expect(safeToSend(safe.replaceAll("\\", ""))).toBe(safe);
  expect(safeToSend(safe)).toBe(safe);
});

test("the system prompt holds nothing that a shell treats specially", () => {
  expect(HANDOFF_SYSTEM_PROMPT).toMatch(/^[\w .,:]+$/);
});
