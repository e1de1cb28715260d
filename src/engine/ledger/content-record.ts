// What one session's prompts held, as history stores it. Only `src/history/content` looks inside.
import * as v from "valibot";
import { Count, Time } from "../../basics/stored-fields.ts";
import { MIB } from "../../basics/units.ts";

export const ContentRecord = v.object({
  session: v.string(),
  /** The `inputKey` of the first call that it covers. If that call is forgotten, so is this record. */
  firstCall: Count,
  /** The time of the session's latest call when it was read, and how many records of calls history had of it. */
  lastAt: Time,
  calls: Count,
  /** The version of the code that read it. */
  reader: Count,
  /** Deflated JSON in base64, so that loading history parses none of it. */
  packed: v.pipe(v.string(), v.maxLength(4 * MIB)),
  unpackedSize: v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(64 * MIB)),
});
export type ContentRecord = v.InferOutput<typeof ContentRecord>;

/** What a worker or the helper needs to read one session's contents. It must be plain JSON. */
export interface ContentJob {
  coverage: Omit<ContentRecord, "packed" | "unpackedSize">;
  folder: string;
  cwd: string;
  paths: string[];
  /** The `inputKey` of each call that the session paid for, by the mix that it counts in. */
  mixes: [key: string, calls: number[]][];
  earlier: ContentRecord | null;
}

export type ContentReading = (job: ContentJob) => Promise<ContentRecord>;

/** How much of its session a record covers, and which version of the code read it. */
export type ReadExtent = Pick<ContentRecord, "lastAt" | "calls" | "reader">;

export const compareExtent = (a: ReadExtent, b: ReadExtent): number =>
  a.lastAt - b.lastAt || a.calls - b.calls || a.reader - b.reader;

/** Of any two readings of a session, the same one wins everywhere. */
export const replaces = (incoming: ContentRecord, known: ContentRecord | null): boolean =>
  !known || (compareExtent(incoming, known) || Number(incoming.packed > known.packed)) > 0;
