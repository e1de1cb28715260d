import { bisector, least } from "d3-array";
import { rebuildBetween } from "../../analysis/cache/rebuilds.ts";
import { addToTotals, type Call, emptyTotals, type Totals } from "../../model/call.ts";
import type { Compaction } from "../../model/session.ts";
import { MINUTE, type Tokens, type Usd } from "../../model/units.ts";
import { billedCallsOf } from "../billed-calls.ts";
import type { ExplainContext } from "./folds.ts";

/** A summary call further than this from every compaction was a subagent's, or one that failed. */
const LONGEST_COMPACTION = 15 * MINUTE;

const firstFrom = bisector(({ at }: Call) => at).left;

export interface CompactionDetails extends Compaction {
  /** Whether `before` is the client's estimate, rather than what the last request measured. */
  isBeforeEstimated: boolean;
  /** What the next request measured. */
  after: Tokens | null;
  /** The calls that wrote the summary. Old clients recorded none. */
  summaryCost: Totals;
  /** What filling the cache again cost over a hit. */
  rebuildUsd: Usd | null;
  /** It happened in the session that this one was forked from, which paid for it. */
  inherited: boolean;
}

/** Works from history alone, so it outlives the transcript. */
export async function compactionDetails(
  context: ExplainContext,
  compactions: Compaction[],
): Promise<CompactionDetails[]> {
  const { paid, responses, isPaidElsewhere } = await billedCallsOf(context);
  const details = compactions.map((compaction, index): CompactionDetails => {
    const first = firstFrom(responses, compaction.at);
    const previous = responses[first - 1];
    const next = first < firstFrom(responses, compactions[index + 1]?.at ?? Infinity) ? responses[first] : undefined;
    const rebuild = previous && next && rebuildBetween(previous, next, context.prices, { compacted: true });
    return {
      ...compaction,
      before: compaction.before ?? previous?.context ?? null,
      isBeforeEstimated: compaction.before !== null,
      after: next?.context ?? null,
      summaryCost: emptyTotals(),
      rebuildUsd: rebuild && !isPaidElsewhere(next) ? rebuild.lostUsd : null,
      inherited: next !== undefined && isPaidElsewhere(next),
    };
  });
  for (const call of paid) {
    if (call.label.kind !== "compaction") continue;
    const distance = ({ at }: Compaction): number => Math.abs(at - call.at);
    const nearest = least(details, distance);
    if (nearest && distance(nearest) <= LONGEST_COMPACTION)
      addToTotals(nearest.summaryCost, call, context.prices.costOf(call));
  }
  return details;
}

/** Null if the transcript no longer has it. */
export async function compactionSummary(context: ExplainContext, uuid: string): Promise<string | null> {
  const place = (await context.folds()).contextLog.summaries.get(uuid);
  const event = place && (await context.eventAt(place));
  return event?.kind === "summary" ? event.text : null;
}
