// The record: all that the handoff had no room for, turn by turn, for a model that writes a handoff.
import type { Tokens } from "../../basics/units.ts";
import { formatCount, formatCounted } from "../../text/format.ts";
import { safeToSend } from "../claude-call.ts";
import { estimateTokens } from "../tokens.ts";
import { keyLines } from "./commands.ts";
import { isModelText, type Item, type ToolRun } from "./conversation.ts";
import { Draft, oneLine, quote } from "./draft.ts";
import { changedLines, isEditing } from "./edits.ts";
import { bothEnds, CUT } from "./held-text.ts";
import {
  describeCommit,
  describeFile,
  describeRun,
  labelOfMessage,
  labelOfSpeaker,
  type Material,
  type Words,
} from "./material.ts";
import type { Paragraph } from "./paragraphs.ts";
import { joinPhrases, shorten } from "./user-words.ts";

const [FILES, COMMITS, TIMELINE, LEFT_OUT] = [
  "## Files changed, continued",
  "## Commits, continued",
  "## The rest of the session, oldest first",
  "## Left out",
];
const NOTICES: Partial<Record<Item["kind"], string>> = {
  interrupt: "The user interrupted",
  compaction: "The context was compacted",
  "api-error": "A request failed",
  notice: "Claude Code noted",
};
/** Kept for saying what is left out. */
const LEFT_OUT_ROOM: Tokens = 200;
const MOST_MISSES = 12;
/** Of a command. Git's get no more, since their messages are quoted by themselves. */
const ONE_LINE = 140;
const WHOLE = Infinity;

const costOf = (text: string): Tokens => estimateTokens(safeToSend(text));

/** As many of the first lines as fit, and the last. */
function within(lines: string[], limit: number): string {
  let room = limit - Math.min(limit / 3, lines.at(-1)?.length ?? 0);
  const fitting = lines.filter((line, index) => (room -= line.length) >= 0 || index === 0);
  if (fitting.length >= lines.length - 1) return bothEnds(lines.join("\n"), limit);
  return bothEnds([...fitting, CUT, lines.at(-1)].join("\n"), limit);
}

class RecordWriter {
  readonly draft: Draft;
  readonly #material: Material;
  readonly #shown: Set<unknown>;
  readonly #wordsOf: Map<Item, Words>;
  /** The limit at which each item is quoted, and its text there. */
  readonly #taken = new Map<Item, { limit: number; text: string }>();

  constructor(material: Material, shown: Set<unknown>, budget: Tokens) {
    this.draft = new Draft([FILES, COMMITS, TIMELINE], budget, costOf);
    this.#material = material;
    this.#shown = shown;
    this.#wordsOf = new Map(material.words.map((words) => [words.message, words]));
  }

  /** Newest first. `limit` is in characters of each item's text, and `share` is of the whole budget. */
  add(items: Item[], limit: number, share = 1): void {
    const ceiling = this.draft.allow(share);
    let misses = 0;
    for (const item of items.toReversed()) {
      const before = this.#taken.get(item);
      const text = (before?.limit ?? -1) < limit ? this.#textOf(item, limit) : "";
      if (!text || text === before?.text) continue;
      const part = { key: item, under: [TIMELINE, `### Turn ${item.turn}`], order: item.index, text };
      if (this.draft.add([part], ceiling)) this.#taken.set(item, { limit, text });
      else if ((misses += 1) === MOST_MISSES) return;
    }
  }

