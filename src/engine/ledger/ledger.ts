import { sum } from "d3-array";
import { type Call, fullerOf, isFuller, tokensOf } from "../../basics/call.ts";
import type { AgentFacts, SessionFacts } from "../../basics/session.ts";
import { CallIndex } from "./call-index.ts";
import {
  CallTable,
  COLUMN,
  labelOfRow,
  type PackedCalls,
  packRows,
  ROW_WORDS,
  rowCountOf,
  unpackCall,
  wideOf,
} from "./call-table.ts";
import { BUILD, type Checkpoint } from "./checkpoint.ts";
import { type ContentRecord, replaces } from "./content-record.ts";
import { agentKeyOf, copyKeyOf, Forgotten, projectKeyOf, sessionKeyOf } from "./forgotten.ts";
import { LimitLog } from "./limit-log.ts";
import { mergeAgentFacts, mergeSessionFacts } from "./merge-facts.ts";
import { emptySegment, HISTORY_VERSION, type Segment } from "./segment.ts";

export interface LedgerSession {
  id: string;
  /** Null when only its subagents' files were found. */
  facts: SessionFacts | null;
  agents: Map<string, AgentFacts>;
  /** Every record in its files, copies of other sessions' calls included. */
  rows: number[];
  /** Each change to a row's counts or to who pays for it, and to a subagent's facts, for a reader that keeps up. */
  revisedRows: number[];
  revisedAgents: string[];
  /** Null until they are read. They change no total, so no listener hears of them. */
  contents: ContentRecord | null;
  /** What History has added up for it, until it changes. A checkpoint keeps them. */
  sums: Float64Array | null;
}

/** What `add` changed, gathered so that a save writes only that. */
export class LedgerChanges {
  readonly rows = new Set<number>();
  readonly sessions = new Set<string>();
  readonly agents = new Map<string, AgentFacts>();
  readonly limits = new Set<string>();
  readonly contents = new Set<string>();

  get size(): number {
    return this.rows.size + this.sessions.size + this.agents.size + this.limits.size + this.contents.size;
  }
}

/** The records of a call that has more than one. */
interface Copies {
  billed: number;
  bySession: Map<string, number[]>;
}

/**
 * Every call ever seen. Of the records of one call, in one file or many, one is billed.
 * All of them are kept: a fork needs its copies for its own chart, and who pays must not depend on the reading order.
 */
export class Ledger {
  readonly table = new CallTable();
  readonly sessions = new Map<string, LedgerSession>();
  readonly limits = new LimitLog();
  /** Fixed for the ledger's life. Forgetting more builds a new ledger. */
  readonly forgotten: Forgotten;
  /** Whether `add` has left out something that is forgotten. */
  hasLeftOut = false;
  /** How many rows were linked or added up since the last checkpoint. */
  rowsWorkedOn = 0;
  readonly #index = new CallIndex(this.table);
  /** By row. */
  #copies: (Copies | null)[] = [];
  readonly #listeners = new Set<(sessionId: string) => void>();

  constructor(forgotten = new Forgotten()) {
    this.forgotten = forgotten;
  }

