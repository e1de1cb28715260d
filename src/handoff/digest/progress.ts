// Where the latest request stands: whether it is finished, and what was planned and left running.
import type { Task } from "../../transcript/tools/tool-replies.ts";
import { ANSWERED } from "../digest-text.ts";
import {
  type Conversation,
  isApprovedPlan,
  isReply,
  type Item,
  type ModelText,
  type ToolRun,
  type UserMessage,
} from "./conversation.ts";
import { asks } from "./paragraphs.ts";
import { USER_SHELL } from "./read-conversation.ts";

export interface Progress {
  /** The prompt, command or plan that opened the last turn. */
  request: UserMessage | ModelText | undefined;
  /** What Claude last said since then: its summing-up and any short word after it, or its last remarks if at work. */
  lastReplies: ModelText[];
  /** A derived line, which `nextStepOf` reads back. */
  status: string;
  isAnswered: boolean;
  /** The calls after Claude's last words that failed, were stopped or have no result, unless they were made again and worked. */
  lastRuns: ToolRun[];
  running: ToolRun[];
  /** The files that Claude has read for the request and not edited, if it is not finished. The latest is first. */
  read: string[];
  /** The subagents started for the request, if it is not finished. */
  agents: ToolRun[];
  /** Empty if the list may be out of date. */
  tasks: Task[];
  /** The agent team that is still set up, or "". */
  team: string;
}

const WAITING = /\bwaiting (?:for|on) (?!you)[^\n]*$/i;
const LAST_RUNS = 3;
const SHORT_REPLY = 200;

export const isOpenTask = ({ status }: Task): boolean => status !== "completed" && status !== "deleted";

/** A short word may follow it, as when an agent reports in late. */
export const isSummingUp = ({ text }: ModelText): boolean => text.length >= SHORT_REPLY;

const isTeammate = ({ isUnseen, started }: ToolRun): boolean => isUnseen && !started;

/** An approved plan opens a turn only when it is the first thing that the session says. */
function requestIn(items: Item[]): Progress["request"] {
  const opens = (item: Item): item is UserMessage | ModelText =>
    item.kind === "user"
      ? item.how === "prompt" || item.how === "command"
      : isApprovedPlan(item) && items[item.index - 1]?.kind !== "run";
  return (
    items.findLast(opens) ??
    items.findLast((item): item is UserMessage => item.kind === "user" && /^(?:mid-turn|queued)$/.test(item.how))
  );
}

/** Models forget to tick tasks off, and teammates tick them off unseen. So a list counts only if no work has passed it by. */
function trustedTasks({ items }: Conversation, hasEnded: boolean): Task[] {
  const tasks = new Map<string, Task>();
  let updated: Item | undefined;
  for (const item of items) {
    if (item.kind !== "tasks") continue;
    const earlier = new Map(item.change.replacesAll ? [] : tasks);
    if (item.change.replacesAll) tasks.clear();
    for (const { id, subject, description, status } of item.change.tasks) {
      const known = earlier.get(id) ?? { subject: "", description: "", status: "pending" };
      if (!subject && !known.subject) continue;
      tasks.set(id, {
        id,
        subject: subject || known.subject,
        description: description || known.description,
        status: status || known.status,
      });
    }
    if (!item.isReminder) updated = item;
  }
  if (!updated) return [];
  const isWork = (item: Item): boolean =>
    item.kind === "run" && (item.edits.length > 0 || item.git !== null || item.toolKind === "agent");
  const isPassedBy =
    items.some((item) => item.kind === "run" && isTeammate(item)) ||
    items.slice(updated.index).some((item) => isWork(item) && (hasEnded || item.turn > updated.turn));
  return isPassedBy ? [] : [...tasks.values()];
}

function statusOf(last: Item | undefined, isTurnOpen: boolean, isWaiting: boolean): string {
  const unfinished = "- Status: not finished.";
  if (last?.kind === "interrupt" || (last?.kind === "run" && last.outcome === "refused"))
    return `${unfinished} The user stopped Claude.`;
  if (last?.kind === "api-error") return `${unfinished} Claude's last request to the API failed.`;
  if (!last || last.kind === "user" || last.kind === "plan")
    return `${unfinished} Claude has not answered the user's last words.`;
  if (last.kind !== "reply" || isTurnOpen) return `${unfinished} The transcript ends while Claude was working on it.`;
  if (isWaiting) return `${unfinished} Claude ended its turn to wait for other agents.`;
  const hasQuestion = asks(last.text.slice(last.text.lastIndexOf("\n") + 1));
  return `${ANSWERED}. Claude ended its turn${hasQuestion ? " with a question" : ""}.`;
}

