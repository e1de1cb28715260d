// Reads a session's files into its table, later only what was appended, and single lines again for their text.
import pLimit from "p-limit";
import type { LineLocation, TranscriptEvent } from "../basics/events.ts";
import { type FileSnapshot, type FileSource, readBytes } from "../basics/storage.ts";
import { type Bytes, KIB } from "../basics/units.ts";
import { continuesFrom, type ReadMark, tailHashOf, withFreshSnapshot } from "../engine/continuity.ts";
import { isCompactionAgent, type LineOrigin } from "../transcript/calls.ts";
import { eventOf } from "../transcript/events.ts";
import { recordsOnLine } from "../transcript/fields.ts";
import { dropSpareBuffers, LineSplitter } from "../transcript/lines.ts";
import { MessageQueue } from "../transcript/message-queue.ts";
import { classifyPath } from "../transcript/paths.ts";
import { isRequestLogLine } from "../transcript/scan/shortcut.ts";
import { SessionTable, type TableListener } from "./table.ts";

/** A browser takes milliseconds to hand over each file, so small ones are fetched side by side. */
const FETCHED_AHEAD = 32;
const SMALL_FILE: Bytes = 256 * KIB;
const decoder = new TextDecoder();

/** The subagent whose conversation a file holds: "" for the session's own, and null if it holds none. */
function agentOfFile(path: string): string | null {
  const file = classifyPath(path);
  if (file?.role === "session") return "";
  // Older clients compact in a subagent, whose file only repeats the conversation.
  return file?.role === "agent" && !isCompactionAgent(file) ? file.agent : null;
}

export const filesOfAgent = (paths: string[], agent: string): string[] =>
  agent ? paths.filter((path) => path.includes(agent) && agentOfFile(path) === agent) : [];

export class SessionReader {
  /** A new object after a file was rewritten or removed. */
  table: SessionTable;
  /** Damaged or overlong lines. */
  skippedLines = 0;
  /** How far each file has been read. */
  readonly marks = new Map<string, ReadMark>();
  readonly #source: FileSource;
  readonly #newListener: () => TableListener | undefined;
  readonly #queues = new Map<string, MessageQueue>();
  readonly #inTurn = pLimit(1);

  /** `newListener` is called for each new table. */
  constructor(source: FileSource, newListener: () => TableListener | undefined) {
    this.#source = source;
    this.#newListener = newListener;
    this.table = new SessionTable(newListener());
  }

  /**
   * Brings the table up to date with `paths`, the session's own first. Of those that were read before, only the ones
   * that `mayHaveGrown` are opened again.
   */
  read(paths: string[], mayHaveGrown = (_path: string): boolean => true): Promise<SessionTable> {
    return this.#inTurn(async () => {
      const isDue = (path: string): boolean => (this.marks.has(path) ? mayHaveGrown(path) : agentOfFile(path) !== null);
      while (!(await this.#readFiles(paths.filter(isDue)))) this.#startAfresh();
      dropSpareBuffers();
      return this.table;
    });
  }

  unsentIn(path: string): string[] {
    return this.#queues.get(path)?.unsent ?? [];
  }

