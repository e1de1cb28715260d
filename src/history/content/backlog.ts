// Which sessions' contents have yet to be read, and reading them, the newest first.
import { max, rollups } from "d3-array";
import { isBeingRead } from "../../basics/folder.ts";
import { type EpochMs, type Milliseconds, SECOND } from "../../basics/units.ts";
import type { Engine } from "../../engine/engine.ts";
import { timeOfRow } from "../../engine/ledger/call-table.ts";
import {
  compareExtent,
  type ContentJob,
  type ContentReading,
  type ReadExtent,
} from "../../engine/ledger/content-record.ts";
import type { LedgerSession } from "../../engine/ledger/ledger.ts";
import { callsOfSession } from "../../engine/ledger/session-usage.ts";
import { projectOf, valuesOf } from "../dimensions.ts";
import { mixKeyOf, READER_VERSION } from "./sums.ts";

/** A session that goes on is read whole each time, so it rests for this long, or this many times its last reading. */
const REST = { least: 30 * SECOND, readings: 200 };

export class ContentBacklog {
  readonly #engine: Engine;
  readonly #read: ContentReading;
  readonly #restsUntil = new Map<string, EpochMs>();
  readonly #extents = new WeakMap<LedgerSession, ReadExtent>();
  #running: Promise<void> | null = null;
  /** The next one last. */
  #waiting: string[] = [];
  #deadline: EpochMs = 0;
  /** The error of the latest reading that failed. */
  problem: unknown = null;

  constructor(engine: Engine, read: ContentReading) {
    this.#engine = engine;
    this.#read = read;
  }

  get isRunning(): boolean {
    return this.#running !== null;
  }

  /** Whether its transcript has work that its stored contents lack. */
  isBehind(session: LedgerSession): boolean {
    const isRead = session.contents && compareExtent(this.#extentOf(session), session.contents) <= 0;
    return !isRead && session.rows.length > 0 && this.#engine.filesOf(session.id) !== null;
  }

  /** Those of these sessions that can be read now, the newest first. */
  dueAmong(sessions: Iterable<LedgerSession>): string[] {
    return [...sessions]
      .filter((session) => this.#isDue(session))
      .toSorted((a, b) => this.#extentOf(b).lastAt - this.#extentOf(a).lastAt)
      .map(({ id }) => id);
  }

  /** Reads these sessions in place of any that still wait, and starts none after `time` has passed. */
  read(ids: string[], time: Milliseconds = Infinity): Promise<void> {
    if (!this.#running && ids.length === 0) return Promise.resolve();
    [this.#waiting, this.#deadline] = [ids.toReversed(), Date.now() + time];
    return (this.#running ??= this.#readInTurn().finally(() => (this.#running = null)));
  }

  async #readInTurn(): Promise<void> {
    for (let id = this.#waiting.pop(); id !== undefined; id = this.#waiting.pop()) {
      const [session, began] = [this.#engine.ledger.sessions.get(id), Date.now()];
      if (began > this.#deadline) return;
      if (!session || !this.#isDue(session)) continue;
      await this.#read(this.#jobOf(session)).then(
        (record) => this.#engine.addContents(record),
        (error: unknown) => (this.problem = error),
      );
      this.#restsUntil.set(id, Date.now() + Math.max(REST.least, REST.readings * (Date.now() - began)));
    }
  }

  /** The totals come first, and who pays for a call is not known before them. */
  #isDue(session: LedgerSession): boolean {
    const { id } = session;
    if (!this.isBehind(session) || Date.now() < (this.#restsUntil.get(id) ?? 0)) return false;
    const { folders } = this.#engine;
    const files = this.#engine.filesOf(id);
    const isCurrent = files && !files.pending && folders.get(files.folder)?.status.phase === "current";
    return Boolean(isCurrent) && ![...folders.values()].some(({ status }) => isBeingRead(status));
  }

  #extentOf(session: LedgerSession): ReadExtent {
    const [{ rows }, { table }] = [session, this.#engine.ledger];
    let extent = this.#extents.get(session);
    if (extent?.calls !== rows.length) {
      extent = { lastAt: max(rows, (row) => timeOfRow(table, row)) ?? 0, calls: rows.length, reader: READER_VERSION };
      this.#extents.set(session, extent);
    }
    return extent;
  }

  #jobOf(session: LedgerSession): ContentJob {
    const { folder, paths } = this.#engine.filesOf(session.id)!;
    const [calls, project] = [callsOfSession(this.#engine.ledger, session), projectOf(session)];
    const paid = calls.filter(({ billed }) => billed);
    return {
      coverage: { session: session.id, firstCall: (paid[0] ?? calls[0])!.inputKey, ...this.#extentOf(session) },
      folder,
      cwd: session.facts?.cwd ?? "",
      paths,
      mixes: rollups(
        paid,
        (some) => some.map(({ inputKey }) => inputKey),
        ({ label, at }) => mixKeyOf(valuesOf(label, session, project), at),
      ),
      earlier: session.contents,
    };
  }
}
