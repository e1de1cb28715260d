// When a handoff pays. New work is taken to cost the same either way, so only the context that is carried counts.
import type { CacheLifetime } from "../basics/call.ts";
import { resolveModelAlias } from "../basics/models.ts";
import type { PriceList, PricedAs } from "../basics/pricing.ts";
import { projectPathOf } from "../basics/project.ts";
import { contextOf, type SessionFacts } from "../basics/session.ts";
import { type Tokens, TOKENS_PER_RATE, type Usd } from "../basics/units.ts";
import type { Settings } from "../settings/table.ts";
import { cacheExpiryOf, writeRateOf } from "./cache/expiry.ts";

/** What the model writes, and what is saved after it: about the medians of 51 handoffs of public sessions. */
const NARRATIVE_TOKENS: Tokens = 3000;
const FACT_SHEET_TOKENS: Tokens = 1500;
/** The system prompt, and what the client adds to it. */
const CALL_OVERHEAD: Tokens = 750;
const SESSIONS_SAMPLED = 15;
/** Few sessions go on for this many more requests. */
const TOO_MANY_REQUESTS = 200;

export interface Payoff {
  contextNow: Tokens;
  contextAfter: Tokens;
  /** Requests until the handoff has paid for itself, with the cache as it is now. Infinity if it never does. */
  requests: number;
}

/** Why there is no figure. */
export type NoPayoff = "no context" | "no fresh size" | "unpriced";

/** The median first request of the project's latest sessions. A headless run starts from another prompt. */
export function freshStartOf(session: SessionFacts, all: SessionFacts[]): Tokens | null {
  const project = projectPathOf(session.cwd);
  const isAlike = (other: SessionFacts): boolean =>
    other.id === session.id ||
    (project !== "" && !other.headless && other.cwd.startsWith(project) && projectPathOf(other.cwd) === project);
  const sizes = all
    .filter((other) => other.startContext !== null && isAlike(other))
    .toSorted((a, b) => b.startedAt - a.startedAt)
    .slice(0, SESSIONS_SAMPLED)
    .map((other) => other.startContext!)
    .toSorted((a, b) => a - b);
  return sizes[(sizes.length - 1) >> 1] ?? null;
}

/** The one request that writes the narrative. The client writes its prompt to the cache. Null for an unpriced model. */
export function handoffCostOf(digest: Tokens, model: string, prices: PriceList): Usd | null {
  const prompt = digest + CALL_OVERHEAD;
  const rates = prices.ratesFor({ model: resolveModelAlias(model), fast: false, usGeo: false }, prompt);
  return rates && (prompt * rates.cacheWrite5m + NARRATIVE_TOKENS * rates.output) / TOKENS_PER_RATE;
}

/** The document's size, and the cost of writing it. */
export interface HandoffEstimate {
  tokens: Tokens;
  usd: Usd | null;
}

/** For a handoff whose digest is not at hand: the digest is taken to fill its budget, if the context is that large. */
export const assumedHandoffOf = (
  context: Tokens,
  { digestBudget, handoffModel }: Pick<Settings, "digestBudget" | "handoffModel">,
  prices: PriceList,
): HandoffEstimate => ({
  tokens: NARRATIVE_TOKENS + FACT_SHEET_TOKENS,
  usd: handoffCostOf(Math.min(digestBudget, context), handoffModel, prices),
});

/** Null for a session that uses no cache, as behind some gateways. */
export const lifetimeInUse = (session: SessionFacts): CacheLifetime | null =>
  cacheExpiryOf({ ...session, changedBy: null }) === null ? null : session.cacheLifetime;

/** What one request pays for a context that it reads from the cache, or writes to it. Null for an unpriced model. */
export function carryingCostOf(
  context: Tokens,
  pricedAs: PricedAs,
  lifetime: CacheLifetime | null,
  prices: PriceList,
): { read: Usd; write: Usd } | null {
  const rates = prices.ratesFor(pricedAs, context);
  if (!rates) return null;
  const [read, write] = lifetime ? [rates.cacheRead, writeRateOf(rates, lifetime)] : [rates.input, rates.input];
  return { read: (context * read) / TOKENS_PER_RATE, write: (context * write) / TOKENS_PER_RATE };
}

export function payoffOf(
  session: SessionFacts,
  fresh: Tokens | null,
  handoff: HandoffEstimate,
  prices: PriceList,
  isCold: boolean,
): Payoff | NoPayoff {
  const contextNow = contextOf(session);
  if (contextNow === null || !session.lastRequest) return "no context";
  if (fresh === null) return "no fresh size";
  const contextAfter = fresh + handoff.tokens;
  const lifetime = lifetimeInUse(session);
  const now = carryingCostOf(contextNow, session.lastRequest, lifetime, prices);
  const after = carryingCostOf(contextAfter, session.lastRequest, lifetime, prices);
  if (!now || !after || handoff.usd === null) return "unpriced";

  const saving = now.read - after.read;
  // The fresh session writes its context once. With a cold cache, staying would have to do the same.
  const outlay = handoff.usd + after.write - after.read - (isCold ? now.write - now.read : 0);
  return { contextNow, contextAfter, requests: saving > 0 ? Math.max(1, Math.ceil(outlay / saving)) : Infinity };
}

/** False where it is not known. */
export const wouldNotPay = (payoff: Payoff | NoPayoff): boolean =>
  typeof payoff !== "string" && payoff.requests > TOO_MANY_REQUESTS;

/** The payoff as one sentence, or "" where it is not known. */
export function payoffText(payoff: Payoff | NoPayoff): string {
  if (typeof payoff === "string") return "";
  if (wouldNotPay(payoff)) return "A handoff would not pay yet.";
  return `A handoff pays off ${payoff.requests === 1 ? "at once" : `in ~${payoff.requests} requests`}.`;
}
