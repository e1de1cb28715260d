// What a shell command was for, judged from its words.
import type { Step } from "./entries.ts";

export interface Check {
  isTest: boolean;
  /** The program and its arguments, without flags. A check with fewer words covers one with more. */
  words: string[];
}

const WRAPPERS =
  /^(?:(?:\w+=\S*|time|sudo|env|timeout \S+|npx|bunx|(?:uv|poetry|pipenv|pdm|hatch) run|(?:bundle|pnpm|mise) exec(?: --)?|python3? -m|do|then) +)*(?:\S*\/)?/;
const RUNNERS =
  /^(?:npm|pnpm|yarn|bun|deno|node|go|cargo|mix|dotnet|swift|make|just|mise|task|rake|rails|gradlew?|mvnw?|bazel|flutter|zig|nx|turbo|composer|cmake|vite|next|playwright|docker|xcodebuild)$/;
const TESTERS =
  /^(?:pytest|unittest|tox|nox|jest|vitest|mocha|ava|rspec|phpunit|ctest|bats|gotestsum|(?:run[_-])?tests?\.sh)$/;
const CHECKERS =
  /^(?:tsc|eslint|oxlint|biome|ruff|mypy|pyright|ty|flake8|golangci-lint|staticcheck|rubocop|shellcheck|ninja|make)$/;
const TEST_TASK = /^(?:--)?(?:(?:next)?tests?|e2e|spec|vitest|jest)\b/;
const CHECK_TASK = /^(?:build|check|lint|vet|clippy|compile|type-?check|tsc|credo|verify|ci$)/;
const LOOKERS = /^(?:cat|ls|grep|rg|find|head|tail|wc|which|echo|sleep|pgrep|lsof|ps|test|diff|stat)$/;
const FAILURE_SHOWN =
  /^(?:--- )?FAIL(?:ED)?\b|^ +FAIL |^not ok\b|^panic:|\b[1-9]\d* (?:failed|failing|failures?|errors?)\b|^[#ℹ] fail [1-9]|\berror(?: TS\d+|\[E\d+\]):|BUILD FAILED|^\S+\.go:\d+:\d+: /m;

/** The simple commands in a command line, without quoted text and here-documents. */
export function partsOf(command: string): string[][] {
  return command
    .replace(/<<-? ?['"]?(\w+)['"]?[^]*?(?:\n\1\b|$)/g, "")
    .replace(/"[^"]*"|'[^']*'/g, (quoted) => quoted.slice(1, -1).replace(/[\s;&|()]/g, "_"))
    .replace(/\d?>&?\s?\S+/g, "")
    .split(/[;&|\n()]+/)
    .map((part) => part.trim().replace(WRAPPERS, "").split(/\s+/))
    .filter(([program]) => program && program !== "cd");
}

function checkIn([program = "", ...rest]: string[]): Check | null {
  const tasks = RUNNERS.test(program) && !/^(?:install|add|i|get|ci)$/.test(rest[0] ?? "") ? rest.slice(0, 3) : [];
  const isTest = TESTERS.test(program) || tasks.some((task) => TEST_TASK.test(task));
  if (!isTest && !CHECKERS.test(program) && !tasks.some((task) => CHECK_TASK.test(task))) return null;
  if (rest.includes("--version") || rest.includes("--help")) return null;
  return { isTest, words: [program, ...rest.filter((word) => !/^-|^\.(?:\/\.\.\.)?$|^run$/.test(word))] };
}

/** The tests, builds and linters that a step ran. */
export function checksOf(step: Step): Check[] {
  if (step.toolKind !== "shell" || (step.outcome !== "ok" && step.outcome !== "failed")) return [];
  return partsOf(step.target).flatMap((part) => checkIn(part) ?? []);
}

/** A pipe into `tail` hides the exit code, so a check's output is read too. */
export const hidesFailure = (step: Step): boolean =>
  step.outcome === "ok" && step.toolKind === "shell" && FAILURE_SHOWN.test(step.text) && checksOf(step).length > 0;

export const hasFailed = (step: Step): boolean => step.outcome === "failed" || hidesFailure(step);

/** Whether a step only looked around, so that its failure leaves nothing to mend. */
export function onlyLooks({ toolKind, target }: Step): boolean {
  if (toolKind !== "shell") return toolKind === "read" || toolKind === "search";
  return partsOf(target).every(([program = ""]) => LOOKERS.test(program));
}

/** The commits and pull requests that a step made. */
export function commitsOf(step: Step): string[] {
  if (step.toolKind !== "shell" || !/\bcommit\b|\bpr create\b/.test(step.target)) return [];
  const parts = partsOf(step.target);
  const ran = (program: string, verb: string): boolean =>
    parts.some((part) => part[0] === program && part.includes(verb));
  const requests = ran("gh", "create") ? (step.text.match(/^https:\S+\/pull\/\d+$/gm) ?? []) : [];
  if (!ran("git", "commit")) return requests;
  const printed = step.text.match(/^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] .*/gm);
  if (printed || step.outcome !== "ok") return [...(printed ?? []), ...requests];
  const subject = /\bcommit\b.*?(?:<<-? ?['"]?\w+['"]?\n(.+)|-\w*m ["'](?!\$\()([^"'\n]+))/.exec(step.target);
  return [subject?.[1] ?? subject?.[2] ?? "(a commit whose message is not shown)", ...requests];
}
