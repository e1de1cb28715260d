import type { Ledger } from "../ledger/ledger.ts";
import { addToTotals, emptyTotals } from "../model/call.ts";
import type { PriceList } from "../model/pricing.ts";
import { contextOf } from "../model/session.ts";

/** All of history's totals and sessions, as JSON. */
export function totalsJson(ledger: Ledger, prices: PriceList): string {
  const totals = emptyTotals();
  for (let row = 0; row < ledger.table.length; row += 1) {
    if (!ledger.isBilled(row)) continue;
    const call = ledger.callAt(row);
    addToTotals(totals, call, prices.costOf(call));
  }
  const sessions = [...ledger.sessions.values()].flatMap(({ id, facts }) =>
    facts ? { id, context: contextOf(facts), compactions: facts.compactions.length } : [],
  );
  return JSON.stringify({ totals, sessions }, null, 2);
}
