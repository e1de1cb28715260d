import type { Store, StoreEntry } from "../model/store.ts";

/** A store that forgets, for the demo and for tests. */
export class MemoryStore implements Store {
  readonly entries = new Map<string, unknown>();

  async load(): Promise<StoreEntry[]> {
    return structuredClone([...this.entries]);
  }

  async put(entries: StoreEntry[]): Promise<void> {
    for (const [key, value] of entries) this.entries.set(key, structuredClone(value));
  }

  async remove(keys: string[]): Promise<void> {
    for (const key of keys) this.entries.delete(key);
  }
}
