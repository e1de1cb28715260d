// Tabs and processes share a store without a lock. Each adds entries of its own, and removes only those whose content
// it has just read and stored again. So a killed tab or a full disk can repeat a record, but can't lose one.
// An entry that grows while another process replaces it loses its last save, cursors and all, and that is read again.
import pLimit from "p-limit";
import type { Store } from "../basics/storage.ts";
import { type Milliseconds, SECOND, type Timer } from "../basics/units.ts";
import { messageOf } from "../text/format.ts";
import { rowCountOf } from "./ledger/call-table.ts";
import type { ContentRecord } from "./ledger/content-record.ts";
import { Forgotten, type ForgottenRecord } from "./ledger/forgotten.ts";
import { Ledger, LedgerChanges } from "./ledger/ledger.ts";
import { emptySegment, readSegment, type Segment } from "./ledger/segment.ts";
import type { Cursor } from "./scan-file.ts";
import { entryOf, FORGOTTEN_KEY, type HistoryEntry, isOfForgotten, readEntries } from "./store-entries.ts";

const MOST_ENTRIES = 48;
/** Small saves write the same entry again, up to this many of each, so that a day leaves only a few. */
const OPEN_ENTRY = { records: 1000, cursors: 40, contents: 10 };
/** A checkpoint writes all history, so it waits until a start would redo this many rows, and this share of them. */
const CHECKPOINT_AFTER = { rows: 5000, share: 1 / 5 };
/** Contents can be read again, so they are gathered for this long, and don't count as unsaved meanwhile. */
const CONTENTS_WAIT: Milliseconds = 2 * SECOND;
const RETRY_AFTER: Milliseconds = 5 * SECOND;
export const STORED_BY_NEWER =
  "History was stored by a newer Loadline, and this one leaves it alone. Update Loadline to see it.";

const keyOf = ({ folder, path }: Cursor): string => `${folder}/${path}`;

