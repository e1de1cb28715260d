// What an edit did, read from the text that it replaced and the text that it wrote.
import { detached } from "../../text/format.ts";
import type { TextChange } from "../../transcript/tools/tool-calls.ts";
import type { Declared, ToolRun } from "./conversation.ts";
import { CUT } from "./held-text.ts";

const SOURCE_FILE = /\.(?:go|[cm]?[jt]sx?|py|rs|rb|java|kt|swift|cs|php|exs?|zig|scala|dart|vue|svelte)$/;
/** An edit may begin in the middle of an indented line, so a variable counts only if it is exported. */
const DECLARATION =
  /\n(?:(?:(?:export|default|async|abstract|public|pub(?:\(crate\))?) ){0,3}(?:func(?: \([^()\n]{1,80}\))?|function\*?|fn|fun|class|struct|enum|trait|interface|type)|export (?:const|let)| {0,4}(?:async )?defp?) [A-Za-z_]\w{2,80}(?![\w.])/g;
const MOST_DECLARED = 40;

const declaredIn = (code: string): Set<string> =>
  new Set(`\n${code}`.match(DECLARATION)?.map((line) => line.slice(line.lastIndexOf(" ") + 1)));

/** The top-level functions and types that only one side of an edit has. Null if there are none. */
export function declaredBy(path: string, changes: TextChange[]): Declared | null {
  if (!SOURCE_FILE.test(path)) return null;
  const old = declaredIn(changes.map(({ before }) => before).join("\n"));
  const fresh = declaredIn(changes.map(({ after }) => after).join("\n"));
  const only = (names: Set<string>, others: Set<string>): string[] =>
    [...names]
      .filter((name) => !others.has(name))
      .slice(0, MOST_DECLARED)
      .map(detached);
  const [added, removed] = [only(fresh, old), only(old, fresh)];
  return added.length + removed.length > 0 ? { added, removed } : null;
}

/** An edit that went through, or that the transcript ends on. */
export const isEditing = ({ toolKind, outcome }: ToolRun): boolean =>
  toolKind === "edit" && (outcome === "ok" || outcome === "unanswered");

/** A closing bracket joins the line before it, which saves room and keeps the code's meaning. */
const linesOf = (code: string): string[] =>
  code
    .split("\n")
    .flatMap((line) => line.trim() || [])
    .join("\n")
    .replace(/\n(?=[\])}]+[,;]?$)/gm, " ")
    .split("\n")
    .filter(Boolean);

/** The first lines that it took out, and then those that it put in, with what stands between them. */
export function changedLines({ before, text, declared }: ToolRun, mostRemoved: number): string[] {
  const [old, fresh] = [linesOf(before), linesOf(text)];
  const [wasThere, isThere] = [new Set(old), new Set(fresh)];
  const isNew = (line: string | undefined): boolean => line !== undefined && !wasThere.has(line);
  // A new file opens with its imports, which say little.
  const name = before ? undefined : declared?.added[0];
  const isOpening = (line: string): boolean => !before && /^(?:import|using|package|from \S+ import)\b/.test(line);
  const start = fresh.findIndex((line) => (name ? declaredIn(line).has(name) : isNew(line) && !isOpening(line)));
  const written = fresh.slice(Math.max(0, start), fresh.findLastIndex(isNew) + 1);
  return [
    ...old
      .filter((line) => !isThere.has(line))
      .slice(0, mostRemoved)
      .map((line) => `- ${line}`),
    ...written.flatMap((line, at) =>
      isNew(line) ? `+ ${line}` : !isNew(written[at - 1]) ? [] : isNew(written[at + 1]) ? line : CUT,
    ),
  ];
}
