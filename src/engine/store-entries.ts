// An entry in the store is a segment, the cursors of the reads that found it, and the keys of the entries before it.
// A cursor says that its file's calls are stored, so it counts only while all of those entries are there.
import { hashText } from "../basics/hash.ts";
import type { StoreEntry } from "../basics/storage.ts";
import { fieldsOf } from "../transcript/fields.ts";
import { sessionAt } from "../transcript/paths.ts";
import { type Checkpoint, checkpointIn } from "./ledger/checkpoint.ts";
import { projectKeyOf } from "./ledger/forgotten.ts";
import type { Ledger } from "./ledger/ledger.ts";
import { isSameFacts } from "./ledger/merge-facts.ts";
import { HISTORY_VERSION, readSegment, type Segment } from "./ledger/segment.ts";
import { type Cursor, freshCursor } from "./scan-file.ts";

/** Raise it when the scanner learns something new, so that every transcript is read again. */
const CURSOR_VERSION = 7;
/** Holds a second copy of what is forgotten: small enough to read before the meter shows, and safe if the first is damaged. */
export const FORGOTTEN_KEY = "forgotten";

/** Most cursors have the very facts of the segment that is stored with them, and then leave them out. */
type StoredCursor = Omit<Cursor, "facts"> & Partial<Pick<Cursor, "facts">>;

export interface HistoryEntry extends Segment {
  cursorVersion: number;
  cursors: StoredCursor[];
  needs: string[];
  /** Nobody will write it again. */
  isClosed?: boolean;
  /** Only where the segment is a whole ledger. */
  checkpoint?: Checkpoint;
}

export interface StoreContents {
  segments: Map<string, Segment>;
  /** By the key of its entry. */
  checkpoints: Map<string, Checkpoint>;
  /** The keys of entries that their writers may still add to. */
  open: Set<string>;
  /** Those that count, the latest last. */
  cursors: Cursor[];
  /** Those whose history is not all there. */
  staleCursors: Cursor[];
  /** The keys of entries that can't be read. */
  damaged: string[];
  /** The keys of entries in an older format. */
  outdated: string[];
  isNewer: boolean;
}

/** Stands for the path of a forgotten session's file, which then needs no reading while it stays as it is. */
export const hiddenPathOf = (path: string): string => `#${hashText(path)}`;
export const isHiddenPath = (path: string): boolean => path.startsWith("#");

export function isOfForgotten({ path, session, facts }: Cursor, { forgotten, sessions }: Ledger): boolean {
  if (forgotten.isEmpty) return false;
  const id = session || sessionAt(path);
  if (facts && forgotten.hidesFacts(facts)) return true;
  // Some files hold no session at all, but their paths still name the project.
  return !sessions.has(id) && (forgotten.hasSession(id) || forgotten.has(projectKeyOf(path)));
}

export function entryOf(segment: Segment, cursors: Cursor[], needs: string[], ledger: Ledger): HistoryEntry {
  const inSegment = new Map(segment.sessions.map((facts) => [facts.id, facts]));
  const stored = (cursor: Cursor): StoredCursor => {
    const { folder, path, size, modifiedAt, facts } = cursor;
    if (isOfForgotten(cursor, ledger)) return { ...freshCursor(folder, hiddenPathOf(path)), size, modifiedAt };
    return facts && isSameFacts(facts, inSegment.get(facts.id)) ? { ...cursor, facts: undefined } : cursor;
  };
  return { ...segment, cursorVersion: CURSOR_VERSION, cursors: cursors.map(stored), needs };
}

function cursorsIn({ cursors }: HistoryEntry, { sessions }: Segment): Cursor[] {
  const factsById = new Map(sessions.map((facts) => [facts.id, facts]));
  return cursors
    .filter((cursor) => typeof cursor?.path === "string" && Array.isArray(cursor.unknownTypes))
    .map((cursor) =>
      Object.assign(cursor, {
        facts: cursor.facts === undefined ? (factsById.get(cursor.session) ?? null) : cursor.facts,
      }),
    );
}

export function readEntries(entries: StoreEntry[]): StoreContents {
  const contents: StoreContents = {
    segments: new Map(),
    checkpoints: new Map(),
    open: new Set(),
    cursors: [],
    staleCursors: [],
    damaged: [],
    outdated: [],
    isNewer: false,
  };
  const withCursors: [HistoryEntry, Segment][] = [];
  for (const [key, value] of entries) {
    const checkpoint = checkpointIn(value);
    if (checkpoint) contents.checkpoints.set(key, checkpoint);
    // This build checked a checkpoint's records before it wrote them. The first release kept its cursors apart.
    const segment = checkpoint ? (value as Segment) : key.startsWith("cursors-") ? null : readSegment(value);
    const { version, cursorVersion, cursors, needs, isClosed } = fieldsOf(value);
    if (!isClosed) contents.open.add(key);
    if (segment === "newer") contents.isNewer = true;
    else if (segment === "damaged") contents.damaged.push(key);
    else {
      if (segment) contents.segments.set(key, segment);
      if (!segment || version !== HISTORY_VERSION || Number(cursorVersion) < CURSOR_VERSION)
        contents.outdated.push(key);
      else if (cursorVersion === CURSOR_VERSION && Array.isArray(cursors) && Array.isArray(needs))
        withCursors.push([value as HistoryEntry, segment]);
    }
  }
  for (const [entry, segment] of withCursors.toSorted(([a], [b]) => a.needs.length - b.needs.length)) {
    const list = entry.needs.every((key) => contents.segments.has(key)) ? contents.cursors : contents.staleCursors;
    for (const cursor of cursorsIn(entry, segment)) list.push(cursor);
  }
  return contents;
}
