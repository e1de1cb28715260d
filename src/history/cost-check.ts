import { PriceList } from "../catalog/pricing.ts";
import type { Ledger, LedgerSession } from "../ledger/ledger.ts";
import { callsOfSession } from "../ledger/session-usage.ts";
import { isHelperCall } from "../model/call.ts";
import type { Usd } from "../model/units.ts";
import { sessionTitleOf } from "./places.ts";
import { inSteps, type Pause } from "./steps.ts";

export interface CostComparison {
  id: string;
  title: string;
  oursUsd: Usd;
  clientUsd: Usd;
}

export interface CostCheck {
  /** The largest difference first. */
  sessions: CostComparison[];
  /** Forks, whose recorded cost may hold their parent's, and sessions with a model that has no list price. */
  leftOut: number;
}

function ownCostOf(ledger: Ledger, session: LedgerSession, prices: PriceList): Usd | null {
  let total = 0;
  for (const call of callsOfSession(ledger, session)) {
    // The helper's calls run in another process, which the session's client never hears of.
    if (isHelperCall(call.label)) continue;
    const cost = prices.costOf(call);
    if (cost === null || !call.billed || call.label.copied) return null;
    total += cost;
  }
  return total;
}

/** Compares sessions with the cost that Claude Code recorded for them. Both sides use list prices. */
export async function checkCosts(ledger: Ledger, pause: Pause): Promise<CostCheck> {
  const prices = new PriceList();
  const found: CostComparison[] = [];
  let leftOut = 0;
  await inSteps([...ledger.sessions.values()], pause, (session) => {
    const clientUsd = session.facts?.clientCostUsd ?? null;
    if (clientUsd === null || (clientUsd === 0 && session.rows.length === 0)) return;
    const oursUsd = ownCostOf(ledger, session, prices);
    if (oursUsd === null) leftOut += 1;
    else found.push({ id: session.id, title: sessionTitleOf(session), oursUsd, clientUsd });
  });
  const gapOf = ({ oursUsd, clientUsd }: CostComparison): Usd => Math.abs(oursUsd - clientUsd);
  return { sessions: found.toSorted((a, b) => gapOf(b) - gapOf(a)), leftOut };
}
