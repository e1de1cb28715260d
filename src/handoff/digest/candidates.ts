// All that a model wrote which could be quoted by itself: each paragraph, and each short list.
import { sum } from "d3-array";
import {
  type Conversation,
  isApprovedPlan,
  isModelText,
  type Item,
  type ModelText,
  type ToolRun,
} from "./conversation.ts";
import { isEditing } from "./edits.ts";
import type { Hindsight } from "./hindsight.ts";
import { type Paragraph, withLeads } from "./paragraphs.ts";
import { keywordsOf } from "./keywords.ts";
import { CONCLUDES } from "./wording.ts";

export interface Candidate {
  source: ModelText;
  /** Its place among the candidates of its source. */
  position: number;
  paragraphs: Paragraph[];
  /** The headings and opening lines that it stands under. */
  leads: string[];
  text: string;
  keywords: string[];
}

/** In characters, newest first. This bounds the time that a long session takes. */
const MOST_READ = { said: 60_000, concluded: 20_000, written: 40_000 };
/** In characters. A list no longer than this is quoted whole or not at all. */
const SHORT_LIST = 300;
const FEWEST_KEYWORDS = 3;

function groupsOf(paragraphs: Paragraph[]): Paragraph[][] {
  const runs: Paragraph[][] = [];
  for (const paragraph of paragraphs) {
    if (paragraph.shape === "item" && runs.at(-1)?.[0]!.shape === "item") runs.at(-1)!.push(paragraph);
    else runs.push([paragraph]);
  }
  // A heading, or the line that opens a list, comes with whatever is quoted from under it.
  const isLead = (each: Paragraph): boolean =>
    each.shape === "prose" &&
    paragraphs[each.position + 1]?.lead === each &&
    paragraphs[each.position + 1]!.shape !== "code";
  return runs
    .filter(([first]) => /prose|item/.test(first!.shape) && !isLead(first!))
    .flatMap((run) => (sum(run, ({ text }) => text.length) <= SHORT_LIST ? [run] : run.map((each) => [each])));
}

function candidatesIn(source: ModelText, hindsight: Hindsight): Candidate[] {
  return groupsOf(hindsight.paragraphsOf(source)).flatMap((paragraphs, position) => {
    const text = paragraphs.flatMap((each) => hindsight.substanceOf(each) || []).join("\n");
    const leads = withLeads(paragraphs[0]!)
      .slice(0, -1)
      .map((each) => each.text);
    const keywords = keywordsOf(text);
    return keywords.length < FEWEST_KEYWORDS ? [] : { source, position, paragraphs, leads, text, keywords };
  });
}

/** What an edit wrote into a plan, a design or a note to remember. */
const documentOf = (run: ToolRun): ModelText[] =>
  isEditing(run) && run.target.endsWith(".md") ? [{ ...run, kind: "document", path: run.target }] : [];

/** Oldest first. Of the plans and summaries only the last counts, and of other agents' mail only that of unfinished work. */
export function candidatesOf({ items, purpose }: Conversation, hindsight: Hindsight): Candidate[] {
  const newest = (kind: Item["kind"]): Item | undefined => items.findLast((item) => item.kind === kind);
  const current = new Set([items.findLast(isApprovedPlan), newest("summary"), newest("recap"), newest("handoff")]);
  const room = { ...MOST_READ };
  const fits = (pool: keyof typeof room, { text }: Item): boolean => (room[pool] -= text.length) + text.length > 0;
  const wanted = keywordsOf(purpose);
  const isRelevant = ({ text }: Item): boolean =>
    wanted.length > 0 ? wanted.some((keyword) => text.toLowerCase().includes(keyword)) : CONCLUDES.test(text);
  const isRead = (text: ModelText): boolean => {
    if (text.kind === "document") return fits("written", text);
    if (text.kind === "report" || text.kind === "brief")
      return text.index > hindsight.unfinished && fits("written", text);
    if (text.kind !== "reply" && text.kind !== "description") return current.has(text);
    return fits("said", text) || (room.concluded > 0 && isRelevant(text) && fits("concluded", text));
  };
  return items
    .flatMap((item) => (item.kind === "run" ? documentOf(item) : isModelText(item) ? item : []))
    .toReversed()
    .filter(isRead)
    .toReversed()
    .flatMap((text) => candidatesIn(text, hindsight));
}
