// What comes back through a tool besides its output: the user's answers, plans, tasks and subagents' reports.
import type { Fields, ToolResult } from "../../basics/events.ts";
import { fieldsOf, listOf, textOf } from "../fields.ts";
import type { ToolUse } from "./tool-calls.ts";

export interface Task {
  id: string;
  subject: string;
  description: string;
  /** `pending`, `in_progress`, `completed` or `deleted`. In an update, "" leaves a field as it was. */
  status: string;
}

export interface TaskChange {
  replacesAll: boolean;
  tasks: Task[];
}

export interface Notification {
  taskId: string;
  failed: boolean;
  summary: string;
  result: string;
}

const LONGEST_ANSWERS = 20_000;

function insideTag(text: string, tag: string): string {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end).trim() : "";
}

/** A result without what the client appended for the model. */
export function outputOf({ text }: ToolResult): string {
  const reminder = text.trimEnd().endsWith("</system-reminder>") ? text.indexOf("<system-reminder>") : -1;
  return (reminder < 0 ? text : text.slice(0, reminder)).replace(/<\/?tool_use_error>/g, "").trim();
}

/** What a subagent reported, without the client's bookkeeping. */
export function reportOf(result: ToolResult): string {
  return outputOf(result)
    .replace(/^<tools-used-before-summary>.*/, "")
    .replace(/^agentId: \w+ \(.*|^<usage>[^<]*<\/usage>/gm, "")
    .trim();
}

export function answersOf({ record, text }: ToolResult): { question: string; answer: string }[] {
  const { answers, annotations } = fieldsOf(record);
  const recorded = Object.entries(fieldsOf(answers)).map(([question, answer]) => {
    const chosen = Array.isArray(answer) ? answer.map(textOf).join(", ") : textOf(answer);
    const notes = textOf(fieldsOf(fieldsOf(annotations)[question]).notes);
    return { question, answer: notes && notes !== chosen ? `${chosen}\n${notes}` : chosen };
  });
  if (recorded.length > 0) return recorded;
  const pairs = [...text.slice(0, LONGEST_ANSWERS).matchAll(/"([^"]*)"="([^]*?)"(?=, "|\.|$)/g)];
  return pairs.map(([, question = "", answer = ""]) => ({ question, answer }));
}

/** The description of the option that the user picked, or "". */
export function meaningOfAnswer({ input }: ToolUse, question: string, answer: string): string {
  const asked = listOf(input.questions)
    .map(fieldsOf)
    .find((each) => each.question === question);
  return textOf(
    listOf(asked?.options)
      .map(fieldsOf)
      .find(({ label }) => label === answer)?.description,
  );
}

/** The result's plan comes first, since the user may have edited it before approving. */
export const planOf = ({ input }: ToolUse, result?: ToolResult): string =>
  textOf(fieldsOf(result?.record).plan) || textOf(input.plan);

const wholeList = (list: unknown): TaskChange => ({
  replacesAll: true,
  tasks: listOf(list)
    .map(fieldsOf)
    .map(({ id, subject, content, description, status }, index) => ({
      id: textOf(id) || `todo-${index}`,
      subject: textOf(subject) || textOf(content),
      description: textOf(description),
      status: textOf(status),
    })),
});

