// Finds names in code and prose by pattern, in any language, with no parser.
import type { TextChange } from "../../transcript/tools/tool-calls.ts";

const LONGEST_SEARCH = 100_000;
const MOST_NAMES = 80;
const KEYWORDS =
  "function\\*?|class|interface|type|enum|struct|trait|def(?:p|module|macro)?|fn|fun|func(?: \\([^)\\n]{1,80}\\))?|const|let|var|val|module|record|CREATE TABLE(?: IF NOT EXISTS)?";
const DECLARATION = new RegExp(
  [
    `^([ \\t]{0,40})(?:(?:export|default|pub(?:\\(crate\\))?|public|private|protected|static|async|abstract|final|data) ){0,4}(?:${KEYWORDS}) ([A-Za-z_$][\\w$]{2,80})(?=[ ]?[(<={:;[\\n]| [A-Z*[]| (?:struct|interface|extends|implements|do|func|string|int)\\b|\\.[A-Z]|$)`,
    // Methods, and constants in Python and shells.
    "^[ \\t]{1,8}(?:[\\w<>[\\]]{2,30} ){0,4}(?!(?:if|for|while|switch|catch|function|return|func)\\b)(#?[A-Za-z_]\\w{2,80})\\([^()\\n]{0,200}\\)(?:: [^\\n={]{1,80})? \\{$",
    "^([A-Z][A-Z0-9_]{2,80}) ?=(?!=|$)",
  ].join("|"),
  "gm",
);
const WORD = /[\w./-]{4,}/g;
const MAY_BE_NAME = /.[A-Z_.]/;
const FILE =
  /[\w-]\.(?:[cm]?[jt]sx?|py|go|rs|rb|exs?|heex|java|kt|swift|cs|c|h|cpp|hpp|php|sh|sql|css|scss|html|vue|svelte|md|json|ya?ml|toml|txt|xml|proto|tf|mod|lock)$/;
const COMPOUND = /^_{0,2}[A-Za-z][A-Za-z0-9]*(?:[a-z][A-Z]|[A-Za-z0-9]_[A-Za-z]|[A-Z]{2}[a-z]{2})\w*$/;
/** Digits scattered among letters make an id or a key, not a name. */
const RANDOM = /\d[A-Za-z]{1,9}\d+[A-Za-z]{1,9}\d/;

/** The functions, types and constants that code declares. A local variable counts only if its name has several words. */
export function declaredIn(code: string): string[] {
  const names = new Set<string>();
  for (const [line, indent, declared, method, constant] of code.slice(0, LONGEST_SEARCH).matchAll(DECLARATION)) {
    const name = declared ?? method ?? constant ?? "";
    const isPlainLocal = indent && /(?:const|let|var|val) \w+$/.test(line) && !COMPOUND.test(name);
    if (!isPlainLocal && names.add(name).size === MOST_NAMES) break;
  }
  return [...names];
}

const asWord = (name: string): RegExp => new RegExp(`(?<![\\w$])${name.replaceAll("$", "\\$")}(?![\\w$])`);

export const hasWord = (text: string, name: string): boolean => text.includes(name) && asWord(name).test(text);

export const introducedBy = ({ before, after }: TextChange): string[] =>
  declaredIn(after).filter((name) => !hasWord(before, name));

export const removedBy = ({ before, after }: TextChange): string[] => introducedBy({ before: after, after: before });

const isName = (word: string): boolean => word.length <= 80 && COMPOUND.test(word) && !RANDOM.test(word);

/** The files, and the names of several words, that a text mentions. */
export function mentionedIn(text: string): string[] {
  return (text.match(WORD) ?? []).flatMap((run) => {
    if (run.length > 200 || !MAY_BE_NAME.test(run)) return [];
    const word = run.replace(/\.+$|^\/+(?=\/)/g, "");
    return FILE.test(word) ? [word] : word.split(/[./-]/).filter(isName);
  });
}
