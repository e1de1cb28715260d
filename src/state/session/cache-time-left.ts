import { type Accessor, createMemo } from "solid-js";
import { cacheExpiryOf } from "../../analysis/cache/expiry.ts";
import type { SessionFacts } from "../../model/session.ts";
import type { Milliseconds } from "../../model/units.ts";
import { warmRefreshedAt } from "../helper/keep-warm.ts";
import { createSecondsClock, now } from "../page/clock.ts";

/** The time until the session's cache expires: negative once it has, and null if nothing is cached. */
export function createCacheTimeLeft(session: Accessor<SessionFacts>): Accessor<Milliseconds | null> {
  const expiry = createMemo(() => cacheExpiryOf(session(), warmRefreshedAt(session())));
  // A cold cache needs no seconds, so an idle page runs no fast timer.
  const isWarm = createMemo(() => (expiry() ?? 0) > now());
  const clock = createMemo(() => (isWarm() ? createSecondsClock() : now));
  return createMemo(() => {
    const at = expiry();
    clock()();
    return at === null ? null : at - Date.now();
  });
}
