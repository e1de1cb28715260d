import { sum } from "d3-array";
import type { Diagnostics } from "../basics/folder.ts";
import { canonicalModelId } from "../basics/models.ts";
import { compareVersions } from "../basics/text.ts";

/** One word and a version, in either order. */
const ANTHROPIC_ID = /^claude-(?:[a-z]{1,20}(?:-\d{1,2}|-preview){1,3}|(?:\d-){1,2}[a-z]{1,20})$/;

/** A gateway's model name or an ARN can name a company or an account, so only names of Anthropic's own shape are given. */
const publicModel = (model: string): string =>
  ANTHROPIC_ID.test(canonicalModelId(model)) ? canonicalModelId(model) : "(another provider's name)";
const publicWord = (word: string): string => (/^[\w.-]{1,40}$/.test(word) ? word : "(unusual)");
const listed = (words: string[]): string => [...new Set(words)].join(", ") || "none";

/** Diagnostics with no title, path or other text of the user's. */
export function bugReportOf(diagnostics: Diagnostics, runtime: string): string {
  const folders = Object.values(diagnostics.folders);
  const problems = folders.flatMap((folder) => folder.problems);
  return [
    runtime,
    `Claude Code versions: ${listed(diagnostics.clientVersions.map(publicWord).toSorted(compareVersions))}`,
    `Folders: ${folders.length}; files: ${sum(folders, ({ files }) => files)}; bytes: ${sum(folders, ({ bytes }) => bytes)}`,
    `Sessions: ${diagnostics.sessions}; requests: ${diagnostics.requests}`,
    `Unreadable files: ${problems.filter(({ lines }) => lines === null).length}`,
    `Faulty lines: ${sum(problems, ({ lines }) => lines)}`,
    `Damaged pieces of stored history: ${diagnostics.damagedSegments}`,
    `Unknown line types: ${listed(folders.flatMap((folder) => folder.unknownLineTypes.map(publicWord)))}`,
    `Unpriced models: ${listed(diagnostics.unpricedModels.map(({ model }) => publicModel(model)))}`,
  ].join("\n");
}
