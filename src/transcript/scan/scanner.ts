import { type Call, fullerOf } from "../../basics/call.ts";
import type { Fields } from "../../basics/events.ts";
import type { SampledWindow } from "../../basics/limits.ts";
import { type AgentFacts, emptyAgent, type SessionFacts } from "../../basics/session.ts";
import { callOnModelCallLine, callsOf, type LineOrigin, readResponseLine, type ResponseLine } from "../calls.ts";
import { countOf, fieldsOf, isFields, listOf, nameOf, parseText, recordsOnLine, textOf, timeOf } from "../fields.ts";
import { LineSplitter } from "../lines.ts";
import { windowsInNote } from "../notes/limit-log.ts";
import { holdsToolResults } from "../user-lines.ts";
import { afterNested, viewOf } from "./bytes.ts";
import { ResponseReader } from "./responses.ts";
import { NOTHING, type ScanState } from "./scan-state.ts";
import { SessionFactsReader } from "./session-facts.ts";
import { IGNORED_LINE_TYPES, kindOfLine, type LineKind, skim, textWithoutImages, TOOL_CHANGES } from "./shortcut.ts";

const MAX_UNKNOWN_TYPES = 20;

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
  limits: SampledWindow[];
}

/** Older clients give no count, but one list of results for each search. */
function searchesIn(toolRecord: Fields): number {
  if (toolRecord.durationSeconds === undefined || typeof toolRecord.query !== "string") return 0;
  return countOf(toolRecord.searchCount ?? listOf(toolRecord.results).filter(isFields).length);
}

/** Reads a transcript's bytes for the index: its calls, and a session's facts. */
export class Scanner {
  /** It met a response older than the latest. Only a scan from the start can tell a replay from a clock set back. */
  needsWholeFile = false;
  readonly #origin: LineOrigin;
  readonly #state: ScanState;
  readonly #splitter: LineSplitter;
  readonly #responseReader: ResponseReader;
  readonly #session: SessionFactsReader | null;
  readonly #calls: Call[] = [];
  readonly #limits: SampledWindow[] = [];
  readonly #responses = new Set<number>();
  #agent: AgentFacts | null = null;
  #chunk: Uint8Array | null = null;

  constructor({ folder, file, state, facts, thorough }: ScanOptions) {
    this.#origin = { folder, file };
    this.#responseReader = new ResponseReader(this.#origin);
    this.#state = { ...state };
    this.#session = facts && new SessionFactsReader(facts, this.#state);
    const isThorough = thorough || file.role === "limit-log";
    this.#splitter = new LineSplitter(state.offset, {
      line: (bytes, start, end) => {
        if (isThorough) this.#readLine(bytes.subarray(start, end));
        else this.#skimLine(bytes, start, end);
        // A line that spanned two chunks lies in a buffer of the splitter's.
        if (bytes !== this.#chunk) this.#session?.settle();
      },
      oversizedLine: () => void (this.#state.oversizedLines += 1),
    });
  }

  push(chunk: Uint8Array): void {
    this.#splitter.push((this.#chunk = chunk));
    this.#session?.settle();
  }

  /** Hands over the calls that no later line can change, so that a huge file's don't pile up here. */
  takeCalls(): Call[] {
    return this.#calls.splice(0, this.#calls.length - 1);
  }

