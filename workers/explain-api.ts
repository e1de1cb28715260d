import { cacheDetails } from "../src/explain/cache/cache-details.ts";
import { type Breakdown, explainContext, withShortPaths } from "../src/explain/context/breakdown.ts";
import { compactionDetails, compactionSummary } from "../src/explain/context/compactions.ts";
import { type Finding, findingsOf } from "../src/explain/context/findings.ts";
import type { ExplainContext } from "../src/explain/context/folds.ts";
import { sessionReport } from "../src/explain/report/session-report.ts";

export { explainFolds } from "../src/explain/context/folds.ts";

/** A full window holds a few thousand items. Past this, the lightest stay in the worker, to keep the page quick. */
const MOST_ITEMS = 3000;

export interface ContextDetails extends Breakdown {
  findings: Finding[];
  itemCount: number;
}

async function contextDetails(context: ExplainContext, cwd: string): Promise<ContextDetails | null> {
  const { breakdown } = await explainContext(context);
  if (!breakdown) return null;
  const { items } = breakdown;
  return {
    ...breakdown,
    findings: findingsOf(breakdown),
    items: withShortPaths(items.slice(0, MOST_ITEMS), cwd),
    itemCount: items.length,
  };
}

/** Each takes a `SessionContext` and at most one plain argument. The page asks by name, with `createDetails`. */
export const explainQuestions = { contextDetails, compactionDetails, compactionSummary, cacheDetails, sessionReport };
