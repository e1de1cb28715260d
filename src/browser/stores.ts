import { clear, createStore, del, delMany, entries, get, keys, set, values } from "idb-keyval";
import type { Store } from "../basics/storage.ts";
import type { SourceRef } from "./open-source.ts";

/** History in IndexedDB. */
export function browserStore(): Store {
  const store = createStore("loadline-history", "entries");
  return {
    keys: () => keys<string>(store),
    get: (key) => get(key, store),
    load: () => entries<string, unknown>(store),
    put: (key, value) => set(key, value, store),
    remove: (gone) => delMany(gone, store),
  };
}

export interface GrantedFolder {
  id: string;
  name: string;
  source: SourceRef;
}

const VERSION = 1;
const store = createStore("loadline-folders", "folders");

/** None if storage is blocked. */
export async function loadGrantedFolders(): Promise<GrantedFolder[]> {
  const stored = await values<GrantedFolder & { version: number }>(store).catch(() => []);
  return stored.filter((folder) => folder?.version === VERSION).map(({ id, name, source }) => ({ id, name, source }));
}

export const saveGrantedFolder = (folder: GrantedFolder): Promise<void> =>
  set(folder.id, { ...folder, version: VERSION }, store);
export const deleteGrantedFolder = (id: string): Promise<void> => del(id, store);
export const clearGrantedFolders = (): Promise<void> => clear(store);
