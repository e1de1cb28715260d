import {
  type FolderPhase,
  type FolderReport,
  type FolderStatus,
  startingStatus,
  unreadableFile,
} from "../basics/folder.ts";
import type { LiveStatus } from "../basics/live-state.ts";
import type { SessionFacts } from "../basics/session.ts";
import type { FolderEntry } from "../basics/storage.ts";
import { type EpochMs, MIB, MINUTE, SECOND, type Timer } from "../basics/units.ts";
import { LIVE_UNREPORTED } from "../meter/attention/activity.ts";
import { messageOf } from "../text/format.ts";
import {
  classifyPath,
  HELPER_FILES,
  HELPER_LOGS,
  likelySessionPath,
  LIVE_STATUSES,
  liveStatusPath,
  mayHoldTranscripts,
  PROJECTS,
  sessionAt,
  sessionFolderOf,
} from "../transcript/paths.ts";
import { LARGEST_SMALL_FILE } from "../transcript/saved-text.ts";
import type { Feed, Pace } from "./feed.ts";
import { FileIndex, type FileIndexOptions } from "./file-index.ts";
import { isLiveStatePath, LiveStateReader } from "./live-state-reader.ts";
import type { Cursor } from "./scan-file.ts";
import { StepReader } from "./step-reader.ts";
import { sweep, type SweepOptions } from "./sweep.ts";

const MOST_LIVE = 32;
const NEWEST_POLLED = 6;
/** A file that changed is polled for this long. */
const STAYS_HOT = 10 * MINUTE;
/** Sweeps take at most this share of the time, so that an idle app stays under 1% of a core. */
const SWEEP_SHARE = 1 / 400;
/** A sweep that was slow because the machine was busy must not put off the next one. */
const USUAL_TIME_PER_FILE = 0.4;
const SHORTEST_SWEEP_GAP = 5 * SECOND;
const NOT_JSON = `It is not valid JSON, or is over ${LARGEST_SMALL_FILE / MIB} MiB, so what it sets is not applied. Look for a stray comma or a comment.`;
const GONE = "The folder is gone. It may have been moved or renamed.";

export interface TrackerOptions extends FileIndexOptions {
  pace: Pace;
  /** False reads the folder once, for a command that then exits. */
  keepWatching: boolean;
  /** Shows the live sessions on the meter, before history is loaded. */
  show(live: SessionFacts[]): Promise<void>;
  /** Loads stored history, and gives this folder's cursors. */
  load(): Promise<Cursor[]>;
}

/** Decides when to look at which of a folder's files: live sessions first, then hints, polls and sweeps. */
export class FolderTracker implements Feed {
  readonly #options: TrackerOptions;
  readonly #index: FileIndex;
  readonly #liveState: LiveStateReader;
  readonly #steps: StepReader;
  readonly #started: Promise<void>;
  readonly #hot = new Map<string, EpochMs>();
  /** A tree that was just created can gain files before it is watched. */
  readonly #newFolders = new Set<string>();
  readonly #watches = new Map<string, (() => void) | undefined>();
  /** How many files are left to read of each session that has one never read before. Null until the first listing. */
  #unread: Map<string, number> | null = null;
  #storedSessions = new Set<string>();
  #root: FolderEntry[] = [];
  #newest: string[] = [];
  #status = startingStatus();
  #pace: Pace;
  #sweeping: Promise<void> | null = null;
  #nextSweepAt: EpochMs = 0;
  #isSweepAsked = false;
  #timer: Timer;
  #stopped = false;

