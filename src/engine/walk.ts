import pLimit from "p-limit";
import { messageOf } from "../display/format.ts";
import type { FileSource } from "../model/file-source.ts";
import { classifyPath, mayHoldTranscripts } from "../transcript/paths.ts";

/** In a browser every listing and every opening is a round trip, and this many keep the line busy. */
const IN_FLIGHT = 32;
/** A heavy user has about 10,000. */
const MAX_FILES = 500_000;

export interface Walked {
  paths: Set<string>;
  /** Folders that could not be listed, with the reason. */
  failures: Map<string, string>;
}

/** Calls `visit` for each allowed file under a folder of `projects`, or under that folder itself. */
export async function walk(source: FileSource, root: string, visit: (path: string) => Promise<void>): Promise<Walked> {
  const limit = pLimit(IN_FLIGHT);
  const walked: Walked = { paths: new Set(), failures: new Map() };
  const descend = async (folder: string): Promise<void> => {
    const entries = await limit(() => source.list(folder)).catch(
      (error: unknown) => void walked.failures.set(folder, messageOf(error)),
    );
    const below: Promise<void>[] = [];
    for (const { name, isFolder } of entries ?? []) {
      const path = `${folder}/${name}`;
      if (isFolder) {
        if (mayHoldTranscripts(path)) below.push(descend(path));
      } else if (walked.paths.size >= MAX_FILES) {
        walked.failures.set(root, `It holds more than ${MAX_FILES} transcripts. The rest were not read.`);
      } else if (classifyPath(path)) {
        walked.paths.add(path);
        below.push(limit(visit, path));
      }
    }
    await Promise.all(below);
  };
  await descend(root);
  return walked;
}
