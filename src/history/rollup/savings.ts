// What the same requests would have cost after one change. changes/habits.ts tells the user each assumption.
import { type Call, promptSizeOf } from "../../basics/call.ts";
import { type Rates, resolveModelAlias } from "../../basics/models.ts";
import { costAt, type PriceList, type PricedAs } from "../../basics/pricing.ts";
import type { Tokens } from "../../basics/units.ts";
import { LIFETIME_MS, writeRateOf } from "../../meter/cache/expiry.ts";
import { lifetimeBetween, type Rebuild } from "../../meter/cache/rebuilds.ts";
import { handoffCostOf } from "../../meter/payoff.ts";
import type { HistorySettings } from "../../settings/table.ts";
import { MEASURE, moneyFor, moneyOf, type Sums } from "../measures.ts";

/** What a fresh session reads to catch up: the handoff, and files that it needs again. */
export const CATCH_UP: Tokens = 15_000;
export const SUBAGENT_MODEL = resolveModelAlias("sonnet");
export const isSonnet = (model: string): boolean => model.includes("sonnet");
/** Below this context, starting afresh after a break saves too little to be worth the trouble. */
export const LARGE_AT_BREAK: Tokens = 100_000;

/** A priced call, with the response before it in its thread. */
interface Step {
  call: Call;
  previous: Call | undefined;
  rates: Rates;
  rebuild: Rebuild | null;
}

function savingAt(inputs: PricedAs, { call, rates }: Step, prices: PriceList): number {
  const other = prices.ratesFor(inputs, promptSizeOf(call));
  return other ? moneyOf(costAt(rates, call) - costAt(other, call)) : 0;
}

/** What the main thread would have saved with the other cache lifetime. */
function addLifetimeSavings(sums: Sums, { call, previous, rates, rebuild }: Step): void {
  const surcharge = rates.cacheWrite1h - rates.cacheWrite5m;
  const pause = previous?.at ? call.at - previous.at : 0;
  const isShortBreak = pause > LIFETIME_MS["5m"] && pause <= LIFETIME_MS["1h"];
  sums[MEASURE.hourCacheSaving]! -= moneyFor(call.cacheWrite5m, surcharge);
  if (isShortBreak && rebuild?.cause === "idle") {
    sums[MEASURE.hourCacheSaving]! += moneyFor(rebuild.tokens, rates.cacheWrite1h - rates.cacheRead);
    sums[MEASURE.shortBreaks]! += 1;
  }
  sums[MEASURE.hourSurcharge]! += moneyFor(call.cacheWrite1h, surcharge);
  sums[MEASURE.minuteCacheSaving]! += moneyFor(call.cacheWrite1h, surcharge);
  // A first request reads what another session cached, which may have been over five minutes ago.
  if (call.cacheWrite1h > 0 && (!previous || pause > LIFETIME_MS["5m"]))
    sums[MEASURE.minuteCacheSaving]! -= moneyFor(call.cacheRead, rates.cacheWrite5m - rates.cacheRead);
}

/** Rebuilds that the user set off. An update of the client is not one, nor a switch after the cache had expired anyway. */
function addAvoidableRebuild(sums: Sums, { call, previous, cause, idle, lostUsd }: Rebuild): void {
  const [before, now] = [previous.label.clientVersion, call.label.clientVersion];
  const isUpdate = before !== "" && now !== "" && before !== now;
  if (isUpdate || idle > LIFETIME_MS[lifetimeBetween(previous, call)]) return;
  // The API also reports changed tools when the model loads a deferred one, and a changed prompt when a server drops out.
  const isToolChange = cause === "setup" && call.label.toolsChanged && call.label.missReason !== "system_changed";
  if (cause !== "model" && !isToolChange) return;
  sums[isToolChange ? MEASURE.setupSaving : MEASURE.switchSaving]! += moneyOf(lostUsd ?? 0);
  sums[isToolChange ? MEASURE.toolChanges : MEASURE.switches]! += 1;
}

