// What became of the files and of git, as far as the transcript shows. Where it can't tell, no line is written.
import { fileKey, lastSegmentOf, relativePath } from "../../basics/project.ts";
import { formatCount, formatCounted, formatSome } from "../../text/format.ts";
import { markdownCode } from "../../text/markdown.ts";
import { gitFolderOf, gitWordsOf, inFolder, isEveryday, mayWriteUnnamed, type SimpleCommand } from "./commands.ts";
import { type Conversation, type Declared, isApprovedPlan, type ToolRun, type UserMessage } from "./conversation.ts";
import { isEditing } from "./edits.ts";

export interface ChangedFile {
  /** From the project's folder, where it lies in or beside it. */
  path: string;
  how: "created" | "changed" | "deleted";
  isGuess: boolean;
  /** Whether it lies where no repository would hold it, such as a temporary folder or Claude's memory. */
  isScratch: boolean;
  /** Whether it came late in a long list from one command, such as a formatter. */
  isBulk: boolean;
  edits: number;
  /** What all its edits together wrote and removed. */
  declared: Declared;
  /** The position of the run that last changed it. */
  index: number;
  /** Whether the change has since been committed or discarded, or a `git status` has not listed it. */
  isSettled: boolean;
}

export interface Commit {
  hash: string;
  subject: string;
  branch: string;
  run: ToolRun;
}

export interface Repository {
  /** Least recently changed first. */
  files: ChangedFile[];
  commits: Commit[];
  /** The calls whose commits a hard reset threw away. */
  dropped: ToolRun[];
  /** Pull requests, pushes and worktrees, a line each. */
  notes: string[];
}

const MOST_EDITED_SINGLY = 50;
const MOST_NAMED = 6;
const NO_NAMES: Declared = { added: [], removed: [] };
const MOST_PULL_REQUESTS = 4;
const TEMPORARY =
  /^(?:(?:\/private)?\/(?:dev|tmp|var)(?:\/|$)|\$|~\/\.claude\/)|[/\\]AppData[/\\]Local[/\\]Temp[/\\]|[/\\]\.claude[/\\](?:projects|plans)[/\\]|\.git[/\\].*\.lock$/;
