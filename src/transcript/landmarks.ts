// The names by which Claude Code's folders can be told from any other.

const CONFIG_MARKS = new Set([".credentials.json", "history.jsonl", "sessions", "shell-snapshots", "statsig"]);
const TRANSCRIPT_NAME = /^(?:[0-9a-f]{8}-[0-9a-f-]{27}|agent-\w+)\.jsonl$/;

export const marksConfigFolder = (entry: string): boolean => CONFIG_MARKS.has(entry);

/** A project's folder is named after its absolute path. */
export const isProjectSlug = (folder: string): boolean => /^(?:-|[A-Za-z]--)/.test(folder);

export const marksProject = (folder: string, entry: string): boolean =>
  TRANSCRIPT_NAME.test(entry) || (isProjectSlug(folder) && entry.endsWith(".jsonl"));
