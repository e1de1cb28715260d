import type { EventBody, Fields, ResponseBlock, ToolResult, TranscriptEvent } from "../basics/events.ts";
import { hashText } from "../basics/hash.ts";
import { agentOf, callsOnAssistantLine, isSynthetic, type LineOrigin } from "./calls.ts";
import { countOf, fieldsOf, isFields, listOf, textOf, timeOf } from "./fields.ts";
import {
  approvalNoteOf,
  holdsToolResults,
  imagesInContent,
  isToolResultBlock,
  readQueuedCommand,
  readUserLine,
  textOfContent,
} from "./user-lines.ts";

export function blocksOf(content: unknown): ResponseBlock[] {
  if (typeof content === "string") return [{ type: "text", text: content }];
  const blocks: ResponseBlock[] = [];
  for (const block of listOf(content).map(fieldsOf)) {
    if (block.type === "text") blocks.push({ type: "text", text: textOf(block.text) });
    if (block.type === "thinking") blocks.push({ type: "thinking", text: textOf(block.thinking) });
    if (block.type === "tool_use")
      blocks.push({ type: "tool-call", id: textOf(block.id), name: textOf(block.name), input: fieldsOf(block.input) });
  }
  return blocks;
}

function readAssistantLine(line: Fields, origin: LineOrigin): EventBody {
  const message = fieldsOf(line.message);
  if (isSynthetic(line))
    return line.isApiErrorMessage ? { kind: "api-error", text: textOfContent(message.content) } : { kind: "link" };
  return {
    kind: "response",
    messageId: textOf(message.id) || textOf(line.uuid),
    blocks: blocksOf(message.content),
    calls: callsOnAssistantLine(line, origin),
    cwd: textOf(line.cwd),
  };
}

function readToolResults(line: Fields): EventBody {
  const { content } = fieldsOf(line.message);
  const results = listOf(content)
    .filter(isToolResultBlock)
    .map(fieldsOf)
    .map((block): ToolResult => ({
      toolUseId: textOf(block.tool_use_id),
      text: textOfContent(block.content),
      images: imagesInContent(block.content),
      failed: block.is_error === true,
      record: line.toolUseResult,
    }));
  const text = textOfContent(content);
  return { kind: "tool-results", results, text, note: text && approvalNoteOf(text) };
}

function readAttachment(line: Fields, attachment: Fields): EventBody {
  if (attachment.type === "queued_command") return readQueuedCommand(attachment);
  const rendered = listOf(line.rendered).map((part) => textOfContent(fieldsOf(part).content));
  return { kind: "attachment", type: textOf(attachment.type), rendered: rendered.join("\n"), fields: attachment };
}

export function readCompactBoundary(line: Fields): Extract<EventBody, { kind: "compaction" }> {
  const metadata = fieldsOf(line.compactMetadata);
  const { headUuid, tailUuid } = fieldsOf(metadata.preservedSegment);
  return {
    kind: "compaction",
    automatic: metadata.trigger === "auto",
    before: countOf(metadata.preTokens) || null,
    // Earlier clients name only the ends of what they preserved.
    preserved: [...listOf(fieldsOf(metadata.preservedMessages).uuids), headUuid, tailUuid].map(textOf).filter(Boolean),
  };
}

function bodyOf(line: Fields, origin: LineOrigin): EventBody {
  if (isFields(line.attachment)) return readAttachment(line, line.attachment);
  if (line.operation === "enqueue") return readQueuedCommand({ prompt: line.content });
  if (line.type === "assistant") return readAssistantLine(line, origin);
  if (line.type === "user") return holdsToolResults(line) ? readToolResults(line) : readUserLine(line);
  if (line.type === "system" && line.subtype === "compact_boundary") return readCompactBoundary(line);
  if (line.type === "system" && line.subtype === "away_summary")
    return { kind: "recap", recap: textOf(line.content).replace("(disable recaps in /config)", "").trim() };
  return { kind: "link" };
}

/** A parsed line as an event, or null for bookkeeping, which has no place in the conversation. */
export function eventOf(line: Fields, origin: LineOrigin): TranscriptEvent | null {
  const isQueued = line.type === "queue-operation" && line.operation === "enqueue";
  const uuid = isQueued ? `queued-${hashText(textOf(line.timestamp), textOfContent(line.content))}` : textOf(line.uuid);
  if (!uuid) return null;
  // "Summarize from here" names the last line that it kept. The later ones were not undone, so it follows those.
  const keepsStart = fieldsOf(fieldsOf(line.compactMetadata).preservedSegment).anchorUuid === uuid;
  const parent = keepsStart ? "" : textOf(line.parentUuid) || textOf(line.logicalParentUuid);
  return { uuid, parent, at: timeOf(line.timestamp), agent: agentOf(line, origin.file), ...bodyOf(line, origin) };
}
