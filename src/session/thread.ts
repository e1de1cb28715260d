// Turns, rewinds and growth, for the main conversation or one subagent's.
import { mean, sum } from "d3-array";
import { type Call, isFuller } from "../basics/call.ts";
import type { EpochMs, Tokens } from "../basics/units.ts";
import type { CallTable } from "../engine/ledger/call-table.ts";
import { AttachmentReader } from "../transcript/attachments.ts";
import { CompactRequest, elapsed } from "./compact-rows.ts";
import type { Attachment, Request, Row, Section, Turn } from "./rows.ts";

const NO_CALLS: readonly Call[] = [];
/** Old clients wrote parallel subagents as one thread, so the lines of this many responses may be mixed. */
const MIXED_RESPONSES = 10;
const TURNS_IN_PACE = 5;

export interface Pace {
  lastTurn: Tokens;
  /** The mean growth of the last few turns. */
  perTurn: Tokens;
  turns: number;
}

/** A section, then each one that it descends from. */
export function* lineageOf(section: Section | null): Generator<Section> {
  for (let at = section; at; at = at.parent) yield at;
}

/** What a turn added to the context. Start-up, a compaction and a rewind are neither growth nor loss. */
export const growthOf = ({ requests }: Turn): Tokens | null =>
  requests.some(({ growth }) => growth !== null) ? sum(requests, ({ growth }) => growth) : null;

export class Thread {
  readonly agent: string;
  readonly path: string;
  /** What the Transcript tab lists, in file order. */
  readonly rows: Row[] = [];
  /** All that entered the context, and each request that measured it, in file order. */
  readonly log: (Row | Attachment | Request)[] = [];
  readonly turns: Turn[] = [];
  readonly attachments = new AttachmentReader();
  /** Each with the rows and attachments that it left in the context. */
  readonly compactions: { section: Section; preserved: Set<object> }[] = [];
  /** Where a line with no parent belongs. */
  readonly root: Section;
  /** The end of the branch that is live. */
  tip: Section;
  lastRequest: Request | null = null;
  /** Goes up when a line changes something that an earlier request had measured. */
  revision = 0;
  /** The conversation has gone on from the rows before this one, so their tools are no longer running. */
  workStart = 0;
  /** The time of its latest line. */
  lastAt: EpochMs = 0;
  /** Shared by the session's threads. */
  readonly #calls: CallTable;
  /** When the last request went out, or 0 if that is not known. */
  #sentAt: EpochMs = 0;

  constructor(agent: string, path: string, calls: CallTable) {
    this.#calls = calls;
    this.agent = agent;
    this.path = path;
    this.root = this.tip = {
      turn: this.#newTurn(),
      parent: null,
      startsWith: "nothing",
      rewound: false,
      lastRequest: null,
    };
  }

  addRow(row: Row, hasText: boolean): void {
    this.log.push(row);
    if (hasText) this.rows.push(row);
    row.index = this.rows.length - 1;
  }