  constructor(options: TrackerOptions) {
    this.#options = options;
    this.#pace = options.pace;
    this.#index = new FileIndex(options);
    this.#index.onChange = (session) => {
      this.#emitFiles([session]);
      void this.#readStep(session);
    };
    this.#steps = new StepReader(options.source);
    this.#liveState = new LiveStateReader(options.source);
    this.#started = this.#start();
  }

  async refresh(thorough: boolean): Promise<void> {
    await this.#started;
    await this.#sweeping;
    if (await this.#readRoot(true)) await this.#sweepAll(true, thorough);
  }

  setPace(pace: Pace): void {
    const resumed = this.#pace.paused && !pace.paused;
    this.#pace = pace;
    if (resumed) void this.refresh(false);
    void this.#started.then(() => this.#schedulePoll());
  }

  async report(): Promise<FolderReport> {
    const report = this.#index.report();
    const unparsed = [...this.#liveState.unparsed].map((path) => unreadableFile(path, NOT_JSON));
    return { ...report, problems: [...unparsed, ...report.problems] };
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#timer);
    this.#unwatch();
  }

  async #start(): Promise<void> {
    const root = await this.#readRoot(true);
    const live = this.#options.keepWatching ? this.#liveSessions().map((status) => this.#pathOf(status)) : [];
    const previews = await Promise.all(live.map((path) => this.#index.peek(path)));
    await this.#options.show(previews.filter((facts) => facts !== null));
    const resumed = this.#resume();
    if (!root) return resumed;
    const recent = resumed.then(() => {
      this.#noteNewest();
      return Promise.all([...live, ...this.#newest].map((path) => this.#index.check(path)));
    });
    await this.#sweepAll(true, false, resumed, recent);
  }

  async #resume(): Promise<void> {
    this.#index.resume(await this.#options.load());
    this.#storedSessions = new Set(this.#index.sessions());
    this.#emitFiles([...this.#storedSessions]);
    this.#schedulePoll();
  }

  #liveSessions(): LiveStatus[] {
    return this.#liveState.liveState.live.toSorted((a, b) => b.promptedAt - a.promptedAt).slice(0, MOST_LIVE);
  }

  #pathOf({ sessionId, cwd }: LiveStatus): string {
    return this.#index.pathsOf(sessionId)[0] ?? likelySessionPath(cwd, sessionId);
  }

  /** Reads the live state. Returns null, and says why, if the folder can't be reached. */
  async #readRoot(all: boolean): Promise<FolderEntry[] | null> {
    let problem = GONE;
    const root = await this.#options.source.list("").catch((error: unknown) => void (problem = messageOf(error)));
    this.#root = root ?? [];
    if (!root) {
      this.#unwatch();
      this.#emitStatus("unreachable", { problem });
      return null;
    }
    if (await this.#liveState.readAll(root, all)) this.#emitLiveState();
    return root;
  }

  #sweepAll(
    showProgress: boolean,
    thorough: boolean,
    resumed = Promise.resolve(),
    recent?: Promise<unknown>,
  ): Promise<void> {
    const run = async (): Promise<void> => {
      const startedAt = Date.now();
      this.#isSweepAsked = false;
      if (showProgress) this.#emitStatus("listing", { filesRead: 0, filesFound: 0, problem: null });
      const onListed = (changed: string[], filesFound: number): void => {
        const work = Math.min(Date.now() - startedAt, filesFound * USUAL_TIME_PER_FILE);
        this.#nextSweepAt = Date.now() + Math.max(SHORTEST_SWEEP_GAP, work / SWEEP_SHARE);
        // Watching starts after the listing, since setting it up walks every folder and would slow the listing.
        this.#watch();
        if (this.#unread === null) this.#countUnread(changed);
        if (changed.length > 0) this.#emitStatus("reading", { filesFound, filesRead: filesFound - changed.length });
        else this.#status = { ...this.#status, filesFound, filesRead: filesFound };
      };
      const onRead = (path: string): void => {
        this.#noteRead(sessionAt(path));
        this.#emitStatus("reading", { filesRead: this.#status.filesRead + 1 });
      };
      await Promise.all([
        recent,
        ...HELPER_LOGS.map((path) => resumed.then(() => this.#index.check(path))),
        this.#sweep(PROJECTS, { thorough, resumed, onListed, onRead }),
      ]);
      this.#noteNewest();
      // Permission may have been withdrawn on the way.
      if (this.#index.failures.size === 0 || (await this.#readRoot(false)))
        this.#emitStatus("current", { problem: null });
    };
    return (this.#sweeping ??= run().finally(() => (this.#sweeping = null)));
  }

  #sweep(folder: string, more: Partial<SweepOptions> = {}): Promise<void> {
    const { source, runner } = this.#options;
    return sweep(folder, {
      source,
      index: this.#index,
      width: runner.width,
      thorough: false,
      isStopped: () => this.#stopped,
      ...more,
    });
  }

  #schedulePoll(): void {
    clearTimeout(this.#timer);
    if (this.#stopped || this.#pace.paused || !this.#options.keepWatching) return;
    this.#timer = setTimeout(
      () => void this.#poll().finally(() => this.#schedulePoll()),
      this.#pace.pollSeconds * SECOND,
    );
  }

  async #poll(): Promise<void> {
    const wasUnreachable = this.#status.phase === "unreachable";
    const isSweepDue = wasUnreachable || (!this.#sweeping && (this.#isSweepAsked || Date.now() >= this.#nextSweepAt));
    const root = await this.#readRoot(isSweepDue);
    if (!root) return;
    const isListed = this.#unread !== null;
    if (isListed) this.#watch();
    if (isSweepDue) void this.#sweepAll(wasUnreachable, false);

    for (const [path, changedAt] of this.#hot) if (Date.now() - changedAt > STAYS_HOT) this.#hot.delete(path);
    const live = this.#liveSessions();
    const busy = live.filter(({ status, statusAt }) => status === "busy" && Date.now() - statusAt < 6 * STAYS_HOT);
    const folders = [...this.#newFolders, ...busy.map((status) => sessionFolderOf(this.#pathOf(status)))];
    this.#newFolders.clear();
    const paths = new Set([...live.map((status) => this.#pathOf(status)), ...this.#newest, ...this.#hot.keys()]);
    if (root.some(({ name }) => name === HELPER_FILES)) for (const path of HELPER_LOGS) paths.add(path);
    // Not awaited: one long read must not hold up the polling of the others.
    for (const path of paths) void this.#checkAndWarm(path);
    await Promise.all(folders.filter(mayHoldTranscripts).map((folder) => this.#sweep(folder)));
  }

  async #checkAndWarm(path: string): Promise<void> {
    const before = this.#index.cursors.get(path);
    await this.#index.check(path);
    const after = this.#index.cursors.get(path);
    if (after && after !== before) {
      this.#hot.set(path, Date.now());
      // A status that has been quiet for long is not polled, and outranks the transcript.
      const statuses = this.#liveState.liveState.live.filter(({ sessionId }) => sessionId === after.session);
      if (await this.#liveState.read(statuses.map(({ pid }) => liveStatusPath(pid)))) this.#emitLiveState();
    }
    // It may have been moved, as happens on entering a worktree.
    if (before && !after) this.#isSweepAsked = true;
    if (this.#index.failures.size !== this.#status.filesFailed) this.#emitStatus(this.#status.phase);
  }

  #watch(): void {
    if (this.#stopped || !this.#options.keepWatching) return;
    for (const { name } of this.#root) {
      if (this.#watches.has(name) || ![PROJECTS, LIVE_STATUSES, HELPER_FILES].includes(name)) continue;
      this.#watches.set(
        name,
        this.#options.source.watch?.(name, (path) => void this.#onHint(path)),
      );
    }
  }

  #unwatch(): void {
    for (const stop of this.#watches.values()) stop?.();
    this.#watches.clear();
  }

  async #onHint(path: string): Promise<void> {
    if (this.#pace.paused || this.#stopped) return;
    if (!HELPER_LOGS.includes(path) && isLiveStatePath(path)) {
      if (await this.#liveState.read([path])) this.#emitLiveState();
    } else if (classifyPath(path)) {
      await this.#checkAndWarm(path);
    } else if (path === PROJECTS) {
      this.#isSweepAsked = true;
    } else if (mayHoldTranscripts(path) && !this.#newFolders.has(path)) {
      this.#newFolders.add(path);
      await this.#sweep(path);
    }
  }

  #noteNewest(): void {
    if (!this.#options.keepWatching) return;
    const own = [...this.#index.cursors.values()].filter((cursor) => cursor.facts);
    const lastAt = (cursor: Cursor): EpochMs => cursor.facts?.lastAt ?? 0;
    this.#newest = own
      .toSorted((a, b) => lastAt(b) - lastAt(a))
      .slice(0, NEWEST_POLLED)
      .map(({ path }) => path);
    const live = new Set(own.filter((cursor) => this.#mayBeLive(cursor)).map(({ session }) => session));
    this.#steps.keepOnly(live);
    for (const session of live) void this.#readStep(session);
  }

  #mayBeLive({ session, facts, modifiedAt }: Cursor): boolean {
    if (!this.#options.keepWatching || !facts || facts.headless) return false;
    // The index skips tool results, so only the file's date shows those.
    const activeAt = facts.turnOpen && this.#index.grewAt.has(session) ? modifiedAt : facts.lastAt;
    return (
      Date.now() - activeAt < LIVE_UNREPORTED ||
      this.#liveState.liveState.live.some(({ sessionId }) => sessionId === session)
    );
  }

  async #readStep(session: string): Promise<void> {
    const cursor = this.#index.cursors.get(this.#index.pathsOf(session)[0] ?? "");
    if (cursor && this.#mayBeLive(cursor) && (await this.#steps.follow(cursor))) this.#emitFiles([session]);
  }

  #countUnread(paths: string[]): void {
    const unread = (this.#unread = new Map<string, number>());
    const incomplete = new Set(paths.filter((path) => !this.#index.cursors.has(path)).map(sessionAt));
    for (const session of paths.map(sessionAt))
      if (incomplete.has(session)) unread.set(session, (unread.get(session) ?? 0) + 1);
    this.#emitFiles([...this.#index.sessions()].filter((id) => unread.has(id) === this.#storedSessions.has(id)));
  }

  #noteRead(session: string): void {
    const left = this.#unread?.get(session);
    if (left === undefined) return;
    if (left > 1) return void this.#unread?.set(session, left - 1);
    this.#unread?.delete(session);
    this.#emitFiles([session]);
  }

  #emitFiles(sessions: string[]): void {
    const { folder, emit } = this.#options;
    const files = sessions.filter(Boolean).map((id) => ({
      id,
      folder,
      paths: this.#index.pathsOf(id),
      pending: this.#unread?.has(id) ?? !this.#storedSessions.has(id),
      grewAt: this.#index.grewAt.get(id),
      step: this.#steps.stepOf(id),
    }));
    if (files.length > 0) emit({ kind: "files", files });
  }

  #emitLiveState(): void {
    this.#options.emit({ kind: "liveState", liveState: this.#liveState.liveState });
    for (const { sessionId } of this.#liveSessions()) void this.#readStep(sessionId);
  }

  #emitStatus(phase: FolderPhase, change: Partial<FolderStatus> = {}): void {
    this.#status = { ...this.#status, ...change, phase, filesFailed: this.#index.failures.size };
    this.#options.emit({ kind: "status", status: this.#status });
  }
}
