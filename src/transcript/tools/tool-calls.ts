// What a tool call targets, edits and gives.
import type { Fields, ToolResult } from "../../basics/events.ts";
import { fieldsOf, listOf, textOf } from "../fields.ts";

export interface ToolUse {
  name: string;
  input: Fields;
}

export type ToolKind = "read" | "edit" | "shell" | "search" | "web" | "agent" | "tasks" | "plan" | "question" | "other";

export type LineRange = [from: number, to: number];

export interface TextChange {
  /** "" where a whole file or cell is written. */
  before: string;
  after: string;
}

const TOOLS: Record<ToolKind, string[]> = {
  read: ["Read", "NotebookRead"],
  edit: ["Edit", "MultiEdit", "Write", "NotebookEdit"],
  shell: ["Bash", "PowerShell"],
  search: ["Grep", "Glob", "LS"],
  web: ["WebFetch", "WebSearch"],
  agent: ["Agent", "Task"],
  tasks: ["TodoWrite", "TaskCreate", "TaskUpdate"],
  plan: ["ExitPlanMode", "exit_plan_mode"],
  question: ["AskUserQuestion"],
  other: [],
};
const KINDS = new Map(Object.entries(TOOLS).flatMap(([kind, names]) => names.map((name) => [name, kind as ToolKind])));
const TARGET_KEYS = [
  "file_path",
  "notebook_path",
  "command",
  "pattern",
  "url",
  "query",
  "skill",
  "subject",
  "description",
  "path",
];
const REFUSAL = /^The user doesn't want to (?:proceed|take this action)/;

export const kindOfTool = (name: string): ToolKind => KINDS.get(name) ?? "other";

/** The one argument that says most about a call: a path, command, pattern, address or description. Not clipped. */
export function targetOf({ name, input }: ToolUse): string {
  for (const key of TARGET_KEYS) if (textOf(input[key])) return textOf(input[key]);
  if (kindOfTool(name) === "question") return textOf(fieldsOf(listOf(input.questions)[0]).question);
  return Object.values(input).map(textOf).find(Boolean) ?? "";
}

/** The folder or file that a search is confined to, or "". */
export const searchedPathOf = ({ input }: ToolUse): string => (input.pattern ? textOf(input.path) : "");

/** What the model says that a shell command is for, or "". */
export const commandLabelOf = ({ name, input }: ToolUse): string =>
  kindOfTool(name) === "shell" ? textOf(input.description) : "";

/** The lines that a read asks for, the last not included. Undefined if it reads the file from the top, with no limit. */
export function linesReadBy({ name, input }: ToolUse): LineRange | undefined {
  if (kindOfTool(name) !== "read" || !(input.offset || input.limit)) return undefined;
  const from = Number(input.offset) || 1;
  return [from, from + (Number(input.limit) || Infinity)];
}

/** The text that a call replaces and writes. Empty unless it is an edit. */
export function changesOf({ name, input }: ToolUse): TextChange[] {
  if (kindOfTool(name) !== "edit") return [];
  const edits = Array.isArray(input.edits) ? input.edits.map(fieldsOf) : [input];
  return edits.map((edit) => ({
    before: textOf(edit.old_string),
    after: textOf(edit.new_string) || textOf(edit.content) || textOf(edit.new_source),
  }));
}

export const createdFile = ({ record }: ToolResult): boolean => fieldsOf(record).type === "create";

/** Whether the user turned the call down or interrupted it, which is no fault of the tool. */
export const wasRefused = ({ failed, text }: ToolResult): boolean =>
  failed && (REFUSAL.test(text) || text.startsWith("[Request interrupted by user"));

/** The id of the background command or subagent that the call left running, or "". */
export function backgroundIdOf({ record, text }: ToolResult): string {
  const fields = fieldsOf(record);
  if (fields.status === "async_launched") return textOf(fields.agentId) || textOf(fields.taskId);
  return textOf(fields.backgroundTaskId) || (/^Command running in background with ID: (\w+)/.exec(text)?.[1] ?? "");
}

/** The type of subagent that an Agent call asks for, or "". */
export const subagentTypeOf = (input: Fields): string => textOf(input.subagent_type);

/** What the call tells a subagent, a teammate or a skill to do, or "". */
export const briefOf = ({ name, input }: ToolUse): string =>
  textOf(
    kindOfTool(name) === "agent"
      ? input.prompt
      : name === "SendMessage"
        ? input.message
        : name === "Skill" && input.args,
  );

/** The id of the subagent that the call ran, or "". */
export const agentIdOf = ({ record }: ToolResult): string => textOf(fieldsOf(record).agentId);
