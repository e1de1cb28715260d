// What the Context tab asks. A full window holds thousands of items, so their list stays in the worker.
import { pagerOf, type TablePage, type TableQuery, type TableRules } from "../../display/table-page.ts";
import { oncePerContext } from "../session-context.ts";
import { type Breakdown, type ContextItem, explainContext, namedItems, withShortPaths } from "./breakdown.ts";
import { type Finding, findingsOf, flagOf } from "./findings.ts";
import type { ExplainContext } from "./folds.ts";

const HEAVIEST_SHOWN = 3;

export interface ContextDetails extends Pick<Breakdown, "total" | "parts" | "pace"> {
  heaviest: ContextItem[];
  findings: Finding[];
}

const RULES: TableRules<ContextItem> = {
  sortKeys: {
    item: ({ name }) => name,
    flag: (item) => flagOf(item) || null,
    part: ({ part }) => part,
    tokens: ({ tokens }) => tokens,
    requests: ({ carry }) => carry.requests,
    carry: ({ carry }) => carry.costUsd,
  },
  textOf: (item) => `${item.name} ${item.part} ${flagOf(item)}`,
};

export async function contextDetails(context: ExplainContext, cwd: string): Promise<ContextDetails | null> {
  const breakdown = await explainContext(context);
  if (!breakdown) return null;
  const { total, parts, pace, items } = breakdown;
  const heaviest = withShortPaths(namedItems(items).slice(0, HEAVIEST_SHOWN), cwd);
  return { total, parts, pace, heaviest, findings: findingsOf(breakdown) };
}

const pagerIn = oncePerContext<ExplainContext, { pager?: (query: TableQuery) => TablePage<ContextItem> }>(() => ({}));

export async function contextItems(
  context: ExplainContext,
  query: TableQuery & { cwd: string },
): Promise<TablePage<ContextItem>> {
  const items = (await explainContext(context))?.items ?? [];
  return (pagerIn(context).pager ??= pagerOf(withShortPaths(items, query.cwd), RULES))(query);
}
