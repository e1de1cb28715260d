import { type FolderReport, unreadableFile } from "../basics/folder.ts";
import type { SessionFacts } from "../basics/session.ts";
import type { FileSnapshot, FileSource } from "../basics/storage.ts";
import { type Bytes, type EpochMs, KIB } from "../basics/units.ts";
import { messageOf } from "../text/format.ts";
import { readAgentMeta, readCustomTitle } from "../transcript/client/side-files.ts";
import { classifyPath, isOwnTranscript, isTranscript, type KnownFile, transcriptOfTitle } from "../transcript/paths.ts";
import { mayHaveGrown, readSmallJson } from "./continuity.ts";
import { problemsOf } from "./diagnostics.ts";
import type { FolderListener } from "./feed.ts";
import { emptySegment } from "./ledger/segment.ts";
import { type Cursor, freshCursor, peekAtSession, scanFile, type ScanResult, type ScanRunner } from "./scan-file.ts";
import { hiddenPathOf, isHiddenPath } from "./store-entries.ts";

/** An append this small is quicker to read here, line by line, than to send to a thread that may be busy. */
const SMALL_APPEND: Bytes = 64 * KIB;
const ATTEMPTS = 8;

export interface FileIndexOptions {
  folder: string;
  source: FileSource;
  runner: ScanRunner;
  emit: FolderListener;
}

/** The files of one folder that hold history: which exist, how far each was read, and reading the rest. */
export class FileIndex {
  /** Of files that exist, as far as is known. */
  readonly cursors = new Map<string, Cursor>();
  readonly failures = new Map<string, string>();
  /** By session. */
  readonly grewAt = new Map<string, EpochMs>();
  /** Called with each session whose files have changed. */
  onChange: (session: string) => void = () => undefined;
  readonly #options: FileIndexOptions;
  readonly #pathsBySession = new Map<string, Set<string>>();
  /** The files of forgotten sessions. */
  readonly #hidden = new Map<string, Cursor>();
  readonly #reads = new Map<string, { again: boolean; done: Promise<void> }>();

  constructor(options: FileIndexOptions) {
    this.#options = options;
  }

  resume(cursors: Iterable<Cursor>): void {
    for (const cursor of cursors) {
      if (isHiddenPath(cursor.path)) this.#hidden.set(cursor.path, cursor);
      else this.#keep(cursor);
    }
  }

