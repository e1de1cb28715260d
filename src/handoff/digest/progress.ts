// Where the latest request stands: whether it is finished, and what was tested, planned and left running.
import { sum } from "d3-array";
import { lastSegmentOf } from "../../basics/project.ts";
import { formatCounted } from "../../text/format.ts";
import type { Task } from "../../transcript/tools/tool-replies.ts";
import { ANSWERED } from "../digest-text.ts";
import {
  type CheckKind,
  checkKindOf,
  gitWordsOf,
  isEveryday,
  isInstructive,
  purposeOf,
  type SimpleCommand,
} from "./commands.ts";
import {
  type Conversation,
  isApprovedPlan,
  isReply,
  isTroubled,
  type Item,
  type ModelText,
  type ToolRun,
  type UserMessage,
} from "./conversation.ts";
import { asks } from "./paragraphs.ts";
import { USER_SHELL } from "./read-conversation.ts";
import { type ChangedFile, shortPath } from "./changed-files.ts";

export interface Progress {
  /** The prompt, command or plan that opened the last turn. */
  request: UserMessage | ModelText | undefined;
  /** What Claude last said since then: its summing-up and any short word after it, or its last remarks if at work. */
  lastReplies: ModelText[];
  /** A derived line, which `nextStepOf` reads back. */
  status: string;
  isAnswered: boolean;
  /** The calls after Claude's last words that failed, were stopped or have no result. */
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

/** The runs of one kind of command, and the one that stands for them. */
interface Kind {
  text: string;
  targets: number;
  isCheck: boolean;
  runs: Set<ToolRun>;
}

const WAITING = /\bwaiting (?:for|on) (?!you)[^\n]*$/i;
/** Of a variable that is set for one command. The next session has neither the shell's variables nor its temporary files. */
const PASSING_VALUE = /(?<=\b[A-Z_]+=)"?(?:\$|\/tmp\b)\S*/g;
const LAST_RUNS = 3;
const SHORT_REPLY = 200;
const LONGEST_COMMAND = 160;
const MOST_COMMANDS = 10;
/** In items of the conversation: how far back a run has lost most of its weight. */
const RECENT = 100;
/** Of a command that is no check, in runs at their present weight. */
const LEAST_USE = 0.4;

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
    items.findLast((item): item is UserMessage => item.kind === "user" && item.how === "mid-turn")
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
  return {
    request,
    lastReplies: lastRepliesOf(replies, isAnswered),
    status,
    isAnswered,
    lastRuns: afterReply.slice(-LAST_RUNS).filter(({ outcome }) => outcome !== "ok" && outcome !== "background"),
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

/** One command as the next session could run it. */
function commandText({ text, folder }: SimpleCommand, project: string): string {
  const where = folder ? shortPath(folder, project) : ".";
  // The recorded folder can lag behind the shell's, and then `cd ..` seems to leave the project.
  return where === "." || where === ".." ? text : `cd ${where} && ${text}`;
}

/** Several as one line. Each is run from the project's folder, unless all share theirs. */
function commandsText(commands: SimpleCommand[], project: string): string {
  const isSpread = commands.some(({ folder }) => folder !== commands[0]!.folder);
  const texts = commands.map((each, index) => {
    const text = isSpread || index === 0 ? commandText(each, project) : each.text;
    return isSpread && text !== each.text ? `(${text})` : text;
  });
  return texts
    .map((text, index) =>
      texts.indexOf(text) < index ? "" : (index === 0 ? "" : commands[index]!.isConditional ? " && " : "; ") + text,
    )
    .join("");
}

/** One in the background has no output of its own, and a line may both build and test. */
const runsCheck = (run: ToolRun, kind: CheckKind): boolean =>
  run.check === kind ||
  ((run.check !== null || run.started !== "") && run.commands.some((each) => checkKindOf(each) === kind));

/** The latest test, and an uncommitted build or lint that came after it or failed. Their output stands in for a verdict. */
export function latestChecks(
  { runs, project }: Conversation,
  files: ChangedFile[],
): { run: ToolRun; title: string; command: string }[] {
  // A commit's hooks may have linted again.
  const committed = runs.findLast(({ git }) => git?.subjects.length)?.index ?? -1;
  const test = runs.findLast((run) => runsCheck(run, "test"));
  const build = runs.findLast((run) => runsCheck(run, "build") && run.index >= committed);
  return [test, build && !runsCheck(build, "test") ? build : undefined].flatMap((run) => {
    if (!run || (run.index < (test?.index ?? 0) && !isTroubled(run))) return [];
    // A build that was only the way to run something has that program's output.
    if (run !== test && !run.showsTrouble && run.commands.some((each) => !checkKindOf(each) && !isEveryday(each)))
      return [];
    const later = runs.filter((each) => each.index > run.index);
    const edited = files.filter(({ index, isScratch }) => index > run.index && !isScratch);
    const notes = [
      `turn ${run.turn}`,
      run.agent && "by a subagent",
      run.started && "in the background, so without its output",
      edited.length > 0 && `${formatCounted(edited.length, "file")} edited since`,
      later.some((each) => each.isUnseen) && "other agents have worked since",
    ];
    const checks = run.commands.filter((each) => checkKindOf(each));
    const shown = checks.length > 0 ? checks : run.commands.filter((each) => !isEveryday(each));
    const title = `Latest ${run === test ? "test" : "build or lint"} in this transcript (${notes.filter(Boolean).join(", ")})`;
    return { run, title, command: commandsText(shown, project) };
  });
}

/** A run of each kind of the project's own commands that showed no error, checks and those most used of late first. */
export function workingCommands({ runs, project }: Conversation): string[] {
  const kinds = new Map<string, Kind>();
  const removed = runs.flatMap(({ commands }) =>
    commands
      .map(gitWordsOf)
      .flatMap(([verb, action, ...rest]) => (verb === "worktree" && action === "remove" ? rest : [])),
  );
  const gone = new Set(removed.map((path) => lastSegmentOf(path)));
  for (const run of runs) {
    const own = run.commands.filter((each) => isInstructive(each) && !each.isFed);
    // A check that fails is still the way to check.
    if (isTroubled(run) && !run.check) for (const command of own) kinds.delete(purposeOf(command));
    if (run.outcome !== "ok" || run.showsTrouble || run.started) continue;
    for (const command of own) {
      // What worked in a worktree that is gone is run in the project instead.
      const worktree = command.folder.split(/[/\\]/).findLast((name) => gone.has(name));
      const folder = worktree ? project + command.folder.split(worktree).at(-1) : command.folder;
      const text = commandText({ ...command, folder }, project)
        .replace(/"(?:[^"\\]|\\[^])*"|'[^']*'/g, (quoted) => (quoted.length < 42 ? quoted : '"…"'))
        .replace(PASSING_VALUE, "…");
      if (text.length > LONGEST_COMMAND || /^(?:do|then) |[\n$]|\/tmp\b| -[cep] | (?:--)?(?:help|version)\b/.test(text))
        continue;
      const [key, isCheck] = [purposeOf(command), checkKindOf(command) !== null];
      const known = kinds.get(key);
      // A check of everything is worth more than a later one of a single file.
      const targets = isCheck ? command.words.filter((word) => !/^-|^\.\/\.\.\.$/.test(word)).length : 0;
      const best = known && known.targets < targets ? known : { text, targets };
      kinds.set(key, {
        ...best,
        isCheck,
        runs: (known?.runs ?? new Set<ToolRun>()).add(run),
      });
    }
  }
  const useOf = (kind: Kind): number =>
    (kind.isCheck ? 3 : 1) * sum(kind.runs, ({ index }) => Math.exp((index - runs.at(-1)!.index) / RECENT));
  const texts = [...kinds.values()]
    .filter((kind) => kind.isCheck || useOf(kind) >= LEAST_USE)
    .toSorted((a, b) => useOf(b) - useOf(a))
    .map(({ text }) => text);
  return [...new Set(texts)].slice(0, MOST_COMMANDS);
}
