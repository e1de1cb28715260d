import { PriceList, type PriceOverrides } from "../catalog/pricing.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Segment } from "../ledger/segment.ts";
import {
  callsOfSession,
  type SessionCall,
  type SessionSpend,
  spendBySession,
  usageOfSession,
} from "../ledger/session-usage.ts";
import type { FileSource } from "../model/file-source.ts";
import { type Diagnostics, type IndexStatus, isBeingRead, type SessionFiles } from "../model/folder.ts";
import type { SessionFacts, SessionSummary, SessionUsage } from "../model/session.ts";
import type { Store } from "../model/store.ts";
import { type EpochMs, type Milliseconds, SECOND } from "../model/units.ts";
import { DEFAULT_SETTINGS } from "../settings/fields.ts";
import { diagnose } from "./diagnostics.ts";
import type { Feed, FolderNews, NewsListener, Pace } from "./feed.ts";
import { FolderTracker } from "./folder-tracker.ts";
import { Journal } from "./journal.ts";
import { Publisher, type UpdateListener } from "./publisher.ts";
import { type Cursor, inThisThread, type ScanRunner } from "./scan-file.ts";
import { filesOfSession, type FolderState, type Knowledge, newFolderState, summarize } from "./summaries.ts";

/** While a big read goes on, it is stored this often. */
const BULK_SAVE_GAP: Milliseconds = SECOND / 2;

/** Joins the folders' news with stored history, and answers questions about both. The page and the helper each run one. */
export class Engine implements Knowledge {
  prices = new PriceList();
  readonly folders = new Map<string, FolderState>();
  readonly previews = new Map<string, SessionFacts>();
  readonly #journal: Journal;
  readonly #runner: ScanRunner;
  readonly #publisher = new Publisher(this, () => this.status());
  readonly #mirrors = new Set<{ folder: string; listener: NewsListener }>();
  #pace: Pace = { paused: false, pollSeconds: DEFAULT_SETTINGS.pollSeconds };
  #loading: Promise<void> | null = null;
  #loaded = false;
  #revision = 0;
  #newestAt: EpochMs = 0;
  #savedAt: EpochMs = Date.now();
  #waiting: (() => void)[] = [];

  constructor(store: Store, runner: ScanRunner = inThisThread) {
    this.#runner = runner;
    this.#journal = new Journal(store, () => this.#publisher.send(!this.#isBulk()));
  }

  /** A new object after `forget`. */
  get ledger(): Ledger {
    return this.#journal.ledger;
  }

