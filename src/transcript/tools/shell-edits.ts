import type { ToolResult } from "../../model/events.ts";
import { fieldsOf, listOf, textOf } from "../fields.ts";
import type { TextChange } from "./tool-calls.ts";

export interface ShellEdit extends TextChange {
  path: string;
  how: "new" | "changed" | "deleted";
}

/** The files that a shell command changed, where the client compared the repository before and after it. */
export function shellEditsOf({ record }: ToolResult): ShellEdit[] {
  const diff = fieldsOf(fieldsOf(record).bashEditDiff);
  // Only the first few files come with their lines.
  const detailed = new Map(listOf(diff.files).map((file) => [textOf(fieldsOf(file).filePath), fieldsOf(file)]));
  const [created, deleted] = [new Set(listOf(diff.createdFiles)), new Set(listOf(diff.deletedFiles))];
  const paths = new Set([...detailed.keys(), ...listOf(diff.changedFiles).map(textOf)].filter(Boolean));
  return [...paths].map((path) => {
    const file = detailed.get(path) ?? {};
    const lines = listOf(file.hunks).flatMap((hunk) => listOf(fieldsOf(hunk).lines).map(textOf));
    const without = (sign: string): string =>
      lines.flatMap((line) => (line[0] === sign ? [] : line.slice(1))).join("\n");
    const how = file.deleted || deleted.has(path) ? "deleted" : file.created || created.has(path) ? "new" : "changed";
    return { path, how, before: without("+"), after: without("-") };
  });
}
