import { startOf } from "../../display/excerpt.ts";
import { withoutTerminalCodes } from "../../transcript/readable.ts";
import type { ConversationContext, Entry, EntryPlace } from "./conversation.ts";
import { type MarkdownNode, markdownTreeOf } from "./markdown-tree.ts";
import { type Field, fieldsOfInput, passagesOf } from "./passages.ts";

/** What is shown of one text at first, and at most, in characters. */
const SHORT = 4000;
const LONGEST = 200_000;

export interface TextPart {
  /** The name of a tool's input field, "Result", or "". */
  name: string;
  /** Plain text, or Markdown's tree. */
  content: string | MarkdownNode[];
  /** How many characters are left out at the end. */
  cut: number;
}

async function fieldsOf(context: ConversationContext, { place, passage, uuid, tool }: Entry): Promise<Field[] | null> {
  const [event, answer] = await Promise.all([
    context.eventAt(place),
    tool?.result ? context.eventAt(tool.result.place) : null,
  ]);
  if (event?.uuid !== uuid) return null;
  const block = event.kind === "response" ? event.blocks[passage] : undefined;
  if (block?.type !== "tool-call") return [{ name: "", text: passagesOf(event)[passage]?.text ?? "" }];
  const result = answer?.kind === "tool-results" && answer.results.find(({ toolUseId }) => toolUseId === block.id);
  if (!result) return fieldsOfInput(block.input);
  const text = `${withoutTerminalCodes(result.text)}${" [image]".repeat(result.images)}`;
  return [...fieldsOfInput(block.input), { name: "Result", text: text || "(empty)" }];
}

/** Reads an entry's text from its file. Null if the file no longer holds it there. */
export async function readEntry(
  context: ConversationContext,
  entry: Entry,
  isWhole: boolean,
): Promise<TextPart[] | null> {
  const isMarkdown = entry.kind === "reply" || entry.kind === "summary" || entry.kind === "thinking";
  const partOf = ({ name, text }: Field): TextPart => {
    const shown = startOf(text, isWhole ? LONGEST : SHORT);
    return { name, content: isMarkdown ? markdownTreeOf(shown) : shown, cut: text.length - shown.length };
  };
  return (await fieldsOf(context, entry))?.map(partOf) ?? null;
}

export async function entryText(
  context: ConversationContext,
  { agent, index, isWhole }: EntryPlace & { isWhole: boolean },
): Promise<TextPart[] | null> {
  const entry = (await context.folds()).conversation.threads.get(agent)?.entries[index];
  return entry ? readEntry(context, entry, isWhole) : null;
}
