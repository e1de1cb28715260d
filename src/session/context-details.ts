// What the Context tab asks. A full window holds thousands of items, so their list stays in the worker.
import { group, groups, sort } from "d3-array";
import { type Category, CATEGORY_NAMES, type ContextPart } from "../basics/context.ts";
import { fileKey, lastSegmentOf, relativePath } from "../basics/project.ts";
import type { Tokens } from "../basics/units.ts";
import { formatSome } from "../text/format.ts";
import { Pager, type TablePage, type TableQuery, type TableRules } from "../text/pager.ts";
import { ownerOfTool } from "../transcript/attachments.ts";
import type { LineRange } from "../transcript/tools/tool-calls.ts";
import { ContextSplit } from "./context-split.ts";
import { partOf, type Source, tokensIn } from "./growth-shares.ts";
import { type Carry, carryOfAll, type ContextItem, flagOf, itemNameOf, LEAST_WORTH_ADVICE } from "./labels.ts";
import type { OpenSession } from "./open-session.ts";
import type { ToolCall } from "./rows.ts";
import type { Pace } from "./thread.ts";
import type { ToolCalls } from "./tool-calls.ts";

const HEAVIEST_LISTED = 10;
const NAMES_LISTED = 3;
/** Stands in for a cost where the model has no price: this many tokens sent are a few cents on most. */
const LEAST_CARRIED_FOR_ADVICE: Tokens = 100_000;
const WHOLE_FILE: LineRange = [1, Infinity];

const MODEL_GROUPS: Record<string, string> = { thinking: "Thinking", reply: "Replies", tool: "Tool calls" };
/** What keeps a group smaller, by its name or else its category. When to hand off is the verdict's to say. */
const REMEDIES: Record<string, string> = {
  Thinking: "Start with a lower /effort.",
  Replies: "Ask for shorter answers.",
  "Tool calls": "Give long runs of edits and commands to a subagent.",
  "Read results": "Name the lines that matter, or have a subagent do the reading.",
  "Bash results": "Ask for quiet flags, or tail, on long output.",
  "Teammate results": "Ask teammates for shorter reports.",
  "Agent results": "Ask subagents for shorter reports.",
  results: "Give such work to a subagent, which brings back only its answer.",
  startup: "Run /context to see the system prompt, tools and memory apart.",
  tools: "Leave tools out with --disallowedTools.",
  mcp: "Turn servers off with /mcp.",
  memory: "Shorten CLAUDE.md, or move parts of it into skills.",
  skills: "Remove the skills that this project doesn't need.",
  user: "Name a file instead of pasting it.",
  files: "Mention a large file by its path, without the @.",
  notes: "Have hooks print less.",
};

/** One row of the table by category. Each tool and each MCP server has its own. */
export interface CategoryTotal {
  category: Category;
  name: string;
  tokens: Tokens;
  carry: Carry;
}

/** Something in the context that may not be worth its room. Both texts are plain, and may quote the user's own. */
export interface Finding {
  text: string;
  advice: string;
  /** What it has cost so far. */
  carry: Carry;
}

export interface ContextDetails {
  /** The context that the last request measured. The categories sum to it, and so do the items. */
  total: Tokens;
  /** Heaviest first. */
  categories: CategoryTotal[];
  /** Of those that the user can point at, which leaves out Start-up and Unexplained. */
  heaviest: ContextItem[];
  /** What to do about the heaviest category, which has no `text`, and then the others, costliest first. */
  findings: Finding[];
  pace: Pace | null;
}

export interface ContextQuery {
  cwd: string;
  /** Whether to wait for the subagents' files. Until they are read, nothing is called unused. */
  withSubagents: boolean;
}

const RULES: TableRules<ContextItem> = {
  sortKeys: {
    item: ({ name }) => name,
    tokens: ({ tokens }) => tokens,
    carry: ({ carry }) => carry.costUsd,
  },
  textOf: (item) => `${item.name} ${item.group} ${flagOf(item)}`,
};

const heaviestFirst = (a: { tokens: Tokens }, b: { tokens: Tokens }): number => b.tokens - a.tokens;

const isWorthAdvice = ({ costUsd, unpricedRequests, tokens }: Carry): boolean =>
  costUsd >= LEAST_WORTH_ADVICE || (unpricedRequests > 0 && tokens >= LEAST_CARRIED_FOR_ADVICE);

function groupOf(source: Source, { category, tool = "" }: ContextPart): string {
  const owner = ownerOfTool(tool).replace(/^mcp__/, "MCP ");
  if (category === "results") return `${owner} results`;
  if (category === "model" && "kind" in source) return MODEL_GROUPS[source.kind]!;
  return (category === "mcp" && owner) || CATEGORY_NAMES[category];
}

function itemsOf(
  split: ContextSplit,
  cwd: string,
  { used, linesRead }: ToolCalls,
  knowsAllUses: boolean,
): ContextItem[] {
  const items = new Map<string, ContextItem>();
  for (const { source, isResult, tokens, carriedTokens, carryUsd, addedAt } of split.contents()) {
    const part = partOf(source, isResult);
    const { category, tool, row = null, file = "" } = part;
    const id = `${category} ${part.id ?? part.name}`;
    const item = items.get(id) ?? {
      id,
      category,
      group: groupOf(source, part),
      name: itemNameOf(part, cwd),
      tokens: 0,
      carry: { requests: 0, unpricedRequests: 0, costUsd: 0, tokens: 0 },
      row,
      file,
      lines: linesRead.get(source as ToolCall),
      reads: 0,
      neverUsed: category !== "results" && tool !== undefined && knowsAllUses && !used.has(tool),
    };
    items.set(id, item);
    const { carry } = item;
    item.tokens += tokens;
    carry.tokens += carriedTokens;
    carry.costUsd += Math.max(0, carryUsd);
    carry.requests = Math.max(carry.requests, split.elapsed.requests - addedAt.requests);
    carry.unpricedRequests = Math.max(
      carry.unpricedRequests,
      split.elapsed.unpricedRequests - addedAt.unpricedRequests,
    );
  }
  return [...items.values()].filter(({ tokens }) => tokens > 0).toSorted(heaviestFirst);
}

