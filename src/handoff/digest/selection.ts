// Quotes the user's words, Claude's findings and lists into a short Markdown text, and remembers what it has said.
import type { Tokens } from "../../basics/units.ts";
import { formatCount } from "../../text/format.ts";
import { inertMarkdown, markdownCode } from "../../text/markdown.ts";
import { safeToSend } from "../claude-call.ts";
import { HEADINGS, type Speaker } from "../digest-text.ts";
import { estimateTokens } from "../tokens.ts";
import type { Candidate } from "./candidates.ts";
import { latestChecks } from "./checks.ts";
import { keyLines } from "./commands.ts";
import { isTroubled, type ModelText } from "./conversation.ts";
import { Draft, oneLine, type Part, quote } from "./draft.ts";
import { describeCommit, describeFile, labelOfMessage, labelOfText, type Material, type Words } from "./material.ts";
import { asks, type Paragraph, sentencesOf, withLeads } from "./paragraphs.ts";
import { Ranking } from "./ranking.ts";
import type { ChangedFile } from "./changed-files.ts";
import type { Commit } from "./commits.ts";
import { keywordsOf } from "./keywords.ts";
import { isBare, isQuestion, joinPhrases, picksOption, questionOf, shorten } from "./user-words.ts";
import { workingCommands } from "./working-commands.ts";

export const SECTIONS = Object.fromEntries(
  Object.entries(HEADINGS).map(([name, title]) => [name, `## ${title}`]),
) as Record<keyof typeof HEADINGS, string>;
const [RULES, REQUESTS] = ["### Rules and corrections, going by their wording", "### Earlier requests and answers"];

/** No text has room for more messages of one kind. */
const MOST_TRIED = 150;

export const quoted = (speaker: Speaker, text: string): string =>
  quote(speaker, text.split("\n").map(inertMarkdown).join("\n"));

const decides = ({ message }: Words): boolean =>
  message.how === "answer" || message.how === "approval" || picksOption(message);

/** A question stands at its paragraph's end, and an option's gist at its start. */
function gistOf(text: string, room: number): string {
  const sentences = text.split("\n").flatMap(sentencesOf);
  const end = sentences.findLastIndex(asks);
  if (end < 0) return oneLine(text, room);
  const start = sentences.findIndex(
    (_, index) => index === end || sentences.slice(index, end + 1).join(" ").length <= room,
  );
  return oneLine(sentences.slice(start, end + 1).join(" "), 1.5 * room);
}

/** Each `share` is the most of the whole room that a call may spend. Limits are in characters. */
export class Selection {
  readonly draft: Draft;
  readonly material: Material;
  readonly ranking: Ranking;
  /** The messages, phrases, paragraphs, runs, files and commits that the text holds. */
  readonly shown = new Set<unknown>();
  readonly #headingsOf = new Map<Words, string[]>();
  readonly #sources = new Set<ModelText>();
  #lines = 0;

  /** The text keeps within both `length` and `budget`. */
  constructor(material: Material, length: number, budget: Tokens) {
    const costOf = (text: string): number =>
      Math.max(text.length, (length / budget) * estimateTokens(safeToSend(text)));
    this.draft = new Draft(Object.values(SECTIONS), length, costOf);
    this.material = material;
    this.ranking = new Ranking(material);
  }

