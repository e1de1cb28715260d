import { type Call, isFuller } from "../../model/call.ts";
import type { Fields } from "../../model/events.ts";
import { type AgentFacts, emptyAgent, type SessionFacts } from "../../model/session.ts";
import type { Bytes } from "../../model/units.ts";
import { agentOf, callOnModelCallLine, callsOnAssistantLine, type LineOrigin, sessionOf } from "../calls.ts";
import { fieldsOf, isFields, parseFields, textOf } from "../fields.ts";
import { isBlank, LineSplitter } from "../lines.ts";
import { holdsToolResults } from "../user-lines.ts";
import { Layouts } from "./layouts.ts";
import { IGNORED_LINE_TYPES } from "./line-types.ts";
import { SessionFactsReader } from "./session-facts.ts";
import { isIrrelevantLine } from "./shortcut.ts";

const MAX_UNKNOWN_TYPES = 20;

/** What a scan needs to remember in order to carry on later. */
export interface ScanState {
  offset: Bytes;
  damagedLines: number;
  oversizedLines: number;
  unknownTypes: string[];
  /** The model of a compaction call whose answer has not been written yet. */
  sentModel: string;
}

export const freshScanState = (offset: Bytes = 0): ScanState => ({
  offset,
  damagedLines: 0,
  oversizedLines: 0,
  unknownTypes: [],
  sentModel: "",
});

export interface ScanOptions extends LineOrigin {
  state: ScanState;
  /** The session's facts up to `state.offset`, if the file is a session's own. */
  facts: SessionFacts | null;
  /** Parses every line. The figures are the same, but damage inside a line of no interest is found too. */
  thorough: boolean;
}

export interface Scanned {
  state: ScanState;
  /** A call may still be here more than once: the ledger tells. */
  calls: Call[];
  facts: SessionFacts | null;
  agent: AgentFacts | null;
}

/** Of a response's blocks, the index reads only the type. */
const UNREAD = /^(?:parentUuid|message\.content\.\d+\.(?!type$).*)$/;
const needsNoMessageText = (line: Fields): boolean => line.type === "assistant" || line.message === undefined;
/** Shared, since most files are too short to learn from alone. */
const layouts = new Layouts((path) => UNREAD.test(path));

/** Reads a transcript's bytes for the index: its calls, and a session's facts. */
export class Scanner {
  readonly #origin: LineOrigin;
  readonly #state: ScanState;
  readonly #splitter: LineSplitter;
  readonly #session: SessionFactsReader | null;
  readonly #calls: Call[] = [];
  #agent: AgentFacts | null = null;
  #chunk: { bytes: Uint8Array; view: DataView } | null = null;

  constructor({ folder, file, state, facts, thorough }: ScanOptions) {
    this.#origin = { folder, file };
    const { offset, damagedLines, oversizedLines, unknownTypes, sentModel } = state;
    this.#state = { offset, damagedLines, oversizedLines, unknownTypes: [...unknownTypes], sentModel };
    this.#session = facts && new SessionFactsReader(facts);
    this.#splitter = new LineSplitter(state.offset, {
      line: (bytes, start, end) => {
        if (!thorough && (isIrrelevantLine(bytes, start, end) || this.#readByLayout(bytes, start, end))) return;
        const line = bytes.subarray(start, end);
        const fields = this.#parse(line);
        if (!fields && !isBlank(line)) this.#state.damagedLines += 1;
        if (fields && !thorough && needsNoMessageText(fields)) layouts.learn(fields);
      },
      oversizedLine: () => void (this.#state.oversizedLines += 1),
    });
  }

  push(chunk: Uint8Array): void {
    this.#splitter.push(chunk);
  }

  /** Hands over the calls that no later line can change, so that a huge file's don't pile up here. */
  takeCalls(): Call[] {
    return this.#calls.splice(0, this.#calls.length - 1);
  }

  /** At the file's end, a last line without a line feed counts if it parses. Otherwise it waits for the next scan. */
  finish(atEnd: boolean): Scanned {
    if (atEnd) this.#splitter.finish((bytes) => this.#parse(bytes) !== null);
    const state = { ...this.#state, offset: this.#splitter.offset };
    return { state, calls: this.#calls, facts: this.#session?.facts ?? null, agent: this.#agent };
  }

  #parse(bytes: Uint8Array): Fields | null {
    const line = parseFields(bytes);
    if (line) this.#read(line);
    return line;
  }

  #readByLayout(bytes: Uint8Array, start: number, end: number): boolean {
    if (this.#chunk?.bytes !== bytes)
      this.#chunk = { bytes, view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length) };
    const line = layouts.read(this.#chunk.view, start, end);
    if (!line || !needsNoMessageText(line)) return false;
    this.#read(line);
    return true;
  }

  #read(line: Fields): void {
    if (IGNORED_LINE_TYPES.has(textOf(line.type)) && line.type !== "attachment") return;
    const session = line.isSidechain === true ? null : this.#session;
    if (isFields(line.attachment)) {
      if (line.attachment.type === "model_call") this.#readModelCall(line, line.attachment);
      else session?.attachment(line, line.attachment);
    } else if (line.type === "assistant") {
      const calls = callsOnAssistantLine(line, this.#origin);
      for (const call of calls) this.#add(call);
      session?.assistant(line, calls[0]);
      this.#noteAgent(line);
    } else if (line.type === "user") {
      if (session && !holdsToolResults(line)) session.user(line);
    } else if (line.type === "system") {
      session?.system(line);
    } else if (session && line.type !== "attachment" && !session.bookkeeping(line)) {
      this.#noteUnknown(textOf(line.type).slice(0, 40) || "(no type)");
    }
  }

  #readModelCall(line: Fields, attachment: Fields): void {
    this.#state.sentModel = textOf(fieldsOf(attachment.sent).model) || this.#state.sentModel;
    const call = callOnModelCallLine(line, this.#origin, this.#state.sentModel);
    if (call) this.#add(call);
  }

  /** Half of all lines repeat the call before them, and folding those here spares the ledger the work. */
  #add(call: Call): void {
    const last = this.#calls.at(-1);
    const repeats =
      last?.inputKey === call.inputKey && last.requestKey === call.requestKey && last.label.agent === call.label.agent;
    if (!repeats) this.#calls.push(call);
    else if (isFuller(call, last)) this.#calls[this.#calls.length - 1] = call;
  }

  #noteAgent(line: Fields): void {
    const { file } = this.#origin;
    if (file.role === "agent")
      this.#agent ??= { ...emptyAgent(sessionOf(line, file), agentOf(line, file)), cwd: textOf(line.cwd) };
  }

  #noteUnknown(type: string): void {
    const { unknownTypes } = this.#state;
    if (unknownTypes.length < MAX_UNKNOWN_TYPES && !unknownTypes.includes(type)) unknownTypes.push(type);
  }
}
