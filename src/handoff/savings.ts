import type { PriceList } from "../basics/pricing.ts";
import { modelAt, type RequestSeries, type SessionFacts } from "../basics/session.ts";
import type { Tokens, Usd } from "../basics/units.ts";
import { LIFETIME_MS } from "../meter/cache/expiry.ts";
import { carryingCostOf, lifetimeInUse } from "../meter/payoff.ts";

export interface MeasuredSession {
  facts: SessionFacts;
  series: RequestSeries;
}

export interface Savings {
  /** Null for an unpriced model. Negative until the handoff has paid for itself. */
  usd: Usd | null;
  requests: number;
  /** Whether the count has ended, because either session would have compacted by now. */
  isFinal: boolean;
}

/** The index of the source's last request before the next session began, or -1 if a compaction has outdated it. */
function lastBefore(source: MeasuredSession, next: SessionFacts): number {
  const index = source.series.at.findLastIndex((at) => at <= next.startedAt);
  const since = source.series.at[index] ?? 0;
  return source.facts.compactions.some(({ at }) => at > since && at <= next.startedAt) ? -1 : index;
}

export const contextBefore = (source: MeasuredSession, next: SessionFacts): Tokens | null =>
  source.series.context[lastBefore(source, next)] ?? null;

/**
 * What the next session's requests would have cost more in the source session, less the handoff and the fresh start.
 * `ceiling` is the context at which the source would have compacted. Null while either context is unknown.
 */
export function savingsOf(
  source: MeasuredSession,
  next: MeasuredSession,
  { handoffUsd, ceiling }: { handoffUsd: Usd | null; ceiling: Tokens },
  prices: PriceList,
): Savings | null {
  const { series, facts } = next;
  const before = contextBefore(source, facts);
  if (before === null || series.length === 0 || !facts.lastRequest) return null;
  const shed = before - series.context[0]!;
  const lifetime = lifetimeInUse(facts);
  const idle = series.at[0]! - source.series.at[lastBefore(source, facts)]!;
  const wasWarm = idle < LIFETIME_MS[source.facts.cacheLifetime ?? "5m"];
  const compactedAt = facts.compactions[0]?.at ?? Infinity;

  let usd = -(handoffUsd ?? Number.NaN);
  let index = 0;
  for (; index < series.length; index += 1) {
    const context = series.context[index]!;
    if (index > 0 && (context + shed > ceiling || series.at[index]! > compactedAt)) break;
    const pricedAs = { ...facts.lastRequest, model: modelAt(series, index) };
    const carrying = (tokens: Tokens, how: "read" | "write"): Usd =>
      carryingCostOf(tokens, pricedAs, lifetime, prices)?.[how] ?? Number.NaN;
    // The first request wrote whatever it didn't find in the cache.
    const found = index === 0 ? series.cacheRead[0]! / context : 1;
    const paid = found * carrying(context, "read") + (1 - found) * carrying(context, "write");
    usd += carrying(context + shed, index > 0 || wasWarm ? "read" : "write") - paid;
  }
  return { usd: Number.isNaN(usd) ? null : usd, requests: index, isFinal: index < series.length };
}
