// Folders that only the page can reach, such as one dropped in Firefox, or the demo's. Workers read them over a channel.
import { expose, wrap } from "comlink";
import type { FileSource, FolderEntry } from "../model/file-source.ts";
import { snapshotOf } from "./blob-snapshot.ts";
import { nullIfMissing } from "./missing.ts";

export interface FileTree {
  list(path: string): Promise<FolderEntry[] | null>;
  file(path: string): Promise<File | null>;
}

/** Returns the name of the channel that `sharedTree` takes. */
export function shareTree(tree: FileTree): string {
  const channel = `loadline-tree-${crypto.randomUUID()}`;
  expose(tree, new BroadcastChannel(channel));
  return channel;
}

export function sharedTree(channel: string): FileSource {
  const tree = wrap<FileTree>(new BroadcastChannel(channel));
  return {
    list: (path) => tree.list(path),
    async open(path) {
      const file = await tree.file(path);
      return file && snapshotOf(file);
    },
  };
}

export function droppedTree(root: FileSystemDirectoryEntry): FileTree {
  const find = <T>(path: string, how: "getFile" | "getDirectory"): Promise<T> =>
    new Promise((resolve, reject) =>
      path ? root[how](path, {}, (entry) => resolve(entry as T), reject) : resolve(root as T),
    );
  const list = async (path: string): Promise<FolderEntry[]> => {
    const reader = (await find<FileSystemDirectoryEntry>(path, "getDirectory")).createReader();
    const entries: FolderEntry[] = [];
    for (;;) {
      const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
      if (batch.length === 0) return entries;
      for (const { name, isDirectory } of batch) entries.push({ name, isFolder: isDirectory });
    }
  };
  const file = async (path: string): Promise<File> => {
    const entry = await find<FileSystemFileEntry>(path, "getFile");
    return new Promise((resolve, reject) => entry.file(resolve, reject));
  };
  return { list: (path) => list(path).catch(nullIfMissing), file: (path) => file(path).catch(nullIfMissing) };
}
