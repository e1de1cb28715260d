import type { SessionSummary } from "../basics/session.ts";
import type { Level } from "../meter/context/level.ts";
import { type Verdict, verdictOf } from "../meter/context/verdict.ts";
import { whyNoAdvice } from "./attention.ts";
import { payoffNow } from "./handoff-payoff.ts";
import { isWatched, readingOf } from "./session.ts";
import { settings } from "./settings.ts";

export const verdictNow = (session: SessionSummary): Verdict =>
  verdictOf(readingOf(session), settings(), payoffNow(session));

/** Figures that may be old, or that the user has asked not to hear of, take no colour. */
export const toneOf = (session: SessionSummary): Level | "neutral" =>
  isWatched(session) && !whyNoAdvice(session) ? readingOf(session).level : "neutral";
