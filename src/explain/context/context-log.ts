import type { SetupPart } from "../../analysis/rebuilds.ts";
import { type Call, isFuller } from "../../model/call.ts";
import { IMAGE_SIZE, type Piece, sizeOf } from "../../model/context-piece.ts";
import type { EventFold, LinePlace, ResponseBlock, ToolResult, TranscriptEvent } from "../../model/events.ts";
import type { EpochMs } from "../../model/units.ts";
import {
  changesTools,
  loadsTools,
  ownerOfTool,
  pieceOfInjected,
  piecesOfAttachment,
  readLoadedTools,
  readSetupSnapshot,
  type SetupPiece,
  type SetupSnapshot,
  sizeOfValue,
} from "../../transcript/context-pieces.ts";
import { LiveBranch } from "../../transcript/live-branch.ts";
import { asTitle } from "../../transcript/session-facts.ts";
import { fileOf, kindOfTool, targetOf } from "../../transcript/tool-calls.ts";

const LONGEST_TARGET = 200;
/** A tool call's name, id and argument names. */
const CALL_FRAME_SIZE = 150;

export interface LoggedRequest {
  kind: "request";
  uuid: string;
  call: Call;
  /** What its reply adds to the next request. */
  reply: Piece[];
  thinking: Piece | null;
  /** The system prompt and tools that it was sent with, as far as they are recorded. */
  setup: SetupSnapshot | null;
  /** Tools were loaded, added or removed since the request before it. */
  followsToolChange: boolean;
}

export type LogEntry =
  | LoggedRequest
  | { kind: "pieces"; uuid: string; pieces: Piece[] }
  | { kind: "turn"; uuid: string; at: EpochMs; prompt: string }
  | { kind: "compaction"; uuid: string; preserved: string[] };

type Event<Kind> = Extract<TranscriptEvent, { kind: Kind }>;
const versionsOf = (pieces: SetupPiece[]): string => pieces.map(({ version }) => version).join();

/** What was added to the main thread's context, and each request that measured it. It keeps sizes, not text. */
export class ContextLog implements EventFold {
  readonly entries: LogEntry[] = [];
  /** The tools and MCP servers that any thread has called. */
  readonly usedTools = new Set<string>();
  /** Where each compaction's summary is, by the compaction's uuid. */
  readonly summaries = new Map<string, LinePlace>();
  readonly agentCompactions = new Map<string, EpochMs[]>();

  readonly #branch = new LiveBranch();
  /** Lines since the last request. The branch gets them with the next one, so it is always the one that was measured. */
  readonly #unmeasured = new Map<string, TranscriptEvent>();
  readonly #requests = new Map<number, LoggedRequest>();
  readonly #openCalls = new Map<string, Omit<Piece, "size">>();
  readonly #loadedTools = new Set<number>();
  #last: LoggedRequest | undefined;
  #setup: SetupSnapshot | null = null;
  #awaitsTools: SetupSnapshot | null = null;
  #turn = { uuid: "", prompt: "" };
  #compaction = "";
  #recordsText = false;
  #toolsChanged = false;

