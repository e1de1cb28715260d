import { type FSWatcher, readdirSync, statSync, watch } from "node:fs";
import { join, sep } from "node:path";
import { mayHoldTranscripts, HELPER_FILES } from "../../src/transcript/paths.ts";

/** Hints at changes under `root/path`. A watch that can't be had is no error, since polling finds the change. */
export function watchFolders(root: string, path: string, onChange: (changedPath: string) => void): () => void {
  // On Linux, Node's recursive watch takes one watch for every file. One for each folder is enough.
  const recursive = process.platform !== "linux";
  const watchers = new Map<string, FSWatcher>();
  const isWanted = (folder: string): boolean => mayHoldTranscripts(folder) || folder === `${HELPER_FILES}/notes`;

  const add = (folder: string): void => {
    try {
      watchers.get(folder)?.close();
      watchers.delete(folder);
      if (!statSync(join(root, folder), { throwIfNoEntry: false })?.isDirectory()) return;
      const watcher = watch(join(root, folder), { recursive, persistent: false }, (event, name) => {
        const changed = name ? `${folder}/${name.replaceAll(sep, "/")}` : folder;
        if (!recursive && event === "rename" && isWanted(changed)) add(changed);
        onChange(changed);
      });
      watchers.set(
        folder,
        watcher.on("error", () => watcher.close()),
      );
      if (recursive) return;
      for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
        if (!entry.isFile() && isWanted(`${folder}/${entry.name}`)) add(`${folder}/${entry.name}`);
      }
    } catch {
      watchers.delete(folder);
    }
  };
  add(path);
  return () => watchers.forEach((watcher) => watcher.close());
}