  /** Starts afresh if a file that was read is not among these, as after a move. */
  keepOnly(paths: string[]): Promise<void> {
    return this.#inTurn(() => {
      if (paths.filter((path) => this.marks.has(path)).length < this.marks.size) this.#startAfresh();
    });
  }

  async eventAt({ path, offset, length, record }: LineLocation): Promise<TranscriptEvent | null> {
    const read = (file: FileSnapshot): Promise<Uint8Array> =>
      readBytes(file, Math.min(file.size, offset), Math.min(file.size, offset + length));
    const bytes = await withFreshSnapshot(this.#source, path, read);
    const line = bytes && recordsOnLine(bytes).records[record];
    return line ? eventOf(line, originOf(path)) : null;
  }

  /** Reads part of a file again, and parses the lines that `mayMatch`. A line may be visited twice. */
  async scan(
    path: string,
    [from, to]: [Bytes, Bytes],
    mayMatch: (line: string) => boolean,
    visit: (event: TranscriptEvent, where: LineLocation) => void,
  ): Promise<void> {
    const origin = originOf(path);
    const take = (bytes: Uint8Array, offset: Bytes): boolean => {
      const lines = mayMatch(decoder.decode(bytes)) ? recordsOnLine(bytes).records : [];
      for (const [record, line] of lines.entries()) {
        const event = eventOf(line, origin);
        if (event) visit(event, { path, offset, length: bytes.length, record });
      }
      return true;
    };
    const position = { offset: from };
    await withFreshSnapshot(this.#source, path, (file) => this.#eachLine(file, position, to, take));
  }

  #startAfresh(): void {
    this.skippedLines = 0;
    this.marks.clear();
    this.#queues.clear();
    this.table = new SessionTable(this.#newListener());
  }

  /** False if one of them was rewritten. */
  async #readFiles(paths: string[]): Promise<boolean> {
    const ahead = paths.slice(0, FETCHED_AHEAD).map((path) => this.#fetch(path));
    for (const [index, path] of paths.entries()) {
      const next = paths[index + FETCHED_AHEAD];
      if (next) ahead.push(this.#fetch(next));
      const fetched = await ahead.shift();
      if (fetched === "unchanged") continue;
      const read = (file: FileSnapshot): Promise<boolean> => this.#readFile(path, file);
      if ((await (fetched ? read(fetched) : withFreshSnapshot(this.#source, path, read))) === false) return false;
    }
    return true;
  }

  /** A small file in memory. Null for a large one, and on a failure, which the ordinary read then meets. */
  async #fetch(path: string): Promise<FileSnapshot | "unchanged" | null> {
    const file = await this.#source.open(path).catch(() => null);
    const mark = this.marks.get(path);
    if (file && mark?.size === file.size && mark.modifiedAt === file.modifiedAt) return "unchanged";
    const bytes = file && !mark && file.size <= SMALL_FILE ? await readBytes(file).catch(() => null) : null;
    if (!file || !bytes) return null;
    return {
      size: bytes.length,
      modifiedAt: file.modifiedAt,
      async *read(start, end) {
        yield bytes.subarray(start, end);
      },
    };
  }

  async #readFile(path: string, file: FileSnapshot): Promise<boolean> {
    const known = this.marks.get(path);
    if (known && !(await continuesFrom(file, known))) return false;
    const origin = originOf(path);
    const queue = origin.file.role === "session" ? (this.#queues.get(path) ?? new MessageQueue()) : null;
    if (queue) this.#queues.set(path, queue);
    const take = (bytes: Uint8Array, offset: Bytes, hasEnded: boolean): boolean => {
      const { records, isDamaged } = recordsOnLine(bytes);
      if (!hasEnded && (isDamaged || records.length === 0)) return false;
      if (isDamaged) this.skippedLines += 1;
      for (const [record, line] of records.entries()) {
        const [event, where] = [eventOf(line, origin), { path, offset, length: bytes.length, record }];
        const next = queue ? queue.next(line, event, where) : event && { event, where };
        if (next) this.table.add(next.event, next.where);
      }
      return true;
    };
    // If the file changes under the read, the next try goes on from this mark's offset.
    const mark: ReadMark = { offset: known?.offset ?? 0, size: null, modifiedAt: 0, tailHash: null };
    this.marks.set(path, mark);
    await this.#eachLine(file, mark, file.size, take, () => (this.skippedLines += 1));
    Object.assign(mark, {
      size: file.size,
      modifiedAt: file.modifiedAt,
      tailHash: await tailHashOf(file, mark.offset),
    });
    return true;
  }

  /** Moves `position` past each line taken. `take` may turn down a last line that is still being written. */
  async #eachLine(
    file: FileSnapshot,
    position: { offset: Bytes },
    to: Bytes,
    take: (bytes: Uint8Array, offset: Bytes, hasEnded: boolean) => boolean,
    oversizedLine = (): unknown => undefined,
  ): Promise<void> {
    const splitter = new LineSplitter(position.offset, {
      line(bytes, start, end, offset) {
        if (!isRequestLogLine(bytes, start, end)) take(bytes.subarray(start, end), offset, true);
      },
      oversizedLine,
    });
    for await (const chunk of file.read(position.offset, Math.min(to, file.size))) {
      splitter.push(chunk);
      position.offset = splitter.offset;
    }
    splitter.finish((bytes, offset) => take(bytes, offset, false));
    position.offset = splitter.offset;
  }
}

/** The table's calls are never stored, so they need no folder. */
const originOf = (path: string): LineOrigin => ({ folder: "", file: classifyPath(path) as LineOrigin["file"] });