  isCurrent(path: string, file: FileSnapshot): boolean {
    const cursor = this.cursors.get(path) ?? (this.#hidden.size > 0 ? this.#hidden.get(hiddenPathOf(path)) : undefined);
    return cursor?.size === file.size && cursor.modifiedAt === file.modifiedAt;
  }

  /** A session's transcripts, its own first. */
  pathsOf(session: string): string[] {
    const paths = [...(this.#pathsBySession.get(session) ?? [])];
    if (paths.length < 2) return paths;
    // A move can leave the old file behind for a while.
    const lastAt = (path: string): EpochMs => this.cursors.get(path)?.facts?.lastAt ?? 0;
    const own = paths.filter((path) => isOwnTranscript(path, session)).toSorted((a, b) => lastAt(b) - lastAt(a));
    return [...own.slice(0, 1), ...paths.filter((path) => !own.includes(path))];
  }

  sessions(): Iterable<string> {
    return this.#pathsBySession.keys();
  }

  /** Brings one file up to date. Never throws: a failure is recorded, and stops no other file. */
  check(path: string, opened?: FileSnapshot, thorough = false): Promise<void> {
    const running = this.#reads.get(path);
    if (running) {
      running.again = true;
      return running.done;
    }
    const read = { again: false, done: Promise.resolve() };
    read.done = (async () => {
      await this.#readWithRetries(path, opened, thorough);
      while (read.again) {
        read.again = false;
        await this.#readWithRetries(path, undefined, false);
      }
      this.#reads.delete(path);
    })();
    this.#reads.set(path, read);
    return read.done;
  }

  /** A session as the end of its transcript shows it. */
  async peek(path: string, opened?: FileSnapshot): Promise<SessionFacts | null> {
    const { folder, source } = this.#options;
    const known = classifyPath(path);
    if (known?.role !== "session") return null;
    const job = { folder, file: known, path, cursor: undefined, thorough: false };
    // The full read follows, and reports any failure.
    const file = opened ?? (await source.open(path).catch(() => null));
    return file && peekAtSession(file, job).catch(() => null);
  }

  async preview(path: string, file: FileSnapshot): Promise<void> {
    const facts = await this.peek(path, file);
    if (facts) this.#options.emit({ kind: "preview", facts });
  }

  report(): FolderReport {
    const cursors = [...this.cursors.values()];
    const damaged = cursors.filter(({ path }) => !this.failures.has(path)).flatMap(problemsOf);
    return {
      files: cursors.length,
      bytes: cursors.reduce((sum, cursor) => sum + cursor.offset, 0),
      problems: [...[...this.failures].map(([path, failure]) => unreadableFile(path, failure)), ...damaged],
      unknownLineTypes: [...new Set(cursors.flatMap((cursor) => cursor.unknownTypes))],
    };
  }

  async #readWithRetries(path: string, opened: FileSnapshot | undefined, thorough: boolean): Promise<void> {
    const known = classifyPath(path);
    if (!known) return;
    let failure: string | null = null;
    // A snapshot goes stale when its file is written. An attempt that made progress doesn't count as a retry, so a busy file gets read.
    for (let attempt = 0, first = true; attempt < (this.failures.has(path) ? 1 : ATTEMPTS); first = false) {
      const before = this.cursors.get(path)?.offset ?? 0;
      failure = await this.#read(path, known, first ? opened : undefined, thorough && first).catch(messageOf);
      if (!failure) break;
      if ((this.cursors.get(path)?.offset ?? 0) <= before) attempt += 1;
    }
    if (failure) this.failures.set(path, failure);
    else this.failures.delete(path);
  }

  async #read(
    path: string,
    known: KnownFile,
    opened: FileSnapshot | undefined,
    thorough: boolean,
  ): Promise<string | null> {
    const { folder, source, runner, emit } = this.#options;
    // A sweep's snapshot may be older than an append that was read while it waited for its turn.
    const file = opened && opened.size >= (this.cursors.get(path)?.size ?? 0) ? opened : await source.open(path);
    if (!file) this.#drop(path);
    if (!file || (!thorough && this.isCurrent(path, file))) return null;

    const cursor = thorough ? undefined : this.cursors.get(path);
    const isSmall = cursor !== undefined && mayHaveGrown(file, cursor) && file.size - cursor.offset < SMALL_APPEND;
    const scan = isSmall ? scanFile : runner.scan;
    const result = isTranscript(known)
      ? await scan(file, { folder, file: known, path, cursor, thorough: thorough || isSmall }, file === opened)
      : await this.#readSideFile(path, known, file);
    if (result.failure && result.cursor.offset === (cursor?.offset ?? 0)) return result.failure;
    if (cursor && file.size > cursor.offset) this.grewAt.set(cursor.session, Math.min(Date.now(), file.modifiedAt));
    this.#keep(result.cursor);
    emit({ kind: "history", segment: result.segment, cursor: result.cursor });
    this.onChange(result.cursor.session);
    return result.failure;
  }

  async #readSideFile(path: string, known: KnownFile, file: FileSnapshot): Promise<ScanResult> {
    const fields = (await readSmallJson(file)) ?? {};
    const [segment, { size, modifiedAt }] = [emptySegment(), file];
    if (known.role === "agent-meta") segment.agents.push(readAgentMeta(known.session, known.agent, fields));
    if (known.role === "title") {
      const transcript = transcriptOfTitle(path);
      await this.check(transcript);
      const facts = this.cursors.get(transcript)?.facts;
      // A title in the transcript is at least as new.
      if (facts?.lastAt && !facts.customTitle)
        segment.sessions.push({ ...facts, customTitle: readCustomTitle(fields) });
    }
    const cursor = { ...freshCursor(this.#options.folder, path), offset: size, size, modifiedAt };
    return { segment, cursor, failure: null };
  }

  #keep(cursor: Cursor): void {
    this.cursors.set(cursor.path, cursor);
    if (!cursor.session) return;
    const paths = this.#pathsBySession.get(cursor.session) ?? new Set();
    this.#pathsBySession.set(cursor.session, paths.add(cursor.path));
  }

  #drop(path: string): void {
    const cursor = this.cursors.get(path);
    if (!cursor) return;
    this.cursors.delete(path);
    this.#options.emit({ kind: "gone", cursor });
    if (this.#pathsBySession.get(cursor.session)?.delete(path)) this.onChange(cursor.session);
  }
}
