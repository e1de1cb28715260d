import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import writeFileAtomic from "write-file-atomic";
import type { Store, StoreEntry } from "../../src/model/store.ts";

const SUFFIX = ".v8";

/** History as one file per entry. Node documents its serialization as safe to store: later versions read it. */
export function fileStore(folder: string): Store {
  const pathOf = (key: string): string => join(folder, key + SUFFIX);
  const keys = async (): Promise<string[]> => {
    const names = await readdir(folder).catch((error: NodeJS.ErrnoException) =>
      error.code === "ENOENT" ? [] : Promise.reject(error),
    );
    return names.filter((name) => name.endsWith(SUFFIX)).map((name) => name.slice(0, -SUFFIX.length));
  };
  const entryOf = async (key: string): Promise<StoreEntry> => {
    const bytes = await readFile(pathOf(key));
    try {
      return [key, deserialize(bytes)];
    } catch {
      // The journal counts it as damaged.
      return [key, null];
    }
  };
  const load = async (attemptsLeft: number): Promise<StoreEntry[]> => {
    try {
      return await Promise.all((await keys()).map(entryOf));
    } catch (error) {
      // Another process has just replaced some entries with their union.
      if ((error as NodeJS.ErrnoException).code === "ENOENT" && attemptsLeft > 0) return load(attemptsLeft - 1);
      throw error;
    }
  };
  return {
    load: () => load(10),
    async put(entries) {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      for (const [key, value] of entries) await writeFileAtomic(pathOf(key), serialize(value), { mode: 0o600 });
    },
    async remove(gone) {
      for (const key of gone) await rm(pathOf(key), { force: true });
    },
  };
}
