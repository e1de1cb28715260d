import { cacheDetails } from "../src/explain/cache/cache-details.ts";
import { compactionDetails, compactionSummary } from "../src/explain/context/compactions.ts";
import { contextDetails, contextItems } from "../src/explain/context/context-details.ts";
import type { ExplainContext } from "../src/explain/context/folds.ts";
import type { ReportRequest } from "../src/explain/report/report-facts.ts";

export { explainFolds } from "../src/explain/context/folds.ts";

/** Loaded on demand, since it brings the rules for masking secrets. */
async function sessionReport(context: ExplainContext, request: ReportRequest): Promise<string> {
  const report = await import("../src/explain/report/session-report.ts");
  return report.sessionReport(context, request);
}

/** Each takes a `SessionContext` and at most one plain argument. The page asks by name, with `createDetails`. */
export const explainQuestions = {
  contextDetails,
  contextItems,
  compactionDetails,
  compactionSummary,
  cacheDetails,
  sessionReport,
};
