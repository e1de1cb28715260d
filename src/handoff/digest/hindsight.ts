// How each of a model's texts stands at the end of the session: its paragraphs, and what has happened since.
import { bisector } from "d3-array";
import { isReply, type Item, type ModelText } from "./conversation.ts";
import { type Paragraph, sentencesOf, splitParagraphs } from "./paragraphs.ts";
import { isSummingUp, type Progress } from "./progress.ts";
import { substanceOf } from "./wording.ts";

const byPosition = bisector((item: Item) => item.index);

export class Hindsight {
  /** The position of the request that is not finished, if there is one. */
  readonly unfinished: number;
  /** The reply that an unfinished request answers, which says what that work is. */
  readonly agreed: ModelText | undefined;
  readonly #items: Item[];
  readonly #paragraphs = new Map<ModelText, Paragraph[]>();
  readonly #substance = new Map<Paragraph, string>();
  /** Text before this position is old: Claude has worked or answered since. */
  readonly #present: number;
  /** For each turn, the position of its last reply of some length. */
  readonly #summedUpAt: Map<number, number>;
  readonly #edits: Item[];
  /** The turns that edited a file which a later turn edited again. */
  readonly #reworked = new Set<number>();

  constructor(items: Item[], { isAnswered, request }: Progress) {
    const replies = items.filter(isReply);
    this.#items = items;
    this.unfinished = isAnswered ? Infinity : (request?.index ?? -1);
    this.agreed = isAnswered ? undefined : replies.findLast(({ index }) => index < (request?.index ?? 0));
    this.#present = Math.max(
      items.findIndex(({ turn }) => turn === replies.at(-1)?.turn),
      items.findLastIndex(({ kind }) => kind === "run"),
    );
    this.#summedUpAt = new Map(replies.filter(isSummingUp).map(({ turn, index }) => [turn, index]));
    this.#edits = items.filter((item) => item.kind === "run" && item.edits.some(({ path }) => !path.endsWith(".md")));
    const editedIn = new Map<string, number>();
    for (const item of items)
      for (const { path } of item.kind === "run" ? item.edits : []) {
        if ((editedIn.get(path) ?? item.turn) < item.turn) this.#reworked.add(editedIn.get(path)!);
        editedIn.set(path, item.turn);
      }
  }

  /** The same objects each time, so that they can stand for what has been quoted. */
  paragraphsOf(text: ModelText): Paragraph[] {
    return this.#paragraphs.get(text) ?? this.#paragraphs.set(text, splitParagraphs(text)).get(text)!;
  }

  /** What is still worth quoting of a paragraph, or "". */
  substanceOf(paragraph: Paragraph): string {
    return this.#substance.get(paragraph) ?? this.#substance.set(paragraph, this.#trimmed(paragraph)).get(paragraph)!;
  }

  isOld(text: ModelText): boolean {
    return text.index < this.#present && text !== this.agreed;
  }

  /** Whether a call follows it, so that it is not Claude's summing-up. */
  isRemark({ kind, index }: ModelText): boolean {
    return kind === "thought" || (kind === "reply" && this.#items[index + 1]?.kind === "run");
  }

  /** Whether it is a reply from the middle of a turn, which the turn's summing-up replaces. */
  isInterim(text: ModelText): boolean {
    return this.isRemark(text) || (text.kind === "reply" && text.index < (this.#summedUpAt.get(text.turn) ?? 0));
  }

  /** Whether it is a plan, a summary, a report or a reply from a turn without edits, and code was edited after it. */
  precedesEdits({ kind, index, turn }: ModelText): boolean {
    if (!/^(?:reply|plan|summary|handoff|report|document)$/.test(kind)) return false;
    const next = byPosition.left(this.#edits, index);
    const isOfWork = kind === "reply" && (this.#edits[next - 1]?.turn === turn || this.#edits[next]?.turn === turn);
    return !isOfWork && next < this.#edits.length;
  }

  isReworked({ turn }: ModelText): boolean {
    return this.#reworked.has(turn);
  }

  #trimmed(paragraph: Paragraph): string {
    const { source, position, shape } = paragraph;
    const text = substanceOf(paragraph, this.isOld(source), this.isRemark(source));
    if (!text.endsWith(":") || shape === "heading" || this.paragraphsOf(source)[position + 1]?.shape !== "code")
      return text;
    // The code that it announces is not quoted.
    const sentences = sentencesOf(text);
    return paragraph.isStressed || /`|.{80}/.test(sentences.at(-1)!) ? text : sentences.slice(0, -1).join(" ");
  }
}
