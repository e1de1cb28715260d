// What is said before a request that would write the whole context to the cache again.
import type { CacheLifetime } from "../../basics/call.ts";
import { modelName } from "../../basics/models.ts";
import { type PricedAs, PriceList } from "../../basics/pricing.ts";
import type { CacheState } from "../../basics/status-input.ts";
import type { EpochMs, Tokens } from "../../basics/units.ts";
import type { Settings } from "../../settings/table.ts";
import { formatAge, formatEstimate, formatTokens } from "../../text/format.ts";
import { assumedHandoffOf, carryingCostOf } from "../payoff.ts";

interface Context {
  /** The last prompt and its reply. */
  tokens: Tokens;
  pricedAs: PricedAs;
}

/** For a cache that has expired. Null if the rebuild costs less than the user minds, or has no price. */
export function coldSendWarning(
  { tokens, pricedAs, cache, now }: Context & { cache: CacheState; now: EpochMs },
  settings: Settings,
  handoffCommand: string,
): string | null {
  const prices = new PriceList(settings.prices);
  const usd = carryingCostOf(tokens, pricedAs, cache.lifetime, prices)?.write;
  if (usd === undefined || usd < (settings.coldSendUsd ?? Infinity)) return null;
  const handoff = assumedHandoffOf(tokens, settings, prices).usd;
  return (
    `The cache expired ${formatAge(now - cache.expiresAt)}, so this would pay ${formatEstimate(usd)} to rebuild ${formatTokens(tokens)} tokens. ` +
    `Press Enter to send it anyway. Or clear the input and run /${handoffCommand}` +
    `${handoff === null ? "" : ` (${formatEstimate(handoff)})`}, which carries it into a fresh session.`
  );
}

/** For a warm cache. Null if either model has no price. */
export function modelSwitchWarning(
  { tokens, pricedAs, lifetime, next }: Context & { lifetime: CacheLifetime; next: string },
  prices: PriceList,
): string | null {
  const staying = carryingCostOf(tokens, pricedAs, lifetime, prices);
  const switching = carryingCostOf(tokens, { ...pricedAs, model: next }, lifetime, prices);
  if (!staying || !switching) return null;
  return (
    `${modelName(next)} starts a cache of its own: ${formatEstimate(switching.write)} for these ${formatTokens(tokens)} tokens, ` +
    `against ${formatEstimate(staying.read)} to go on with ${modelName(pricedAs.model)}.`
  );
}