/** The savings that one call shows by itself. */
export function addSavings(sums: Sums, step: Step, prices: PriceList): void {
  const { kind, agent, model, fast, usGeo } = step.call.label;
  if (fast) {
    sums[MEASURE.speedSaving]! += savingAt({ model, fast: false, usGeo }, step, prices);
    sums[MEASURE.fastRequests]! += 1;
  }
  if (kind !== "response") return;
  if (agent === "") {
    addLifetimeSavings(sums, step);
    if (step.rebuild) addAvoidableRebuild(sums, step.rebuild);
  } else if (!isSonnet(model)) {
    // The setting moves every subagent, so one on a cheaper model counts against the saving.
    const saved = savingAt({ model: SUBAGENT_MODEL, fast: false, usGeo }, step, prices);
    sums[MEASURE.subagentSaving]! += saved;
    if (saved > 0) sums[MEASURE.subagentCost]! += moneyOf(costAt(step.rates, step.call));
  }
}

/** Replays a main thread as if it had been handed off at each threshold or, apart from that, after each long break. */
export class HandoffReplay {
  /** The context that a fresh session would start its work with. */
  readonly #fresh: Tokens;
  /** How much smaller the context would be by now. */
  #shed: Tokens = 0;

  readonly #settings: HistorySettings;
  readonly #prices: PriceList;

  constructor(startContext: Tokens | null, settings: HistorySettings, prices: PriceList) {
    this.#settings = settings;
    this.#prices = prices;
    this.#fresh = (startContext ?? Infinity) + CATCH_UP;
  }

  /** After a compaction the real context is small too. */
  restart(): void {
    this.#shed = 0;
  }

  add(sums: Sums, previous: Call, call: Call, rates: Rates, rebuild: Rebuild | null, threshold: Tokens): void {
    const writeRate = writeRateOf(rates, call.cacheWrite1h > 0 ? "1h" : "5m");
    const spare = Math.max(0, Math.min(previous.context, call.context) - this.#fresh);
    if (rebuild?.cause === "idle" && previous.context >= LARGE_AT_BREAK) {
      // However much of the old context was still cached, a fresh session has to write what it catches up on.
      const avoided = moneyFor(Math.min(spare, rebuild.tokens - CATCH_UP), writeRate);
      const saved = avoided - this.#costOfHandoff(previous.context);
      if (saved > 0) {
        sums[MEASURE.breakSaving]! += saved;
        sums[MEASURE.breaks]! += 1;
        sums[MEASURE.breakTokens]! += rebuild.tokens;
      }
    }
    if (previous.context >= threshold) {
      sums[MEASURE.longRequests]! += 1;
      sums[MEASURE.longTokens]! += call.context;
    }

    this.#shed = Math.min(this.#shed, spare);
    // A session that starts past half of the threshold would do little but hand off.
    if (previous.context - this.#shed >= threshold && this.#fresh <= threshold / 2) {
      const cost = this.#costOfHandoff(previous.context - this.#shed);
      if (cost === Infinity) return;
      this.#shed = spare;
      sums[MEASURE.handoffSaving]! -= cost + moneyFor(this.#fresh, writeRate - rates.cacheRead);
    }
    if (this.#shed === 0) return;
    const unwritten = Math.min(this.#shed, rebuild?.tokens ?? 0);
    const unread = Math.min(this.#shed - unwritten, call.cacheRead);
    sums[MEASURE.handoffSaving]! += moneyFor(unwritten, writeRate) + moneyFor(unread, rates.cacheRead);
  }

  /** Infinite if the handoff's model has no price, so that nothing is claimed. */
  #costOfHandoff(context: Tokens): number {
    const { handoffModel, digestBudget } = this.#settings;
    return moneyOf(handoffCostOf(Math.min(digestBudget, context), handoffModel, this.#prices) ?? Infinity);
  }
}
