import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";
import type { Store, StoreEntry } from "../../src/basics/storage.ts";
import { replaceFile } from "../files/replace-file.ts";

const SUFFIX = ".v8";
const CHECKED = " crc32";

const ifMissing =
  <T>(instead: () => T) =>
  (error: NodeJS.ErrnoException): T | Promise<never> =>
    error.code === "ENOENT" ? instead() : Promise.reject(error);

/** The checksum follows the value, where `deserialize` ignores it. The first release wrote none. */
const checksumOf = (bytes: Buffer): string => `${crc32(bytes).toString(16).padStart(8, "0")}${CHECKED}`;

function bytesOf(value: unknown): Buffer {
  const bytes = serialize(value);
  return Buffer.concat([bytes, Buffer.from(checksumOf(bytes))]);
}

function valueOf(bytes: Buffer): unknown {
  const end = Math.max(0, bytes.length - 8 - CHECKED.length);
  const checksum = bytes.toString("latin1", end);
  if (checksum.endsWith(CHECKED) && checksum !== checksumOf(bytes.subarray(0, end))) return null;
  try {
    return deserialize(bytes);
  } catch {
    return null;
  }
}

/** History as one file per entry. Node documents its serialization as safe to store: later versions read it. */
export function fileStore(folder: string): Store {
  const pathOf = (key: string): string => join(folder, key + SUFFIX);
  const names = (): Promise<string[]> => readdir(folder).catch(ifMissing(() => []));
  const store: Store = {
    keys: async () =>
      (await names()).filter((name) => name.endsWith(SUFFIX)).map((name) => name.slice(0, -SUFFIX.length)),
    get: (key) =>
      readFile(pathOf(key)).then(
        valueOf,
        ifMissing(() => undefined),
      ),
    async load() {
      const keys = await store.keys();
      const entries = await Promise.all(keys.map(async (key): Promise<StoreEntry> => [key, await store.get(key)]));
      if (entries.every(([, value]) => value !== undefined)) return entries;
      // Another process has just replaced some entries with their union.
      return String(await store.keys()) === String(keys) ? entries : store.load();
    },
    async put(key, value) {
      const write = async (): Promise<void> => replaceFile(pathOf(key), bytesOf(value), { mode: 0o600 });
      // Another process's `remove` may take the temporary file away.
      await write().catch(ifMissing(write));
    },
    async remove(keys) {
      // A save that was killed leaves a temporary file, with titles in it.
      const temporary = (await names()).filter((name) => name.includes(`${SUFFIX}.`));
      for (const name of [...keys.map((key) => key + SUFFIX), ...temporary])
        await rm(join(folder, name), { force: true });
    },
  };
  return store;
}
