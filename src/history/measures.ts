// What history adds up. Money is held in whole billionths of a dollar, so a sum is exact in any order.
import type { Totals } from "../basics/call.ts";
import type { Tokens, Usd } from "../basics/units.ts";

/** The places in a `Sums`. The first eight are a `Totals`. */
// oxfmt-ignore
export const MEASURE = {
  requests: 0, input: 1, cacheWrite: 2, cacheRead: 3, output: 4, cost: 5, unpricedRequests: 6, unfinishedRequests: 7,
  // The cost by kind of token.
  inputCost: 8, cacheWriteCost: 9, cacheReadCost: 10, outputCost: 11, searchCost: 12,
  // The cost by cause.
  writing: 13, newInput: 14, rereading: 15, searching: 16, compacting: 17, helping: 18,
  idleRebuild: 19, modelRebuild: 20, setupRebuild: 21, compactionRebuild: 22, diagnosticRebuild: 23, unknownRebuild: 24,
  // Parts of those, and what might have been.
  aboveThreshold: 25, rebuilds: 26, rebuiltTokens: 27, rebuildLoss: 28, cacheSaving: 29,
  handoffSaving: 30, breakSaving: 31, hourCacheSaving: 32, minuteCacheSaving: 33, speedSaving: 34, subagentSaving: 35,
  switchSaving: 36, setupSaving: 37,
  // The evidence for those.
  longRequests: 38, longTokens: 39, breaks: 40, breakTokens: 41, shortBreaks: 42, switches: 43, toolChanges: 44,
  fastRequests: 45, subagentCost: 46, hourSurcharge: 47,
  // No part of the cost.
  unrecorded: 48,
} as const;
export type Measure = keyof typeof MEASURE;
export type Sums = number[];

export const TOTALS_LENGTH = 8;
export const SUMS_LENGTH = Object.keys(MEASURE).length;

// It starts with a fraction so that every copy is an array of doubles, which keeps the adding loops fast.
const ZEROS: Sums = Array.from({ length: SUMS_LENGTH }, () => 0.5).fill(0);
export const emptySums = (length = SUMS_LENGTH): Sums => ZEROS.slice(0, length);

/** Adds as many measures as `target` holds. */
export function addSums(target: Sums, more: Sums): void {
  for (let place = 0; place < target.length; place += 1) target[place]! += more[place]!;
}

export const moneyOf = (usd: Usd): number => Math.round(usd * 1e9);
/** `rate` is in dollars per million tokens. */
export const moneyFor = (tokens: Tokens, rate: number): number => Math.round(tokens * rate * 1e3);
export const usdOf = (money: number): Usd => money / 1e9;
export const usdIn = (sums: Sums, measure: Measure): Usd => usdOf(sums[MEASURE[measure]]!);

export function totalsOf(sums: Sums): Totals {
  return {
    requests: sums[MEASURE.requests]!,
    input: sums[MEASURE.input]!,
    cacheWrite: sums[MEASURE.cacheWrite]!,
    cacheRead: sums[MEASURE.cacheRead]!,
    output: sums[MEASURE.output]!,
    costUsd: usdOf(sums[MEASURE.cost]!),
    unpricedRequests: sums[MEASURE.unpricedRequests]!,
    unfinishedRequests: sums[MEASURE.unfinishedRequests]!,
  };
}

export const TOKEN_KINDS = ["input", "cacheWrite", "cacheRead", "output"] as const;
export type TokenKind = (typeof TOKEN_KINDS)[number];
export const KIND_NAMES: Record<TokenKind | "search", string> = {
  input: "Fresh input",
  cacheWrite: "Cache write",
  cacheRead: "Cache read",
  output: "Output",
  search: "Web searches",
};

/** Web searches are shown only to those who made some. */
export const isShownKind = ({ kind, costUsd }: { kind: TokenKind | "search"; costUsd: Usd }): boolean =>
  kind !== "search" || costUsd > 0;

export const tokensIn = (totals: Totals): Tokens => totals.input + totals.cacheWrite + totals.cacheRead + totals.output;
