// What the user has written and not yet saved. It holds conversation, so it has a store of its own, which no backup
// reads, and it soon expires.
import { clear, createStore, del, delMany, entries, get, set } from "idb-keyval";
import { type Accessor, createSignal } from "solid-js";
import * as v from "valibot";
import { DAY, HOUR, type Milliseconds } from "../basics/units.ts";
import { isDemo } from "./route.ts";
import { setStorageFailed } from "./stored.ts";

const VERSION = 1;
const LIFETIME: Milliseconds = 3 * DAY;
const StoredDraft = v.object({ version: v.number(), session: v.string(), changedAt: v.number(), value: v.unknown() });
type StoredDraft = v.InferOutput<typeof StoredDraft>;

export interface Draft<T> {
  /** Null if there is none, and undefined until the store has answered. */
  value: Accessor<T | null | undefined>;
  /** `stored` is what may be kept on disk, if that is less. */
  keep(session: string, value: T, stored?: T): void;
  discard(): void;
}

const store = createStore("loadline-drafts", "drafts");
/** Each draft that this tab has opened, and how to read it again. */
const opened = new Map<string, { draft: Draft<unknown>; reread(): Promise<void> }>();
let channel: BroadcastChannel | undefined;

const isCurrent = (entry: unknown): entry is StoredDraft =>
  v.is(StoredDraft, entry) && Math.abs(Date.now() - entry.changedAt) < LIFETIME;
const reread = (keys: string[]): void => keys.forEach((key) => void opened.get(key)?.reread());
const notifyOtherTabs = (keys: string[]): void => channel?.postMessage(keys);

function open<T>(key: string, schema: v.GenericSchema<unknown, T>): { draft: Draft<T>; reread(): Promise<void> } {
  const [value, setValue] = createSignal<T | null | undefined>(isDemo ? null : undefined);
  let [writes, isNewer] = [0, false];
  const write = (next: T | null, put: () => Promise<void>): void => {
    writes += 1;
    setValue(() => next);
    if (!isDemo && !isNewer)
      put().then(
        () => notifyOtherTabs([key]),
        () => setStorageFailed(true),
      );
  };
  return {
    draft: {
      value,
      keep: (session, next, stored = next) =>
        write(next, () => set(key, { version: VERSION, session, changedAt: Date.now(), value: stored }, store)),
      discard: () => write(null, () => del(key, store)),
    },
    async reread() {
      const before = writes;
      const entry: unknown = await get(key, store).catch(() => null);
      isNewer = isCurrent(entry) && entry.version > VERSION;
      const parsed = isCurrent(entry) && !isNewer ? v.safeParse(schema, entry.value) : null;
      if (writes === before) setValue(() => (parsed?.success ? parsed.output : null));
    },
  };
}

/** A draft outlives the screen and the page, and every tab sees the same one. */
export function draftAt<T>(key: string, schema: v.GenericSchema<unknown, T>): Draft<T> {
  if (!opened.has(key)) {
    opened.set(key, open(key, schema));
    if (!isDemo) reread([key]);
  }
  return opened.get(key)!.draft as Draft<T>;
}

async function removeDrafts(isGone: (entry: StoredDraft) => boolean): Promise<void> {
  const all = await entries<string, unknown>(store);
  const keys = all.filter(([, entry]) => !isCurrent(entry) || isGone(entry)).map(([key]) => key);
  if (keys.length === 0) return;
  await delMany(keys, store);
  reread(keys);
  notifyOtherTabs(keys);
}

export const forgetDraftsOf = (sessions: string[]): Promise<void> =>
  removeDrafts(({ session }) => sessions.includes(session));

export const forgetEveryDraft = (): Promise<void> => clear(store);

export function startDrafts(): void {
  channel = new BroadcastChannel("loadline-drafts");
  channel.addEventListener("message", ({ data }) => reread(data));
  const removeExpired = (): void => void removeDrafts(() => false).catch(() => undefined);
  removeExpired();
  setInterval(removeExpired, HOUR);
}