/** The entry that saves go to, until it is full. */
class OpenEntry {
  readonly key = `ledger-${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;
  readonly changes = new LedgerChanges();
  readonly cursors = new Set<string>();
}

export interface HistoryListener {
  /** `ledger` is a new object. `isUnforgotten` if work is no longer forgotten, so that its files need reading again. */
  replaced(isUnforgotten: boolean): void;
  saved(): void;
}

/** The ledger and the cursors, kept in a store. */
export class StoredHistory {
  ledger = new Ledger();
  readonly cursors = new Map<string, Cursor>();
  isLoaded = false;
  /** Why history can't be read or stored. */
  problem: string | null = null;
  /** Entries that could not be read. They stay in the store until something is forgotten. */
  damagedEntries = 0;
  readonly #store: Store;
  readonly #listener: HistoryListener;
  readonly #inTurn = pLimit(1);
  readonly #droppedCursors = new Set<string>();
  /** The closed entries that hold this ledger. */
  #needs: string[] = [];
  /** Those of them that another tab or process may still add to. */
  #growing = new Set<string>();
  #hasForgottenKey = false;
  #open = new OpenEntry();
  #hasChanged = false;
  #changeCount = 0;
  readonly #toWrite = new Map<string, HistoryEntry | Segment>();
  /** Null unless a rewrite is under way. */
  #toRemove: string[] | null = null;
  #loading: Promise<void> | undefined;
  #isReadOnly = false;
  #retry: Timer;
  #contentsTimer: Timer;

  constructor(store: Store, listener: HistoryListener) {
    this.#store = store;
    this.#listener = listener;
  }

  get isSaved(): boolean {
    return this.#isReadOnly || !(this.#hasChanged || this.#toWrite.size > 0 || this.#toRemove !== null);
  }

  /** What is forgotten, without waiting for all of history. Null if that can't be told. */
  async peekAtForgotten(): Promise<Forgotten | null> {
    if (this.isLoaded) return this.ledger.forgotten;
    const stored = await this.#store.get(FORGOTTEN_KEY).catch(() => null);
    const segment = stored === undefined ? emptySegment() : readSegment(stored);
    return typeof segment === "string" ? null : new Forgotten(segment.forgotten);
  }

  /** Reads the store, once. */
  load(): Promise<void> {
    return (this.#loading ??= this.#inTurn(() => this.#readStore()).then(() => void this.save()));
  }

  /** Takes in what other tabs or processes have stored, and these segments, which may also forget or bring back. */
  async merge(segments: Segment[] = []): Promise<void> {
    await this.load();
    await this.#inTurn(() => this.#readStore(segments));
    await this.save();
  }

  /** Adds what a scan found. `save` stores it. */
  add(segment: Segment, cursor?: Cursor): void {
    const open = this.#open;
    this.#changeCount += 1;
    this.ledger.add(segment, open.changes, true);
    if (cursor) {
      this.cursors.set(keyOf(cursor), cursor);
      open.cursors.add(keyOf(cursor));
    }
    this.#hasChanged ||= open.changes.size + open.cursors.size > 0;
    const { forgotten } = segment;
    if (this.ledger.forgotten.newIn(forgotten).length > 0) void this.merge([segment]);
  }

  addContents(record: ContentRecord): void {
    this.#changeCount += 1;
    this.ledger.add({ ...emptySegment(), contents: [record] }, this.#open.changes);
    if (!this.#isReadOnly) this.#contentsTimer ??= setTimeout(() => void this.save(), CONTENTS_WAIT);
  }

  /** Its file was deleted. The store is rewritten without such cursors once they are a good part of it. */
  dropCursor(cursor: Cursor): void {
    if (this.cursors.delete(keyOf(cursor))) this.#droppedCursors.add(keyOf(cursor));
    this.#hasChanged ||= this.#hasMuchToDrop();
  }

  /** Resolves when everything added so far is stored, or `problem` says why not. */
  save(): Promise<void> {
    return this.#inTurn(async () => {
      this.#hasChanged ||= this.#contentsTimer !== undefined;
      clearTimeout(this.#contentsTimer);
      this.#contentsTimer = undefined;
      if (this.isSaved) return;
      clearTimeout(this.#retry);
      try {
        const isForgetting = this.#toWrite.has(FORGOTTEN_KEY);
        await this.#write();
        if ((await this.#isOvertaken(isForgetting)) || this.#needs.length > MOST_ENTRIES || this.#hasMuchToDrop()) {
          await this.#readStore();
          await this.#write();
        }
        if (!this.#isReadOnly) this.problem = null;
      } catch (error) {
        this.problem = `History can't be saved: ${messageOf(error) || "storage is full."} Loadline keeps trying.`;
        if (!this.#isReadOnly) this.#retry = setTimeout(() => void this.save(), RETRY_AFTER);
      }
      this.#listener.saved();
    });
  }

  /** Saves. If that would spare the next start much work, it replaces the closed entries with one and its checkpoint. */
  async checkpoint(): Promise<void> {
    // A failed checkpoint leaves the store intact, and the save below reports a store that can't be written.
    await this.#inTurn(() => this.#writeCheckpoint().catch(() => undefined));
    await this.save();
  }

  /** Removes everything but `kept` from the store, and writes no more. */
  erase(kept?: Segment): Promise<void> {
    this.stop();
    return this.#inTurn(async () => {
      const keys = await this.#store.keys();
      if (kept) await this.#store.put(new OpenEntry().key, kept);
      await this.#store.remove(keys);
    });
  }

  /** Begins no more writes. */
  stop(): void {
    this.#isReadOnly = true;
    clearTimeout(this.#retry);
    clearTimeout(this.#contentsTimer);
  }

  /** Whether another tab or process has merged, forgotten or deleted, or may have written what was being forgotten. */
  async #isOvertaken(isForgetting: boolean): Promise<boolean> {
    const keys = new Set(await this.#store.keys());
    if (keys.delete(FORGOTTEN_KEY) !== this.#hasForgottenKey) return true;
    return this.#needs.some((key) => !keys.has(key)) || (isForgetting && keys.size > this.#needs.length);
  }

  async #writeCheckpoint(): Promise<void> {
    const { rowsWorkedOn, table } = this.ledger;
    if (rowsWorkedOn < Math.max(CHECKPOINT_AFTER.rows, CHECKPOINT_AFTER.share * table.length)) return;
    if (this.#toRemove || (await this.#isOvertaken(false)) || this.#isReadOnly) return;
    const [{ key }, open, changes] = [new OpenEntry(), this.#open, this.#changeCount];
    await this.#store.put(key, this.#wholeEntry());
    // It may hold what another tab has just forgotten.
    if (await this.#isOvertaken(false)) return this.#store.remove([key]);
    const replaced = this.#needs.filter((old) => !this.#growing.has(old));
    this.#needs = [key];
    this.#toWrite.clear();
    this.#droppedCursors.clear();
    if (this.#changeCount === changes) {
      [this.#open, this.#hasChanged] = [new OpenEntry(), false];
      replaced.push(open.key);
    }
    await this.#store.remove(replaced);
  }

  #wholeEntry(): HistoryEntry {
    const { ledger } = this;
    const entry = { ...entryOf(ledger.toSegment(), [...this.cursors.values()], [], ledger), isClosed: true };
    return ledger.table.length < CHECKPOINT_AFTER.rows ? entry : { ...entry, checkpoint: ledger.toCheckpoint() };
  }

  #hasMuchToDrop(): boolean {
    return this.#droppedCursors.size > Math.max(OPEN_ENTRY.cursors, this.cursors.size / 4);
  }

  /** Makes a new ledger of the store, the old ledger and `more`, and notes what the store lacks of it. */
  async #readStore(more: Segment[] = []): Promise<void> {
    const stored = readEntries(await this.#store.load().catch((error: unknown) => this.#giveUp(error)));
    if (stored.isNewer) [this.#isReadOnly, this.problem] = [true, STORED_BY_NEWER];
    const segments = [...stored.segments.values()];
    const storedRows = segments.reduce((rows, { calls }) => rows + rowCountOf(calls), 0);
    const records = [...segments, ...more].map(({ forgotten }) => forgotten);
    const forgotten = new Forgotten(this.ledger.forgotten.toRecord(), ...records);
    const record = forgotten.toRecord();
    const isUnforgotten = this.ledger.forgotten
      .newIn(record)
      .some(([key]) => this.ledger.forgotten.has(key) && !forgotten.has(key));

    const ledger = new Ledger(forgotten);
    const [restored, checkpoint] =
      [...stored.checkpoints].find(
        ([key]) => new Forgotten(stored.segments.get(key)!.forgotten).newIn(record).length === 0,
      ) ?? [];
    if (checkpoint) ledger.restore(stored.segments.get(restored!)!, checkpoint);
    ledger.reserve(storedRows - ledger.table.length);
    for (const [key, segment] of stored.segments) if (key !== restored) ledger.add(segment);
    const holdsForgotten =
      ledger.hasLeftOut ||
      [...stored.cursors, ...stored.staleCursors].some((cursor) => isOfForgotten(cursor, ledger)) ||
      new Forgotten(stored.segments.get(FORGOTTEN_KEY)?.forgotten).newIn(record).length > 0;
    const isBloated = segments.length > MOST_ENTRIES || storedRows > 1.5 * ledger.table.length + OPEN_ENTRY.records;
    const open = (this.#open = new OpenEntry());
    for (const segment of [this.ledger.toSegment(), ...more]) ledger.add(segment, open.changes);
    this.ledger = ledger;

    this.#takeCursors(stored.cursors);
    if (isUnforgotten) this.cursors.clear();

    this.#needs = [...stored.segments.keys()].filter((key) => key !== FORGOTTEN_KEY);
    this.#growing = stored.open;
    this.#hasChanged = open.changes.size + open.cursors.size > 0;
    this.#toWrite.clear();
    this.#toRemove = null;
    this.#hasForgottenKey =
      !forgotten.isEmpty || stored.segments.has(FORGOTTEN_KEY) || stored.damaged.includes(FORGOTTEN_KEY);
    this.damagedEntries = stored.damaged.length;
    if (holdsForgotten || isBloated || stored.outdated.length > 0 || this.#hasMuchToDrop())
      this.#rewrite([...stored.outdated, ...(holdsForgotten ? stored.damaged : [])], record);
    this.isLoaded = true;
    this.#listener.replaced(isUnforgotten);
  }

  /** This engine's own cursors win, and are saved unless the store has the same. */
  #takeCursors(stored: Cursor[]): void {
    const latest = new Map(stored.map((cursor) => [keyOf(cursor), cursor]));
    for (const [key, { offset }] of this.cursors) if (latest.get(key)?.offset !== offset) this.#open.cursors.add(key);
    for (const [key, cursor] of latest)
      if (!this.cursors.has(key) && !this.#droppedCursors.has(key)) this.cursors.set(key, cursor);
  }

  #giveUp(error: unknown): [] {
    this.#isReadOnly = true;
    this.problem = `Stored history can't be opened, so nothing is being saved. ${messageOf(error)}`;
    return [];
  }

  /** Plans to replace all entries that were just read, and these others, with one. */
  #rewrite(others: string[], forgotten: ForgottenRecord): void {
    const { key } = this.#open;
    if (forgotten.counts.length > 0) this.#toWrite.set(FORGOTTEN_KEY, { ...emptySegment(), forgotten });
    this.#toWrite.set(key, this.#wholeEntry());
    this.#toRemove = [...this.#needs, ...others].filter((old) => !this.#toWrite.has(old));
    [this.#needs, this.#open, this.#hasChanged] = [[key], new OpenEntry(), false];
    this.#droppedCursors.clear();
  }

  async #write(): Promise<void> {
    if (this.#isReadOnly) return;
    if (this.#hasChanged) {
      const { key, changes, cursors } = this.#open;
      const read = [...cursors].flatMap((name) => this.cursors.get(name) ?? []);
      const isClosed =
        changes.size > OPEN_ENTRY.records ||
        cursors.size > OPEN_ENTRY.cursors ||
        changes.contents.size > OPEN_ENTRY.contents;
      this.#toWrite.set(key, { ...entryOf(this.ledger.toSegment(changes), read, this.#needs, this.ledger), isClosed });
      this.#hasChanged = false;
      if (isClosed) [this.#needs, this.#open] = [[...this.#needs, key], new OpenEntry()];
    }
    for (const [key, entry] of this.#toWrite) {
      await this.#store.put(key, entry);
      this.#toWrite.delete(key);
    }
    if (this.#toRemove) await this.#store.remove(this.#toRemove);
    this.#toRemove = null;
  }
}
