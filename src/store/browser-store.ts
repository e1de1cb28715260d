import { createStore, delMany, entries, setMany } from "idb-keyval";
import type { Store } from "../model/store.ts";

/** History in IndexedDB. One `put` is one transaction. */
export function browserStore(): Store {
  const store = createStore("loadline-history", "entries");
  return {
    load: () => entries<string, unknown>(store),
    put: (fresh) => setMany(fresh, store),
    remove: (keys) => delMany(keys, store),
  };
}
