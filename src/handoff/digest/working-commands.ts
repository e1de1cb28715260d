// The commands that show the next session how things are done in this project.
import { group, sum } from "d3-array";
import { lastSegmentOf } from "../../basics/project.ts";
import { commandText } from "./checks.ts";
import { checkKindOf, gitWordsOf, inFolder, isEveryday, purposeOf, type SimpleCommand } from "./commands.ts";
import type { Conversation, ToolRun } from "./conversation.ts";

/** Runs that differ only in flags, numbers and quoted text. The last one stands for them all. */
interface Variant {
  command: SimpleCommand;
  text: string;
  operands: string[];
  runs: Set<ToolRun>;
}

const LONGEST = 220;
const [MOST, MOST_ALIKE] = [14, 3];
/** In items of the conversation: how far back a run has lost most of its weight. */
const RECENT = 100;
/** Of a command that is no check, in runs at their present weight. */
const LEAST_USE = 0.2;
/** Of a check, and of each further variant with the same purpose. */
const [CHECK, ALIKE] = [3, 0.4];
/** The next session has neither the shell's variables nor its temporary files. */
const PASSING_VALUE = /(?<=\b[A-Z_]+=)"?(?:\$|\/tmp\b)\S*|(?<= )"?\$(?!\{?(?:HOME|PWD)\b)\{?\w+\}?"?(?= |$)/g;
const USELESS =
  /^(?:do|then) |\n|\$(?!\{?(?:HOME|PWD)\b)|\/tmp\b|\b(?:python3?|node|bun|perl|ruby|php|(?:ba|z)?sh) -[cepr] | (?:--)?(?:help|version)\b/;
/** Everyday programs, when they call GitHub, read a file on a branch or try the project's own server. */
const INSTRUCTIVE = /^(?:gh (?!pr (?:create|merge))|git show \S+:|curl .*\/\/(?:localhost|127\.0\.0\.1)\b)/;

const isInstructive = (command: SimpleCommand): boolean =>
  !command.isFed && (!isEveryday(command) || INSTRUCTIVE.test(command.words.join(" ")));

/** Of a quotation. An address is what its command is about. */
const isBrief = (quoted: string): boolean => quoted.length < (/^.https?:\S+$/.test(quoted) ? 100 : 42);

/** Without ids, figures, lists of fields and quoted text. A call to GitHub varies in little else. */
const operandsOf = ({ words }: SimpleCommand): string[] =>
  words[0] === "gh" ? [] : words.filter((word) => !/^-|^\.\/\.\.\.$|^[\da-f]*\d[\da-f]*$|[\s$,]/.test(word));

/** The names of the worktrees and files that the session removed, and did not make again. */
function goneAfter(runs: ToolRun[]): { worktrees: Set<string>; files: Set<string> } {
  const [worktrees, files] = [new Set<string>(), new Set<string>()];
  for (const { commands, edits } of runs) {
    for (const [verb, action, ...paths] of commands.map(gitWordsOf))
      if (verb === "worktree" && action === "remove") for (const path of paths) worktrees.add(lastSegmentOf(path));
    for (const { path, how } of edits) files[how === "deleted" ? "add" : "delete"](path);
  }
  return { worktrees, files };
}

function variantsOf({ runs, project }: Conversation): Variant[] {
  const variants = new Map<string, Variant>();
  const { worktrees, files } = goneAfter(runs);
  for (const run of runs) {
    const own = run.commands.filter(isInstructive);
    for (const command of own) {
      const operands = operandsOf(command);
      const key = `${purposeOf(command)} ${operands.join(" ")}`;
      // A check that fails is still the way to check, and among several commands the one that failed is unknown.
      if (run.outcome === "failed" && !run.check && own.length === 1) variants.delete(key);
      if (!/^(?:ok|background)$/.test(run.outcome) || run.showsTrouble) continue;
      // What worked in a worktree that is gone is run in the project instead.
      const worktree = command.folder.split(/[/\\]/).findLast((name) => worktrees.has(name));
      const folder = worktree ? project + command.folder.split(worktree).at(-1) : command.folder;
      const text = commandText({ ...command, folder }, project)
        .replace(/"(?:[^"\\]|\\[^])*"|'[^']*'/g, (quoted) => (isBrief(quoted) ? quoted : '"…"'))
        .replace(PASSING_VALUE, "…");
      if (text.length > LONGEST || USELESS.test(text)) continue;
      variants.set(key, { command, text, operands, runs: (variants.get(key)?.runs ?? new Set<ToolRun>()).add(run) });
    }
  }
  // A tool's own folder, such as `dist`, is made again by the command that names it.
  const isGone = (path: string): boolean => files.has(path) && /\.\w+$/.test(path);
  return [...variants.values()].filter(
    ({ command: { folder, text } }) =>
      !files.has(folder) && !text.split(" ").some((word) => isGone(inFolder(folder, word))),
  );
}

/** A check of everything makes one of a single file needless. */
const isNarrower = (one: Variant, other: Variant): boolean =>
  checkKindOf(one.command) !== null &&
  other.operands.length < one.operands.length &&
  other.operands.every((word) => one.operands.includes(word));

/** Each as it last ran with no error. Checks and those most used of late come first. */
export function workingCommands(conversation: Conversation): string[] {
  const end = conversation.runs.at(-1)?.index ?? 0;
  const useOf = ({ runs }: Variant): number => sum(runs, ({ index }) => Math.exp((index - end) / RECENT));
  const ranked = [...group(variantsOf(conversation), ({ command }) => purposeOf(command)).values()].flatMap((alike) => {
    const isCheck = checkKindOf(alike[0]!.command) !== null;
    const broad = alike.filter((one) => !alike.some((other) => isNarrower(one, other)));
    return broad
      .toSorted((a, b) => useOf(b) - useOf(a))
      .filter((variant, at) => useOf(variant) >= LEAST_USE || (isCheck && at === 0))
      .slice(0, MOST_ALIKE)
      .map(({ text }, at) => ({ text, worth: (isCheck ? CHECK : 1) * sum(alike, useOf) ** 0.5 * ALIKE ** at }));
  });
  return [...new Set(ranked.toSorted((a, b) => b.worth - a.worth).map(({ text }) => text))].slice(0, MOST);
}