  add(event: TranscriptEvent, place: LinePlace): void {
    if (event.kind === "response")
      for (const block of event.blocks) if (block.type === "tool-call") this.usedTools.add(ownerOfTool(block.name));
    if (event.agent) {
      if (event.kind === "compaction")
        this.agentCompactions.set(event.agent, [...(this.agentCompactions.get(event.agent) ?? []), event.at]);
      return;
    }
    if (this.#branch.has(event.uuid) || this.#unmeasured.has(event.uuid)) return;
    this.#unmeasured.set(event.uuid, event);
    if (event.kind === "response") this.#respond(event);
    else if (event.kind === "compaction") this.#compact(event);
    else {
      if (event.kind === "summary" && !this.summaries.has(this.#compaction))
        this.summaries.set(this.#compaction, place);
      const pieces = this.#piecesOf(event);
      if (pieces.length > 0) this.entries.push({ kind: "pieces", uuid: event.uuid, pieces });
    }
  }

  /** The lines that were not rewound, as of the last request. */
  live(): Set<string> {
    const live = this.#branch.live();
    return this.#last ? live.add(this.#last.uuid) : live;
  }

  /** What changed in the system prompt or tools, by the `inputKey` of the first request after it. */
  setupChanges(): Map<number, SetupPart> {
    const changes = new Map<number, SetupPart>();
    let before: SetupSnapshot | null = null;
    for (const { setup, call, followsToolChange } of this.#requests.values()) {
      if (followsToolChange) changes.set(call.inputKey, "tools");
      if (before && setup && before !== setup) {
        if (before.tools && setup.tools && versionsOf(before.tools) !== versionsOf(setup.tools))
          changes.set(call.inputKey, "tools");
        else if (versionsOf(before.system) !== versionsOf(setup.system)) changes.set(call.inputKey, "system prompt");
      }
      before = setup;
    }
    return changes;
  }

  #respond(event: Event<"response">): void {
    const [call] = event.calls;
    if (!call || call.context === 0 || call.label.kind !== "response") return;
    for (const line of this.#unmeasured.values()) this.#branch.add(line);
    this.#unmeasured.clear();

    const key = call.requestKey || call.inputKey;
    let request = this.#requests.get(key);
    if (!request) {
      const [setup, followsToolChange] = [this.#setup, this.#toolsChanged];
      request = { kind: "request", uuid: event.uuid, call, reply: [], thinking: null, setup, followsToolChange };
      this.#toolsChanged = false;
      this.#requests.set(key, request);
      this.entries.push(request);
      this.#last = request;
    } else if (isFuller(call, request.call)) request.call = call;
    for (const block of event.blocks) this.#addBlock(request, block);
  }

  #addBlock(request: LoggedRequest, block: ResponseBlock): void {
    if (block.type === "tool-call") {
      const { id, name: tool } = block;
      const [name, link] = [`${tool} ${targetOf(block).slice(0, LONGEST_TARGET)}`.trim(), { tool: id }];
      const file = kindOfTool(tool) === "read" ? fileOf(block) : undefined;
      this.#openCalls.set(id, { category: "results", id, name, tool, link, file, openEnded: loadsTools(tool) });
      const size = CALL_FRAME_SIZE + sizeOfValue(block.input);
      request.reply.push({ category: "model", id, name: `Call to ${name}`, size, link });
      return;
    }
    const { uuid, prompt } = this.#turn;
    const name = `${block.type === "text" ? "Replies to" : "Thinking about"} ${prompt ? `“${prompt}”` : "the start"}`;
    const link = { line: uuid || request.uuid };
    const piece: Piece = { category: "model", id: block.type + uuid, name, size: sizeOf(block.text), link };
    if (block.type === "text") request.reply.push(piece);
    else if (request.thinking) request.thinking.size += piece.size;
    else request.thinking = piece;
  }

  #compact({ uuid, preserved }: Event<"compaction">): void {
    this.entries.push({ kind: "compaction", uuid, preserved });
    this.#compaction = uuid;
    this.#loadedTools.clear();
  }

  #openTurn({ uuid, at }: TranscriptEvent, prompt: string): void {
    this.#turn = { uuid, prompt };
    this.entries.push({ kind: "turn", uuid, at, prompt });
  }

  #piecesOf(event: TranscriptEvent): Piece[] {
    const { uuid: id } = event;
    const reminders = (text: string): Piece[] =>
      text ? [{ category: "notes", name: "Client reminders", size: sizeOf(text) }] : [];
    switch (event.kind) {
      case "prompt": {
        const name = asTitle(event.text) || "Image";
        if (!event.midTurn) this.#openTurn(event, name);
        const size = sizeOf(event.text) + event.images * IMAGE_SIZE;
        const said: Piece = { category: "user", id, name: `“${name}”`, size, link: { line: id } };
        return [{ ...said, openEnded: event.images > 0 }, ...reminders(event.injected)];
      }
      case "injected": {
        const piece = pieceOfInjected(event, id);
        if (event.source === "command") this.#openTurn(event, piece.name);
        return [piece];
      }
      case "summary":
        return [{ category: "summary", id, name: "Compaction summary", size: sizeOf(event.text), link: { line: id } }];
      case "tool-results":
        return [...event.results.map((result) => this.#resultPiece(result)), ...reminders(event.text)];
      case "attachment":
        return this.#attach(event);
      default:
        return [];
    }
  }

  #resultPiece({ toolUseId: id, text, images, failed }: ToolResult): Piece {
    const call = this.#openCalls.get(id) ?? { category: "results", id, name: "Unknown tool", tool: "Unknown tool" };
    this.#openCalls.delete(id);
    this.#toolsChanged ||= loadsTools(call.tool ?? "") && !failed;
    const size = sizeOf(text) + images * IMAGE_SIZE;
    return { ...call, size, file: failed ? undefined : call.file, openEnded: call.openEnded || images > 0 };
  }

  #attach(event: Event<"attachment">): Piece[] {
    this.#recordsText ||= event.rendered !== "";
    this.#toolsChanged ||= changesTools(event);
    const snapshot = readSetupSnapshot(event);
    if (snapshot) this.#takeSnapshot(snapshot);
    const loaded = readLoadedTools(event).filter(({ version }) => !this.#loadedTools.has(version));
    for (const { version } of loaded) this.#loadedTools.add(version);
    return [...loaded, ...piecesOfAttachment(event, this.#recordsText)];
  }

  /** The client writes a snapshot without tools before a request, and completes it after the response. */
  #takeSnapshot({ system, tools }: SetupSnapshot): void {
    if (tools && this.#awaitsTools) {
      this.#awaitsTools.tools = tools;
      const isSameSystem = versionsOf(system) === versionsOf(this.#awaitsTools.system);
      this.#setup = isSameSystem ? this.#awaitsTools : { system, tools };
    } else this.#setup = { system, tools: tools ?? this.#setup?.tools ?? null };
    this.#awaitsTools = tools ? null : this.#setup;
  }
}
