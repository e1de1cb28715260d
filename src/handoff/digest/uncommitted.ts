// The branch and the uncommitted work, by the real `git status` or else by the transcript.
import { lastSegmentOf } from "../../basics/project.ts";
import { formatSome } from "../../text/format.ts";
import { placeOf, rootOf } from "./changed-files.ts";
import { gitWordsOf, isEveryday, mayWriteUnnamed } from "./commands.ts";
import { type Conversation } from "./conversation.ts";
import { hasHadTurn, type Repository } from "./repository.ts";

const MOST_NAMED = 6;
const CHANGES_STATUS = /^(?:commit|stash|checkout|restore|reset|clean|rebase)$/;
const COMMITTED =
  /\bI(?:['’]ve| have| just| already)* (?:committed|(?:put|made|did|squashed)\b[^.\n]{0,40}\bcommit\b)/i;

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
  const edited = files.filter((file) => !file.isSettled && !file.isScratch && !/^(?:[/~]|[A-Za-z]:)/.test(file.path));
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
  // Git gives paths from where it runs.
  const listing = lastUse?.commands.findLast((each) => gitWordsOf(each)[0] === "status");
  const place = listing ? placeOf(listing, project) : ".";
  const oldest = edited[0]?.run.index ?? Infinity;
  const isPartial = runs.some((run) => run.isUnseen && run.index > Math.min(oldest, last?.run.index ?? -1));
  const caveat = isPartial ? ". Unknown for other agents, whose transcripts are missing" : "";
  const byUser = messages.findLast(({ index, text }) => index > (last?.run.index ?? -1) && COMMITTED.test(text));
  // A script's commit, or one in the background, leaves no output to go by.
  const hidden = runs.some(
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
    : "Uncommitted: none of the edits in this transcript";
  const changed = hidden ? "Changed, and perhaps committed since" : "Changed, and not committed in this transcript";
  const doubt = byUser
    ? `. But the user spoke of their own commit in turn ${byUser.turn}, which may hold these`
    : !hidden && hasHadTurn(messages, oldest)
      ? ". The user may have committed some since"
      : "";
  const names = edited.map(({ path, how }) => (how === "deleted" ? `${path} (deleted)` : path)).toReversed();
  const elsewhere = last?.branch && last.branch !== branch ? `. The last commit went to ${last.branch}` : "";
  return [
    ...(branch && branch !== "HEAD" ? [`Branch, as Claude Code last recorded it: ${branch}${elsewhere}`] : []),
    ...(edited.length > 0 ? [`${changed}: ${formatSome(names, MOST_NAMED)}${doubt}${caveat}`] : []),
    ...(others.length > 0
      ? [
          `${edited.length > 0 ? "Also u" : "U"}ncommitted at the \`git status\` in turn ${lastUse!.turn}${place === "." ? "" : `, run in ${place}`}: ${formatSome(others, MOST_NAMED)}`,
        ]
      : []),
    ...(edited.length + others.length === 0 ? [none + caveat] : []),
  ];
}
