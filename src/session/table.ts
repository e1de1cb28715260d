// One session's lines, read once into threads of rows. Every tab, the report and the digest start from this.
import { greatest } from "d3-array";
import type { Call } from "../basics/call.ts";
import { type ContextPart, IMAGE_SIZE, sizeOf } from "../basics/context.ts";
import type { LineLocation, ResponseBlock, ToolResult, TranscriptEvent } from "../basics/events.ts";
import { hashText } from "../basics/hash.ts";
import { plainText } from "../basics/text.ts";
import { CallTable } from "../engine/ledger/call-table.ts";
import { excerptOf } from "../text/format.ts";
import { subjectOfPrompt } from "../transcript/titles.ts";
import { clientReminder, loadsTools, sizeOfValue, skillNameOf } from "../transcript/attachments.ts";
import { INLINE_AGENT } from "../transcript/calls.ts";
import { messageOf } from "../transcript/readable.ts";
import { targetOf } from "../transcript/tools/tool-calls.ts";
import { CompactRow, CompactToolCall, TextBlocks } from "./compact-rows.ts";
import type { Request, Row, Section, ToolCall } from "./rows.ts";
import { KeyIndex } from "./key-index.ts";
import { Thread } from "./thread.ts";
import { ToolCalls } from "./tool-calls.ts";

const EXCERPT_LENGTH = 100;
const TARGET_LENGTH = 200;
/** A tool call's name, id and argument names. */
const CALL_FRAME_SIZE = 150;

type ResponseEvent = Extract<TranscriptEvent, { kind: "response" }>;
type LineRow = Pick<Row, "section" | "index">;
/** What a response needs to know of the line before it. */
type EarlierLine = Pick<ResponseEvent, "uuid" | "agent"> & Partial<Pick<ResponseEvent, "messageId" | "calls">>;

/** For a reader that needs the text as it goes by, such as the digest. */
export interface TableListener {
  /** Keeps the name of each skill, agent type and hook in an attachment. */
  needsMembers?: boolean;
  /** Gets text before it is cut to an excerpt. */
  mask?(text: string): string;
  /** Each line once, however often it was written. `calls` are the tool calls that it makes. */
  onLine?(event: TranscriptEvent, section: Section, calls: Map<ResponseBlock, ToolCall>): void;
  /** Comes after the line of its call, whichever was written first. `note` is what the user typed on allowing it. */
  onResult?(call: ToolCall, result: ToolResult, note: string): void;
}

function opensTurn(event: TranscriptEvent): boolean {
  if (event.kind === "prompt") return !event.midTurn;
  return event.kind === "injected" && (event.source === "command" || event.source === "shell");
}

const endsWork = (event: TranscriptEvent): boolean =>
  opensTurn(event) || event.kind === "api-error" || (event.kind === "injected" && event.source === "interrupt");

export class SessionTable {
  readonly threads = new Map<string, Thread>();
  readonly tools: ToolCalls;
  readonly #listener: TableListener;
  /** From a uuid's hash to a position in `#lineRows`, which takes far less memory than keeping the uuids. */
  readonly #lines = new KeyIndex();
  readonly #lineRows: (LineRow | undefined)[] = [];
  readonly #requestKeys = new KeyIndex();
  readonly #requests: Request[] = [];
  readonly #texts = new TextBlocks();
  readonly #toolNames = new Map<string, string>();
  readonly #calls = new CallTable();
  #previous: EarlierLine | undefined;
  #lastMainRow: LineRow | undefined;

  constructor(listener: TableListener = {}) {
    this.#listener = listener;
    this.tools = new ToolCalls(listener.onResult?.bind(listener));
  }

  get main(): Thread | undefined {
    return this.threads.get("");
  }

  /** A line's first row. For a tool's result that is its call, and for a line with nothing to show, the row before. */
  rowOfLine(uuid: string): LineRow | undefined {
    return this.#lineRows[this.#slotOf(uuid)];
  }

  /** By the `inputKey` of any of its calls. */
  requestOf(key: number): Request | undefined {
    return this.#requests[this.#requestKeys.find(key)];
  }

