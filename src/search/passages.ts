// What is searched: what people and models said, and what tools were pointed at. Not tools' output, or thinking.
import type { ResponseBlock, TranscriptEvent } from "../basics/events.ts";
import { messageOf } from "../transcript/readable.ts";
import { ANSWER_MARKS } from "../transcript/speech.ts";
import { kindOfTool, searchedPathOf, targetOf } from "../transcript/tools/tool-calls.ts";
import { answersOf, planOf } from "../transcript/tools/tool-replies.ts";
import { refusalReasonOf } from "../transcript/user-lines.ts";

export interface Passage {
  speaker: string;
  text: string;
  isCode: boolean;
}

const SPEAKERS = new Map([
  ["prompt", "You"],
  ["command", "You"],
  ["shell", "You"],
  ["plan", "Plan"],
  ["teammate", "Teammate"],
]);

const said = (speaker: string, text: string): Passage => ({ speaker, text, isCode: false });

export function passagesOfBlock(block: ResponseBlock, speaker = ""): Passage[] {
  if (block.type !== "tool-call") return block.type === "text" ? [said(speaker, block.text)] : [];
  const kind = kindOfTool(block.name);
  if (kind === "plan") return [said("Plan", planOf(block))];
  const target = `${targetOf(block)} ${searchedPathOf(block)}`.trim();
  // A Windows path is found with either slash.
  const isPath = (kind === "read" || kind === "edit") && target.includes("\\");
  const spellings = isPath ? [target, target.replaceAll("\\", "/")] : [target];
  return spellings.map((text) => ({ speaker: block.name, text, isCode: true }));
}

export function passagesOf(event: TranscriptEvent): Passage[] {
  if (event.kind === "response")
    return event.blocks.flatMap((block) => passagesOfBlock(block, event.agent ? "Subagent" : "Claude"));
  // The user also speaks on allowing or refusing a call, and in answer to a question.
  if (event.kind === "tool-results") {
    const replies = event.results.flatMap((result) => [
      refusalReasonOf(result),
      ...(ANSWER_MARKS.some((mark) => result.text.includes(mark)) ? answersOf(result).map(({ answer }) => answer) : []),
    ]);
    return [event.note, ...replies].map((text) => said("You", text));
  }
  const message = messageOf(event);
  const speaker = message && SPEAKERS.get(message.kind);
  if (!message || !speaker) return [];
  // A subagent's prompt is the model's.
  return [said(speaker === "You" && event.agent ? "Claude" : speaker, message.text)];
}
