import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, it } from "vitest";
import { markdownBlock, markdownCode, markdownTable, markdownText } from "../../src/text/markdown.ts";
import { forAll } from "../support/runs.ts";

const parser = new MarkdownIt({ html: true });
const MARKUP = [
  ..."\\`*_[]()<>|&~#!-+=.:/$ \n\t1aé",
  "```",
  "<b>",
  "&amp;",
  "![x](y)",
  "http://a.b",
  "---",
  "1. ",
  "1) ",
];
const anyText = fc.array(fc.constantFrom(...MARKUP), { maxLength: 12 }).map((parts) => parts.join(""));
const oneLine = (text) => text.replace(/\s+/g, " ").trim();
const holds = (check) => forAll({ seed: 1, numRuns: 1000 }, anyText.filter(oneLine), check);
const inlines = (markdown) =>
  parser
    .parse(markdown, {})
    .filter(({ type }) => type === "inline")
    .map(({ children }) => children.map(({ type, content }) => `${type}: ${content}`).join(" + "));

it("keeps text as text in a paragraph, a heading and a list", () => {
  holds((text) => {
    for (const opening of ["", "# ", "- "])
      expect(inlines(opening + markdownText(text))).toEqual([`text: ${oneLine(text)}`]);
  });
});

it("keeps text in its own table cell", () => {
  holds((text) => {
    const table = markdownTable(
      [
        { title: "A", text: String },
        { title: "B", text: () => "end" },
      ],
      [text],
    );
    expect(inlines(table)).toEqual(["A", "B", oneLine(text), "end"].map((cell) => `text: ${cell}`));
  });
});

it("keeps text inside a code span or block", () => {
  holds((text) => {
    expect(inlines(markdownCode(text))).toEqual([`code_inline: ${oneLine(text)}`]);
    expect(parser.parse(markdownBlock(text), {}).map(({ content }) => content)).toEqual([`${text}\n`]);
  });
});

it("leaves names and figures readable, and takes out what would drive a terminal", () => {
  expect(markdownText("src/my_file-2.ts")).toBe("src/my_file-2.ts");
  expect(markdownTable([{ title: "Cost", text: String, numeric: true }], ["~$4.20"])).toBe(
    "| Cost |\n| --: |\n| ~$4.20 |",
  );
  expect(markdownText("a\u001b[2Jb\u202ec")).toBe("a \\[2Jb c");
});
