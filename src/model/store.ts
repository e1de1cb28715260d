export type StoreEntry = [key: string, value: unknown];

/** Where the engine keeps its index. Values are plain data and typed arrays. Other tabs or processes may share it. */
export interface Store {
  load(): Promise<StoreEntry[]>;
  /** If it is cut short, no entry is stored without those before it. */
  put(entries: StoreEntry[]): Promise<void>;
  remove(keys: string[]): Promise<void>;
}
