// The conversation's text is not kept, so a search reads the files again. After that it reads only what was appended.
import { patternOf } from "../../display/text-search.ts";
import type { TranscriptEvent } from "../../model/events.ts";
import { withoutTerminalCodes } from "../../transcript/readable.ts";
import type { Conversation, ConversationContext } from "./conversation.ts";
import { fieldsOfInput, passagesOf } from "./passages.ts";

export interface SearchHits {
  query: string;
  /** The entries that match. The subagents' come first, so that the last one is the main thread's latest. */
  threads: { agent: string; entries: Uint32Array }[];
}

interface Search {
  query: string;
  /** How far each file has been searched. */
  ends: Map<string, number>;
  hits: Map<string, Set<number>>;
}

const lastSearches = new WeakMap<Conversation, Search>();

/** A line needn't be parsed unless it holds the query's longest run of characters that JSON never escapes. */
function sieveOf(query: string): (line: string) => boolean {
  const [longest] = (query.match(/[\w.-]+/g) ?? []).toSorted((a, b) => b.length - a.length);
  const pattern = patternOf(longest ?? "");
  // A colour code may stand in the middle of a word.
  return (line) => !pattern || pattern.test(line) || line.includes("\\u001b");
}

function matchesIn(conversation: Conversation, event: TranscriptEvent, pattern: RegExp): number[] {
  const line = conversation.lines.get(event.uuid);
  if (line?.agent !== event.agent) return [];
  const found: number[] = [];
  for (const { toolUseId, text } of event.kind === "tool-results" ? event.results : []) {
    const call = conversation.tools.find(toolUseId);
    if (call?.agent === event.agent && pattern.test(withoutTerminalCodes(text))) found.push(call.entry);
  }
  const entries = conversation.threads.get(event.agent)?.entries ?? [];
  const passages = passagesOf(event);
  for (let index = line.index; entries[index]?.uuid === event.uuid; index += 1) {
    const { passage } = entries[index]!;
    const block = event.kind === "response" ? event.blocks[passage] : undefined;
    const texts =
      block?.type === "tool-call"
        ? [block.name, ...fieldsOfInput(block.input).map(({ text }) => text)]
        : [passages[passage]?.text ?? ""];
    if (texts.some((text) => pattern.test(text))) found.push(index);
  }
  return found;
}

export async function search(context: ConversationContext, query: string): Promise<SearchHits> {
  const pattern = patternOf(query);
  if (!pattern) return { query, threads: [] };
  const { conversation } = await context.folds();
  const last = lastSearches.get(conversation);
  const { ends, hits }: Search = last?.query === query ? last : { query, ends: new Map(), hits: new Map() };
  lastSearches.set(conversation, { query, ends, hits });

  for (const [path, end] of conversation.ends) {
    const offset = ends.get(path) ?? 0;
    if (end <= offset) continue;
    await context.scan({ path, offset, length: end - offset }, sieveOf(query), (event) => {
      for (const index of matchesIn(conversation, event, pattern))
        hits.set(event.agent, (hits.get(event.agent) ?? new Set()).add(index));
    });
    ends.set(path, end);
  }
  const threads = [...hits]
    .map(([agent, entries]) => ({ agent, entries: Uint32Array.from(entries).toSorted() }))
    .toSorted((a, b) => Number(a.agent === "") - Number(b.agent === ""));
  return { query, threads };
}
