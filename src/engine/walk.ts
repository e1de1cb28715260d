import type { FileSource } from "../basics/storage.ts";
import { formatCount, messageOf } from "../text/format.ts";
import { classifyPath, DEEPEST, mayHoldTranscripts } from "../transcript/paths.ts";

/** In a browser every listing and every opening is a round trip, and many of one kind together cost less than a trickle. */
const AT_ONCE = 2048;
/** A heavy user has about 10,000. */
const MAX_FILES = 200_000;
const TOO_MANY = `It holds more than ${formatCount(MAX_FILES)} transcripts, so only live sessions are read. Move old projects elsewhere.`;

export interface Walked {
  paths: Set<string>;
  /** Folders that could not be listed, with the reason. */
  failures: Map<string, string>;
  /** It gave up, since there are too many files. */
  isRefused: boolean;
}

/** Calls `visit` for each allowed file under a folder of `projects`, or under that folder itself. The shallowest go first. */
export async function walk(source: FileSource, root: string, visit: (path: string) => Promise<void>): Promise<Walked> {
  const [paths, failures] = [new Set<string>(), new Map<string, string>()];
  const [folders, files]: [string[], string[]] = [[root], []];
  const list = async (folder: string): Promise<void> => {
    const entries = await source.list(folder).catch((error: unknown) => void failures.set(folder, messageOf(error)));
    for (const { name, isFolder } of entries ?? []) {
      const path = `${folder}/${name}`;
      if (isFolder) {
        if (!mayHoldTranscripts(path)) continue;
        if (path.split("/").length < DEEPEST) folders.push(path);
        else failures.set(path, `It lies ${DEEPEST} folders deep, and was not read.`);
      } else if (classifyPath(path)) {
        paths.add(path);
        files.push(path);
      }
    }
  };
  while (folders.length > 0) {
    await Promise.all(folders.splice(0, AT_ONCE).map(list));
    if (paths.size > MAX_FILES) return { paths, failures: failures.set(root, TOO_MANY), isRefused: true };
    while (files.length > 0) await Promise.all(files.splice(-AT_ONCE).map(visit));
  }
  return { paths, failures, isRefused: false };
}
