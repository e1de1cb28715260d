// What became of the files and of git, as far as the transcript shows. Where it can't tell, no line is written.
import { lastSegmentOf } from "../../basics/project.ts";
import { formatCount, formatCounted, formatSome } from "../../text/format.ts";
import { markdownCode } from "../../text/markdown.ts";
import { type ChangedFile, FileList, placeOf, shortPath, TEMPORARY } from "./changed-files.ts";
import { gitFolderOf, gitWordsOf, inFolder, type SimpleCommand } from "./commands.ts";
import { type Commit, commitsOf, CommitHistory } from "./commits.ts";
import { type Conversation, isApprovedPlan, type ToolRun, type UserMessage } from "./conversation.ts";
import { isEditing } from "./edits.ts";

export interface Repository {
  /** Least recently changed first. */
  files: ChangedFile[];
  commits: Commit[];
  /** The calls whose commits a hard reset threw away. */
  dropped: ToolRun[];
  /** Pull requests, pushes and worktrees, a line each. */
  notes: string[];
}

const MOST_PULL_REQUESTS = 4;
const MERGED = /^(?:(?:ok|done|both|all|i|i['’]ve|have|it|is|the|prs?|#?\d+)\W{1,3}){0,4}merged\b(?![^.\n]{0,40}\?)/i;
const UNDID = /\bI(?:['’]ve| have| just)* (?:undid|undone|reverted|reset)\b/i;

/** Between two turns, the user may do anything in another terminal. */
export const hasHadTurn = (messages: UserMessage[], since: number): boolean =>
  messages.some(({ how, index }) => (how === "prompt" || how === "command") && index > since);

function pullRequestNotes({ runs, items, messages }: Conversation): string[] {
  const notes = new Map<string, string>();
  for (const { git, commands, outcome, showsTrouble, turn } of runs) {
    for (const address of git?.pullRequests ?? []) notes.set(address, `created in turn ${turn}`);
    for (const { words } of outcome === "ok" && !showsTrouble ? commands : []) {
      if (words.slice(0, 3).join(" ") !== "gh pr merge" || words.includes("--auto")) continue;
      const address = [...notes.keys()].find((each) =>
        words.some((word) => each === word || each.endsWith(`/${word}`)),
      );
      if (address) notes.set(address, `merged in turn ${turn}`);
    }
  }
  const lines = [...notes].map(([address, note]) => `Pull request ${note}: ${address}`);
  if (lines.length > MOST_PULL_REQUESTS)
    return [
      `${formatCounted(lines.length, "pull request")} in all, of which the last follow`,
      ...lines.slice(-MOST_PULL_REQUESTS),
    ];
  // One that a teammate opened, or that the session is about, is known only by being named.
  const naming = items.findLast((item) => /^(?:reply|user|report)$/.test(item.kind) && item.text.includes("/pull/"));
  const [named, other] = new Set(
    naming?.text.match(/https:\/\/(?:[\w.-]+\/){1,3}(?<!\/(?:owner|org|user)\/repo\/)pull\/\d+/g),
  );
  if (named && !other && !notes.has(named)) lines.push(`Pull request last linked, in turn ${naming!.turn}: ${named}`);
  // A merge on the web leaves no other trace.
  const merge = messages.findLast(({ text }) => MERGED.test(text));
  if (lines.length === 0 || !merge) return lines;
  const later = runs.filter(({ index, git }) => index > merge.index && git?.pullRequests.length).length;
  const order =
    later > 0 ? `, before the last ${later > 1 ? formatCounted(later, "pull request") : "pull request"}` : "";
  return [...lines, `The user said "merged" in turn ${merge.turn}${order}`];
}

/** Claude calls a plan done without looking back at it. What other agents wrote is not known. */
function unwrittenNote({ items, runs }: Conversation): string {
  const plan = items.findLast(isApprovedPlan);
  const since = runs.filter(({ index }) => index > (plan?.index ?? Infinity));
  const isKnown = since.some(isEditing) && !since.some((run) => run.isUnseen || (run.agent && run.edits.length > 0));
  const lacking = isKnown ? [...(plan?.unwritten ?? [])].map((name) => `\`${name}\``) : [];
  return lacking.length > 0
    ? `No edit since the plan of turn ${plan!.turn} has ${formatSome(lacking, 5)}, which it says to add`
    : "";
}

/** The user may undo a commit from another terminal, which leaves no other trace. */
function undoneNote(commits: Commit[], messages: UserMessage[]): string {
  const said = messages.findLast(
    ({ index, text }) => index > (commits[0]?.run.index ?? Infinity) && UNDID.test(text) && /commit/i.test(text),
  );
  return said ? `The user spoke of undoing a commit in turn ${said.turn}, so one listed here may be gone` : "";
}

function followWorktrees(worktrees: Map<string, string>, command: SimpleCommand, run: ToolRun, project: string): void {
  const [verb, action, ...rest] = gitWordsOf(command);
  if (verb !== "worktree") return;
  const folder = rest.find((word, index) => !word.startsWith("-") && !/^-[bB]$/.test(rest[index - 1] ?? "")) ?? "$";
  const name = rest.includes("-b") ? (rest[rest.indexOf("-b") + 1] ?? "$") : "$";
  const branch = name.includes("$") ? "" : ` for branch ${name}`;
  const path = shortPath(inFolder(gitFolderOf(command), folder), project);
  if (action === "add" && run.outcome === "ok" && !folder.includes("$"))
    worktrees.set(lastSegmentOf(folder), `Worktree added in turn ${run.turn}${branch}: ${path}`);
  if (action === "prune" || (action === "remove" && !worktrees.delete(lastSegmentOf(folder)))) worktrees.clear();
}

/** Agents whose transcripts are missing may have committed and pushed. */
function pushNote({ commits, unpushed, pushed, rewrittenIn }: CommitHistory, { runs, messages }: Conversation): string {
  const unseenSince = (run: ToolRun): number =>
    runs.filter(({ isUnseen, index }) => isUnseen && index > run.index).length;
  const isPending = runs
    .slice(-3)
    .some(({ outcome, commands }) => outcome === "unanswered" && commands.some(({ words }) => words[0] === "git"));
  // What a command in the background committed or pushed is not known.
  const known = Math.max(commits.at(-1)?.run.index ?? -1, pushed?.run.index ?? -1);
  const isHidden = runs.some(
    ({ started, index, commands }) =>
      started && index > known && commands.some((each) => /^(?:commit|push)$/.test(gitWordsOf(each)[0] ?? "")),
  );
  if (isPending || isHidden) return "";
  if (unpushed.length > 0) {
    const which = unpushed.length > 1 && !rewrittenIn ? `${formatCount(unpushed.length)} commits` : "commit";
    const { run: last } = commits.at(-1)!;
    // The user may push from another terminal.
    const seen = runs.findLast(({ git, index }) => git?.upToDateWith && index > last.index);
    if (seen)
      return `After the last commit, \`git status\` in turn ${seen.turn} said: up to date with ${seen.git!.upToDateWith}`;
    const doubt = hasHadTurn(messages, unpushed[0]!.run.index) ? ". The user may have pushed since" : "";
    return `No \`git push\` in this transcript follows the last ${which}${unseenSince(last) > 0 ? ", unless by another agent" : ""}${doubt}`;
  }
  if (!pushed) return "";
  const unseen = unseenSince(pushed.run);
  const order =
    unseen > 0
      ? `. None follows the work of ${formatCounted(unseen, "more agent")}`
      : commits.length > 0
        ? ", after the last commit"
        : "";
  // It may have sent only a tag, or deleted a branch.
  return `Last ${markdownCode(`git ${pushed.words.join(" ")}`)} in this transcript: turn ${pushed.run.turn}${order}`;
}

export function repositoryOf(conversation: Conversation): Repository {
  const { runs, project } = conversation;
  const [list, history, worktrees] = [new FileList(project), new CommitHistory(), new Map<string, string>()];
  for (const run of runs) {
    list.edit(run);
    // A repository in a temporary folder is only for trying something out.
    const isTrial = run.commands.some((each) => gitWordsOf(each)[0] && TEMPORARY.test(placeOf(each, project)));
    if (isTrial) continue;
    const made = commitsOf(run);
    const didCommit = made.length > 0;
    for (const command of run.outcome === "ok" || run.outcome === "failed" ? run.commands : []) {
      const words = gitWordsOf(command);
      if (words.length === 0) continue;
      list.git(command, run, didCommit);
      history.follow(words, run, made);
      followWorktrees(worktrees, command, run, project);
    }
    // A loop commits more often than its words say.
    history.commits.push(...made);
  }
  const notes = [
    ...pullRequestNotes(conversation),
    unwrittenNote(conversation),
    ...[...worktrees.values()].slice(-2),
    list.stashNote,
    undoneNote(history.commits, conversation.messages),
    pushNote(history, conversation),
    history.rewrittenIn > 0
      ? `A rebase or reset in turn ${history.rewrittenIn} may have replaced the commits before it`
      : "",
  ];
  return {
    files: [...list.files.values()],
    commits: history.commits.filter(({ hash, subject }) => hash || subject),
    dropped: history.dropped,
    notes: notes.filter(Boolean),
  };
}
