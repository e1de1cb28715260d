import { greatest } from "d3-array";
import { CAUSE_ADVICE, CAUSE_NAMES } from "../../analysis/cache/rebuilds.ts";
import { formatCost, formatCounted, formatPercent, formatTokens } from "../../display/format.ts";
import { contextOf } from "../../model/session.ts";
import { namedItems } from "../context/breakdown.ts";
import { findingsOf, formatEstimatedTokens } from "../context/findings.ts";
import { turnsLeft } from "../context/interactions.ts";
import type { ReportFacts } from "./report-facts.ts";

function aboutRoom({ session, window, breakdown, zoneAt }: ReportFacts): string[] {
  const context = contextOf(session);
  if (context === null) return [];
  const { name, action } = zoneAt(context);
  const zone = `At ${formatTokens(context)} the session is in the ${name} zone. Rule of thumb: ${action.toLowerCase()}.`;
  const pace = breakdown?.pace;
  const left = pace ? turnsLeft(context, window, pace) : null;
  if (!pace || left === null) return [zone];
  const turns = left > 0 ? `about ${formatCounted(left, "turn")}` : "less than a turn";
  const limit = window.compactsAt ? "it auto-compacts" : "the window is full";
  return [zone, `At ${formatEstimatedTokens(pace.perTurn)} a turn, it has ${turns} before ${limit}.`];
}

function aboutContents({ breakdown }: ReportFacts): string[] {
  if (!breakdown) return [];
  const part = greatest(breakdown.parts, ({ tokens }) => tokens)!;
  const share = formatPercent(part.tokens / breakdown.total);
  return [
    `Largest part of the context: ${part.name}, at ${formatEstimatedTokens(part.tokens)} (${share}).`,
    ...namedItems(breakdown.items)
      .slice(0, 1)
      .map(
        ({ name, tokens, carry }) =>
          `Heaviest item: ${name}, at ${formatEstimatedTokens(tokens)}. Cost to carry so far: ${formatCost(carry)}.`,
      ),
    ...findingsOf(breakdown).map(({ text, advice }) => `${text} ${advice}`),
  ];
}

function aboutGrowth({ timeline, hasTranscript }: ReportFacts): string[] {
  const row = greatest(timeline, ({ growth }) => growth);
  if (!row || row.growth <= 0 || timeline.length < 2) return [];
  return [
    `${hasTranscript ? "Interaction" : "Request"} ${row.number} grew the context most, by ${formatTokens(row.growth)}.`,
  ];
}

function aboutCache({ cache: { byCause, lost }, totals }: ReportFacts): string[] {
  const [worst] = byCause;
  if (!worst) return totals.cacheRead > 0 ? ["The cache was never rebuilt."] : [];
  const loss =
    lost.costUsd > 0
      ? `lost ${formatCost(lost)}, ${formatPercent(lost.costUsd / totals.costUsd)} of the session's cost`
      : `wrote ${formatTokens(lost.tokens)} tokens again`;
  const cause = `Main cause: ${CAUSE_NAMES[worst.cause]}. ${CAUSE_ADVICE[worst.cause]}`;
  return [`${formatCounted(lost.requests, "cache rebuild")} ${loss}. ${cause}`];
}

function aboutSubagents({ subagents, totals }: ReportFacts): string[] {
  const share = formatPercent(subagents.costUsd / totals.costUsd);
  return subagents.costUsd > 0 ? [`Subagents spent ${formatCost(subagents)}, ${share} of the session's cost.`] : [];
}

/** Plain sentences, each from this session's own figures. One that has nothing to go on is left out. */
export const takeawaysOf = (facts: ReportFacts): string[] =>
  [aboutRoom, aboutContents, aboutGrowth, aboutCache, aboutSubagents].flatMap((about) => about(facts));
