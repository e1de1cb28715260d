// What a shell command did, read from its words and its output.
import { lastSegmentOf } from "../../basics/project.ts";
import type { ShellEdit } from "../../transcript/tools/tool-replies.ts";
import { CUT } from "./held-text.ts";

/** One program with its arguments, out of a command line that may chain several. */
export interface SimpleCommand {
  /** Without quotes, and without what only wraps the program, such as `CI=1` or `npx`. */
  words: string[];
  /** As written, without redirections. */
  text: string;
  /** Where it runs, after any `cd` on the same line, or "" if unknown. */
  folder: string;
  /** The files that its output is redirected to. */
  outputs: string[];
  /** Whether it reads from a pipe or a here-document, without which its text means nothing. */
  isFed: boolean;
  /** Whether `&&` comes before it, so that it may never have run. */
  isConditional: boolean;
}

export type CheckKind = "test" | "build";

/** The lines of a check's output that a handoff quotes. */
const MOST_KEY_LINES = 6;
const LONGEST_PARSED = 20_000;
const HERE_DOCUMENT = /<<-? ?(['"]?)(\w+)\1(.*)[^]*?(?:\n[ \t]*\2\b|$)/g;
const TOKEN =
  /#.*|\d?>>?&?|&>|<+|\|\||&&|[;&|()\n]|(?:\$\([^()]*\)|\$|[^\s;&|()<>"'\\$]+|"(?:[^"\\]+|\\[^])*"?|'[^']*'?|\\.)+/g;
const WRAPPERS =
  /^(?:(?:\w+=\S*|time|sudo|env|nohup|rtk|timeout \S+|(?:npx|bunx)(?: --no-install| --yes| -y| --bun)*|(?:uv|poetry|pipenv|pdm|hatch) run|(?:bundle|pnpm|mise) exec(?: --)?|python3? -m|do|then|else|if|\{) )*/;
const ABSOLUTE = /^(?:[/~$]|[A-Za-z]:)/;

export const inFolder = (folder: string, path: string): string =>
  !folder || ABSOLUTE.test(path) ? path : `${folder.replace(/[/\\]$/, "")}/${path.replace(/^\.\//, "")}`;

const unquoted = (word: string): string => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2");

/** `folder` is where the shell stands at the start. */
export function parseCommand(line: string, folder = ""): SimpleCommand[] {
  const tokens =
    line.replace(HERE_DOCUMENT, "<<$2$3").slice(0, LONGEST_PARSED).replaceAll("\\\n", " ").match(TOKEN) ?? [];
  const commands: SimpleCommand[] = [];
  let [written, outputs, redirection]: [string[], string[], string] = [[], [], ""];
  const outerFolders: string[] = [];
  let [isFed, isConditional] = [false, false];
  for (const token of [...tokens, "\n"]) {
    if (token[0] === "#") continue;
    if (token[0] === "<") isFed = true;
    if (/^(?:\d?>|&>|<)/.test(token)) redirection = token;
    else if (!/^(?:[;&|()\n]|\|\||&&)$/.test(token)) {
      if (!redirection) written.push(token);
      else if (/^1?>>?$/.test(redirection)) outputs.push(unquoted(token));
      redirection = "";
    } else if (written.length > 0) {
      const wrapping = WRAPPERS.exec(`${written.map((word) => word.replace(/\s/g, "_")).join(" ")} `)![0];
      const [program = "", ...rest] = written.slice(wrapping.split(" ").length - 1).map(unquoted);
      const words = [program.replace(/^.*[/\\]|\.exe$/g, ""), ...rest];
      if (/^(?:cd|pushd|Set-Location)$/.test(program)) folder = inFolder(folder, rest.at(-1) ?? "~");
      else if (program) commands.push({ words, text: written.join(" "), folder, outputs, isFed, isConditional });
      isConditional = token === "&&";
      [written, outputs, redirection, isFed] = [[], [], "", token === "|"];
    }
    if (token === "(") outerFolders.push(folder);
    if (token === ")") folder = outerFolders.pop() ?? folder;
  }
  return commands;
}

const RUNNERS =
  /^(?:npm|pnpm|yarn|bun|deno|node|go|cargo|mix|dotnet|swift|make|just|mise|task|rake|rails|gradlew?|mvnw?|bazel|flutter|zig|nx|turbo|composer|cmake|vite|next|playwright|xcodebuild)$/;
const TESTERS =
  /^(?:pytest|unittest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|ctest|bats|gotestsum|Invoke-Pester|(?:run[_-])?tests?\.(?:sh|ps1))$/;
const BUILDERS =
  /^(?:tsc|[\w-]*lint(?:-cli2?)?|biome|ruff|mypy|pyright|ty|flake8|staticcheck|rubocop|shellcheck|ninja|make)$/;
const TEST_TASK = /^(?:--)?(?:[\w-]*:)?(?:(?:next)?tests?|e2e|spec|vitest|jest)(?:[:-][\w:-]*)?$/;
const BUILD_TASK =
  /^(?:[\w-]*:)?(?:build|check|lint|vet|clippy|compile|type-?check|tsc|credo|verify|validate|pre-?commit)(?:[:-][\w:-]*)?$/;
/** Programs that look around or do housekeeping, and so teach the next session nothing about the project. */
const EVERYDAY =
  /^(?:cat|ls|[ef]?grep|rg|find|fd|head|tail|wc|which|where|type|echo|printf|sleep|pgrep|lsof|ps|test|diff|stat|file|tree|pwd|sed|awk|sort|uniq|cut|tr|xargs|jq|tee|nl|od|xxd|md5(?:sum)?|sha\d*sum|strings|unzip|nc|du|date|true|false|exit|read|set|export|source|command|for|while|until|done|fi|git|gh|rm|mv|cp|(?:mk|rm)dir|mktemp|ln|touch|chmod|p?kill|wait|open|curl|wget|json\.tool|foreach|continue|break|return|case|esac|try|catch|function|(?:Get|Select|Write|Out|Remove|Test|Format|Where|ForEach|Measure)-\w+|.*[^\w.+-].*)$/;

/** Whether it runs tests, or builds or lints. */
export function checkKindOf({ words: [program = "", ...rest] }: SimpleCommand): CheckKind | null {
  if (rest.some((word) => /^(?:--version|--help|version|install|add)$/.test(word))) return null;
  const tasks = RUNNERS.test(program) ? rest.slice(0, 5) : [];
  if (TESTERS.test(program) || tasks.some((task) => TEST_TASK.test(task))) return "test";
  return BUILDERS.test(program) || tasks.some((task) => BUILD_TASK.test(task)) ? "build" : null;
}

export const isEveryday = ({ words }: SimpleCommand): boolean => EVERYDAY.test(words[0]!);

const editsInPlace = ([program, ...rest]: string[]): boolean =>
  program === "sed" && rest.some((word) => /^-[Ernz]*i|^--in-place/.test(word));

/** Whether it may change files that its words don't name, as a script, a formatter or `xargs sed -i` may. */
export const mayWriteUnnamed = (command: SimpleCommand): boolean =>
  isEveryday(command)
    ? editsInPlace(command.words.slice(command.words.indexOf("sed"))) && guessedEditsOf(command).length === 0
    : !checkKindOf(command) || command.words.some((word) => /^--(?:fix|write)$|:fix$/.test(word));

/** The same for runs that differ only in flags and targets, such as `go test`. */
export function purposeOf({ words: [program = "", ...rest] }: SimpleCommand): string {
  const task = rest.find((word) => TEST_TASK.test(word) || BUILD_TASK.test(word));
  if (program === "gh") return `gh ${rest[0]} ${rest[0] === "api" ? "" : rest[1]}`;
  const tags = rest.find((word) => word.startsWith("-tags")) ?? "";
  return `${program}${tags} ${task ?? rest.find((word) => !/^-|^run$/.test(word)) ?? ""}`;
}

const TEST_TOTALS =
  /^(?:\S+:test:)?\W{0,9}(?:Tests?:?|Test Files|Test Suites:|test result: \w+\.)? *[1-9]\d* (?:passed|failed|passing|failing|(?:pass|fail)$|(?:tests?|examples?), \d+ fail)|^(?:ok {2}|FAIL)\t\S+\t/m;
const TROUBLE =
  /^[ \t]*(?:--- )?FAIL(?:ED)?\b|^not ok\b|^panic:|^CONFLICT |(?<![\w.])[1-9]\d* (?:fail(?:ed|ing|ures?)?|errors?|issues?)\b|^[#ℹ] fail [1-9]|\berror(?: TS\d+|\[E\d+\])?:|^\w*Error\b|^[ \t]+\w*Error: |BUILD FAILED|^No (?:tests? (?:files )?found|projects matched)|^\S+\.go:\d+:\d+: |^(?![^\w\n]{0,9}(?:[Ww]arn|WARN)).*?(?:not found|not recognized|No such file)|ERR_|ELIFECYCLE|^npm (?:ERR|error)/m;
const MISMATCH = /\b(?:expected|received|want)\b|_test\.go:\d+: .*\b(?:got|should|fail)/i;
const RESULT =
  /\b\d+ (?:pass(?:ed|ing)?|fail(?:ed|ing|ures?)?|errors?|issues?|problems?)\b|^[#ℹ] (?:pass|fail) \d|^(?:ok\s|PASS$)|^All files\s*\||\bbuilt in\b|BUILD SUCCESS|^Exit code \d/;

/** Whether output holds a test runner's totals, which gives away a test run through a script of any name. */
export const showsTestTotals = (output: string): boolean => TEST_TOTALS.test(output);

/** A pipe into `tail` hides the exit code. This errs towards trouble, so it only ever keeps a claim from being made. */
export const showsTrouble = (output: string): boolean => TROUBLE.test(output);

export const saysSomething = (line: string): boolean =>
  /[\p{L}\d]/u.test(line) && !/^Shell cwd was reset|\[no test files\]$/.test(line);

/** The lines of a command's output that tell how it went, in their order: its totals and trouble, or else its end. */
export function keyLines(output: string, most = MOST_KEY_LINES): string[] {
  const lines = output.split("\n").filter(saysSomething);
  if (lines.length <= most / 2) return lines;
  const totals = lines.filter((line) => RESULT.test(line) && !line.startsWith("ok")).slice(-Math.ceil(most / 2));
  const hasFailed = output.startsWith("Exit code");
  const isTrouble = (line: string): boolean =>
    !/^FAIL$|^\s*[✓✔]/.test(line) && (TROUBLE.test(line) || MISMATCH.test(line));
  const trouble = hasFailed || showsTrouble(output) ? lines.filter(isTrouble) : [];
  // Go has no total: it says "ok" of each package. A failure in words that are not known here stands at the end.
  const ending = trouble.length > 0 ? [] : lines.filter((line) => hasFailed || line.startsWith("ok ")).slice(-2);
  const all = [...new Set([...totals, ...trouble, ...ending])];
  const wanted = new Set(all.slice(0, most));
  if (wanted.size === 0) return lines.slice(-Math.ceil(most / 2));
  return [...lines.filter((line) => wanted.delete(line)), ...(all.length > most ? [CUT] : [])];
}

/** Where a git command runs, which `-C` can change. */
export const gitFolderOf = ({ words, folder }: SimpleCommand): string =>
  words[0] === "git" && words[1] === "-C" ? inFolder(folder, words[2] ?? "") : folder;

/** The subcommand and its arguments, if this runs git. */
export function gitWordsOf({ words }: SimpleCommand): string[] {
  if (words[0] !== "git") return [];
  let verb = 1;
  while (words[verb]?.startsWith("-")) verb += /^-[Cc]$/.test(words[verb]!) ? 2 : 1;
  return words.slice(verb);
}

/** No variable or flag, and nothing that was quoted with spaces. Only a deletion may have a `*`. */
const PLAIN_PATH = /^(?!-|\d+$|\.+\/?$)(?:[A-Za-z]:)?[\p{L}\p{N}_.~/\\@+*-]+$/u;

function writtenBy(command: SimpleCommand): ShellEdit[] {
  const [program, ...rest] = command.words[0] === "git" ? gitWordsOf(command) : command.words;
  const operands = rest.filter((word) => !word.startsWith("-"));
  const all = (how: ShellEdit["how"], paths: string[]): ShellEdit[] => paths.map((path) => ({ path, how }));
  if ((program === "rm" && !rest.includes("--cached")) || program === "Remove-Item") return all("deleted", operands);
  if (program === "mv" || program === "cp") {
    const [sources, target = ""] = [operands.slice(0, -1), operands.at(-1)];
    const isFolder = target.endsWith("/") || sources.length > 1;
    const made = isFolder ? sources.map((source) => inFolder(target, lastSegmentOf(source))) : [target];
    return [...all("deleted", program === "mv" ? sources : []), ...all("changed", made)];
  }
  if (program === "tee" || program === "touch") return all("changed", operands);
  return editsInPlace(command.words)
    ? all(
        "changed",
        operands
          .filter(Boolean)
          .slice(1)
          .filter((word) => !/^s\W/.test(word)),
      )
    : [];
}

/** The files that a command's words say it writes or deletes. */
export const guessedEditsOf = (command: SimpleCommand): ShellEdit[] =>
  [...command.outputs.map((path): ShellEdit => ({ path, how: "changed" })), ...writtenBy(command)]
    .filter(({ path, how }) => PLAIN_PATH.test(path) && (how === "deleted" || !path.includes("*")))
    .map(({ path, how }) => ({ path: inFolder(gitFolderOf(command), path), how }));

const MESSAGE =
  /\b(git(?: -[Cc] \S+)* commit|gh pr create)\b(?:[^\n"'<;&]|\\\n|(?<=--title |-t )"[^"\n]*")*?(?:(?:"\$\(cat )?<<-? ?['"]?(\w+)['"]?.*\n([^]*?)\n\s*\2\b|(?:-\w*m|--message|--body)[ =](?:"(?!\$\()([^"]*)"|@?'([^']*)'))/g;

/** What a command line gives as the message of each commit, and as the text of a pull request. */
export function messagesIn(line: string): { isCommit: boolean; text: string }[] {
  return [...line.slice(0, LONGEST_PARSED).matchAll(MESSAGE)].map(([, verb, , ...texts]) => ({
    isCommit: verb !== "gh pr create",
    text: (texts.find(Boolean) ?? "")
      .replace(/^(?:[\w-]+-by:|🤖 Generated|https:\/\/claude\.ai\/code\/session).*/gim, "")
      .trim(),
  }));
}
