// Decides whose words a user line holds. Most such lines are not the user's: the client and other models write them too.
import type { EventBody, Fields, InjectedSource, Prompt, ToolResult } from "../basics/events.ts";
import { fieldsOf, listOf, textOf } from "./fields.ts";
import { wasRefused } from "./tools/tool-calls.ts";

/** Lines that often carry no flag or origin, so that only their text tells them from a prompt. */
const INJECTED_OPENINGS: [RegExp, InjectedSource][] = [
  [/^<command-(?:name|message)>/, "command"],
  [/^<local-command-/, "command-output"],
  [/^<bash-input>/, "shell"],
  [/^<bash-(?:stdout|stderr|exit-code)>/, "shell-output"],
  [/^<task-notification>/, "task-notification"],
  [/^\[Request interrupted by user/, "interrupt"],
  [/^<(?:teammate|cross-session)-message[ >]|^Another Claude session sent a message[^:\n]*:\n/, "teammate"],
  [/^<([a-z-]+-(?:event|notification|update|progress|boilerplate)|remote-review|tick)[ >][^]*<\/\1>$/, "meta"],
  // Around 2.1.49, the client queues this as a background task starts.
  [/^\{"task_id":"\w+",.*"task_type":"\w+"\}$/, "meta"],
  [/^Operation stopped by hook(?::|$)|^Stop hook feedback:\n|^Tool loaded\.$/, "meta"],
  [/^Unknown (?:skill|command|slash command): \S+(?:\. Did you mean \S+)?$/, "command-output"],
  [/^This skill can only be invoked by Claude|^Commands are in the form `/, "command-output"],
];
const SOURCE_BY_ORIGIN = new Map<string, InjectedSource>([
  ["task-notification", "task-notification"],
  ["peer", "teammate"],
  ["coordinator", "teammate"],
]);
const WRAPPER_OPENING =
  /<(system-reminder|system[_-]instruction|ide_opened_file|ide_selection|ide_diagnostics|user-prompt-submit-hook|ci-monitor-event)>/g;
/** Conductor wraps its own instructions, and also the files and review comments that the user adds to a prompt. */
const ADDED_BY_USER = /^<system_instruction>\s*The user has (?:attached|added) .*\n([^]*)<\/system_instruction>$/;
// Early clients did not flag their summaries.
const SUMMARY_OPENING = "This session is being continued from a previous conversation";
const CHANNEL_MESSAGE = /^(?:A message arrived from .*\n)?<channel source="[^>]*>([^]*)<\/channel>/;
const PLAN_OPENING = "Implement the following plan:";
const PLAN_CLOSING = "If you need specific details from before exiting plan mode";
const REASON_OPENING = /(?:the user said|reason for the rejection):\s*/;
const REASON_CLOSING = /\n+Note: The user's next message|<system-reminder>/;
/** What the client gives as the reason when the user picks one of its own options. */
const STOCK_REASON = /^(?:The user (?:wants to clarify these questions|has indicated)|\(See attached image\)$)/;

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
  let [text, added, injected, kept] = ["", "", "", 0];
  for (const { index, 1: tag = "" } of whole.matchAll(WRAPPER_OPENING)) {
    if (index < kept || unclosed.has(tag)) continue;
    const closing = whole.indexOf(`</${tag}>`, index);
    if (closing < 0) {
      unclosed.add(tag);
      continue;
    }
    text += whole.slice(kept, index);
    kept = closing + tag.length + 3;
    const wrapped = whole.slice(index, kept);
    const own = ADDED_BY_USER.exec(wrapped)?.[1] ?? "";
    added += own && `\n${own.replace(/^- /gm, "")}`;
    injected += wrapped.replace(own, "");
  }
  return { text: ((text + whole.slice(kept)).trim() + added).trim(), injected };
}

/** `sender` is "human" unless the line itself says otherwise. */
function readMessage(content: unknown, sender: string, midTurn: boolean): EventBody {
  const whole = textOfContent(content);
  const { text, injected } = splitOffWrappers(whole);
  const prompt: Prompt = { kind: "prompt", via: "typed", text, injected, images: imagesInContent(content), midTurn };
  // The client flags a chat channel's message as its own, but a person wrote it.
  const chat = CHANNEL_MESSAGE.exec(text)?.[1];
  if (chat) return { ...prompt, via: "channel", text: chat.trim(), injected: whole.replace(chat, "") };
  if (text.startsWith(PLAN_OPENING) && text.includes(PLAN_CLOSING)) return { ...prompt, via: "plan" };
  const source = INJECTED_OPENINGS.find(([opening]) => opening.test(text))?.[1];
  if (!source && sender === "human" && (text || prompt.images > 0)) return prompt;
  const isHidden = sender === "meta" && source !== "teammate";
  return { kind: "injected", source: (!isHidden && source) || (SOURCE_BY_ORIGIN.get(sender) ?? "meta"), text: whole };
}

function senderOf({ origin, isMeta }: Fields, usual: string): string {
  const named = textOf(fieldsOf(origin).kind) || usual;
  return isMeta === true && !SOURCE_BY_ORIGIN.has(named) ? "meta" : named;
}

/** What a user line without tool results is. */
export function readUserLine(line: Fields): EventBody {
  const { content } = fieldsOf(line.message);
  const text = textOfContent(content);
  if (line.isCompactSummary === true || (!line.origin && text.startsWith(SUMMARY_OPENING)))
    return { kind: "summary", text };
  return readMessage(content, senderOf(line, "human"), false);
}

/** What was queued during a turn: a prompt, a teammate's message, or a background task's notice. */
export function readQueuedCommand(attachment: Fields): EventBody {
  const mode = textOf(attachment.commandMode) || "prompt";
  return readMessage(attachment.prompt, senderOf(attachment, mode === "prompt" ? "human" : mode), true);
}

/** What the user typed on allowing a call, given the text beside its result, or "". */
export function approvalNoteOf(besideResult: string): string {
  const said = readMessage(besideResult, "human", true);
  return said.kind === "prompt" ? said.text : "";
}

/** What the user typed on turning a call down, or "". */
export function refusalReasonOf(result: ToolResult): string {
  const opening = wasRefused(result) && REASON_OPENING.exec(result.text);
  if (!opening) return "";
  const reason = (result.text.slice(opening.index + opening[0].length).split(REASON_CLOSING)[0] ?? "").trim();
  if (!STOCK_REASON.test(reason)) return reason;
  return [...reason.matchAll(/^ +(?:Answer|User notes): (.+)/gm)].map(([, said]) => said).join("\n");
}

/** Approving a plan can clear the context. The new session then opens with the model's plan and the user's remark. */
export function splitPlanPrompt({ text }: Prompt): { plan: string; feedback: string } {
  const closing = text.lastIndexOf(PLAN_CLOSING);
  const feedback = text.slice(closing).split("User feedback on this plan:")[1] ?? "";
  return { plan: text.slice(PLAN_OPENING.length, closing).trim(), feedback: feedback.trim() };
}

/** What teammates wrote, each with its name. Their status messages, such as that they are idle, are JSON and are left out. */
export function teammateReportsOf(text: string): { name: string; body: string }[] {
  const [before = "", ...messages] = text.split(/<(?:teammate|cross-session)-message\b/);
  if (messages.length === 0) return [{ name: "", body: before }];
  return messages.flatMap((message) => {
    const name = /^[^>]*?(?:teammate_id|from)="([^"]*)"/.exec(message)?.[1] ?? "unnamed";
    const body = message.slice(message.indexOf(">") + 1).split(/<\/(?:teammate|cross-session)-message>/)[0]!;
    return /^\s*\{"type":/.test(body) ? [] : { name, body: body.trim() };
  });
}

/** A slash command as it was typed, such as `/review 42`. */
export function typedCommandOf(text: string): string {
  const inside = (tag: string): string => text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0] ?? "";
  return `${inside("command-name")} ${inside("command-args")}`.trim();
}