/** Whether most of one read's lines are in another. */
function isMostlyIn({ lines: [from, to] = WHOLE_FILE }: ContextItem, { lines = WHOLE_FILE }: ContextItem): boolean {
  return 2 * (Math.min(to, lines[1]) - Math.max(from, lines[0])) >= to - from;
}

/** Each read with the smaller ones that repeat it. Reading another part of a file is no repeat. */
function repeatedReadsIn(heaviest: ContextItem[], cwd: string): ContextItem[][] {
  const byFile = new Map<string, ContextItem[][]>();
  for (const read of heaviest.filter(({ file }) => file)) {
    const key = fileKey(read.file, cwd);
    const parts = byFile.get(key) ?? [];
    byFile.set(key, parts);
    const repeated = parts.find(([largest]) => isMostlyIn(read, largest!));
    if (repeated) repeated.push(read);
    else parts.push([read]);
  }
  return [...byFile.values()].flat().filter(({ length }) => length > 1);
}

/** `cart.js ×3`, the heaviest first, with its folder where two files have one name. */
function repeatedFilesIn(reads: ContextItem[], cwd: string): string[] {
  const files = groups(reads, ({ file }) => fileKey(file, cwd)).map(([, own]) => own);
  const namesakes = group(files, ([read]) => lastSegmentOf(read!.file));
  return sort(files, (own) => -tokensIn(own)).map((own) => {
    const [{ file }] = own as [ContextItem];
    const name = lastSegmentOf(file);
    return `${namesakes.get(name)!.length > 1 ? relativePath(file, cwd) : name} ×${own.length}`;
  });
}

function findingsOf(heaviest: CategoryTotal, items: ContextItem[], cwd: string): Finding[] {
  const unused = (category: Category): Finding => {
    const spare = items.filter((item) => item.neverUsed && item.category === category);
    const names = spare.map(({ name }) => name.replace(/^MCP server | tool$/, ""));
    return {
      advice: REMEDIES[category]!,
      text: `Never used: ${formatSome(names, NAMES_LISTED)}.`,
      carry: carryOfAll(spare),
    };
  };
  const repeatedReads = repeatedReadsIn(items, cwd);
  const repeats = {
    advice: "Ask Claude not to read again what it has.",
    text: `Read more than once: ${formatSome(repeatedFilesIn(repeatedReads.flat(), cwd), NAMES_LISTED)}.`,
    // The largest read of the same lines is taken as needed.
    carry: carryOfAll(repeatedReads.flatMap((reads) => reads.slice(1))),
  };
  const others = [repeats, unused("mcp"), unused("tools")].filter(({ carry }) => isWorthAdvice(carry));
  const advice = REMEDIES[heaviest.name] ?? REMEDIES[heaviest.category];
  const isWorthSaying = advice && isWorthAdvice(heaviest.carry) && others.every((other) => other.advice !== advice);
  return [
    ...(isWorthSaying ? [{ advice, text: "", carry: heaviest.carry }] : []),
    ...others.toSorted((a, b) => b.carry.costUsd - a.carry.costUsd),
  ];
}

/** Built anew for each question, since a full window's items take more memory than the whole table. */
async function itemsIn(session: OpenSession, { cwd, withSubagents }: ContextQuery): Promise<ContextItem[]> {
  const { log, paths } = await session.outline();
  const isWhole = withSubagents || paths.length === 1;
  const { main, tools } = await (isWhole ? session.wholeTable() : session.table());
  if (!main) return [];
  const split = ContextSplit.of(main, session.prices, log.copies, main.log.length > session.longestSplitAgain);
  const items = itemsOf(split, cwd, tools, isWhole);
  for (const reads of repeatedReadsIn(items, cwd)) for (const read of reads) read.reads = reads.length;
  return items;
}

/** Null before the first request, and when the transcript is gone. */
export async function contextDetails(session: OpenSession, query: ContextQuery): Promise<ContextDetails | null> {
  const items = await itemsIn(session, query);
  if (items.length === 0) return null;
  const categories = groups(items, (item) => item.group)
    .map(([name, own]) => ({ category: own[0]!.category, name, tokens: tokensIn(own), carry: carryOfAll(own) }))
    .toSorted(heaviestFirst);
  return {
    total: tokensIn(items),
    categories,
    heaviest: items
      .filter(({ category }) => category !== "startup" && category !== "unexplained")
      .slice(0, HEAVIEST_LISTED),
    findings: findingsOf(categories[0]!, items, query.cwd),
    pace: session.reader.table.main?.pace() ?? null,
  };
}

export async function contextItems(
  session: OpenSession,
  query: TableQuery & ContextQuery & { group?: string },
): Promise<TablePage<ContextItem>> {
  const items = (await itemsIn(session, query)).filter((item) => !query.group || item.group === query.group);
  return new Pager(RULES).page(query, items.length, (index) => items[index]!);
}