function onlyRead(items: Item[]): string[] {
  const runs = items.filter((item) => item.kind === "run");
  const edited = new Set(runs.flatMap(({ edits }) => edits.map(({ path }) => path)));
  const read = runs.filter(({ toolKind, outcome }) => toolKind === "read" && outcome === "ok");
  return [...new Set(read.map(({ target }) => target).toReversed())].filter((path) => path && !edited.has(path));
}

function lastRepliesOf(replies: ModelText[], isAnswered: boolean): ModelText[] {
  const summingUp = replies.slice(-4).findLast(isSummingUp);
  if (isAnswered) return [...new Set([summingUp, replies.at(-1)])].filter((reply) => reply !== undefined);
  return replies.slice(-2);
}

/** `isTurnOpen` is the scanner's view, which knows whether the last text was meant to end the turn. */
export function progressOf(conversation: Conversation, isTurnOpen: boolean): Progress {
  const { items, runs } = conversation;
  const request = requestIn(items);
  const since = items.slice((request?.index ?? -1) + 1).filter((item) => !item.agent);
  const last = since.findLast((item) =>
    item.kind === "user"
      ? item.how !== "local" && item.how !== "carried"
      : item.kind === "run"
        ? item.tool !== USER_SHELL
        : /^(?:reply|interrupt|api-error)$/.test(item.kind),
  );
  const replies = since.filter(isReply);
  const lastReply = replies.at(-1);
  const lastKill =
    runs.findLast(({ commands }) => commands.some(({ text }) => /^(?:xargs )?p?kill(?:all)? /.test(text)))?.index ?? -1;
  // A command can run for days, unless it is killed. An agent from further back has ended, though its notice was never written.
  const isRecent = (run: ToolRun): boolean =>
    run.turn >= (request?.turn ?? 0) - 1 &&
    !runs.some(({ git, index }) => git && git.subjects.length > 0 && index > run.index);
  const running = runs.filter(
    (run) =>
      run.outcome === "background" && !run.agent && (run.toolKind === "shell" ? run.index >= lastKill : isRecent(run)),
  );
  const spawned = since.findLast((item) => item.kind === "run" && isTeammate(item));
  const isWaiting =
    running.some((run) => run.toolKind !== "shell" && run.index > (request?.index ?? -1)) ||
    (spawned !== undefined &&
      (!since.some(({ kind, index }) => kind === "report" && index > spawned.index) ||
        WAITING.test(lastReply?.text ?? "")));
  const status = statusOf(last, isTurnOpen, isWaiting);
  const isAnswered = status.startsWith(ANSWERED);
  // Nor is the end of a team always recorded.
  const team = runs.findLast((run) => run.team !== null && run.turn >= (request?.turn ?? 0) - 1)?.team ?? "";
  const afterReply = since.filter(
    (item): item is ToolRun =>
      item.kind === "run" && item.index > (lastReply?.index ?? -1) && !/^(?:read|search|tasks)$/.test(item.toolKind),
  );
  const isRedone = ({ tool, toolKind, target, index }: ToolRun): boolean =>
    afterReply.some(
      (each) =>
        each.index > index &&
        each.outcome === "ok" &&
        each.tool === tool &&
        (toolKind === "other" || each.target === target),
    );
  return {
    request,
    lastReplies: lastRepliesOf(replies, isAnswered),
    status,
    isAnswered,
    lastRuns: afterReply.slice(-LAST_RUNS).filter((run) => !/^(?:ok|background)$/.test(run.outcome) && !isRedone(run)),
    running,
    read: isAnswered ? [] : onlyRead(since),
    agents: isAnswered
      ? []
      : since.filter(
          (item): item is ToolRun =>
            item.kind === "run" && item.toolKind === "agent" && !/^(?:failed|refused)$/.test(item.outcome),
        ),
    tasks: trustedTasks(conversation, isAnswered),
    team: runs.some(({ target }) => target.includes(`teams/${team}`) && /\brm /.test(target)) ? "" : team,
  };
}
