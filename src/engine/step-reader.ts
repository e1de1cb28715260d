import type { Step } from "../basics/step.ts";
import type { FileSnapshot, FileSource } from "../basics/storage.ts";
import { type Bytes, KIB, MIB } from "../basics/units.ts";
import { recordsOnLine } from "../transcript/fields.ts";
import { LineSplitter } from "../transcript/lines.ts";
import { StepFinder } from "../transcript/steps.ts";
import { continuesFrom } from "./continuity.ts";
import type { Cursor } from "./scan-file.ts";

/** How far from the end to look. One tool result can be megabytes. */
const [FIRST_REACH, LONGEST_REACH] = [64 * KIB, 4 * MIB];
/** After more than this, the end alone is quicker to read. */
const LARGEST_APPEND: Bytes = MIB;

interface Followed {
  /** The index's cursor when this was read. */
  cursor: Cursor;
  finder: StepFinder;
}

async function readInto(finder: StepFinder, file: FileSnapshot, from: Bytes, cursor: Cursor): Promise<StepFinder> {
  const origin = { folder: cursor.folder, file: { role: "session", session: cursor.session } } as const;
  const take = (bytes: Uint8Array): boolean => {
    for (const record of recordsOnLine(bytes).records) finder.add(record, origin);
    return true;
  };
  const lines = new LineSplitter(from, {
    line: (bytes, start, end) => take(bytes.subarray(start, end)),
    oversizedLine() {},
  });
  for await (const chunk of file.read(from, cursor.offset)) lines.push(chunk);
  lines.finish(take);
  return finder;
}

async function readEnd(file: FileSnapshot, cursor: Cursor, reach = FIRST_REACH): Promise<StepFinder> {
  const finder = await readInto(new StepFinder(), file, Math.max(0, cursor.offset - reach), cursor);
  return finder.step() || reach >= Math.min(cursor.offset, LONGEST_REACH) ? finder : readEnd(file, cursor, 8 * reach);
}

/** Keeps each live session's latest step, apart from the index, so that nothing stores it. */
export class StepReader {
  readonly #source: FileSource;
  readonly #followed = new Map<string, Followed>();
  readonly #steps = new Map<string, Step | undefined>();
  readonly #reading = new Map<string, Promise<boolean>>();

  constructor(source: FileSource) {
    this.#source = source;
  }

  stepOf(session: string): Step | undefined {
    return this.#steps.get(session);
  }

  /** Reads as far as the index has. Resolves to whether there was anything to read. */
  follow(cursor: Cursor): Promise<boolean> {
    const { session } = cursor;
    // A file that changed under the read is read again with its next cursor.
    const read = (): Promise<boolean> => this.#read(cursor).catch(() => false);
    const turn = this.#reading.get(session)?.then(read) ?? read();
    this.#reading.set(session, turn);
    return turn;
  }

  keepOnly(sessions: Set<string>): void {
    for (const session of this.#reading.keys())
      if (!sessions.has(session)) for (const kept of [this.#reading, this.#followed, this.#steps]) kept.delete(session);
  }

  async #read(cursor: Cursor): Promise<boolean> {
    const known = this.#followed.get(cursor.session);
    if (known?.cursor === cursor) return false;
    const file = await this.#source.open(cursor.path);
    if (!file) return false;
    // Until this read has succeeded, the finder may hold a part of it.
    this.#followed.delete(cursor.session);
    const finder =
      known && cursor.offset - known.cursor.offset < LARGEST_APPEND && (await continuesFrom(file, known.cursor))
        ? await readInto(known.finder, file, known.cursor.offset, cursor)
        : await readEnd(file, cursor);
    this.#followed.set(cursor.session, { cursor, finder });
    this.#steps.set(cursor.session, finder.step());
    return true;
  }
}
