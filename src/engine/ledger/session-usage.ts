import {
  addToTotals,
  cacheWriteOf,
  type Call,
  emptyTotals,
  isHelperCall,
  isMainResponse,
  measuresContext,
  type Totals,
} from "../../basics/call.ts";
import { PriceList, WEB_SEARCH_USD } from "../../basics/pricing.ts";
import type { RequestSeries, SessionUsage } from "../../basics/session.ts";
import { isAtLeast } from "../../basics/text.ts";
import type { EpochMs, Usd } from "../../basics/units.ts";
import { timeOfRow } from "./call-table.ts";
import type { Ledger, LedgerSession } from "./ledger.ts";

export interface SessionCall extends Call {
  /** False for a fork's copy of a call that another session paid for. */
  billed: boolean;
}

/** Each call in a session's files once, subagents and copies included, in time order. */
export function callsOfSession(ledger: Ledger, session: LedgerSession): SessionCall[] {
  return session.rows
    .filter((row) => ledger.standsInSession(row))
    .map((row) => Object.assign(ledger.callAt(row), { billed: ledger.isBilled(row) }))
    .toSorted((a, b) => a.at - b.at);
}

export function totalsOfSession(
  ledger: Ledger,
  session: LedgerSession,
  prices: PriceList,
): { totals: Totals; lastCallAt: EpochMs; unrecordedUsd: Usd } {
  const totals = emptyTotals();
  let [lastCallAt, unrecordedUsd] = [0, beyondTranscript(ledger, session)?.usd ?? 0];
  for (const row of session.rows) {
    if (!ledger.isBilled(row)) continue;
    const call = ledger.callAt(row);
    addToTotals(totals, call, prices.costOf(call));
    unrecordedUsd += call.label.toolSearches * WEB_SEARCH_USD;
    if (call.at > lastCallAt && !isHelperCall(call.label)) lastCallAt = call.at;
  }
  return { totals, lastCallAt, unrecordedUsd };
}

function seriesOf(calls: SessionCall[], prices: PriceList): RequestSeries {
  const column = (value: (call: SessionCall) => number): Float64Array => {
    const values = new Float64Array(calls.length);
    for (let index = 0; index < calls.length; index += 1) values[index] = value(calls[index]!);
    return values;
  };
  const models = [...new Set(calls.map((call) => call.label.model))];
  const places = new Map(models.map((model, place) => [model, place]));
  return {
    length: calls.length,
    key: column((call) => call.inputKey),
    at: column((call) => call.at),
    context: column((call) => call.context),
    input: column((call) => call.input),
    cacheWrite: column(cacheWriteOf),
    cacheRead: column((call) => call.cacheRead),
    output: column((call) => call.output),
    cost: column((call) => (call.billed ? (prices.costOf(call) ?? Number.NaN) : 0)),
    model: column((call) => places.get(call.label.model)!),
    models,
    unfinished: new Uint8Array(calls.map((call) => Number(call.label.unfinished))),
  };
}

export function usageOfSession(ledger: Ledger, session: LedgerSession, prices: PriceList): SessionUsage {
  return { series: seriesOf(callsOfSession(ledger, session).filter(measuresContext), prices) };
}

/** The calls that were paid for from `from` until before `to`, in time order. */
export function billedCallsIn(ledger: Ledger, from: EpochMs, to: EpochMs): Call[] {
  const calls: Call[] = [];
  for (let row = 0; row < ledger.table.length; row += 1) {
    const at = timeOfRow(ledger.table, row);
    if (at >= from && at < to && ledger.isBilled(row)) calls.push(ledger.callAt(row));
  }
  return calls.toSorted((a, b) => a.at - b.at);
}

// Web searches, `/btw`, `/recap`, prompt suggestions and titles are in no transcript. Only the client's own total has them.

/** The client knows nothing of the user's own prices. */
const LIST_PRICES = new PriceList();
/** The first client that is known to start its total afresh at `/clear` and `/branch`. */
export const RESTARTS_TOTAL_FROM = "2.1.358";
/** A smaller difference is rounding. */
const LEAST: Usd = 1e-6;

/** What the client's total has beyond the calls that it covers and their search fees, and the last of those calls. */
export function beyondTranscript(ledger: Ledger, { id, facts, rows }: LedgerSession): { usd: Usd; row: number } | null {
  if (!facts || ledger.forgotten.hasSession(id)) return null;
  const total = facts.clientCostUsd === null ? facts.clientTotal : { usd: facts.clientCostUsd, at: Infinity };
  const restarted = facts.isBranch && isAtLeast(facts.clientVersion, RESTARTS_TOTAL_FROM);
  // Any other fork's total may hold its parent's.
  if (!total || (facts.isFork && !restarted)) return null;
  let [usd, last] = [total.usd, { row: -1, at: -1 }];
  for (const row of rows) {
    const call = ledger.callAt(row);
    if (call.label.copied && restarted) continue;
    // The first release didn't note which sessions are forks.
    if (call.label.copied && isMainResponse(call.label)) return null;
    // The client records the plugin's calls, and never hears of the helper's, which run in another process.
    const isOutside = isHelperCall(call.label) && call.label.clientVersion === "";
    if (call.at >= total.at || isOutside || !ledger.standsInSession(row)) continue;
    const cost = LIST_PRICES.costOf(call);
    if (cost === null) return null;
    usd -= cost + call.label.toolSearches * WEB_SEARCH_USD;
    if (call.at > last.at && ledger.isBilled(row)) last = { row, at: call.at };
  }
  return usd > LEAST && last.row >= 0 ? { usd, row: last.row } : null;
}