  /** If `parent` is not the tip, the user rewound to it. */
  openTurn(parent: Section, at: EpochMs, prompt: string): Section {
    // What the client wrote before the first prompt is part of the first turn.
    const isFirst = this.turns.length === 1 && this.turns[0]!.at === 0 && !this.turns[0]!.prompt && !this.lastRequest;
    const turn = Object.assign(isFirst ? this.turns[0]! : this.#newTurn(), { at, prompt });
    return this.#moveTip({ turn, parent, startsWith: "prompt", rewound: true, lastRequest: null });
  }

  compact(parent: Section, preserved: Set<object>): Section {
    const section: Section = { turn: parent.turn, parent, startsWith: "compaction", rewound: true, lastRequest: null };
    parent.turn.compacted = true;
    this.compactions.push({ section, preserved });
    return this.#moveTip(section);
  }

  /** A tool's result shows that its turn went on while a second client ran a command on a side branch. */
  noteResult(section: Section): void {
    if (section.rewound && isLocal(this.tip.turn)) this.#moveTip(section);
  }

  /** Takes one line of a response, and returns its request. `sentAt` is the time of the line before it, or 0. */
  respond(section: Section, [call, ...others]: [Call, ...Call[]], sentAt: EpochMs): Request {
    const advisors = others.length > 0 ? others : NO_CALLS;
    // A prompt may be written between two lines of the response that it interrupts.
    const recent = [...section.turn.requests.slice(-MIXED_RESPONSES), this.lastRequest];
    const known = recent.findLast((request) => request && isSameResponse(request.call, call));
    const request = known ?? this.#addRequest(section, call, advisors);
    if (!known) this.#sentAt = sentAt;
    if (request === this.lastRequest && this.#sentAt > 0 && call.at >= this.#sentAt)
      request.duration = elapsed(this.#sentAt, call.at);
    if (!known) return request;

    const correction = call.context - known.call.context;
    if (correction !== 0 || known !== this.lastRequest) this.revision += 1;
    if (correction !== 0 || isFuller(call, known.call)) {
      if (known.growth !== null) known.growth += correction;
      Object.assign(known, { call, advisors });
    }
    return known;
  }

  /** Of the turns that led to the last request. Null until some growth has been measured. */
  pace(): Pace | null {
    const growths = new Map<Turn, Tokens>();
    for (const { turn } of lineageOf(this.lastRequest?.section ?? null)) {
      const growth = turn.rewound ? null : growthOf(turn);
      if (growth !== null && growths.set(turn, growth).size === TURNS_IN_PACE) break;
    }
    const [lastTurn] = growths.values();
    return lastTurn === undefined ? null : { lastTurn, perTurn: mean(growths.values())!, turns: growths.size };
  }

  #newTurn(): Turn {
    const [number, firstRow, { agent }] = [this.turns.length + 1, this.rows.length, this];
    const turn = { number, agent, at: 0, prompt: "", firstRow, requests: [], rewound: false, compacted: false };
    this.turns.push(turn);
    return turn;
  }

  #addRequest(section: Section, call: Call, advisors: readonly Call[]): Request {
    // Two terminals may share a session, and then the other one's turn comes back to life.
    if (section.rewound) this.#moveTip(section);
    let from: Section | null = section;
    while (from && !from.lastRequest && from.startsWith !== "compaction") from = from.parent;
    const previous = from?.lastRequest ?? null;
    const isRewind = previous !== this.lastRequest && (previous !== null || from === null);
    const change = this.attachments.takeChange();
    const request: Request = Object.assign(new CompactRequest(this.#calls, call, section, this.rows.length), {
      advisors,
      growth: previous && call.context - previous.call.context,
      setup: this.attachments.setup,
      follows: isRewind ? "a rewind" : change,
    } satisfies Partial<Request>);
    section.turn.requests.push(request);
    this.log.push(request);
    this.workStart = this.rows.length;
    return (this.lastRequest = section.lastRequest = request);
  }

  /** Takes as many steps as there are sections that change sides. */
  #moveTip(tip: Section): Section {
    let common = tip;
    for (; common.rewound; common = common.parent!) markRewound(common, false);
    for (let left = this.tip; left !== common; left = left.parent!) markRewound(left, true);
    return (this.tip = tip);
  }
}

/** The client itself leaves a command that asked no model, such as `/context`, on a side branch. */
const isLocal = ({ requests, prompt }: Turn): boolean => requests.length === 0 && /^\/[\w:-]+(?: |$)/.test(prompt);

function markRewound(section: Section, rewound: boolean): void {
  section.rewound = rewound;
  if (section.startsWith === "prompt") section.turn.rewound = rewound && !isLocal(section.turn);
}

const isSameResponse = (a: Call, b: Call): boolean =>
  a.inputKey === b.inputKey || (b.requestKey !== 0 && [a.requestKey, a.inputKey].includes(b.requestKey));
