import type { EventBody, Fields, InjectedSource } from "../model/events.ts";
import { fieldsOf, listOf, textOf } from "./fields.ts";

const INJECTED_OPENINGS: [RegExp, InjectedSource][] = [
  [/^<command-(?:name|message)>/, "command"],
  [/^<local-command-/, "command-output"],
  [/^<bash-input>/, "shell"],
  [/^<bash-std(?:out|err)>/, "shell-output"],
  [/^<task-notification>/, "task-notification"],
  [/^\[Request interrupted by user/, "interrupt"],
];
const WRAPPER_OPENING = /<(system-reminder|ide_opened_file|ide_selection|ide_diagnostics|user-prompt-submit-hook)>/g;
// Early clients did not flag their summaries.
const SUMMARY_OPENING = "This session is being continued from a previous conversation";

/** The text of a message's content, which is a string or a list of blocks. */
export function textOfContent(content: unknown): string {
  if (typeof content === "string") return content;
  return listOf(content)
    .map((block) => textOf(fieldsOf(block).text))
    .filter(Boolean)
    .join("\n");
}

export const imagesInContent = (content: unknown): number =>
  listOf(content).filter((block) => fieldsOf(block).type === "image").length;

export function isToolResultBlock(block: unknown): boolean {
  return fieldsOf(block).type === "tool_result" || fieldsOf(block).tool_use_id !== undefined;
}

export const holdsToolResults = (line: Fields): boolean =>
  listOf(fieldsOf(line.message).content).some(isToolResultBlock);

function splitOffWrappers(whole: string): { text: string; injected: string } {
  const unclosed = new Set<string>();
  let [text, injected, kept] = ["", "", 0];
  for (const { index, 1: tag = "" } of whole.matchAll(WRAPPER_OPENING)) {
    if (index < kept || unclosed.has(tag)) continue;
    const closing = whole.indexOf(`</${tag}>`, index);
    if (closing < 0) {
      unclosed.add(tag);
      continue;
    }
    text += whole.slice(kept, index);
    kept = closing + tag.length + 3;
    injected += whole.slice(index, kept);
  }
  return { text: (text + whole.slice(kept)).trim(), injected };
}

function readSaid(content: unknown, origin: unknown, midTurn: boolean): EventBody {
  const whole = textOfContent(content);
  const { text, injected } = splitOffWrappers(whole);
  const source = INJECTED_OPENINGS.find(([opening]) => opening.test(text))?.[1];
  if (source) return { kind: "injected", source, text: whole };
  const sender = textOf(fieldsOf(origin).kind) || "human";
  const images = imagesInContent(content);
  if (sender === "human" && (text || images > 0)) return { kind: "prompt", text, injected, images, midTurn };
  return { kind: "injected", source: sender === "task-notification" ? sender : "meta", text: whole };
}

/** What a user line without tool results is. Most of them are not prompts. */
export function readUserLine(line: Fields): EventBody {
  const { content } = fieldsOf(line.message);
  const text = textOfContent(content);
  if (line.isCompactSummary === true || (!line.origin && text.startsWith(SUMMARY_OPENING)))
    return { kind: "summary", text };
  if (line.isMeta === true) return { kind: "injected", source: "meta", text };
  return readSaid(content, line.origin, false);
}

/** What was queued during a turn: a prompt, or a background task's notice. */
export function readQueuedCommand(attachment: Fields): EventBody {
  const mode = textOf(attachment.commandMode) || "prompt";
  const origin = attachment.origin ?? { kind: mode === "prompt" && attachment.isMeta !== true ? "human" : mode };
  return readSaid(attachment.prompt, origin, true);
}

/** A slash command as it was typed, such as `/review 42`. */
export function typedCommandOf(text: string): string {
  const inside = (tag: string): string => text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0] ?? "";
  return `${inside("command-name")} ${inside("command-args")}`.trim();
}