  add(event: TranscriptEvent, where: LineLocation): void {
    const slot = this.#slotOf(event.uuid);
    if (this.#lineRows[slot]) return;
    const thread = this.threads.get(event.agent) ?? new Thread(event.agent, where.path, this.#calls);
    this.threads.set(event.agent, thread);

    const parent = this.#parentOf(event, thread);
    const message = messageOf(event);
    const skill = event.kind === "injected" ? skillNameOf(event.text) : "";
    const excerpt = message ? this.#excerptOf(skill || subjectOfPrompt(message.text), EXCERPT_LENGTH) : "";
    const section = this.#sectionOf(event, thread, parent.section, excerpt);
    const request = event.kind === "response" ? this.#requestOf(event, thread, section) : null;
    const logged = thread.log.length;
    const origin = { where, at: event.at, section, request };

    const size = "text" in event && event.kind !== "api-error" ? sizeOf(event.text) : 0;
    if (message)
      thread.addRow(
        new CompactRow(skill ? "skill" : message.kind, origin, 0, size, this.#texts.add([excerpt])),
        excerpt !== "",
      );
    for (const part of attachedTo(event, thread)) {
      if (part.members && !this.#listener.needsMembers) part.members = undefined;
      thread.log.push({ kind: "attachment", index: thread.rows.length - 1, section, part });
    }
    const calls = new Map<ResponseBlock, ToolCall>();
    for (const [position, block] of event.kind === "response" ? event.blocks.entries() : []) {
      if (block.type !== "tool-call") {
        const kind = block.type === "text" ? "reply" : "thinking";
        thread.addRow(
          new CompactRow(kind, origin, position, sizeOf(block.text), this.#texts.add([])),
          block.text.trim() !== "",
        );
        continue;
      }
      const texts = this.#texts.add([this.#excerptOf(targetOf(block), TARGET_LENGTH), block.id]);
      const call = new CompactToolCall("tool", origin, position, CALL_FRAME_SIZE + sizeOfValue(block.input), texts);
      // One string for all the calls of a tool.
      call.name = this.#toolNames.get(block.name) ?? block.name;
      this.#toolNames.set(call.name, call.name);
      if (!this.tools.add(call, block.input)) continue;
      thread.addRow(call, true);
      calls.set(block, call);
    }
    if (endsWork(event)) thread.workStart = thread.rows.length;
    // An attachment may be dated before the prompt that it follows.
    thread.lastAt = Math.max(thread.lastAt, event.at);

    this.#listener.onLine?.(event, section, calls);
    const answered = this.tools.pair(event, where, calls);
    if (answered) thread.noteResult(section);
    if (answered && answered.request !== thread.lastRequest) thread.revision += 1;
    if (answered && loadsTools(answered.name)) thread.attachments.toolsChanged();
    const row = answered ?? thread.log[logged] ?? parent;
    this.#lineRows[slot] = row;
    const { uuid, agent, messageId, calls: made }: EarlierLine = event;
    this.#previous = { uuid, agent, messageId, calls: made };
    if (!event.agent) this.#lastMainRow = row;
  }

  #slotOf(uuid: string): number {
    const slot = this.#lines.claim(hashText(uuid), this.#lineRows.length);
    if (slot === this.#lineRows.length) this.#lineRows.push(undefined);
    return slot;
  }

  #parentOf({ agent, parent, kind }: TranscriptEvent, thread: Thread): LineRow {
    // Only the user can rewind, so a subagent's lines just follow each other.
    if (agent) return { section: thread.tip, index: thread.rows.length - 1 };
    const isRoot = parent === "" && kind !== "compaction";
    const row = isRoot ? undefined : this.rowOfLine(parent);
    const compaction = thread.compactions.at(-1);
    // The conversation goes on from the last line that a compaction preserved, though that was written before it.
    if (row && compaction?.preserved.has(row)) return { section: compaction.section, index: thread.rows.length - 1 };
    if (row?.section.turn.agent === "") return row;
    // A parent that was never written is common at a compaction.
    return (!isRoot && this.#lastMainRow) || { section: thread.root, index: 0 };
  }

  #requestOf(event: ResponseEvent, thread: Thread, section: Section): Request | null {
    const [call, ...advisors] = event.calls;
    if (!call || call.context === 0) return null;
    const before = this.#previous;
    if (before && replacesEstimate(before, event, call)) call.requestKey ||= thread.lastRequest?.call.inputKey ?? 0;
    // Old clients' subagents share one thread, so the line before may be another's.
    const isInSequence = event.agent !== INLINE_AGENT || before?.uuid === event.parent;
    const request = thread.respond(section, [call, ...advisors], isInSequence ? thread.lastAt : 0);
    for (const { inputKey } of event.calls)
      this.#requests[this.#requestKeys.claim(inputKey, this.#requests.length)] = request;
    return request;
  }

  /** A line stays in its parent's section unless it opens one. */
  #sectionOf(event: TranscriptEvent, thread: Thread, parent: Section, excerpt: string): Section {
    if (opensTurn(event)) return thread.openTurn(parent, event.at, excerpt);
    if (event.kind !== "compaction") return parent;
    const preserved = event.preserved.flatMap((uuid) => this.rowOfLine(uuid) ?? []);
    // Its parent is the last line that it summarised, and the lines that it kept come after that.
    const sections = [
      parent,
      ...preserved.map(({ section }) => section).filter(({ turn }) => turn.agent === event.agent),
    ];
    return thread.compact(
      greatest(sections, ({ turn }) => turn.number)!,
      new Set(preserved),
    );
  }

  #excerptOf(text: string, length: number): string {
    return plainText(excerptOf(this.#listener.mask?.(text) ?? text, length));
  }
}

function attachedTo(event: TranscriptEvent, thread: Thread): ContextPart[] {
  const { attachments } = thread;
  if (event.kind === "compaction") attachments.compacted();
  if (event.kind === "attachment") {
    if (attachments.completesSetup(event)) thread.revision += 1;
    return attachments.read(event);
  }
  if (event.kind !== "prompt") return [];
  const images: ContextPart = { category: "user", name: "Images", size: event.images * IMAGE_SIZE, openEnded: true };
  return [images, clientReminder(sizeOf(event.injected))].filter(({ size }) => size > 0);
}

/** A gateway may open a response with estimated counts, and give the true ones on its last line. */
function replacesEstimate({ agent, messageId, calls }: EarlierLine, event: ResponseEvent, call: Call): boolean {
  const before = agent === event.agent && messageId === event.messageId ? calls?.[0] : undefined;
  return before?.label.unfinished === true && !call.label.unfinished && before.inputKey !== call.inputKey;
}