  /** A derived line, with any tool output that backs it. */
  line(section: string, text: string, ceiling?: number, output: string[] = []): boolean {
    const lines = [this.derived(text, 700), ...output.map((line) => quoted("tool", oneLine(line, 160)))];
    this.#lines += 1;
    return this.draft.add(
      [{ key: this.#lines, under: [section], order: this.#lines, text: lines.join("\n") }],
      ceiling,
    );
  }

  /** Quotes a message, or more of it. `question` is how much to quote of what a bare one answers. */
  message(words: Words, headings: string[], limit: number, ceiling: number, question = 0): boolean {
    const { message, phrases, reply } = words;
    const under = this.#headingsOf.get(words) ?? headings;
    // What was pasted into an earlier request has been dealt with.
    const typed = under[1] === REQUESTS ? phrases.filter(({ isPasted }) => !isPasted) : [];
    const wanted = shorten(typed.length > 0 ? typed : phrases, limit);
    const kept = new Set([...wanted, ...phrases.filter((phrase) => this.shown.has(phrase))]);
    const order = message.index + (under[1] === REQUESTS ? this.material.items.length : 0);
    const text = `${inertMarkdown(labelOfMessage(message, this.material.project))}\n${quoted(
      "user",
      joinPhrases(phrases, (phrase) => kept.has(phrase)),
    )}`;
    const parts: Part[] = [{ key: words, under, order, text }];

    const needsQuestion = question > 0 && reply && !this.shown.has(words) && isBare(message);
    const asked = needsQuestion ? questionOf(message, this.material.hindsight.paragraphsOf(reply)) : [];
    const room = question / Math.min(2, asked.length);
    const lines = asked.map(({ text: whole }) => (whole.length <= room ? whole : gistOf(whole, room)));
    if (asked.length > 0)
      parts.push({
        key: reply,
        under,
        order: order - 0.5,
        text: `- Claude had said:\n${quoted("model", lines.join("\n"))}`,
      });
    if (!this.draft.add(parts, ceiling)) return false;
    this.#headingsOf.set(words, under);
    // A title is needed again wherever more is quoted from under it, or that would read as part of the title before.
    const whole = asked.filter(({ shape, text: all }, index) => shape !== "heading" && all === lines[index]);
    for (const each of [words, ...kept, ...whole]) this.shown.add(each);
    return true;
  }

  /** Rules before corrections, the newest first. Each gets its rule before any gets the words around it. */
  rules(among: Words[], limit: number, share: number): void {
    const ceiling = this.draft.allow(share);
    const isRule = ({ phrases }: Words): number => Number(phrases.some(({ firmness }) => firmness === 2));
    const ranked = among
      .filter(({ firmness }) => firmness === 2)
      .toReversed()
      .toSorted((a, b) => isRule(b) - isRule(a))
      .slice(0, MOST_TRIED);
    for (const length of [limit / 3, limit])
      for (const words of ranked) this.message(words, [SECTIONS.words, RULES], length, ceiling, 200);
  }

  /** Choices and wishes before questions and nudges, and the recent before the old. */
  requests(among: Words[], limit: number, share: number, least = -Infinity): void {
    const ceiling = this.draft.allow(share);
    const requests = among.filter(({ firmness }) => firmness < 2);
    const worthOf = (words: Words, position: number): number => {
      const { message, phrases, firmness } = words;
      const typed = phrases.reduce((sum, { text, isPasted }) => sum + (isPasted ? 0 : text.length), 0);
      const substance = decides(words)
        ? 1
        : typed < 20 || typed < message.text.length / 3
          ? -1.3
          : isQuestion(message.text)
            ? -0.2
            : 0.3;
      const relevance = this.material.purpose ? this.material.relevanceOf(keywordsOf(message.text)) : 0;
      return substance + firmness / 2 + (1.5 * position) / requests.length + 3 * relevance;
    };
    const ranked = requests
      .map((words, position) => ({ words, worth: worthOf(words, position) }))
      .filter(({ worth }) => worth >= least)
      .toSorted((a, b) => b.worth - a.worth)
      .slice(0, MOST_TRIED);
    for (const length of [limit / 2, limit, 2 * limit])
      for (const { words } of ranked)
        this.message(
          words,
          [SECTIONS.words, REQUESTS],
          decides(words) ? length : Math.min(length, limit),
          ceiling,
          300,
        );
  }

  /** With what leads to it. What Claude last said has a section of its own, and keeps what it says of the next step. */
  paragraphs(some: Paragraph[], ceiling: number): boolean {
    const { source } = some[0]!;
    const { hindsight, progress, items } = this.material;
    const isLast = progress.lastReplies.includes(source);
    const isStep = !progress.isAnswered && source.kind === "reply" && source.index > (progress.request?.index ?? -1);
    const under = isStep
      ? [SECTIONS.steps]
      : isLast
        ? [SECTIONS.reply]
        : [SECTIONS.findings, inertMarkdown(labelOfText(source, this.material))];
    const [next, all] = [items[source.index + 1], hindsight.paragraphsOf(source)];
    // "Now the hook" is all that is said of an edit in unfinished work.
    const isWhole = isLast || (isStep && next?.kind === "run" && next.edits.length > 0);
    const textOf = (each: Paragraph): string => (isWhole ? each.text : hindsight.substanceOf(each));
    const isNew = (each: Paragraph): boolean => !this.shown.has(each) && textOf(each) !== "";
    // Among others, a title comes only with something that stands under it.
    const said = some.filter(
      (each) => isNew(each) && (some.length === 1 || each.shape !== "heading" || !all[each.position + 1]?.lead),
    );
    const wanted = [...new Set(said.flatMap(withLeads))].filter(isNew);
    const parts = wanted.map((each) => ({
      key: each,
      under,
      order: each.source.index + each.position / 100_000,
      text: quoted("model", textOf(each) + (each.shape === "heading" && !/[:?.!]$/.test(each.text) ? ":" : "")),
    }));
    // Anything but a reply may come between two others of its turn, and then each needs its label.
    const isInserted = source.kind !== "reply" && !this.#sources.has(source);
    if (!this.draft.add(parts, ceiling, isInserted ? `${under[1]}\n\n`.repeat(2) : "")) return false;
    this.#sources.add(source);
    for (const each of wanted) this.shown.add(each);
    return true;
  }

  /** Those of the candidates that add most to the text. */
  best(candidates: Candidate[], ceiling: number): void {
    this.ranking.noteSaid(this.draft.text);
    this.ranking.choose(candidates, ({ paragraphs }) => this.paragraphs(paragraphs, ceiling));
  }

  files(share: number, isWanted = (_file: ChangedFile): boolean => true): void {
    const { repository, items } = this.material;
    const files = repository.files.filter((file) => !file.isScratch && isWanted(file));
    const worthOf = ({ isBulk, isSettled, how, edits, run }: ChangedFile): number =>
      isBulk
        ? -1
        : Number(!isSettled) + Number(how === "created") / 2 + Math.min(edits, 6) / 8 + run.index / items.length;
    this.#list(
      SECTIONS.files,
      files,
      files.toSorted((a, b) => worthOf(b) - worthOf(a)),
      describeFile,
      share,
    );
  }

  commits(share: number, isWanted = (_commit: Commit): boolean => true): void {
    const commits = this.material.repository.commits.filter(isWanted);
    this.#list(SECTIONS.commits, commits, commits.toReversed(), describeCommit, share);
  }

  /** The latest test and build. Of those that `said` names, only one that showed errors. */
  checks(ceiling: number, said = ""): void {
    for (const { run, title, command } of latestChecks(this.material, this.material.repository.files)) {
      const isSilent = /^\(\w+ completed with no output\)$/.test(run.text);
      const [text, output] = [oneLine(this.material.mask(command), 160), isSilent ? [] : keyLines(run.text)];
      if (said.includes(text) && !isTroubled(run)) continue;
      // In a pipe, only the last program is known to have been silent.
      const line = `${title}: ${markdownCode(text)}${isSilent && !run.target.includes("|") ? ", which printed nothing" : ""}`;
      if (this.line(SECTIONS.state, line, ceiling, output)) this.shown.add(run);
    }
  }

  /** Those that `said` lacks. */
  commands(share: number, said = ""): void {
    const ceiling = this.draft.allow(share);
    for (const command of workingCommands(this.material).map(this.material.mask))
      if (!said.includes(`${command}\``)) this.line(SECTIONS.commands, markdownCode(command), ceiling);
  }

  derived(text: string, limit: number): string {
    return `- ${inertMarkdown(oneLine(this.material.mask(text), limit))}`;
  }

  /** Lists as many as fit, and says how many more there are. */
  #list<Each>(section: string, all: Each[], ranked: Each[], describe: (each: Each) => string, share: number): void {
    const ceiling = this.draft.allow(share);
    const orderOf = new Map(all.map((each, index) => [each, index]));
    const missing = ranked.filter((each) => !this.shown.has(each));
    for (const [count, each] of missing.entries()) {
      const more = missing.length - count - 1;
      const parts = [
        { key: each, under: [section], order: orderOf.get(each)!, text: this.derived(describe(each), 400) },
        { key: section, under: [section], order: Infinity, text: more > 0 ? `- … and ${formatCount(more)} more` : "" },
      ];
      if (!this.draft.add(parts, ceiling)) return;
      this.shown.add(each);
    }
  }
}