  list<Each>(section: string, all: Each[], describe: (each: Each) => string, share: number): void {
    const ceiling = this.draft.allow(share);
    for (const [order, each] of [...all.entries()].toReversed()) {
      if (this.#shown.has(each) || this.draft.has(each)) continue;
      const text = `- ${oneLine(this.#material.mask(describe(each)), 300)}`;
      if (!this.draft.add([{ key: each, under: [section], order, text }], ceiling)) return;
    }
  }

  /** How many of these are missing and shortened, or "" if all are whole. */
  lossOf(name: string, all: object[]): string {
    const quoted = new Set([...this.#shown].map((each) => (each as Partial<Paragraph>).source));
    const counts = { "left out": 0, shortened: 0 };
    for (const each of all) {
      const item = "kind" in each ? (each as Item) : undefined;
      const taken = item && this.#taken.get(item);
      if (taken)
        counts.shortened += Number(
          item.kind !== "run" && taken.limit < WHOLE && taken.text !== this.#textOf(item, WHOLE),
        );
      else if (item && this.#shown.has(this.#wordsOf.get(item)))
        counts.shortened += Number(this.#textOf(item, WHOLE) !== "");
      else if (item && isModelText(item) && !quoted.has(item)) counts["left out"] += 1;
      else if (!this.#shown.has(each) && !this.draft.has(each))
        counts["left out"] += Number(!item?.text || this.#textOf(item, 0) !== "");
    }
    const losses = Object.entries(counts).flatMap(([loss, count]) =>
      count > 0 ? `${formatCount(count)} ${loss}` : [],
    );
    return losses.length > 0 ? `${name}: ${losses.join(" and ")}, of ${formatCount(all.length)}` : "";
  }

  #textOf(item: Item, limit: number): string {
    if (item.kind === "run") return this.#runText(item, limit);
    if (isModelText(item)) {
      const rest = this.#material.hindsight.paragraphsOf(item).filter((paragraph) => !this.#shown.has(paragraph));
      const lines = rest.map(({ text }) => text);
      const speaker = item.kind === "file" ? "tool" : "model";
      return rest.length > 0 ? `- ${labelOfSpeaker(item)}:\n${quote(speaker, within(lines, limit))}` : "";
    }
    const words = this.#wordsOf.get(item);
    if (!words)
      return item.kind in NOTICES
        ? `- ${NOTICES[item.kind]}${item.text && `:\n${quote("tool", oneLine(item.text, 300))}`}`
        : "";
    const rest = words.phrases.filter((phrase) => !this.#shown.has(phrase));
    if (rest.length === 0) return "";
    const kept = shorten(rest, limit);
    const label = this.#shown.has(words)
      ? "- More of the message above:"
      : labelOfMessage(words.message, this.#material.project);
    return `${label}\n${quote(
      "user",
      joinPhrases(words.phrases, (phrase) => kept.has(phrase)),
    )}`;
  }

  #runText(run: ToolRun, limit: number): string {
    const said = this.#shown.has(run) ? new Set(keyLines(run.text)) : undefined;
    const heading = said
      ? `- More output of the ${run.check ?? "call"} above`
      : `- ${describeRun(run, this.#material, run.git ? ONE_LINE : Math.max(ONE_LINE, limit))}`;
    const isEdit = isEditing(run);
    const all =
      limit === 0
        ? []
        : isEdit
          ? changedLines(run, 4)
          : run.text.split("\n").filter((line) => line.trim() && !said?.has(line));
    const isLong = all.reduce((sum, line) => sum + line.length, 0) > limit;
    const lines =
      isLong && !isEdit && (run.check || run.outcome === "failed") ? keyLines(all.join("\n"), limit / 60) : all;
    if (lines.length === 0) return said ? "" : heading;
    return `${heading}\n${quote(run.toolKind === "agent" && run.outcome !== "failed" ? "model" : "tool", within(lines, limit))}`;
  }
}

/** `shown` is what the handoff holds, which is not said again. */
export function writeRecord(
  material: Material,
  shown: Set<unknown>,
  budget: Tokens,
): { text: string; leftOut: string[] } {
  const { items, progress, repository, rewoundTurns, skippedLines } = material;
  const writer = new RecordWriter(material, shown, budget - LEFT_OUT_ROOM);
  const ofKind = (...kinds: Item["kind"][]): Item[] => items.filter(({ kind }) => kinds.includes(kind));
  const messages = material.words.map(({ message }) => message);
  const [replies, reports] = [ofKind("reply"), ofKind("report", "description")];
  const conclusions = [...new Map(replies.map((reply) => [reply.turn, reply])).values()];
  const accounts = ofKind("plan", "summary", "handoff", "file");
  const runs = material.runs.filter(({ toolKind }) => !/^(?:tasks|plan|question)$/.test(toolKind));
  const telling = runs.filter((run) => run.check || run.outcome === "failed" || (run.toolKind === "agent" && run.text));
  const edited = repository.files.filter(({ isBulk }) => !isBulk);

  writer.add(messages, 400, 0.6);
  writer.list(FILES, edited, describeFile, 0.15);
  writer.add(messages, 2000, 0.3);
  writer.list(COMMITS, repository.commits, describeCommit, 0.05);
  writer.add(runs.slice(-10), 600, 0.05);
  // Nothing has summed up the last steps of unfinished work, so their detail is all there is to go by.
  if (!progress.isAnswered) {
    writer.add(ofKind("thought"), 3000, 0.05);
    writer.add(
      runs.slice(-12).filter(({ index }) => index > (progress.request?.index ?? -1)),
      2500,
      0.1,
    );
  }
  writer.add(conclusions, 1200, 0.25);
  writer.add(accounts.slice(-2), 12_000, 0.2);
  writer.add(
    [...replies, ...ofKind("interrupt", "compaction", "api-error")].toSorted((a, b) => a.index - b.index),
    600,
    0.2,
  );
  writer.add(conclusions, 6000, 0.2);
  writer.add(reports, 1500, 0.1);
  writer.add(ofKind("brief"), 700, 0.05);
  writer.add(runs, 0, 0.15);
  writer.add(telling, 400, 0.1);
  // The later rounds pass on whatever room is left.
  writer.add(messages, 8000);
  writer.list(FILES, edited, describeFile, 1);
  writer.list(COMMITS, repository.commits, describeCommit, 1);
  writer.add([...accounts, ...replies], WHOLE);
  writer.add([...ofKind("notice"), ...runs], 0);
  writer.add(reports, 6000);
  writer.add(ofKind("brief"), 2000);
  writer.add(
    runs.filter(({ toolKind }) => toolKind !== "search"),
    500,
  );
  writer.add(messages, WHOLE);
  writer.list(FILES, repository.files, describeFile, 1);

  const leftOut = [
    skippedLines > 0 ? `${formatCounted(skippedLines, "damaged or overlong line")} of the transcript` : "",
    writer.lossOf("User messages", messages),
    writer.lossOf("Changed files", repository.files),
    writer.lossOf("Commits", repository.commits),
    writer.lossOf("Claude's replies", replies),
    writer.lossOf("Plans, summaries and agents' reports", [...accounts, ...reports]),
    writer.lossOf("Tool calls", runs),
    rewoundTurns > 0 ? formatCounted(rewoundTurns, "rewound turn") : "",
    "Always: most thinking, tool output and files read, images, and text that Claude Code injected",
  ].filter(Boolean);
  const body = writer.draft.text;
  const endings = leftOut.map((_, count) =>
    `${body}\n\n${[`${LEFT_OUT}\n`, ...leftOut.slice(0, count + 1)].join("\n- ")}`.trim(),
  );
  return { text: endings.findLast((each) => costOf(each) <= budget) ?? body, leftOut };
}
