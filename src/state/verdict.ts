import type { ShownSession } from "../basics/folder.ts";
import { contextOf, type SessionSummary } from "../basics/session.ts";
import type { Tokens } from "../basics/units.ts";
import { cacheExpiryOf } from "../meter/cache/expiry.ts";
import type { Level } from "../meter/context/level.ts";
import { type Verdict, verdictOf } from "../meter/context/verdict.ts";
import { assumedHandoffOf, type HandoffEstimate, type NoPayoff, type Payoff, payoffOf } from "../meter/payoff.ts";
import { whyNoAdvice } from "./attention.ts";
import { now } from "./clock.ts";
import { warmRefreshedAt } from "./notes.ts";
import { isWatched, readingOf } from "./session.ts";
import { prices, settings } from "./settings.ts";

export const assumedHandoff = (context: Tokens): HandoffEstimate => assumedHandoffOf(context, settings(), prices());

/** The one payoff that the page shows for a session. It needs no digest, so every screen gives the same figure. */
export function payoffNow(session: ShownSession): Payoff | NoPayoff {
  const isCold = (cacheExpiryOf(session, warmRefreshedAt(session)) ?? Infinity) <= now();
  const handoff = assumedHandoff(contextOf(session) ?? 0);
  return payoffOf(session, session.freshStart ?? null, handoff, prices(), isCold);
}

export const verdictNow = (session: SessionSummary): Verdict =>
  verdictOf(readingOf(session), settings(), payoffNow(session));

/** Figures that may be old, or that the user has asked not to hear of, take no colour. */
export const toneOf = (session: SessionSummary): Level | "neutral" =>
  isWatched(session) && !whyNoAdvice(session) ? readingOf(session).level : "neutral";
