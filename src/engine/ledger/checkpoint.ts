// What was worked out from a whole ledger, stored in the same entry as that ledger. So it can't outlive or contradict
// its history, and forgetting removes both at once. Only the build that wrote it uses it: any other works it out again.
import { fieldsOf } from "../../transcript/fields.ts";

declare const HASH_OF_SOURCES: string | undefined;

/** The benchmarks run the sources as they are. */
export const BUILD = typeof HASH_OF_SOURCES === "string" ? HASH_OF_SOURCES : "unbuilt";

export interface Checkpoint {
  build: string;
  /** The slots of its `CallIndex`. */
  index: Uint32Array;
  /** The rows of each call that has more than one, the billed row first. */
  copies: number[][];
  /** The sessions that have sums, each with the index in `sums` at which its sums end. */
  summed: [session: string, end: number][];
  sums: Float64Array;
}

export function checkpointIn(entry: unknown): Checkpoint | null {
  const { checkpoint } = fieldsOf(entry);
  return fieldsOf(checkpoint).build === BUILD ? (checkpoint as Checkpoint) : null;
}
