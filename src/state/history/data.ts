// Backup, restore and forgetting: history in the worker, together with what the page stores.
import * as v from "valibot";
import type { HistoryApi, Restored } from "../../../workers/history-api.ts";
import type { StoredSettings } from "../../history/backup/format.ts";
import { removeEveryGrant } from "../folders.ts";
import { forgetInHelper } from "../helper/forget.ts";
import { createStored, setStorageFailed, STORED_PREFIX } from "../settings/stored.ts";
import { historyApi } from "./api.ts";
import { askToPersist, withOtherTabsStopped } from "./keeping.ts";

/** Names this browser in its backups. It stays out of their settings, so that no other browser takes it on. */
const ORIGIN = "origin";
const [origin, setOrigin] = createStored(ORIGIN, v.string(), "");
const Stored = v.pipe(v.string(), v.parseJson(), v.object({ version: v.number(), value: v.optional(v.unknown()) }));

function ownOrigin(): string {
  if (!origin()) setOrigin(crypto.randomUUID());
  return origin();
}

function storedSettings(): StoredSettings {
  const settings: StoredSettings = new Map();
  for (const key of Object.keys(localStorage).toSorted()) {
    const stored = v.safeParse(Stored, localStorage.getItem(key));
    if (key.startsWith(STORED_PREFIX) && stored.success) settings.set(key.slice(STORED_PREFIX.length), stored.output);
  }
  settings.delete(ORIGIN);
  return settings;
}

export const backUp = async (): Promise<Blob> => (await historyApi()).backUp(storedSettings(), ownOrigin());

/** Rejects with the reason, and changes nothing, if the file is not a sound backup. */
export async function restore(file: Blob): Promise<Restored> {
  const restored = await (await historyApi()).restore(file, storedSettings(), ownOrigin());
  restored.settings.delete(ORIGIN);
  try {
    for (const [name, setting] of restored.settings)
      localStorage.setItem(STORED_PREFIX + name, JSON.stringify(setting));
  } catch {
    setStorageFailed(true);
  }
  // The browser tells only the other tabs.
  dispatchEvent(new StorageEvent("storage", { key: null }));
  void askToPersist();
  return restored;
}

/** Resolves to what is not forgotten yet and why, or "". */
export const forget = (what: Parameters<HistoryApi["forget"]>[0]): Promise<string> =>
  withOtherTabsStopped(async () => {
    const { sessions, problem } = await (await historyApi()).forget(what);
    return [problem, await forgetInHelper(sessions)].filter(Boolean).join(" ");
  });

/** Removes history, grants, settings and the helper's secret, and starts the page afresh. */
export async function forgetEverything(): Promise<void> {
  await withOtherTabsStopped(async () => {
    await (await historyApi()).erase();
    await removeEveryGrant();
    const left = await forgetInHelper("everything");
    // The page is about to go, and a notice with it.
    if (left) alert(`This browser's history is gone. ${left}`);
    // Another app may share this origin.
    for (const key of Object.keys(localStorage)) if (/^loadline[:-]/.test(key)) localStorage.removeItem(key);
  });
  location.replace(location.pathname);
}
