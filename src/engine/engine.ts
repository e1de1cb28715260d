import { type Diagnostics, type IndexStatus, isBeingRead, type SessionFiles } from "../basics/folder.ts";
import { PriceList, type PriceOverrides } from "../basics/pricing.ts";
import type { SessionFacts, SessionSummary, SessionUsage } from "../basics/session.ts";
import type { FileSource, Store } from "../basics/storage.ts";
import type { EpochMs, Milliseconds, Timer } from "../basics/units.ts";
import { DEFAULT_SETTINGS } from "../settings/table.ts";
import { LIMITS_NOTE } from "../transcript/notes/helper-files.ts";
import { windowsInNote } from "../transcript/notes/limit-log.ts";
import { withClientTotals } from "./client-totals.ts";
import { diagnose } from "./diagnostics.ts";
import type { Feed, FolderEvent, FolderListener, Pace } from "./feed.ts";
import { FolderTracker } from "./folder-tracker.ts";
import type { ContentRecord } from "./ledger/content-record.ts";
import type { ForgottenRecord } from "./ledger/forgotten.ts";
import type { Ledger } from "./ledger/ledger.ts";
import { emptySegment, type Segment } from "./ledger/segment.ts";
import { callsOfSession, type SessionCall, usageOfSession } from "./ledger/session-usage.ts";
import { Publisher, type UpdateListener } from "./publisher.ts";
import { type Cursor, inThisThread, type ScanRunner } from "./scan-file.ts";
import { StoredHistory } from "./stored-history.ts";
import { type EngineState, filesOfSession, type FolderState, newFolderState, summarize } from "./summaries.ts";

/** Changes are gathered for this long before they are stored, so that neither the meter nor a big read waits. */
const SAVE_DELAY: Record<"live" | "bulk" | "unwatched", Milliseconds> = { live: 100, bulk: 500, unwatched: 10_000 };
/** A checkpoint waits this long after a big read, so that the screen is drawn first. */
const CHECKPOINT_DELAY: Milliseconds = 500;

/** Joins what the folders hold with stored history, and answers questions about both. The page and the helper each run one. */
export class Engine implements EngineState {
  prices = new PriceList();
  readonly folders = new Map<string, FolderState>();
  readonly previews = new Map<string, SessionFacts>();
  readonly #history: StoredHistory;
  readonly #runner: ScanRunner;
  readonly #publisher = new Publisher(this, () => this.status());
  readonly #mirrors = new Set<{ folder: string; listener: FolderListener }>();
  #pace: Pace = { paused: false, pollSeconds: DEFAULT_SETTINGS.pollSeconds };
  #revision = 0;
  #newestAt: EpochMs = 0;
  #saveTimer: Timer;
  #checkpointTimer: Timer;
  /** False in a command that reads once and exits. It saves when it settles. */
  #isWatched = true;
  #waiting: (() => void)[] = [];

