import { emptyFacts, type SessionFacts } from "../basics/session.ts";
import { type FileSnapshot, readBytes } from "../basics/storage.ts";
import { type Bytes, KIB } from "../basics/units.ts";
import { messageOf } from "../text/format.ts";
import type { LineOrigin } from "../transcript/calls.ts";
import { freshScanState, type ScanState } from "../transcript/scan/scan-state.ts";
import { Scanner } from "../transcript/scan/scanner.ts";
import { hashOfBytes, mayHaveGrown, type ReadMark, TAIL_LENGTH, tailHashOf } from "./continuity.ts";
import { CallTable } from "./ledger/call-table.ts";
import { HISTORY_VERSION, type Segment } from "./ledger/segment.ts";

/** How far a file has been read. It can be rebuilt by reading the file again. */
export interface Cursor extends ReadMark, ScanState {
  folder: string;
  path: string;
  session: string;
  /** The session as of `offset`, if this is its own transcript. */
  facts: SessionFacts | null;
}

export const freshCursor = (folder: string, path: string): Cursor => ({
  ...freshScanState(),
  folder,
  path,
  session: "",
  facts: null,
  size: 0,
  modifiedAt: 0,
  tailHash: null,
});

export interface ScanJob extends LineOrigin {
  path: string;
  cursor: Cursor | undefined;
  thorough: boolean;
}

export interface ScanResult {
  segment: Segment;
  cursor: Cursor;
  /** Why the read stopped early. What came before that still counts. */
  failure: string | null;
}

/** Runs `scanFile`, in this thread or another. */
export interface ScanRunner {
  /** How many scans are worth having in flight. */
  width: number;
  /** A sweep's files may be scanned together. Any other is a live session's or a retry, and is scanned alone. */
  scan(file: FileSnapshot, job: ScanJob, isSwept: boolean): Promise<ScanResult>;
}

const NO_BYTES = new Uint8Array();
const FIRST_PEEK: Bytes = 128 * KIB;

/** The last `TAIL_LENGTH` bytes of both, as a copy. */
function tailOf(before: Uint8Array, chunk: Uint8Array): Uint8Array {
  const tail = new Uint8Array(Math.min(TAIL_LENGTH, before.length + chunk.length));
  const fresh = chunk.subarray(-TAIL_LENGTH);
  tail.set(before.subarray(before.length - (tail.length - fresh.length)));
  tail.set(fresh, tail.length - fresh.length);
  return tail;
}

/** Reads what is new in a transcript, or all of it if it was replaced. The bytes before the cursor are checked in the same read. */
export async function scanFile(file: FileSnapshot, job: ScanJob): Promise<ScanResult> {
  const { folder, path } = job;
  const resumed = job.cursor && mayHaveGrown(file, job.cursor) ? job.cursor : undefined;
  const state = resumed ?? freshScanState();
  const earlier = job.file.role === "session" ? (resumed?.facts ?? emptyFacts(job.file.session, folder, path)) : null;
  const scanner = new Scanner({ folder, file: job.file, state, facts: earlier, thorough: job.thorough });

  const calls = new CallTable();

  let unverified = resumed?.tailHash ? Math.min(TAIL_LENGTH, state.offset) : 0;
  let [tail, position, failure]: [Uint8Array, Bytes, string | null] = [NO_BYTES, state.offset - unverified, null];
  try {
    for await (const chunk of file.read(position, file.size)) {
      const [old, fresh] = [chunk.subarray(0, unverified), chunk.subarray(unverified)];
      position += chunk.length;
      if (old.length > 0) {
        tail = tailOf(tail, old);
        unverified -= old.length;
        if (unverified === 0 && hashOfBytes(tail) !== resumed?.tailHash)
          return await scanFile(file, { ...job, cursor: undefined });
      }
      scanner.push(fresh);
      for (const call of scanner.takeCalls()) calls.push(call);
      tail = tailOf(tail, fresh);
    }
    if (position < file.size) failure = "It shrank while it was being read.";
  } catch (error) {
    failure = messageOf(error);
  }

  const scanned = scanner.finish(!failure);
  if (scanner.needsWholeFile) return scanFile(file, { ...job, cursor: undefined });
  for (const call of scanned.calls) calls.push(call);
  const { offset } = scanned.state;
  const isTailInHand = offset === position && tail.length === Math.min(TAIL_LENGTH, offset);
  const tailHash =
    offset === resumed?.offset
      ? resumed.tailHash
      : isTailInHand
        ? hashOfBytes(tail)
        : await tailHashOf(file, offset).catch(() => null);
  const facts = scanned.facts && { ...scanned.facts, size: offset };
  const session = job.file.session || scanned.agent?.session || resumed?.session || "";
  return {
    failure,
    cursor: {
      ...scanned.state,
      folder,
      path,
      session,
      facts,
      tailHash,
      size: failure ? null : file.size,
      modifiedAt: file.modifiedAt,
    },
    segment: {
      version: HISTORY_VERSION,
      // Old clients left files that hold only summaries of other sessions.
      sessions: facts && (facts.lastAt > 0 || facts.lastRequest) ? [facts] : [],
      agents: scanned.agent ? [scanned.agent] : [],
      calls: calls.packed(),
      ...(scanned.limits.length > 0 && { limits: scanned.limits }),
    },
  };
}

export async function scanInTurn(files: FileSnapshot[], jobs: ScanJob[]): Promise<ScanResult[]> {
  const results: ScanResult[] = [];
  for (const [place, file] of files.entries()) results.push(await scanFile(file, jobs[place]!));
  return results;
}

export const inThisThread: ScanRunner = { width: 4, scan: scanFile };

/** A session as the end of its transcript shows it: enough for the meter. It looks further back until it finds a request. */
export async function peekAtSession(file: FileSnapshot, job: ScanJob): Promise<SessionFacts | null> {
  for (let length = FIRST_PEEK; length < 512 * FIRST_PEEK; length *= 8) {
    const start = Math.max(0, file.size - length);
    const facts = emptyFacts(job.file.session, job.folder, job.path);
    const scanner = new Scanner({
      folder: job.folder,
      file: job.file,
      state: freshScanState(start),
      facts,
      thorough: false,
    });
    // The first line is cut, and so is skipped as damaged.
    scanner.push(await readBytes(file, start));
    const found = scanner.finish(true).facts;
    if (found?.lastRequest) return { ...found, size: file.size, ...(start > 0 && { opening: "", startContext: null }) };
    if (start === 0) break;
  }
  return null;
}