/** What a call that succeeded did to the task list, or showed of it. A team has a list of its own. */
export function taskChangeOf({ name, input }: ToolUse, { record, text }: ToolResult): TaskChange | null {
  const fields = fieldsOf(record);
  if (name === "TodoWrite") return wholeList(input.todos);
  if (name === "TaskList") return Array.isArray(fields.tasks) ? wholeList(fields.tasks) : null;
  if (teamChangeOf(name, record) !== null) return wholeList([]);
  if ((name !== "TaskCreate" && name !== "TaskUpdate") || fields.success === false) return null;
  const isNew = name === "TaskCreate";
  const given = isNew ? (fieldsOf(fields.task).id ?? /#(\w+)/.exec(text)?.[1]) : input.taskId;
  const id = typeof given === "number" ? String(given) : textOf(given) || textOf(input.subject);
  const status = isNew ? "pending" : textOf(input.status);
  const task = { id, subject: textOf(input.subject), description: textOf(input.description), status };
  return { replacesAll: false, tasks: [task] };
}

/** The task list as the client reminded the model of it, or null for any other attachment. */
export const remindedTasksOf = (type: string, fields: Fields): TaskChange | null =>
  type === "task_reminder" ? wholeList(fields.content) : null;

/** The name of the team of agents that a call set up, "" if it removed the team, and otherwise null. */
export function teamChangeOf(tool: string, record: unknown): string | null {
  const { team_name: name, success } = fieldsOf(record);
  if (tool === "TeamCreate") return textOf(name) || null;
  return tool === "TeamDelete" && success !== false ? "" : null;
}

/** Whether the call started a teammate, which works on in a session of its own. */
export const startedTeammate = ({ record }: ToolResult): boolean => fieldsOf(record).status === "teammate_spawned";

/** The id of the background task that a call stopped or found ended, or "". */
export function endedTaskOf({ name, input }: ToolUse, { record, failed, text }: ToolResult): string {
  const id = [input.task_id, input.shell_id, input.bash_id, input.agentId].map(textOf).find(Boolean) ?? "";
  if (/^(?:KillShell|KillBash|TaskStop)$/.test(name)) return id;
  if (!/^(?:Task|Bash|Agent)Output$/.test(name)) return "";
  const status = textOf(fieldsOf(fieldsOf(record).task).status) || insideTag(text.slice(0, 500), "status");
  return failed || /^(?:completed|failed|killed)$/.test(status) ? id : "";
}

/** The hash of the commit that a command made, where the client recorded it, or "". */
export const recordedCommitOf = ({ record }: ToolResult): string =>
  textOf(fieldsOf(fieldsOf(fieldsOf(record).gitOperation).commit).sha);

/** The notice that a background command or subagent has ended. */
export function readNotification(text: string): Notification {
  const heading = text.split("<result>", 1)[0] ?? "";
  const summary = insideTag(heading, "summary");
  return {
    taskId: insideTag(heading, "task-id"),
    failed: /^(?:failed|killed|stopped)$/.test(insideTag(heading, "status")) || /exit code [1-9]/.test(summary),
    summary,
    result: insideTag(text, "result"),
  };
}

/** A compaction's summary without the model's notes to itself and the client's orders to carry on. */
export function summaryBodyOf(text: string): string {
  const start = text.search(/^Summary:$/m);
  return text
    .slice(start < 0 ? 0 : start + "Summary:".length)
    .replace(/^(?:If you need specific details from before|(?:Please c|C)ontinue the conversation from where).*/gm, "");
}

/** What the user ran with `!`, and what it printed. */
export const shellInputOf = (text: string): string => insideTag(text, "bash-input");
export const shellOutputOf = (text: string): string =>
  `${insideTag(text, "bash-stdout")}\n${insideTag(text, "bash-stderr")}`.trim();

/** A file as the Read tool shows it, without the line numbers. An empty last line may have lost its tab. */
export const withoutLineNumbers = (text: string): string => text.replace(/^ *\d+[→\t]|(?<=\d\t.*\n) *\d+(?![^])/gm, "");

/** The file that an `@` mention attached, or null for any other attachment. */
export function attachedFileOf(type: string, fields: Fields): { path: string; text: string } | null {
  if (type !== "file") return null;
  return { path: textOf(fields.filename), text: textOf(fieldsOf(fieldsOf(fields.content).file).content) };
}

export interface ShellEdit {
  path: string;
  how: "created" | "changed" | "deleted";
}

/** The files that a shell command changed, where the client compared the repository before and after it. */
export function shellEditsOf({ record }: ToolResult): ShellEdit[] {
  const diff = fieldsOf(fieldsOf(record).bashEditDiff);
  // Only the first few files come with their details.
  const detailed = new Map(listOf(diff.files).map((file) => [textOf(fieldsOf(file).filePath), fieldsOf(file)]));
  const [created, deleted] = [new Set(listOf(diff.createdFiles)), new Set(listOf(diff.deletedFiles))];
  const paths = new Set([...detailed.keys(), ...listOf(diff.changedFiles).map(textOf)].filter(Boolean));
  return [...paths].map((path) => {
    const file = detailed.get(path) ?? {};
    if (file.deleted || deleted.has(path)) return { path, how: "deleted" };
    return { path, how: file.created || created.has(path) ? "created" : "changed" };
  });
}