  constructor(store: Store, runner: ScanRunner = inThisThread) {
    this.#runner = runner;
    this.#history = new StoredHistory(store, {
      replaced: (isUnforgotten) => this.#ledgerReplaced(isUnforgotten),
      saved: () => this.#publisher.send(!this.#isBulk()),
    });
  }

  /** A new object after `merge`, and whenever another tab or process has rewritten the store. */
  get ledger(): Ledger {
    return this.#history.ledger;
  }

  /** Reads stored history, once. */
  load(): Promise<void> {
    return this.#history.load();
  }

  /** Only the live sessions are read until `watcherReady`, since a listing would slow a page that is still starting. */
  addFolder(id: string, source: FileSource, { keepWatching = true, watcherReady = Promise.resolve() } = {}): void {
    this.#isWatched = keepWatching;
    const peeking = this.#history.peekAtForgotten();
    // Runs before history is loaded and the folder is listed, since those two would delay the meter.
    const show = async (live: SessionFacts[]): Promise<void> => {
      const [forgotten] = await Promise.all([peeking, watcherReady]);
      for (const facts of live) if (forgotten && !forgotten.hidesFacts(facts)) this.#preview(facts);
      if (live.length > 0) await this.#publisher.flush();
    };
    const load = async (): Promise<Cursor[]> => {
      await this.load();
      return [...this.#history.cursors.values()].filter((cursor) => cursor.folder === id);
    };
    const options = { folder: id, source, runner: this.#runner, keepWatching, show, load };
    this.addFeed(id, (emit, pace) => new FolderTracker({ ...options, emit, pace }));
  }

  /** Adds a folder that something else reads. It replaces any folder with the same id. */
  addFeed(id: string, start: (emit: FolderListener, pace: Pace) => Feed): void {
    this.folders.get(id)?.feed?.stop();
    const folder = newFolderState();
    this.folders.set(id, folder);
    const emit: FolderListener = (event) => {
      if (this.folders.get(id) !== folder) return;
      if (this.#history.isLoaded || event.kind === "liveState") this.#receive(id, folder, event);
      else void this.load().then(() => emit(event));
    };
    folder.feed = start(emit, this.#pace);
    this.#publisher.send(true);
  }

  /** Stops reading a folder. Its history stays. */
  removeFolder(id: string): void {
    this.folders.get(id)?.feed?.stop();
    this.folders.delete(id);
    this.#publisher.liveStateChanged();
    this.#publisher.allSessionsChanged();
    this.#afterChange(false, true);
  }

  subscribe(listener: UpdateListener): () => void {
    return this.#publisher.subscribe(listener);
  }

  /** From now on, subscribers also get these sessions. */
  showSessions(ids: string[]): Promise<void> {
    return this.#publisher.show(ids);
  }

  /** Sends `listener` all history and the folder's state, then its events, for another engine to follow. Call `load` first. */
  mirror(id: string, listener: FolderListener): () => void {
    const folder = this.folders.get(id) ?? newFolderState();
    listener({ kind: "liveState", liveState: folder.liveState });
    for (const facts of this.previews.values()) listener({ kind: "preview", facts });
    listener({ kind: "history", segment: this.ledger.toSegment() });
    listener({ kind: "files", files: [...folder.files.values()] });
    listener({ kind: "status", status: folder.status });
    const mirror = { folder: id, listener };
    this.#mirrors.add(mirror);
    return () => this.#mirrors.delete(mirror);
  }

  status(): IndexStatus {
    return {
      loaded: this.#history.isLoaded,
      saving: !this.#history.isSaved,
      storeProblem: this.#history.problem,
      damagedSegments: this.#history.damagedEntries,
      revision: this.#revision,
      sessions: this.ledger.sessions.size,
      paused: this.#pace.paused,
      folders: Object.fromEntries([...this.folders].map(([id, { status }]) => [id, status])),
    };
  }

  /** Resolves once every folder is read or unreachable. */
  async read(): Promise<void> {
    await this.load();
    while (this.#isBulk()) await new Promise<void>((resolve) => this.#waiting.push(resolve));
  }

  /** Resolves once what was read is stored too, with a checkpoint if one is due. */
  async settled(): Promise<void> {
    await this.read();
    this.#cancelSave();
    await this.#history.checkpoint();
  }

  async refresh(thorough = false): Promise<void> {
    await Promise.all([...this.folders.values()].map(({ feed }) => feed?.refresh(thorough)));
  }

  setPace(pace: Pace): void {
    this.#pace = pace;
    for (const { feed } of this.folders.values()) feed?.setPace(pace);
    this.#publisher.send(true);
  }

  setPrices(overrides: PriceOverrides): void {
    this.prices = new PriceList(overrides);
    this.#revision += 1;
    this.#publisher.allSessionsChanged();
  }

  summaryOf(id: string): SessionSummary | null {
    return summarize(this, id, this.#revision);
  }

  filesOf(id: string): SessionFiles | null {
    return filesOfSession(this, id);
  }

  usageOf(id: string): SessionUsage | null {
    const session = this.ledger.sessions.get(id);
    return session ? usageOfSession(this.ledger, session, this.prices) : null;
  }

  callsOf(id: string): SessionCall[] {
    const session = this.ledger.sessions.get(id);
    return session ? callsOfSession(this.ledger, session) : [];
  }

  diagnostics(): Promise<Diagnostics> {
    return diagnose(this, this.#history.damagedEntries);
  }

  /** Stores what a session's prompts held. No total changes, so the page is not told. */
  addContents(record: ContentRecord): void {
    this.#history.addContents(record);
  }

  /** Takes in these segments, and whatever other tabs or processes have stored. */
  merge(segments: Segment[] = []): Promise<void> {
    return this.#history.merge(segments);
  }

  /** Drops these sessions' work from history, and doesn't read it in again. What they do later counts. */
  async forget(sessions: string[]): Promise<void> {
    await this.load();
    const { ledger } = this;
    const keys = sessions.flatMap((id) =>
      ledger.sessions.has(id) ? [...ledger.keysOf(ledger.sessions.get(id)!)] : [],
    );
    await this.mergeForgotten(ledger.forgotten.recordToSet(keys, true));
  }

  async mergeForgotten(forgotten: ForgottenRecord): Promise<void> {
    await this.load();
    if (this.ledger.forgotten.newIn(forgotten).length > 0) await this.merge([{ ...emptySegment(), forgotten }]);
  }

  /** Stops reading and empties the store of all but `kept`. This engine is finished afterwards. */
  async erase(kept?: Segment): Promise<void> {
    await this.load();
    this.stop();
    await this.#history.erase(kept);
  }

  stop(): void {
    for (const { feed } of this.folders.values()) feed?.stop();
    this.folders.clear();
    this.#publisher.stop();
    this.#cancelSave();
    clearTimeout(this.#checkpointTimer);
    this.#history.stop();
    for (const resolve of this.#waiting.splice(0)) resolve();
  }

  #isBulk(): boolean {
    return [...this.folders.values()].some(({ status }) => isBeingRead(status));
  }

  #ledgerReplaced(isUnforgotten: boolean): void {
    const { ledger } = this;
    ledger.onSessionChange((id) => this.#publisher.sessionChanged(id));
    for (const facts of this.previews.values()) if (ledger.forgotten.hidesFacts(facts)) this.previews.delete(facts.id);
    this.#revision += 1;
    this.#publisher.allSessionsChanged(!ledger.forgotten.isEmpty);
    for (const { listener } of this.#mirrors) listener({ kind: "history", segment: ledger.toSegment() });
    if (isUnforgotten) void this.refresh(true);
  }

  #receive(id: string, folder: FolderState, event: FolderEvent): void {
    const isLive = this.#apply(folder, event);
    if (isLive || !this.#isBulk()) this.#keepFromNotes(id, folder);
    for (const mirror of this.#mirrors) if (mirror.folder === id && event.kind !== "gone") mirror.listener(event);
    this.#afterChange(isLive, event.kind === "status");
  }

  /** The notes describe only the present, so what history needs of them is copied. */
  #keepFromNotes(id: string, folder: FolderState): void {
    if (!this.#history.isLoaded) return;
    const { liveState } = folder;
    const sessions = withClientTotals(liveState, this.ledger);
    const limits = windowsInNote(liveState.notes[LIMITS_NOTE], id).filter((one) => this.ledger.limits.isNew(one));
    if (sessions.length + limits.length > 0)
      this.#apply(folder, { kind: "history", segment: { ...emptySegment(), sessions, limits } });
  }

  /** Publishes and stores: at once, or at intervals while a big read goes on. */
  #afterChange(isLive: boolean, mayEndRead: boolean): void {
    const isBulk = this.#isBulk();
    this.#publisher.send(isLive || !isBulk);
    if (!isBulk) for (const resolve of this.#waiting.splice(0)) resolve();
    const endsRead = mayEndRead && !isBulk && this.#isWatched;
    if (endsRead) {
      clearTimeout(this.#checkpointTimer);
      this.#checkpointTimer = setTimeout(() => void this.settled(), CHECKPOINT_DELAY);
    }
    if (this.#history.isSaved) return;
    // What comes in during a listing is little, and once stored it can't hold up "Up to date".
    const isReading = [...this.folders.values()].some(({ status }) => status.phase === "reading");
    const delay = SAVE_DELAY[!this.#isWatched ? "unwatched" : isReading ? "bulk" : "live"];
    if (endsRead) this.#save();
    else this.#saveTimer ??= setTimeout(() => this.#save(), delay);
  }

  #save(): void {
    this.#cancelSave();
    void this.#history.save();
  }

  #cancelSave(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
  }

  /** Returns whether the event concerns a live session, and so must be sent to the page at once. */
  #apply(folder: FolderState, event: FolderEvent): boolean {
    switch (event.kind) {
      case "history": {
        const { sessions } = event.segment;
        this.#history.add(event.segment, event.cursor);
        this.#revision += 1;
        const wasPreviewed = sessions.filter(({ id, size }) => size >= (this.previews.get(id)?.size ?? Infinity));
        for (const { id } of wasPreviewed) this.#dropPreview(id);
        const isNewest = sessions.some(({ lastAt }) => lastAt > this.#newestAt);
        for (const { lastAt } of sessions) this.#newestAt = Math.max(this.#newestAt, lastAt);
        return (
          isNewest ||
          wasPreviewed.length > 0 ||
          folder.liveState.live.some(({ sessionId }) => sessionId === sessions[0]?.id)
        );
      }
      case "preview":
        return this.#preview(event.facts);
      case "files":
        for (const files of event.files) {
          folder.files.set(files.id, files);
          this.#publisher.sessionChanged(files.id);
          const stored = this.ledger.sessions.get(files.id)?.facts;
          if (stored && stored.lastAt >= (this.previews.get(files.id)?.lastAt ?? Infinity)) this.#dropPreview(files.id);
        }
        return false;
      case "liveState":
        folder.liveState = event.liveState;
        if (folder.status.phase === "connecting") folder.status = { ...folder.status, phase: "listing" };
        this.#publisher.liveStateChanged();
        return true;
      case "gone":
        this.#history.dropCursor(event.cursor);
        return false;
      case "status": {
        const phases = [folder.status.phase, event.status.phase];
        folder.status = event.status;
        if (phases[0] !== phases[1] && phases.includes("unreachable")) this.#publisher.allSessionsChanged();
        if (event.status.phase === "current" && !folder.listed) this.#noteListed(folder);
        return false;
      }
    }
  }

  #preview(facts: SessionFacts): boolean {
    const { sessions, forgotten } = this.ledger;
    if (facts.lastAt <= (sessions.get(facts.id)?.facts?.lastAt ?? -1) || forgotten.hidesFacts(facts)) return false;
    this.previews.set(facts.id, facts);
    this.#publisher.sessionChanged(facts.id);
    return true;
  }

  #dropPreview(id: string): void {
    this.previews.delete(id);
    this.#publisher.sessionChanged(id);
  }

  #noteListed(folder: FolderState): void {
    folder.listed = true;
    for (const id of this.ledger.sessions.keys())
      if (!folder.files.get(id)?.paths.length) this.#publisher.sessionChanged(id);
    const unread = [...this.previews.values()].filter((facts) => this.folders.get(facts.folder) === folder);
    for (const { id } of unread) this.#dropPreview(id);
    // Its file may be gone, and then the page must drop it.
    if (unread.some(({ id }) => !this.ledger.sessions.get(id)?.facts)) this.#publisher.allSessionsChanged(true);
  }
}