  /** At the file's end, a last line without a line feed counts if it ends in a whole record. Otherwise it waits for the next scan. */
  finish(atEnd: boolean): Scanned {
    if (atEnd)
      this.#splitter.finish((bytes) => {
        const { endsWhole } = recordsOnLine(bytes);
        if (endsWhole) this.#readLine(bytes);
        return endsWhole;
      });
    this.#session?.settle();
    const state = { ...this.#state, offset: this.#splitter.offset };
    return { state, calls: this.#calls, facts: this.#session?.facts ?? null, agent: this.#agent, limits: this.#limits };
  }

  #skimLine(bytes: Uint8Array, start: number, end: number): void {
    const view = viewOf(bytes);
    const alike = this.#responseReader.readAlike(view, start, end);
    if (alike) return this.#readResponse(alike);
    const kind = kindOfLine(view, start, end);
    if (kind === "response") {
      const response = this.#responseReader.parse(view, start, end);
      if (response) return this.#readResponse(response);
    } else if (kind !== "other" && this.#skips(kind, view, start, end)) return;
    const line = parseText(textWithoutImages(bytes, start, end));
    if (line) this.#read(line);
    else this.#readLine(bytes.subarray(start, end));
  }

  /** Takes the little that the index needs of such a line. False if it must be parsed after all. */
  #skips(kind: LineKind, view: DataView, start: number, end: number): boolean {
    // The queue matters only as a session's first sign of life.
    if (kind === "queue" && this.#session?.facts.startedAt === 0) return false;
    if (kind === "tool-change" && afterNested(view, start, end) !== end) return false;
    const inputAt = skim(view, start, end, kind === "tool-result");
    if (inputAt === null) return false;
    this.#state.inputAt = inputAt || this.#state.inputAt;
    if (kind === "tool-change") this.#note({ toolsChanged: true });
    return true;
  }

  #readLine(bytes: Uint8Array): void {
    const { records, isDamaged } = recordsOnLine(bytes);
    if (isDamaged) this.#state.damagedLines += 1;
    for (const record of records) this.#read(record);
  }

  #read(line: Fields): void {
    const { file, folder } = this.#origin;
    if (file.role === "limit-log") return void this.#limits.push(...windowsInNote(line, folder));
    if (IGNORED_LINE_TYPES.has(textOf(line.type))) return;
    const state = this.#state;
    const session = line.isSidechain === true ? null : this.#session;
    if (isFields(line.attachment)) {
      if (line.attachment.type === "model_call") this.#readModelCall(line, line.attachment);
      else if (TOOL_CHANGES.includes(textOf(line.attachment.type))) this.#note({ toolsChanged: true });
      else session?.attachment(line, line.attachment);
    } else if (line.type === "assistant") {
      this.#readResponse(readResponseLine(line, this.#origin));
    } else if (line.type === "user") {
      state.inputAt = timeOf(line.timestamp) || state.inputAt;
      const searches = searchesIn(fieldsOf(line.toolUseResult));
      if (searches > 0) this.#note({ toolSearches: state.sinceResponse.toolSearches + searches });
      if (session && !holdsToolResults(line)) session.user(line);
    } else if (line.type === "system") {
      if (line.subtype === "microcompact_boundary") this.#note({ contextEdited: true });
      session?.system(line);
    } else if (session && line.type !== "attachment" && !session.bookkeeping(line)) {
      this.#noteUnknown(nameOf(line.type).slice(0, 40) || "(no type)");
    }
  }

  #readResponse(line: ResponseLine): void {
    const { circumstances } = line;
    if (line.outcome.hasImpossibleCount) this.#state.impossibleCounts += 1;
    if (this.#origin.file.role === "agent")
      this.#agent ??= { ...emptyAgent(circumstances.session, circumstances.agent), cwd: circumstances.cwd };
    const calls = callsOf(line);
    const response = calls[0];
    if (response) this.#relateToEarlierLines(response, line);
    for (const call of calls) this.#add(call);
    const session = circumstances.isSidechain ? null : this.#session;
    if (session && !(response && this.#isReplay(response, session.facts))) session.assistant(line, response);
  }

  #relateToEarlierLines(call: Call, { messageId: id, links }: ResponseLine): void {
    const state = this.#state;
    const earlier = state.response?.id === id ? state.response : null;
    const isSame = earlier?.key === call.inputKey;
    // A gateway may open a response with an estimate, and give the true counts on its last line. A relay that reuses
    // one id for every call looks the same, but there the earlier call has output, and a prompt or a result follows it.
    const endsEstimate =
      !isSame && !call.label.unfinished && earlier?.unfinished && (earlier.isEmpty || earlier.line === links.parent());
    const goesOn = isSame || endsEstimate ? earlier : null;
    const before = goesOn?.before ?? state.sinceResponse;
    if (!goesOn) state.sinceResponse = NOTHING;
    const estimateKey = (endsEstimate ? goesOn?.key : goesOn?.estimateKey) ?? 0;
    call.requestKey ||= estimateKey;
    const { label } = call;
    if (before !== NOTHING) Object.assign(label, before, label.contextEdited && { contextEdited: true });
    const { unfinished } = label;
    const isEmpty = call.output === 0;
    state.response = {
      id,
      key: call.inputKey,
      estimateKey,
      line: unfinished ? links.uuid() : "",
      unfinished,
      isEmpty,
      before,
    };
  }

  #note(change: Partial<ScanState["sinceResponse"]>): void {
    this.#state.sinceResponse = { ...this.#state.sinceResponse, ...change };
  }

  /** A compaction may write earlier lines again, and those must not move the meter. */
  #isReplay({ inputKey, at }: Call, { lastRequest, changedBy }: SessionFacts): boolean {
    const isKnown = this.#responses.has(inputKey);
    this.#responses.add(inputKey);
    if (inputKey === lastRequest?.key) return changedBy === "compaction";
    const isOlder = at > 0 && at < (lastRequest?.at ?? 0);
    this.needsWholeFile ||= isOlder && !isKnown && this.#state.offset > 0;
    return isOlder && isKnown;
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
    else this.#calls[this.#calls.length - 1] = fullerOf(last, call);
  }

  #noteUnknown(type: string): void {
    const known = this.#state.unknownTypes;
    if (known.length < MAX_UNKNOWN_TYPES && !known.includes(type)) this.#state.unknownTypes = [...known, type];
  }
}
