import { sum } from "d3-array";
import { formatSome } from "../../display/format-detail.ts";
import { formatCost, formatCounted, formatTokens } from "../../display/format.ts";
import { lastSegmentOf } from "../../model/project.ts";
import type { Tokens } from "../../model/units.ts";
import { type Breakdown, carryOfAll, type ContextItem } from "./breakdown.ts";

const NAMES_LISTED = 4;

/** Something in the context that may not be worth its room. Both texts are plain, and may quote the user's own. */
export interface Finding {
  text: string;
  advice: string;
}

/** A share of a measured whole is still an estimate. */
export const formatEstimatedTokens = (tokens: Tokens): string => `~${formatTokens(tokens)}`;

export const flagOf = ({ neverUsed, reads }: ContextItem): string =>
  neverUsed ? "Never used" : reads > 1 ? `One of ${reads} reads` : "";

const someOf = (names: string[]): string => formatSome(names, NAMES_LISTED);

function unused(items: ContextItem[], noun: string, advice: string): Finding[] {
  if (items.length === 0) return [];
  const [tokens, cost] = [formatEstimatedTokens(sum(items, (item) => item.tokens)), formatCost(carryOfAll(items))];
  const names = someOf(items.map(({ name }) => name.replace(/^MCP server | tool$/, "")));
  const text = `${formatCounted(items.length, noun)} loaded and never used: ${names} (${tokens} tokens, ${cost} so far).`;
  return [{ text, advice }];
}

export function findingsOf({ items, repeatedReads }: Breakdown): Finding[] {
  const neverUsed = (category: string): ContextItem[] =>
    items.filter((item) => item.neverUsed && item.category === category);
  const names = someOf(repeatedReads.map(({ file, reads }) => `${lastSegmentOf(file)} ×${reads}`));
  const tokens = formatEstimatedTokens(sum(repeatedReads, (file) => file.tokens));
  const reads: Finding = {
    text: `${formatCounted(repeatedReads.length, "file")} read more than once: ${names} (${tokens} tokens in all).`,
    advice: "Every read stays in the context until a compaction or a handoff.",
  };
  return [
    ...(repeatedReads.length > 0 ? [reads] : []),
    ...unused(neverUsed("mcp"), "MCP server", "Turn off with /mcp what this project doesn't need."),
    ...unused(neverUsed("tools"), "tool", "Starting claude with --disallowedTools leaves a tool out."),
  ];
}
