// The commands that show the next session how things are done in this project.
import { group, sum } from "d3-array";
import { shortPath } from "./changed-files.ts";
import { commandText } from "./checks.ts";
import {
  checkKindOf,
  gitFolderOf,
  gitWordsOf,
  inFolder,
  isEveryday,
  purposeOf,
  type SimpleCommand,
} from "./commands.ts";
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
/** Only so many variants, those with the fewest operands, may stand in for narrower ones. This bounds the time. */
const MOST_BROAD = 20;
/** In items of the conversation: how far back a run has lost most of its weight. */
const RECENT = 100;
/** Of a command that is no check, in runs at their present weight. */
const LEAST_USE = 0.2;
/** Of a check, and of each further variant with the same purpose. */
const [CHECK, ALIKE] = [3, 0.4];
/** The next session has neither the shell's variables nor its temporary files. */
const PASSING_VALUE = /(?<=\b[A-Z_]+=)"?(?:\$|\/tmp\b)\S*|(?<= )"?\$(?!\{?(?:HOME|PWD)\b)\{?\w+\}?"?(?= |$)/g;
const USELESS =
  /(?:^|&& )(?:do|then|"…") |\n|\$(?!\{?(?:HOME|PWD)\b)|\/tmp\b|\b(?:python3?|node|bun|perl|ruby|php|(?:ba|z)?sh) -[cepr] | (?:--)?(?:help|version)\b/;
const IN_TEMP = /^(?:\/private)?\/tmp\/|[/\\]AppData[/\\]Local[/\\]Temp\b/;
/** Everyday programs, when they call GitHub, read a file on a branch or try the project's own server. */
const INSTRUCTIVE = /^(?:gh (?!pr (?:create|merge))|git show \S+:|curl .*\/\/(?:localhost|127\.0\.0\.1)\b)/;

const isInstructive = (command: SimpleCommand): boolean =>
  !command.isFed &&
  !command.words.some((word) => IN_TEMP.test(word)) &&
  (!isEveryday(command) || INSTRUCTIVE.test(command.words.join(" ")));

/** Whether a quotation is kept. An address may be longer, since it is what its command is about. */
const isBrief = (quoted: string): boolean => quoted.length < (/^.https?:\S+$/.test(quoted) ? 100 : 42);

/** Without ids, figures, lists of fields and quoted text. A call to GitHub varies in little else. */
const operandsOf = ({ words }: SimpleCommand): string[] =>
  words[0] === "gh" ? [] : words.filter((word) => !/^-|^\.\/\.\.\.$|^[\da-f]*\d[\da-f]*$|[\s$,]/.test(word));

/** The worktrees and files that the session removed, and did not make again, from the project's folder. */
function goneAfter({ runs, project }: Conversation): { worktrees: Set<string>; files: Set<string> } {
  const [worktrees, files] = [new Set<string>(), new Set<string>()];
  for (const { commands, edits } of runs) {
    for (const command of commands) {
      const [verb, action, ...rest] = gitWordsOf(command);
      const path = verb === "worktree" && action === "remove" && rest.find((word) => !word.startsWith("-"));
      if (path) worktrees.add(shortPath(inFolder(gitFolderOf(command), path), project));
    }
    for (const { path, how } of edits) files[how === "deleted" ? "add" : "delete"](shortPath(path, project));
  }
  return { worktrees, files };
}

/** Each folder on the way to a path, and the path itself. */
const wayTo = (path: string): string[] => [...path.matchAll(/[/\\]|$/g)].map(({ index }) => path.slice(0, index));

function variantsOf(conversation: Conversation): Variant[] {
  const { runs, project } = conversation;
  const variants = new Map<string, Variant>();
  const { worktrees, files } = goneAfter(conversation);
  for (const run of runs) {
    const own = run.commands.filter(isInstructive);
    for (const command of own) {
      const operands = operandsOf(command);
      const key = `${purposeOf(command)} ${operands.join(" ")}`;
      // A check that fails is still the way to check, and among several commands the one that failed is unknown.
      if (run.outcome === "failed" && !run.check && own.length === 1) variants.delete(key);
      if (!/^(?:ok|background)$/.test(run.outcome) || run.showsTrouble) continue;
      // What worked in a worktree that is gone is run in the project instead.
      const place = worktrees.size > 0 ? shortPath(command.folder, project) : "";
      const worktree = wayTo(place).find((each) => worktrees.has(each));
      const folder = worktree ? project + place.slice(worktree.length) : command.folder;
      const brief = command.text
        .replace(/"(?:[^"\\]|\\[^])*"|'[^']*'/g, (quoted) => (isBrief(quoted) ? quoted : '"…"'))
        .replace(PASSING_VALUE, "…");
      const text = commandText({ ...command, text: brief, folder }, project);
      if (text.length > LONGEST || USELESS.test(text)) continue;
      variants.set(key, {
        command: { ...command, folder },
        text,
        operands,
        runs: (variants.get(key)?.runs ?? new Set<ToolRun>()).add(run),
      });
    }
  }
  // A tool's own folder, such as `dist`, is made again by the command that names it.
  const isGone = (path: string): boolean => /\.\w+$/.test(path) && files.has(shortPath(path, project));
  return [...variants.values()].filter(
    ({ command: { folder, text } }) =>
      !wayTo(shortPath(folder, project)).some((each) => files.has(each)) &&
      !text.split(" ").some((word) => isGone(inFolder(folder, word))),
  );
}

/** A check of everything makes one of a single file needless. */
const isNarrower = (one: Variant, other: Variant): boolean =>
  other.operands.length < one.operands.length && other.operands.every((word) => one.operands.includes(word));

/** Each as it last ran with no error. Checks and those most used of late come first. */
export function workingCommands(conversation: Conversation): string[] {
  const end = conversation.runs.at(-1)?.index ?? 0;
  const useOf = ({ runs }: Variant): number => sum(runs, ({ index }) => Math.exp((index - end) / RECENT));
  const ranked = [...group(variantsOf(conversation), ({ command }) => purposeOf(command)).values()].flatMap((alike) => {
    const isCheck = checkKindOf(alike[0]!.command) !== null;
    const broadest = isCheck
      ? alike.toSorted((a, b) => a.operands.length - b.operands.length).slice(0, MOST_BROAD)
      : [];
    const broad = alike.filter((one) => !broadest.some((other) => isNarrower(one, other)));
    return broad
      .toSorted((a, b) => useOf(b) - useOf(a))
      .filter((variant, at) => useOf(variant) >= LEAST_USE || (isCheck && at === 0))
      .slice(0, MOST_ALIKE)
      .map(({ text }, at) => ({ text, worth: (isCheck ? CHECK : 1) * sum(alike, useOf) ** 0.5 * ALIKE ** at }));
  });
  return [...new Set(ranked.toSorted((a, b) => b.worth - a.worth).map(({ text }) => text))].slice(0, MOST);
}