const OUTSIDE = /^(?:\.\.\/|[/~$]|[A-Za-z]:)/;
const CHANGES_STATUS = /^(?:commit|stash|checkout|restore|reset|clean|rebase)$/;
const COMMITTED =
  /\bI(?:['’]ve| have| just| already)* (?:committed|(?:put|made|did|squashed)\b[^.\n]{0,40}\bcommit\b)/i;
const MERGED = /^(?:(?:ok|done|both|all|i|i['’]ve|have|it|is|the|prs?|#?\d+)\W{1,3}){0,4}merged\b(?![^.\n]{0,40}\?)/i;
const UNDID = /\bI(?:['’]ve| have| just)* (?:undid|undone|reverted|reset)\b/i;
const HAS_EXTENSION = /[^/\\.]\.[A-Za-z]\w{0,9}$/;

const withoutDetours = (path: string): string => {
  const shorter = path.replace(/([/\\])(?!\.\.(?:[/\\]|$))[^/\\]+[/\\]\.\.(?:[/\\]|$)|([/\\])\.(?:[/\\]|$)/, "$1$2");
  return shorter === path ? path : withoutDetours(shorter);
};

/** From the project's folder, which is ".". A worktree usually lies beside it. */
export function shortPath(path: string, project: string): string {
  // With a name after it, the folder itself lies within the folder.
  const whole = `${withoutDetours(path).replace(/[/\\]$/, "")}/*`;
  const parent = project.replace(/[/\\][^/\\]+[/\\]?$/, "");
  const [inside, beside] = [relativePath(whole, project), relativePath(whole, parent)];
  const isBeside = inside === whole && beside !== whole && parent.split(/[/\\]/).length > 3;
  return (isBeside ? `../${beside}` : inside).replace(/\/?\*$/, "") || ".";
}

/** Whether a path as a command gave it, which may be a folder or have a `*`, means this file. */
function names(operand: string, path: string): boolean {
  if (operand === ".") return !OUTSIDE.test(path);
  if (!operand.includes("*")) return `${path}/`.toLowerCase().startsWith(`${operand}/`.toLowerCase());
  const [start = "", end = ""] = [operand.slice(0, operand.indexOf("*")), operand.slice(operand.lastIndexOf("*") + 1)];
  return path.startsWith(start) && path.endsWith(end);
}

/** The folder of the repository that a path probably lies in: the project's, a worktree in it, or one beside it. */
const rootOf = (path: string): string =>
  /^(?:\.\.|\.claude\/worktrees|\.worktrees)\/[^/]+/.exec(path)?.[0] ?? (OUTSIDE.test(path) ? path : ".");

const placeOf = (git: SimpleCommand, project: string): string => shortPath(gitFolderOf(git) || project, project);

/** Between two turns, the user may do anything in another terminal. */
const hasHadTurn = (messages: UserMessage[], since: number): boolean =>
  messages.some(({ how, index }) => (how === "prompt" || how === "command") && index > since);

/** A name that came and went, or went and came back, is no change. */
function joinNames(earlier: Declared, later: Declared): Declared {
  if (later === NO_NAMES) return earlier;
  const net = (kept: keyof Declared, undone: keyof Declared): string[] => [
    ...new Set([
      ...later[kept].filter((name) => !earlier[undone].includes(name)),
      ...earlier[kept].filter((name) => !later[undone].includes(name)),
    ]),
  ];
  return { added: net("added", "removed"), removed: net("removed", "added") };
}

class FileList {
  readonly files = new Map<string, ChangedFile>();
  /** The files that are not settled, which are all that a command to git need be compared with. */
  readonly #open = new Set<ChangedFile>();
  readonly #pathsByName = new Map<string, string[]>();
  readonly #project: string;
  /** What `git add` has named since the last commit. */
  #staged: string[] = [];
  /** The files of which some change has been settled, and so may be in a commit. */
  readonly #kept = new Set<string>();
  /** What each `git stash` put aside. A status or a commit that comes before its `pop` says nothing of these. */
  readonly #stashes: { turn: number; files: ChangedFile[] }[] = [];

  constructor(project: string) {
    this.#project = project;
  }

  get stashNote(): string {
    const last = this.#stashes.at(-1);
    return last ? `No command in this transcript takes back the \`git stash\` of turn ${last.turn}` : "";
  }

  edit({ edits, isGuess, index, commands, declared }: ToolRun): void {
    const isByGit = commands.some((command) => /^(?:rm|mv)$/.test(gitWordsOf(command)[0] ?? ""));
    for (const [position, { path: given, how }] of edits.entries()) {
      const path = isGuess ? this.#meant(shortPath(given, this.#project)) : shortPath(given, this.#project);
      const isKnown = this.files.has(fileKey(path, this.#project));
      const isFile = !isGuess || isKnown || (HAS_EXTENSION.test(path) && !/\*|\.(?:log|exe|bak|out)$/.test(path));
      // A folder's files go with it.
      const inside =
        isFile || how !== "deleted" ? [] : [...this.files.values()].filter((file) => names(path, file.path));
      // What a command removes, and nothing else has touched, may never have been in git.
      const isSettled = isGuess && how === "deleted" && !isKnown && isFile && !isByGit;
      const file = {
        how,
        isGuess,
        isScratch: TEMPORARY.test(path),
        isBulk: position >= MOST_EDITED_SINGLY,
        edits: 1,
        declared: declared ?? NO_NAMES,
        index,
        isSettled,
      };
      for (const each of isFile ? [path] : inside.map((known) => known.path)) this.#put({ ...file, path: each });
    }
  }

  git(command: SimpleCommand, run: ToolRun, didCommit: boolean): void {
    const [verb = "", ...rest] = gitWordsOf(command);
    const here = (word: string): string => shortPath(inFolder(gitFolderOf(command), word), this.#project);
    const root = rootOf(here("."));
    const operands = rest.filter((word) => !word.startsWith("-")).map(here);
    const isAll = rest.some((word) => /^(?:-[Au]|--all|:\/)$|\$/.test(word));
    if (/^(?:add|rm|mv)$/.test(verb)) this.#staged.push(...(isAll ? [root] : operands));
    if ((verb === "commit" && didCommit) || (rest.includes("--continue") && run.outcome === "ok")) {
      // With nothing seen to be staged, something unseen was. So it is when a rebase goes on.
      const takesAll = verb !== "commit" || rest.some((word) => /^-[a-z]*a/.test(word)) || this.#staged.length === 0;
      this.#settle(takesAll ? [root, ...this.#staged] : this.#staged);
      this.#staged = [];
    }
    // From another commit, a file is changed anew.
    const isFromElsewhere =
      rest.some((word) => /^(?:--source|--ours|--theirs|-s$)/.test(word)) ||
      (rest.indexOf("--") > 0 && !/^(?:HEAD$|-)/.test(rest[0]!));
    const discards =
      verb === "restore"
        ? !rest.includes("--staged")
        : verb === "checkout" &&
          (rest.includes(".") ||
            rest.includes("--") ||
            operands.some((path) => this.files.has(fileKey(path, this.#project))));
    if (run.outcome === "ok" && discards && !isFromElsewhere) this.#discard(operands);
    if (run.outcome === "ok" && verb === "reset" && rest.includes("--hard")) this.#discard([root]);
    if (verb === "stash") this.#stash(rest, run);
    if (verb === "worktree" && rest[0] === "remove") this.#settle(operands.slice(1));
    const listed = verb === "status" ? run.git?.status?.map((entry) => lastSegmentOf(entry)) : undefined;
    if (listed)
      this.#settleIf(({ path }) => rootOf(path) === root && !path.split("/").some((name) => listed.includes(name)));
  }

  /** Git leaves alone a file that it has never held. One that is as it was before the session is no longer changed. */
  #discard(operands: string[]): void {
    for (const file of this.#open) {
      const key = fileKey(file.path, this.#project);
      const isKept = this.#kept.has(key);
      if (!operands.some((operand) => names(operand, file.path)) || (file.how === "created" && !isKept)) continue;
      file.isSettled = this.#open.delete(file);
      file.declared = NO_NAMES;
      if (file.how === "deleted") file.how = "changed";
      if (!isKept) this.files.delete(key);
    }
  }

  #stash([action = "push", ...rest]: string[], { turn, text, outcome }: ToolRun): void {
    const hasSaved = outcome === "ok" ? !text.includes("No local changes to save") : text.includes("Saved working");
    if (/^(?:push|save|-)/.test(action) && hasSaved) {
      const isPartial = [action, ...rest].some((word) => /^(?:--|-[kp]|--keep-index|--staged|--patch)$/.test(word));
      this.#stashes.push({ turn, files: isPartial ? [] : [...this.#open] });
    }
    if (action === "clear") this.#stashes.length = 0;
    const stash = /^(?:pop|apply|drop)$/.test(action) ? this.#stashes.pop() : undefined;
    for (const file of stash && action !== "drop" ? stash.files : []) {
      if (this.files.get(fileKey(file.path, this.#project)) !== file) continue;
      file.isSettled = false;
      this.#open.add(file);
    }
  }

  /** The recorded folder can lag behind the shell's, so a known file whose path ends the same way is more likely meant. */
  #meant(path: string): string {
    const namesakes = this.#pathsByName.get(lastSegmentOf(path)) ?? [];
    if (!path.includes("/") || namesakes.includes(path)) return path;
    return namesakes.find((known) => !OUTSIDE.test(known) && known.endsWith(`/${path}`)) ?? path;
  }

  /** So too if the guess came first. */
  #dropMisplaced(path: string): void {
    const namesakes = this.#pathsByName.get(lastSegmentOf(path)) ?? [];
    for (const known of namesakes.filter((each) => each.includes("/") && path.endsWith(`/${each}`))) {
      const key = fileKey(known, this.#project);
      const guess = this.files.get(key);
      if (!guess?.isGuess) continue;
      this.files.delete(key);
      this.#open.delete(guess);
      namesakes.splice(namesakes.indexOf(known), 1);
    }
  }

  #settle(operands: string[]): void {
    this.#settleIf(({ path }) => operands.some((operand) => names(operand, path)));
  }

  #settleIf(isSettled: (file: ChangedFile) => boolean): void {
    const settled = [...this.#open].filter(isSettled);
    for (const file of settled) {
      file.isSettled = this.#open.delete(file);
      this.#kept.add(fileKey(file.path, this.#project));
    }
  }

  #put(file: ChangedFile): void {
    const [key, name] = [fileKey(file.path, this.#project), lastSegmentOf(file.path)];
    if (!file.isGuess) this.#dropMisplaced(file.path);
    const earlier = this.files.get(key);
    this.files.delete(key);
    if (earlier) {
      this.#open.delete(earlier);
      // What was made and removed again between two commits has left nothing behind.
      if (file.how === "deleted" && !earlier.isSettled && (earlier.how === "created" || earlier.isGuess)) return;
      if (earlier.how === "created" && file.how === "changed") file.how = "created";
      if (!earlier.isGuess) file.path = earlier.path;
      file.isGuess &&= earlier.isGuess || file.how === "deleted";
      file.isBulk &&= earlier.isBulk;
      file.edits += earlier.edits;
      file.declared = joinNames(earlier.declared, file.declared);
    } else this.#pathsByName.set(name, [...(this.#pathsByName.get(name) ?? []), file.path]);
    this.files.set(key, file);
    if (!file.isSettled) this.#open.add(file);
  }
}

function commitsOf(run: ToolRun): Commit[] {
  const { git, commands, outcome, showsTrouble } = run;
  const committing = commands.map(gitWordsOf).filter((words) => words[0] === "commit" && !words.includes("--dry-run"));
  if (!git || committing.length === 0) return [];
  const printed = git.commits.flatMap((line) => {
    const [, branch = "", hash = "", subject = ""] = /^\[(\S+)[^\]]*? (\w+)\] (.*)/.exec(line) ?? [];
    return hash ? { hash, subject, branch: branch === "detached" ? "" : branch, run } : [];
  });
  if (printed.length >= committing.length) return printed;
  // A quiet commit prints nothing, but a log after it may show it.
  const hasPassed =
    outcome === "ok" &&
    !showsTrouble &&
    !/nothing (?:added )?to commit(?!, working tree clean)|no changes added/.test(run.text);
  const subjects =
    git.subjects.length === committing.length ? git.subjects : committing.slice(printed.length).map(() => "");
  const quiet = subjects.flatMap((subject, index) => {
    const logged = subject && git.commits.find((line) => line[0] !== "[" && line.endsWith(` ${subject}`));
    const hash = logged ? logged.split(" ", 1)[0]! : index === subjects.length - 1 ? git.recordedHash : "";
    const isPrinted = printed.some((commit) => commit.subject === subject);
    return !isPrinted && (hash || hasPassed) ? { hash, subject, branch: "", run } : [];
  });
  return [...quiet, ...printed];
}

/** What is left of `commits` after a reset. Null if the command doesn't tell. */
function afterReset(commits: Commit[], rest: string[]): Commit[] | null {
  const [, base = "", carets = "", back] =
    /^(\w+)(\^*)(?:~(\d*))?$/.exec(rest.find((word) => !word.startsWith("-")) ?? "HEAD") ?? [];
  const kept =
    base === "HEAD"
      ? commits.length
      : commits.findIndex(({ hash }) => hash && base.length > 6 && (hash.startsWith(base) || base.startsWith(hash))) +
        1;
  // A hash that no commit here has, where all have theirs, is from before them.
  const isBefore = /^[\da-f]{7,}$/.test(base) && rest.includes("--soft") && commits.every(({ hash }) => hash);
  if (kept === 0 && base !== "HEAD" && !isBefore) return null;
  return commits.slice(0, Math.max(0, kept - carets.length - (back === undefined ? 0 : Number(back || 1))));
}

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
  const [named, other] = new Set(naming?.text.match(/https:\/\/[\w./-]+\/pull\/\d+/g));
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

/** Follows the commits through amends, resets and pushes. */
class History {
  commits: Commit[] = [];
  dropped: ToolRun[] = [];
  /** The last push, if it went well. */
  pushed: { run: ToolRun; words: string[] } | undefined;
  /** The commits that were there at the last push. */
  #sent = new Set<Commit>();
  /** The turn of the last rewrite whose outcome is unknown, or 0. */
  rewrittenIn = 0;
  /** The position of the last push that went well. A pull replays only the commits after it. */
  #pushedAt = -1;
  /** Undoes the last rebase. */
  #abort: (() => void) | undefined;

  get unpushed(): Commit[] {
    return this.commits.filter((commit) => !this.#sent.has(commit));
  }

  /** `made` holds the run's commits that are still to be placed. */
  follow(words: string[], run: ToolRun, made: Commit[]): void {
    const [verb, ...rest] = words;
    const commit = verb === "commit" ? made.shift() : undefined;
    if (commit) {
      const { branch = "" } = this.commits.at(-1) ?? {};
      const isElsewhere = branch && commit.branch && branch !== commit.branch;
      const amended = rest.includes("--amend") && !isElsewhere ? this.commits.pop() : undefined;
      commit.subject ||= amended?.subject ?? "";
      this.commits.push(commit);
    }
    if (verb === "push") {
      this.pushed = run.outcome === "ok" && !run.showsTrouble ? { run, words } : undefined;
      this.#sent = new Set(this.commits);
      if (this.pushed) this.#pushedAt = run.index;
    }
    if (verb === "rebase" || (verb === "pull" && rest.some((word) => /^(?:--rebase(?:=true)?|-r)$/.test(word))))
      this.#rebase(words, run);
    if (verb !== "reset" || !rest.some((word) => /^--(?:soft|hard|mixed)$|[~^]\d*$/.test(word))) return;
    const left = afterReset(this.commits, rest);
    if (left && rest.includes("--hard")) this.dropped.push(...this.commits.slice(left.length).map((each) => each.run));
    if (left) this.commits = left;
    else this.#replace(this.commits, run);
  }

  #rebase([verb, ...rest]: string[], run: ToolRun): void {
    if (rest.includes("--abort")) {
      this.#abort?.();
      this.#abort = undefined;
      return;
    }
    if (!rest.some((word) => /^--(?:continue|skip)$/.test(word))) {
      const [commits, hashes, { rewrittenIn }] = [[...this.commits], this.commits.map(({ hash }) => hash), this];
      this.#abort = () => {
        for (const [at, commit] of commits.entries()) commit.hash = hashes[at]!;
        Object.assign(this, { commits: [...new Set([...commits, ...this.commits])], rewrittenIn });
      };
    }
    if (/^(?:Already|Current branch \S+ is) up to date/m.test(run.text)) return;
    if (rest.includes("--autosquash"))
      this.commits = this.commits.filter(({ subject }) => !/^(?:fixup|squash|amend)! /.test(subject));
    this.#replace(verb === "pull" ? this.commits.filter((each) => each.run.index > this.#pushedAt) : this.commits, run);
  }

  #replace(commits: Commit[], { turn }: ToolRun): void {
    if (commits.length > 0) this.rewrittenIn = turn;
    for (const each of commits) each.hash = "";
  }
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
function pushNote({ commits, unpushed, pushed, rewrittenIn }: History, { runs, messages }: Conversation): string {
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
  const [list, history, worktrees] = [new FileList(project), new History(), new Map<string, string>()];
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

/** From what `GIT_STATUS` printed. */
function realStatusLines(status: string): string[] {
  const lines = status.split(/\r?\n/).filter(Boolean);
  const branch = lines[0]?.startsWith("## ") ? lines.shift()!.slice(3) : "";
  const changes = lines.map((line) => {
    const state = line.startsWith("?")
      ? "untracked"
      : /^(?:U.|.U|AA|DD)/.test(line)
        ? "conflict"
        : /^.?D/.test(line)
          ? "deleted"
          : "";
    return line.slice(3) + (state && ` (${state})`);
  });
  return [
    ...(branch ? [`Branch, by \`git status\`: ${branch.replace("...", ", tracking ")}`] : []),
    `Uncommitted, by \`git status\`: ${formatSome(changes, 2 * MOST_NAMED) || "nothing"}`,
  ];
}

/** The branch and what is uncommitted, a line each. */
export function uncommittedLines(
  { files, commits }: Repository,
  { runs, messages, project }: Conversation,
  branch: string,
  status?: string,
): string[] {
  if (status !== undefined) return realStatusLines(status);
  const last = commits.at(-1);
  const edited = files
    .filter((file) => !file.isSettled && !file.isScratch && !/^(?:[/~]|[A-Za-z]:)/.test(file.path))
    .map(({ path }) => path);
  // It also shows what others changed, until git is used again.
  const lastUse = runs.findLast(({ git, commands }) =>
    commands.some((each) => {
      const [verb = ""] = gitWordsOf(each);
      return (
        (CHANGES_STATUS.test(verb) || (verb === "status" && git?.status)) && rootOf(placeOf(each, project)) === "."
      );
    }),
  );
  const known = new Set(files.map(({ path }) => lastSegmentOf(path)));
  const others = lastUse?.git?.status?.filter((entry) => !known.has(lastSegmentOf(entry))) ?? [];
  const oldest = files.find(({ path }) => path === edited[0])?.index ?? Infinity;
  const isPartial = runs.some((run) => run.isUnseen && run.index > Math.min(oldest, last?.run.index ?? -1));
  const caveat = isPartial ? ". Unknown for other agents, whose transcripts are missing" : "";
  const byUser = messages.findLast(({ index, text }) => index > (last?.run.index ?? -1) && COMMITTED.test(text));
  // A script's commit, or one in the background, leaves no output to go by.
  const hidden = runs.findLast(
    ({ index, outcome, git, commands }) =>
      index > oldest &&
      !git &&
      /^(?:ok|background)$/.test(outcome) &&
      commands.some((each) =>
        each.words[0] === "git" ? gitWordsOf(each)[0] === "commit" : !isEveryday(each) && each.words.includes("commit"),
      ),
  );
  const writer = runs.findLast(
    ({ index, outcome, commands }) =>
      index > (lastUse?.index ?? -1) && outcome !== "refused" && commands.some(mayWriteUnnamed),
  );
  const none = writer
    ? `Uncommitted: unknown, since a command in turn ${writer.turn} may have changed files`
    : "Uncommitted: none known from this transcript";
  const doubt = byUser
    ? `. But the user spoke of their own commit in turn ${byUser.turn}, which may hold these`
    : hidden
      ? `. A command in turn ${hidden.turn} may have committed some`
      : hasHadTurn(messages, oldest)
        ? ". The user may have committed some since"
        : "";
  const elsewhere = last?.branch && last.branch !== branch ? `. The last commit went to ${last.branch}` : "";
  return [
    ...(branch && branch !== "HEAD" ? [`Branch, as Claude Code last recorded it: ${branch}${elsewhere}`] : []),
    ...(edited.length > 0
      ? [
          `Changed, and not committed in this transcript: ${formatSome(edited.toReversed(), MOST_NAMED)}${doubt}${caveat}`,
        ]
      : []),
    ...(others.length > 0
      ? [
          `${edited.length > 0 ? "Also u" : "U"}ncommitted at the \`git status\` in turn ${lastUse!.turn}: ${formatSome(others, MOST_NAMED)}`,
        ]
      : []),
    ...(edited.length + others.length === 0 ? [none + caveat] : []),
  ];
}
