// Follows each file that the session changed, until it is committed or discarded.
import { fileKey, lastSegmentOf, relativePath } from "../../basics/project.ts";
import { MASK } from "../../text/secrets/mask.ts";
import { gitFolderOf, gitWordsOf, inFolder, type SimpleCommand } from "./commands.ts";
import { type Declared, type ToolRun } from "./conversation.ts";
import { CUT } from "./held-text.ts";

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
  /** The run that last changed it. */
  run: ToolRun;
  /** Whether the change has since been committed or discarded, or a `git status` has not listed it. */
  isSettled: boolean;
}

const MOST_EDITED_SINGLY = 50;
/** No file system allows a longer one. */
const LONGEST_PATH = 4096;
/** Git prints a path with any other character in quotes, in octal or in a way that can't be told from its other words. */
const PRINTED_AS_IS = /^[!#-9;-~]+$/;
const CLEAN_STATUS = /^(?:nothing to commit|\(\w+ completed with no output\)$)/m;
const NO_NAMES: Declared = { added: [], removed: [] };
export const TEMPORARY =
  /^(?:(?:\/private)?\/(?:dev|tmp|var)(?:\/|$)|\$|~\/\.claude\/)|[/\\]AppData[/\\]Local[/\\]Temp[/\\]|[/\\]\.claude[/\\](?:projects|plans)[/\\]|\.git[/\\].*\.lock$/;
const OUTSIDE = /^(?:\.\.\/|[/~$]|[A-Za-z]:)/;
const HAS_EXTENSION = /[^/\\.]\.[A-Za-z]\w{0,9}$/;

const withoutDetours = (path: string): string => {
  const shorter = path.replace(/([/\\])(?!\.\.(?:[/\\]|$))[^/\\]+[/\\]\.\.(?:[/\\]|$)|([/\\])\.(?:[/\\]|$)/, "$1$2");
  return shorter === path || path.length > LONGEST_PATH ? path : withoutDetours(shorter);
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
export const rootOf = (path: string): string =>
  /^(?:\.\.|\.claude\/worktrees|\.worktrees)\/[^/]+/.exec(path)?.[0] ?? (OUTSIDE.test(path) ? path : ".");

export const placeOf = (git: SimpleCommand, project: string): string => shortPath(gitFolderOf(git) || project, project);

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

export class FileList {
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

  edit(run: ToolRun): void {
    const { edits, isGuess, commands, declared, tool } = run;
    if (this.#takesBack(run)) return;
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
        run,
        isSettled,
      };
      for (const each of isFile ? [path] : inside.map((known) => known.path))
        this.#put({ ...file, path: each }, tool === "Write");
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
    if (!listed) return;
    const isClean = CLEAN_STATUS.test(run.text);
    this.#settleIf(
      ({ path }) =>
        rootOf(path) === root &&
        (isClean || PRINTED_AS_IS.test(path)) &&
        !path.split("/").some((name) => listed.includes(name)),
    );
  }

  /** An edit that is the exact reverse of a file's only one leaves it as it was. Between turns, the user may have committed. */
  #takesBack({ edits: [edit], before, text, turn }: ToolRun): boolean {
    // The texts have been trimmed, masked and cut, which can make different ones alike.
    const isExact = (side: string): boolean => side !== "" && !side.includes(MASK) && !side.includes(CUT);
    if (!edit || before === text || !isExact(before) || !isExact(text)) return false;
    const key = fileKey(shortPath(edit.path, this.#project), this.#project);
    const file = this.files.get(key);
    if (file?.edits !== 1 || file.run.turn !== turn || file.run.before !== text || file.run.text !== before)
      return false;
    return this.#open.delete(file) && this.files.delete(key);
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

  /** Of the names written earlier, a file that `isWrittenWhole` has only those that it repeats. */
  #put(file: ChangedFile, isWrittenWhole: boolean): void {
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
      file.declared = joinNames(isWrittenWhole ? { ...earlier.declared, added: [] } : earlier.declared, file.declared);
    } else this.#pathsByName.set(name, [...(this.#pathsByName.get(name) ?? []), file.path]);
    this.files.set(key, file);
    if (!file.isSettled) this.#open.add(file);
  }
}
