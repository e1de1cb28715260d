// Splits a model's Markdown into the pieces that can be quoted whole: paragraphs, list items and table rows.
import type { ModelText } from "./conversation.ts";

export interface Paragraph {
  source: ModelText;
  /** Its position in its source. */
  position: number;
  shape: "prose" | "item" | "heading" | "code";
  /** On one line, unless it is code. */
  text: string;
  /** Whether it opens with, or holds, a phrase in bold. */
  isStressed: boolean;
  /** Whether it stands in an "Insight" box, where Claude teaches rather than reports. */
  isAside: boolean;
  /** What it can't be understood without: its heading, the line that opens its list, or its table's head. */
  lead: Paragraph | undefined;
}

const DEEPEST = 3;
const LONGEST = 900;
const LONGEST_INLINE_CODE = 200;
const DECORATION = /^(?:[`\s]{0,9}★ Insight)?[\s`─━=*_|:-]*$/;
const ITEM = /^(\s*)(?:[-*+•]|(\d{1,3})[.)])\s+(.*)/;
const SUMMARY_PART = /^(?:#+ )?\d\. \**([A-Z][\w ]{3,40})(?::\**|\**:|\**$) */gm;
/** A title that changes what the titles under it mean. */
const FRAMING =
  /\b(?:current|before|propos|option|approach|alternative|out of scope|future|verif|pending|next step|primary request|all user)/i;
const HEADING = /^(?:#{1,6} +(.*)|\*\*([^*]{1,70})\*\*:?)$/;

export const sentencesOf = (text: string): string[] =>
  text.split(/(?<=[\p{L}\d)`"*][.!?]{1,3}) +(?=[^\p{Ll}\s])|(?<=[。！？])/u).filter(Boolean);

export const asks = (text: string): boolean => /\?(?!\w)|？/.test(text.replace(/`[^`]*`|"[^"]*"/g, ""));

/** Bold type and the addresses behind links to files cost room and say nothing. */
const unadorned = (text: string): string =>
  text
    .replace(/(`[^`]*`)|(?<![/*])\*\*(?![/*])/g, "$1")
    .replace(/(?<![!\w])\[([^[\]]{1,200})\]\(([^()\s]{1,300})\)/g, (_, words: string, address: string) =>
      address.includes(words.replaceAll("`", ""))
        ? address
        : address.includes("://") && !/#\d+$/.test(words)
          ? `${words} (${address})`
          : words,
    )
    .trim();

/** One that is too long to be worth its room whole is divided between sentences, or failing that between words. */
function portionsOf(text: string): string[] {
  if (text.length <= LONGEST) return [text];
  const portions = [""];
  for (const sentence of sentencesOf(text).flatMap((each) => each.match(/[^]{1,600}(?= |$)|[^]{1,600}/gu) ?? [])) {
    if (portions.at(-1)!.length + sentence.length > LONGEST / 2) portions.push("");
    portions[portions.length - 1] += ` ${sentence.trim()}`;
  }
  return portions.flatMap((portion) => portion.trim() || []);
}

export function splitParagraphs(source: ModelText): Paragraph[] {
  const all: Paragraph[] = [];
  let [mainHeading, heading, listTitle, opener, growing]: (Paragraph | undefined)[] = [];
  let titles: { level: number; title: Paragraph }[] = [];
  let parents: { indent: number; item: Paragraph }[] = [];
  let code: string[] | null = null;
  let [wasRow, isAside] = [false, false];
  const add = (shape: Paragraph["shape"], text: string, lead: Paragraph | undefined): Paragraph => {
    all.push({
      source,
      position: 0,
      shape,
      isAside,
      isStressed: /\*\*[^*]{16,}\*\*/.test(text),
      text: shape === "code" ? text : unadorned(text),
      lead,
    });
    return all.at(-1)!;
  };
  const endCode = (lines: string[]): void => {
    const commands = lines
      .join("\n")
      .replace(/\\\n\s*/g, "")
      .split("\n")
      .filter((line) => !/^\s*# /.test(line));
    const [before, inline] = [all.at(-1), commands.map((line) => `\`${line.trim()}\``).join(" ")];
    const isShort = commands.length <= 3 && inline.length <= LONGEST_INLINE_CODE && !lines.join("").includes("`");
    if (isShort && before && before.shape !== "code" && before.shape !== "heading") before.text += ` ${inline}`;
    else if (isShort && inline) add("prose", inline, heading);
    else if (lines.length > 0) add("code", lines.join("\n"), before?.text.endsWith(":") ? before : heading);
    if (before === heading && !isShort) heading = heading?.lead;
    opener = undefined;
  };

  // A compaction's summary numbers its parts, where other text would head them.
  const markdown =
    source.kind === "summary" ? source.text.replace(SUMMARY_PART, "# $1\n").replace(/^ {3}/gm, "") : source.text;
  for (const line of markdown.split("\n")) {
    const isFence = /^\s*(?:```|~~~)[^`]*$/.test(line);
    if (isFence && code) endCode(code);
    if (isFence) code = code ? null : [];
    else if (code && line.trim()) code.push(line);
    if (isFence || code || DECORATION.test(line)) {
      growing = undefined;
      wasRow = !code && line.includes("|");
      if (/^-{3}|─{3}/.test(line)) [mainHeading, heading, isAside] = [undefined, undefined, line.includes("★")];
      continue;
    }
    const [title, item, isRow] = [HEADING.exec(line.trim()), ITEM.exec(line), /^\s*\|.*\|\s*$/.test(line)];
    if (title) {
      // "Pros:" means nothing without the title above it.
      const isSubtitle =
        title[2] !== undefined &&
        /^\S+(?: \S+)?:/.test(line.trim().replaceAll("*", "")) &&
        title[2].split(" ").length <= 2;
      const level = /^#+/.exec(line.trim())?.[0].length ?? Infinity;
      titles = titles.filter((each) => each.level < level);
      const above = titles.findLast((each) => FRAMING.test(each.title.text))?.title;
      heading = add("heading", (title[1] ?? title[2]!).replace(/[:\s]$/, ""), (isSubtitle && mainHeading) || above);
      if (!isSubtitle) mainHeading = heading;
      titles.push({ level, title: heading });
      if (title[2] !== undefined && line.includes(":")) listTitle = heading;
      [opener, growing, parents] = [undefined, undefined, []];
    } else if (isRow) {
      const cells = line
        .split(/(?<!\\)\|/)
        .flatMap((cell) => cell.trim() || [])
        .join(" | ");
      // A table may have an empty head, which is passed over as decoration.
      if (wasRow) add("item", `- ${cells}`, opener ?? heading);
      else opener = add("heading", cells, opener ?? heading);
    } else if (item) {
      const indent = item[1]!.length;
      parents = parents.filter((parent) => parent.indent < indent).slice(0, DEEPEST);
      const text = `${item[2] ? `${item[2]}.` : "-"} ${item[3]}`;
      growing = add("item", text, parents.at(-1)?.item ?? opener ?? heading);
      if (parents.length > 0) growing.text = `  ${growing.text}`;
      parents.push({ indent, item: growing });
    } else {
      // A title in bold with a colon is for its list alone.
      if (!growing && all.at(-1)?.shape === "item" && heading === listTitle && !/^\s/.test(line))
        heading = mainHeading === heading ? undefined : mainHeading;
      if (growing && !line.startsWith("**")) growing.text += ` ${unadorned(line)}`;
      else growing = add("prose", line, /^\s/.test(line) ? (parents.at(-1)?.item ?? heading) : heading);
      if (growing.shape === "prose" && !/^\s/.test(line))
        [opener, parents] = [unadorned(line).endsWith(":") ? growing : undefined, []];
    }
    wasRow = isRow;
  }
  if (code) endCode(code);

  const divided = all.flatMap((paragraph) => {
    if (paragraph.shape === "code") return paragraph;
    const [first = "", ...rest] = portionsOf(paragraph.text);
    return [
      Object.assign(paragraph, { text: first }),
      ...rest.map((text) => ({ ...paragraph, shape: "prose" as const, text })),
    ];
  });
  for (const [position, paragraph] of divided.entries()) paragraph.position = position;
  return divided;
}

/** The paragraph after all that leads to it. */
export const withLeads = (paragraph: Paragraph): Paragraph[] =>
  paragraph.lead ? [...withLeads(paragraph.lead), paragraph] : [paragraph];
