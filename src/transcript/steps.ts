// What a session is doing or asking, from the end of its conversation.
import type { Fields, TranscriptEvent } from "../basics/events.ts";
import { lastSegmentOf } from "../basics/project.ts";
import type { Action, Step } from "../basics/step.ts";
import type { EpochMs } from "../basics/units.ts";
import { maskSecrets } from "../text/secrets/masker.ts";
import type { LineOrigin } from "./calls.ts";
import { eventOf } from "./events.ts";
import { textOf, timeOf } from "./fields.ts";
import { asTitle, lineOf } from "./titles.ts";
import { kindOfTool, targetOf, type ToolKind, type ToolUse } from "./tools/tool-calls.ts";

// oxfmt-ignore
const ACTIONS: Record<ToolKind, Action> = {
  shell: "run", edit: "edit", read: "read", search: "search", web: "fetch", agent: "delegate", plan: "plan",
  question: "ask", tasks: "use", other: "use",
};
/** A text is masked before it is cut, since a part of a secret no longer looks like one. Only this much is looked at. */
const LONGEST_TEXT = 20_000;
const CHANGE_OF_FOLDER = /^cd (?:"[^"]*"|\S+) *(?:&&|;)\s*/;
const MARKUP = /^[\s>*+-]*\d+\. |^[\s>*+-]+|\*\*|`|\[(?=[^[\]]*\]\()|\]\([^()]*\)/g;
/** A heading, a table, a rule or a fence. */
const NOT_PROSE = /^\s*(?:[#|★`─-]{3}|[#|★\u2500-\u257f]|`★)/;
const FENCED = /^ *```[^]*?^ *```/gm;
const FILLER = /^(?:(?:Perfect|Excellent|Great)!|(?:Here's|Here is|Let me) .*:)$/;
const SENTENCE_END = /(?<=[.!?]) +(?=[^a-z])/;
/** "Done." alone says nothing. */
const SHORTEST_GIST = 24;

function subjectOf(use: ToolUse): string {
  const kind = kindOfTool(use.name);
  if (kind === "plan") return "";
  if (kind === "question") return gistOf(targetOf(use), 0).text;
  if (kind === "tasks") return "its task list";
  if (kind === "other") return asTitle(textOf(use.input.skill) || use.name.replace(/^mcp__/, "").replace("__", " "));
  if (kind === "read" || kind === "edit") return asTitle(lastSegmentOf(targetOf(use)));
  return lineOf(targetOf(use).replace(CHANGE_OF_FOLDER, ""));
}

/** The question that a reply ends on, or else how it begins. */
function gistOf(reply: string, at: EpochMs): Step {
  const lines = maskSecrets(reply.slice(0, LONGEST_TEXT)).replace(FENCED, "").split("\n");
  const prose = lines.filter((line) => line.trim() && !NOT_PROSE.test(line));
  const sentencesOf = (line = ""): string[] => line.replace(MARKUP, "").trim().split(SENTENCE_END);
  const last = sentencesOf(prose.at(-1)).at(-1)!;
  if (last.endsWith("?") && reply.length <= LONGEST_TEXT) return { kind: "question", text: asTitle(last), at };
  // A line that ends on a colon goes on in the next, unless that is a bare value, which may be a secret.
  const goesOn = prose[0]?.trimEnd().endsWith(":") && sentencesOf(prose[1])[0]!.split(" ").length > 3;
  const opening = prose.slice(0, goesOn ? 2 : 1).flatMap((line) => sentencesOf(line));
  const gist = opening
    .filter((sentence) => !FILLER.test(sentence))
    .reduce((sofar, next) => (sofar.length < SHORTEST_GIST || sofar.endsWith(":") ? `${sofar} ${next}` : sofar), "");
  return { kind: "reply", text: asTitle(gist.replace(/[.:]$/, "")), at };
}

/** Takes a transcript's lines in file order, from any line on. */
export class StepFinder {
  /** By id, the calls of the latest response that have no result yet. */
  readonly #calls = new Map<string, ToolUse & { at: EpochMs }>();
  /** When each call began to run, which a client may write before the call itself. */
  readonly #startedAt = new Map<string, EpochMs>();
  #response = "";
  #turnAt: EpochMs = 0;
  #resultAt: EpochMs = 0;
  /** Worded only when asked for, since most steps are passed over. */
  #latest: (() => Step) | undefined;

  add(line: Fields, origin: LineOrigin): void {
    if (line.type === "call-started") this.#startedAt.set(textOf(line.toolUseId), timeOf(line.timestamp));
    const event = eventOf(line, origin);
    if (event) this.#take(event);
  }

  /** Undefined until a line settles it. Calls are run, and permitted, in order. */
  step(): Step | undefined {
    const [first] = this.#calls;
    if (!first) return this.#latest?.();
    const [id, call] = first;
    const startedAt = this.#startedAt.get(id);
    return stepOfCall(startedAt ? "running" : "call", call, startedAt || Math.max(call.at, this.#resultAt));
  }

  #take(event: TranscriptEvent): void {
    const { at } = event;
    // A compaction writes earlier lines again, and an interrupted response comes after the prompt that follows it.
    if (event.agent || at < this.#turnAt) return;
    if (event.kind === "prompt" && !event.midTurn)
      this.#begin(at, () => ({ kind: "prompt", text: lineOf(event.text), at }));
    if (event.kind === "compaction") this.#begin(at, () => ({ kind: "compaction", text: "", at }));
    if (event.kind === "api-error") this.#begin(at, () => ({ kind: "error", text: asTitle(event.text), at }));
    if (event.kind === "injected" && event.source === "interrupt")
      this.#begin(at, () => ({ kind: "interrupt", text: "", at }));
    if (event.kind === "tool-results") for (const { toolUseId } of event.results) this.#finish(toolUseId, at);
    if (event.kind !== "response") return;
    if (event.messageId !== this.#response) this.#calls.clear();
    this.#response = event.messageId;
    for (const block of event.blocks) {
      if (block.type === "tool-call") this.#calls.set(block.id, { ...block, at });
      else if (block.type === "text" && block.text.trim()) this.#latest = () => gistOf(block.text, at);
    }
  }

  #begin(at: EpochMs, step: () => Step): void {
    this.#calls.clear();
    [this.#turnAt, this.#latest] = [at, step];
  }

  #finish(id: string, at: EpochMs): void {
    this.#startedAt.delete(id);
    const call = this.#calls.get(id);
    if (!call) return;
    this.#calls.delete(id);
    [this.#resultAt, this.#latest] = [at, () => stepOfCall("result", call, at)];
  }
}

function stepOfCall(kind: "call" | "running" | "result", use: ToolUse, at: EpochMs): Step {
  return { kind, action: ACTIONS[kindOfTool(use.name)], text: subjectOf(use), at };
}
