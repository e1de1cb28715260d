import { closeSync, openSync, unlinkSync } from "node:fs";
import { type Milliseconds, SECOND } from "../../src/basics/units.ts";
import { attempt, changedAt } from "./best-effort.ts";
import { pause } from "./stdio.ts";

/** The client ends a status line that is overtaken by the next, and its lock then stays behind. */
const ABANDONED: Milliseconds = 2 * SECOND;

function isAbandoned(lock: string): boolean {
  const lockedAt = changedAt(lock);
  return lockedAt > 0 && Math.abs(Date.now() - lockedAt) > ABANDONED;
}

/** Runs `act` while no other process holds the lock file. Undefined if its turn doesn't come within `patience`. */
export function withLock<T>(lock: string, patience: Milliseconds, act: () => T): T | undefined {
  for (const deadline = Date.now() + patience; Date.now() < deadline; pause(2)) {
    try {
      closeSync(openSync(lock, "wx"));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
      // One at a time, or the second to find it abandoned would remove the lock that the first has just taken.
      if (isAbandoned(lock))
        withLock(`${lock}.lock`, deadline - Date.now(), () => isAbandoned(lock) && attempt(() => unlinkSync(lock)));
      continue;
    }
    try {
      return act();
    } finally {
      attempt(() => unlinkSync(lock));
    }
  }
  return undefined;
}
