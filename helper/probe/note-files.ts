import { appendFileSync, existsSync, mkdirSync, readdirSync, renameSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Fields } from "../../src/basics/events.ts";
import type { ByLimit, LimitSeries } from "../../src/basics/limits.ts";
import { type EpochMs, type Milliseconds, MINUTE } from "../../src/basics/units.ts";
import { FILE_VERSION, isNewerFile, LIMITS_NOTE, NOTES_FOLDER } from "../../src/transcript/notes/helper-files.ts";
import { limitLogLine } from "../../src/transcript/notes/limit-log.ts";
import { readLimitsNote } from "../../src/transcript/notes/read-probe-notes.ts";
import { HELPER_FILES, LIMIT_LOG } from "../../src/transcript/paths.ts";
import { attempt, changedAt, readFields } from "../files/best-effort.ts";
import { withLock } from "../files/lock.ts";

export const MOST_NOTES_OF_A_KIND = 200;
const LONGEST_WAIT: Milliseconds = 500;

/** The files under `loadline/`, by the paths of src/transcript/notes/helper-files.ts. No method throws. */
export class NoteFiles {
  readonly #root: string;

  constructor(configDir: string) {
    this.#root = join(configDir, HELPER_FILES);
  }

  read(path: string): Fields | null {
    return readFields(join(this.#root, path));
  }

  /** The paths of one kind of note. */
  list(prefix: string, ending = ".json"): string[] {
    const names = attempt(() => readdirSync(join(this.#root, NOTES_FOLDER))) ?? [];
    return names
      .map((name) => `${NOTES_FOLDER}/${name}`)
      .filter((path) => path.startsWith(prefix) && path.endsWith(ending));
  }

  removeOlderThan(age: Milliseconds, paths: string[]): void {
    for (const path of paths) if (Date.now() - this.#changedAt(path) > age) this.#remove(path);
  }

  /** Returns whether it was filed. `replaced` is what `read` gave. */
  write(path: string, note: object, replaced: Fields | null): boolean {
    if (isNewerFile(replaced)) return false;
    if (!replaced) this.#makeRoomFor(path);
    const target = join(this.#root, path);
    const draft = `${target}.${process.pid}.tmp`;
    // Not `replaceFile`: a note has no link, owner or mode to keep, and this runs after every response.
    const isFiled = attempt(() => {
      writeFileSync(draft, JSON.stringify({ version: FILE_VERSION, ...note }), { mode: 0o600 });
      renameSync(draft, target);
      return true;
    });
    if (!isFiled) attempt(() => unlinkSync(draft));
    return isFiled ?? false;
  }

  /** Files the limits, after logging the windows that they replace. Call it inside `lockLimits`. */
  writeLimits(limits: ByLimit<LimitSeries>, replaced: Fields | null): void {
    const line = limitLogLine(readLimitsNote(replaced), limits);
    if (line) attempt(() => appendFileSync(join(dirname(this.#root), LIMIT_LOG), line, { mode: 0o600 }));
    this.write(LIMITS_NOTE, limits, replaced);
  }

  /** Runs `act` while no other session changes the limits. It is skipped if its turn doesn't come soon. */
  lockLimits(act: () => void): void {
    this.#makeFolders();
    attempt(() => withLock(join(this.#root, `${LIMITS_NOTE}.lock`), LONGEST_WAIT, act));
  }

  #makeFolders(): void {
    const folder = join(this.#root, NOTES_FOLDER);
    // A mistyped config folder is not created.
    if (!existsSync(folder) && existsSync(dirname(this.#root)))
      attempt(() => mkdirSync(folder, { recursive: true, mode: 0o700 }));
  }

  /** Removes the oldest notes of the new one's kind, and drafts that an ended process left. */
  #makeRoomFor(path: string): void {
    this.#makeFolders();
    this.removeOlderThan(MINUTE, this.list("", ".tmp"));
    const kin = this.list(path.slice(0, path.indexOf("-") + 1) || path);
    if (kin.length < MOST_NOTES_OF_A_KIND) return;
    const newestFirst = kin.map((one) => ({ one, at: this.#changedAt(one) })).toSorted((a, b) => b.at - a.at);
    // A tenth at a time, so that most new sessions need not look at every file.
    for (const { one } of newestFirst.slice(MOST_NOTES_OF_A_KIND * 0.9)) this.#remove(one);
  }

  #changedAt(path: string): EpochMs {
    return changedAt(join(this.#root, path));
  }

  #remove(path: string): void {
    attempt(() => unlinkSync(join(this.#root, path)));
  }
}
