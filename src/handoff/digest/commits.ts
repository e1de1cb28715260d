// Which commits the session made, and which of them are left and pushed.
import { gitWordsOf } from "./commands.ts";
import { type ToolRun } from "./conversation.ts";

export interface Commit {
  hash: string;
  subject: string;
  branch: string;
  run: ToolRun;
}

export function commitsOf(run: ToolRun): Commit[] {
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

/** Follows the commits through amends, resets and pushes. */
export class CommitHistory {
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
  /** Those that a reset may have turned back into changes. One that is made again shows that it did. */
  #doubted = new Set<Commit>();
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
      const isRemade = (earlier: Commit): boolean => this.#doubted.has(earlier) && earlier.subject === commit.subject;
      this.commits = [...this.commits.filter((earlier) => !isRemade(earlier)), commit];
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
    if (!left && !rest.includes("--hard")) this.#doubted = new Set(this.commits.filter(({ subject }) => subject));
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
