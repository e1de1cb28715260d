import { groups, sum } from "d3-array";
import type { Cost } from "../../model/call.ts";
import { type Category, CATEGORY_NAMES, type Piece } from "../../model/context-piece.ts";
import type { Tokens } from "../../model/units.ts";
import { billedCallsOf } from "../billed-calls.ts";
import { oncePerContext } from "../session-context.ts";
import { attribute } from "./attribute.ts";
import type { ExplainContext } from "./folds.ts";
import type { Holdings } from "./holdings.ts";
import { interactionsOf, type Pace, paceOf } from "./interactions.ts";

const CATEGORIES = Object.keys(CATEGORY_NAMES);

/** What something has cost to keep in the context. */
export interface Carry extends Cost {
  /** Its tokens, summed over those requests. */
  tokens: Tokens;
}

export interface ContextItem {
  id: string;
  category: Category;
  /** The row of the category table that it counts toward. */
  part: string;
  name: string;
  tokens: Tokens;
  carry: Carry;
  link: Piece["link"];
  /** How many reads of its file the context holds, if more than one. */
  reads: number;
  neverUsed: boolean;
}

export interface ContextPart {
  category: Category;
  name: string;
  tokens: Tokens;
  carry: Carry;
}

export interface RepeatedRead {
  file: string;
  reads: number;
  tokens: Tokens;
}

export interface Breakdown {
  /** The context that the last request measured. The parts sum to it, and so do the items. */
  total: Tokens;
  parts: ContextPart[];
  /** Heaviest first. */
  items: ContextItem[];
  repeatedReads: RepeatedRead[];
  pace: Pace | null;
}

const heaviestFirst = (a: { tokens: Tokens }, b: { tokens: Tokens }): number => b.tokens - a.tokens;

export function carryOfAll(items: { carry: Carry }[]): Carry {
  const all: Carry = { requests: 0, unpricedRequests: 0, costUsd: 0, tokens: 0 };
  for (const { carry } of items) {
    all.requests = Math.max(all.requests, carry.requests);
    all.unpricedRequests = Math.max(all.unpricedRequests, carry.unpricedRequests);
    all.costUsd += carry.costUsd;
    all.tokens += carry.tokens;
  }
  return all;
}

function breakdownOf(holdings: Holdings, usedTools: Set<string>, pace: Pace | null): Breakdown {
  const held = holdings.accounts();
  const repeatedReads = groups(held, ({ piece }) => piece.file ?? "")
    .filter(([file, reads]) => file && reads.length > 1)
    .map(([file, reads]) => ({ file, reads: reads.length, tokens: sum(reads, ({ tokens }) => tokens) }))
    .toSorted(heaviestFirst);
  const readsByFile = new Map(repeatedReads.map(({ file, reads }) => [file, reads]));

  const items = held
    .map(({ id, piece, tokens, carried, carryUsd, opened }): ContextItem => {
      const { category, name, tool, link, file = "" } = piece;
      return {
        id,
        category,
        part: category === "results" ? `${tool} results` : CATEGORY_NAMES[category],
        name,
        tokens,
        carry: {
          requests: holdings.odometer.requests - opened.requests,
          unpricedRequests: holdings.odometer.unpricedRequests - opened.unpricedRequests,
          costUsd: Math.max(0, carryUsd),
          tokens: carried,
        },
        link,
        reads: readsByFile.get(file) ?? 0,
        neverUsed: category !== "results" && tool !== undefined && !usedTools.has(tool),
      };
    })
    .toSorted(heaviestFirst);

  const parts = groups(items, ({ part }) => part)
    .map(([name, own]) => ({
      category: own[0]!.category,
      name,
      tokens: sum(own, ({ tokens }) => tokens),
      carry: carryOfAll(own),
    }))
    .toSorted((a, b) => CATEGORIES.indexOf(a.category) - CATEGORIES.indexOf(b.category) || heaviestFirst(a, b));
  return { total: holdings.tokens, parts, items, repeatedReads, pace };
}

/** The items that the user can point at. The two rows that stand for what wasn't recorded are not among them. */
export const namedItems = (items: ContextItem[]): ContextItem[] =>
  items.filter(({ category }) => category !== "startup" && category !== "unexplained");

/** Names are cut at their end where room is short, so a path must not open with the session's own folder. */
export function withShortPaths(items: ContextItem[], cwd: string): ContextItem[] {
  const shorten = (name: string): string => name.replaceAll(`${cwd}/`, "").replaceAll(`${cwd}\\`, "");
  return cwd ? items.map((item) => ({ ...item, name: shorten(item.name) })) : items;
}

/** Null before the first request, and when the transcript is gone. */
export const explainContext = oncePerContext(async (context: ExplainContext): Promise<Breakdown | null> => {
  const [{ contextLog }, { copies }] = await Promise.all([context.folds(), billedCallsOf(context)]);
  const holdings = attribute(contextLog, context.prices, copies);
  const pace = paceOf(interactionsOf(contextLog.entries, contextLog.rewound()));
  return holdings.tokens > 0 ? breakdownOf(holdings, contextLog.usedTools, pace) : null;
});