  /** Reads stored history, once. A folder asks for it as soon as its live sessions are shown. */
  load(): Promise<void> {
    return (this.#loading ??= this.#journal.load().then(() => {
      this.#loaded = true;
      this.#ledgerReplaced(false);
      void this.#journal.save();
    }));
  }

  addFolder(id: string, source: FileSource, { keepWatching = true } = {}): void {
    const loadCursors = async (): Promise<Cursor[]> => {
      await this.load();
      return [...this.#journal.cursors.values()].filter((cursor) => cursor.folder === id);
    };
    const options = { folder: id, source, runner: this.#runner, keepWatching, loadCursors };
    this.addFeed(id, (tell, pace) => new FolderTracker({ ...options, tell, pace }));
  }

  /** Adds a folder that something else reads. It replaces any folder with the same id. */
  addFeed(id: string, start: (tell: NewsListener, pace: Pace) => Feed): void {
    this.folders.get(id)?.feed?.stop();
    const folder = newFolderState();
    this.folders.set(id, folder);
    const tell: NewsListener = (news) => {
      if (this.folders.get(id) !== folder) return;
      if (this.#loaded || news.kind === "preview" || news.kind === "signals") this.#receive(id, folder, news);
      else void this.load().then(() => tell(news));
    };
    folder.feed = start(tell, this.#pace);
    this.#publisher.send(true);
  }

  /** Stops reading a folder. Its history stays. */
  removeFolder(id: string): void {
    this.folders.get(id)?.feed?.stop();
    this.folders.delete(id);
    this.#publisher.signalsChanged();
    this.#publisher.allSessionsChanged();
    this.#afterChange(false);
  }

  subscribe(listener: UpdateListener): () => void {
    return this.#publisher.subscribe(listener);
  }

  /** Tells `listener` all history and a folder's present, then its news: what another engine's feed needs. Call `load` first. */
  mirror(id: string, listener: NewsListener): () => void {
    const folder = this.folders.get(id) ?? newFolderState();
    listener({ kind: "signals", signals: folder.signals });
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
      loaded: this.#loaded,
      saving: !this.#journal.isSaved,
      storeProblem: this.#journal.problem,
      damagedSegments: this.#journal.damagedSegments,
      revision: this.#revision,
      paused: this.#pace.paused,
      folders: Object.fromEntries([...this.folders].map(([id, { status }]) => [id, status])),
    };
  }

  /** Resolves once every folder is read or unreachable, and what was read is stored. */
  async settled(): Promise<void> {
    await this.load();
    while (this.#isBulk()) await new Promise<void>((resolve) => this.#waiting.push(resolve));
    await this.#journal.save();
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

  spendBySession(from: EpochMs, to: EpochMs): SessionSpend[] {
    return spendBySession(this.ledger, this.prices, from, to);
  }

  diagnostics(): Promise<Diagnostics> {
    return diagnose(this, this.#journal.damagedSegments);
  }

  /** Merges a backup into history. */
  async restore(segment: Segment): Promise<void> {
    await this.load();
    await this.#journal.restore(segment);
    this.#revision += 1;
    this.#publisher.send(true);
    await this.#journal.save();
  }

  /** Drops these sessions from history, and doesn't read them in again. Only what they do from now on counts. */
  async forget(sessions: string[]): Promise<void> {
    await this.load();
    this.#journal.forget(sessions);
    this.#ledgerReplaced(true);
    await this.#journal.save();
  }

  /** Stops reading and empties the store. This engine is finished afterwards. */
  async erase(): Promise<void> {
    await this.load();
    this.stop();
    await this.#journal.erase();
  }

  stop(): void {
    for (const { feed } of this.folders.values()) feed?.stop();
    this.folders.clear();
    this.#publisher.stop();
    this.#journal.stop();
  }

  #isBulk(): boolean {
    return [...this.folders.values()].some(({ status }) => isBeingRead(status));
  }

  #ledgerReplaced(reset: boolean): void {
    this.ledger.onSessionChange((id) => this.#publisher.sessionChanged(id));
    this.#revision += 1;
    this.#publisher.allSessionsChanged(reset);
  }

  #receive(id: string, folder: FolderState, news: FolderNews): void {
    const isLive = this.#apply(folder, news);
    for (const mirror of this.#mirrors) if (mirror.folder === id && news.kind !== "gone") mirror.listener(news);
    this.#afterChange(isLive);
  }

  /** Publishes and stores: at once, or at intervals while a big read goes on. */
  #afterChange(isLive: boolean): void {
    const isBulk = this.#isBulk();
    this.#publisher.send(isLive || !isBulk);
    if (!isBulk) for (const resolve of this.#waiting.splice(0)) resolve();
    if (this.#journal.isSaved || (isBulk && Date.now() - this.#savedAt < BULK_SAVE_GAP)) return;
    this.#savedAt = Date.now();
    // After the update has gone out, so that the meter never waits for the store.
    void Promise.resolve().then(() => this.#journal.save());
  }

  /** Returns whether someone may be watching for this. */
  #apply(folder: FolderState, news: FolderNews): boolean {
    switch (news.kind) {
      case "history": {
        const { sessions } = news.segment;
        this.#journal.add(news.segment, news.cursor);
        this.#revision += 1;
        const wasPreviewed = sessions.filter(({ id, readAt }) => readAt >= (this.previews.get(id)?.readAt ?? Infinity));
        for (const { id } of wasPreviewed) this.#dropPreview(id);
        const isNewest = sessions.some(({ lastAt }) => lastAt > this.#newestAt);
        for (const { lastAt } of sessions) this.#newestAt = Math.max(this.#newestAt, lastAt);
        return (
          isNewest ||
          wasPreviewed.length > 0 ||
          folder.signals.live.some(({ sessionId }) => sessionId === sessions[0]?.id)
        );
      }
      case "preview": {
        const { id, lastAt } = news.facts;
        if (lastAt <= (this.ledger.sessions.get(id)?.facts?.lastAt ?? -1)) return false;
        this.previews.set(id, news.facts);
        this.#publisher.sessionChanged(id);
        return true;
      }
      case "files":
        for (const files of news.files) {
          folder.files.set(files.id, files);
          this.#publisher.sessionChanged(files.id);
          const stored = this.ledger.sessions.get(files.id)?.facts;
          if (stored && stored.lastAt >= (this.previews.get(files.id)?.lastAt ?? Infinity)) this.#dropPreview(files.id);
        }
        return false;
      case "signals":
        folder.signals = news.signals;
        this.#publisher.signalsChanged();
        return true;
      case "gone":
        this.#journal.dropCursor(news.cursor);
        return false;
      case "status": {
        const phases = [folder.status.phase, news.status.phase];
        folder.status = news.status;
        if (phases[0] !== phases[1] && phases.includes("unreachable")) this.#publisher.allSessionsChanged();
        if (news.status.phase === "current" && !folder.listed) this.#noteListed(folder);
        return false;
      }
    }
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
    // A previewed session may have been forgotten, and then the page must drop it.
    if (unread.some(({ id }) => !this.ledger.sessions.get(id)?.facts)) this.#publisher.allSessionsChanged(true);
  }
}