  /** Calls back for each session whose facts, calls or share of the bill change. */
  onSessionChange(listener: (sessionId: string) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  callAt(row: number): Call {
    return unpackCall(this.table, row);
  }

  /** True for exactly one record of each call. */
  isBilled(row: number): boolean {
    return (this.#copies[row]?.billed ?? row) === row;
  }

  /** True for exactly one record of each call within each session that holds it. */
  standsInSession(row: number): boolean {
    const rivals = this.#copies[row]?.bySession.get(labelOfRow(this.table, row).session);
    return !rivals || rivals.reduce((a, b) => this.#better(a, b)) === row;
  }

  /** Makes room for this many more calls at once. */
  reserve(calls: number): void {
    this.table.reserve(calls);
    this.#index.reserve(calls);
  }

  /** Makes an empty ledger the one that gave this segment and checkpoint. It takes their arrays over. */
  restore(segment: Segment, { index, copies, summed, sums }: Checkpoint): void {
    const { table } = this;
    this.add({ ...segment, calls: emptySegment().calls });
    table.takeOver(segment.calls);
    this.#index.slots = index;
    this.#copies = Array<Copies | null>(table.length).fill(null);
    this.#fileRows();
    for (const rows of copies) {
      const linked: Copies = { billed: rows[0]!, bySession: new Map() };
      for (const row of rows) this.#link(row, linked);
    }
    let start = 0;
    for (const [id, end] of summed) this.#session(id).sums = sums.subarray(start, (start = end));
  }

  /** Goes with `toSegment()` of the same moment. */
  toCheckpoint(): Checkpoint {
    const copies = [...new Set(this.#copies)]
      .filter((linked) => linked !== null)
      .map(({ billed }) => [billed, ...this.#recordsOf(billed).filter((row) => row !== billed)]);
    const sessions = [...this.sessions.values()].filter(({ sums }) => sums);
    const all = new Float64Array(sum(sessions, ({ sums }) => sums!.length));
    let end = 0;
    const summed = sessions.map(({ id, sums }): [string, number] => (all.set(sums!, end), [id, (end += sums!.length)]));
    this.rowsWorkedOn = 0;
    return { build: BUILD, index: this.#index.slots.slice(), copies, summed, sums: all };
  }

  /** Adds all of a segment that is not forgotten. `isFresh` says that it was read from the files just now. */
  add(segment: Segment, changes?: LedgerChanges, isFresh = false): void {
    const { forgotten } = this;
    const touched = new Set<string>();
    const leavesOut = (isHidden: boolean): boolean => isHidden && (this.hasLeftOut = true);
    for (const facts of segment.sessions) {
      if (leavesOut(forgotten.hidesFacts(facts))) continue;
      const session = this.#session(facts.id);
      const known = session.facts;
      session.facts = known ? mergeSessionFacts(known, facts, isFresh) : facts;
      if (session.facts === known) continue;
      changes?.sessions.add(facts.id);
      touched.add(facts.id);
    }
    for (const agent of segment.agents) {
      if (leavesOut(forgotten.hidesAgent(agent))) continue;
      const { agents, revisedAgents } = this.#session(agent.session);
      const known = agents.get(agent.id);
      const merged = known ? mergeAgentFacts(known, agent) : agent;
      if (merged === known) continue;
      agents.set(agent.id, merged);
      revisedAgents.push(agent.id);
      changes?.agents.set(`${agent.session}/${agent.id}`, merged);
      touched.add(agent.session);
    }
    for (const record of segment.contents ?? []) {
      if (leavesOut(forgotten.hidesContents(record))) continue;
      const session = this.#session(record.session);
      if (!replaces(record, session.contents)) continue;
      session.contents = record;
      changes?.contents.add(session.id);
    }
    if (segment.limits) this.limits.add(segment.limits, changes?.limits);
    const { calls } = segment;
    this.reserve(rowCountOf(calls));
    const append = this.#appenderOf(calls, touched);
    for (let index = 0; index < rowCountOf(calls); index += 1) {
      if (!forgotten.isEmpty && leavesOut(forgotten.hidesCall(unpackCall(calls, index)))) continue;
      const row = this.#addCall(calls, index, append, touched);
      if (row !== null) changes?.rows.add(row);
    }
    for (const id of touched) this.#session(id).sums = null;
    for (const id of touched) for (const listener of this.#listeners) listener(id);
  }

  /** The given changes as a segment, or all of history. */
  toSegment(changes?: LedgerChanges): Segment {
    const sessions = changes ? [...changes.sessions].map((id) => this.#session(id)) : [...this.sessions.values()];
    const { labels, words } = this.table.packed();
    const limits = this.limits.records(changes?.limits);
    const contents = [...(changes?.contents ?? this.sessions.keys())].flatMap((id) => this.#session(id).contents ?? []);
    return {
      version: HISTORY_VERSION,
      sessions: sessions.flatMap(({ facts }) => facts ?? []),
      agents: changes ? [...changes.agents.values()] : sessions.flatMap(({ agents }) => [...agents.values()]),
      calls: changes ? packRows(this.table, [...changes.rows]) : { labels: labels.slice(), words: words.slice() },
      ...(limits.length > 0 && { limits }),
      ...(contents.length > 0 && { contents }),
      ...(!changes && !this.forgotten.isEmpty && { forgotten: this.forgotten.toRecord() }),
    };
  }

  /** The keys that name a session's work: the calls that it paid for, wherever they lie, and its copies of others'. */
  *keysOf({ id, facts, agents, rows }: LedgerSession): Iterable<number> {
    yield sessionKeyOf(id);
    if (facts) yield projectKeyOf(facts.path);
    for (const agent of agents.values()) yield agentKeyOf(agent);
    for (const row of rows) {
      if (!this.isBilled(row)) yield copyKeyOf(id, this.callAt(row).inputKey);
      else
        for (const record of this.#recordsOf(row))
          yield* [this.callAt(record).inputKey, this.callAt(record).requestKey];
    }
  }

  #fileRows(): void {
    const { labels, words, length } = this.table;
    const rowsByLabel = labels.map(({ session }) => this.#session(session).rows);
    for (let row = 0; row < length; row += 1) rowsByLabel[words[row * ROW_WORDS + COLUMN.label]!]!.push(row);
  }

  #recordsOf(row: number): number[] {
    return [...(this.#copies[row]?.bySession.values() ?? [[row]])].flat();
  }

  #session(id: string): LedgerSession {
    let session = this.sessions.get(id);
    if (!session)
      this.sessions.set(
        id,
        (session = {
          id,
          facts: null,
          agents: new Map(),
          rows: [],
          revisedRows: [],
          revisedAgents: [],
          contents: null,
          sums: null,
        }),
      );
    return session;
  }

  /** Returns the row that was added or improved. */
  #addCall(calls: PackedCalls, index: number, append: (index: number) => number, touched: Set<string>): number | null {
    const fresh = this.table.length;
    const byInput = this.#index.rowWith(wideOf(calls, index, COLUMN.inputKey)) ?? fresh;
    const byRequest = this.#index.rowWith(wideOf(calls, index, COLUMN.requestKey)) ?? fresh;
    if (byInput === fresh && byRequest === fresh) return append(index);

    const call = unpackCall(calls, index);
    const rivals = byInput === fresh ? [] : (this.#copies[byInput]?.bySession.get(call.label.session) ?? [byInput]);
    const known = rivals.find((other) => isSameRecord(this.callAt(other), call));
    if (known === undefined) {
      append(index);
      for (const other of [byInput, byRequest]) this.#join(fresh, other, touched);
      return fresh;
    }
    const improved = improvement(call, this.callAt(known));
    if (!improved) return null;
    this.table.set(known, improved);
    touched.add(call.label.session);
    const copies = this.#copies[known];
    this.#revise(copies?.bySession.get(call.label.session) ?? [known]);
    if (copies) this.#bill(copies, known, touched);
    return known;
  }

  #appenderOf(calls: PackedCalls, touched: Set<string>): (index: number) => number {
    const copy = this.table.copierOf(calls);
    let session: LedgerSession | undefined;
    return (index) => {
      const row = copy(index);
      const id = labelOfRow(calls, index).session;
      if (session?.id !== id) touched.add((session = this.#session(id)).id);
      session.rows.push(row);
      this.#index.add(row);
      this.#copies.push(null);
      this.rowsWorkedOn += 1;
      return row;
    };
  }

  /** Makes the calls of two rows one call. */
  #join(row: number, other: number, touched: Set<string>): void {
    if (row === other || (this.#copies[row] && this.#copies[row] === this.#copies[other])) return;
    const copies = (this.#copies[other] ??= {
      billed: other,
      bySession: new Map([[labelOfRow(this.table, other).session, [other]]]),
    });
    const billed = this.#copies[row]?.billed ?? row;
    for (const record of this.#recordsOf(row)) {
      const rivals = this.#link(record, copies);
      if (rivals.length > 1) this.#revise(rivals);
    }
    this.#bill(copies, billed, touched);
  }

  /** Returns the call's records in the row's session, itself included. */
  #link(row: number, copies: Copies): number[] {
    const { session } = labelOfRow(this.table, row);
    const rivals = copies.bySession.get(session)?.concat(row) ?? [row];
    copies.bySession.set(session, rivals);
    this.#copies[row] = copies;
    return rivals;
  }

  #bill(copies: Copies, candidate: number, touched: Set<string>): void {
    const winner = this.#better(copies.billed, candidate);
    touched.add(labelOfRow(this.table, winner === candidate ? copies.billed : candidate).session);
    // A row that has just been added needs no revision: readers get it as a new row.
    if (winner !== copies.billed || candidate < this.table.length - 1) this.#revise([copies.billed, candidate]);
    copies.billed = winner;
  }

  #revise(rows: number[]): void {
    for (const row of rows) this.#session(labelOfRow(this.table, row).session).revisedRows.push(row);
  }

  /** Final counts before a gateway's estimate, then the largest. Among equals, the one most likely to be the original. */
  #better(first: number, second: number): number {
    const [a, b] = [this.callAt(first), this.callAt(second)];
    const startOf = ({ label }: Call): number => this.sessions.get(label.session)?.facts?.startedAt ?? 0;
    const order =
      Number(a.label.unfinished) - Number(b.label.unfinished) ||
      tokensOf(b) - tokensOf(a) ||
      Number(a.label.copied) - Number(b.label.copied) ||
      Number(a.label.agent !== "") - Number(b.label.agent !== "") ||
      a.at - b.at ||
      startOf(a) - startOf(b) ||
      (a.label.session === b.label.session ? a.requestKey - b.requestKey : a.label.session < b.label.session ? -1 : 1);
    return order <= 0 ? first : second;
  }
}

function isSameRecord(a: Call, b: Call): boolean {
  return (
    a.inputKey === b.inputKey &&
    a.requestKey === b.requestKey &&
    a.label.session === b.label.session &&
    a.label.agent === b.label.agent
  );
}

/** Two states of one record as one, or null if `known` has it all. */
function improvement(call: Call, known: Call): Call | null {
  const fuller = fullerOf(known, call);
  if (fuller !== known) return fuller;
  // What the first release stored has no client version, and lacks all that later scanners learnt to read.
  const isRicher = call.label.clientVersion && !known.label.clientVersion && !isFuller(known, call);
  return isRicher ? { ...call, label: { ...call.label, folder: known.label.folder } } : null;
}
