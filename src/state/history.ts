// Backing up, restoring and forgetting history, and keeping other tabs and the helper in step with that.
import { type Accessor, createEffect, createMemo, createSignal, on } from "solid-js";
import * as v from "valibot";
import { type Milliseconds, MINUTE, SECOND } from "../basics/units.ts";
import type { HistoryApi, PageSettings, Restored } from "../browser/history-api.ts";
import { addPendingEverything, addPendingProject, sendPending } from "../browser/pending-forgets.ts";
import type { StoredSettings } from "../history/backup/format.ts";
import { messageOf } from "../text/format.ts";
import { forgetChoicesFor } from "./attention.ts";
import { now } from "./clock.ts";
import { forgetDraftsOf, forgetEveryDraft } from "./drafts.ts";
import { askHistory, engine, indexStatus } from "./engine.ts";
import { folderLabels, folders, grantsLoaded, removeEveryGrant } from "./folders.ts";
import { askHelper, helperSecret, helperState } from "./helper.ts";
import { startOtherTabs, updateOtherTabs, withOtherTabsStopped } from "./other-tabs.ts";
import { changeSettings, historySettings, settings } from "./settings.ts";
import { createStored, storeAll, storedItems } from "./stored.ts";

export type { ExportFormat } from "../browser/history-api.ts";

/** Sessions' contents can wait until the page has long been up. */
const FIRST_CONTENTS: Milliseconds = 3 * MINUTE;

export const pageSettings = (): PageSettings => ({ settings: historySettings(), labels: folderLabels() });

/** Changes when history does: at most once in `gap`, and not while the page is hidden. */
export function createHistoryRevision(gap: Milliseconds = SECOND): Accessor<unknown> {
  const [isResting, setResting] = createSignal(false);
  // The clock ticks when the page is shown or hidden.
  const isHidden = createMemo(on(now, () => document.hidden));
  const current = createMemo(on([createMemo(() => indexStatus().revision), engine], (both) => [...both]));
  const revision = createMemo((last) => (isResting() || isHidden() ? last : current()));
  const rest = (): void => {
    setResting(true);
    setTimeout(setResting, gap, false);
  };
  createEffect(on(revision, rest, { defer: true }));
  return revision;
}

/** Keeps a request under the helper's limit. */
const KEYS_AT_ONCE = 200_000;

/** Rejects only if the helper is there and fails. One that is stopped is asked again when it next connects. */
async function tryHelper(send: (secret: string) => Promise<unknown>): Promise<void> {
  const secret = helperSecret();
  if (!secret) return;
  await send(secret).catch((error: unknown) => {
    if (helperState() === "connected")
      throw new Error(`The helper still has it. ${messageOf(error)}`, { cause: error });
  });
}

const sendPendingTo = (secret: string): Promise<string | null> =>
  sendPending(secret, askHelper, () => grantsLoaded().then(() => engine().heldSessions()));

async function shareForgotten(): Promise<void> {
  if (helperState() !== "connected") return;
  await tryHelper(async (secret) => {
    const problem = await sendPendingTo(secret);
    const { counts, before } = await engine().forgotten();
    while (counts.length > 0) await askHelper("forget", { counts: counts.splice(0, KEYS_AT_ONCE), before });
    if (problem !== null) throw new Error(problem);
  });
}

/** Whether the browser has promised not to clear history when the disk runs low. It may ask the user. */
export const askToPersist = async (): Promise<boolean> => (await navigator.storage?.persist?.()) ?? false;

async function keepContents(): Promise<void> {
  setTimeout(keepContents, await askHistory("readSomeContents").catch(() => FIRST_CONTENTS));
}

export function startHistory(): void {
  startOtherTabs();
  setTimeout(keepContents, FIRST_CONTENTS);
  const hasFolder = createMemo(() => Boolean(folders()?.length));
  createEffect(() => hasFolder() && void askToPersist());
  createEffect(on([helperState, helperSecret], () => void shareForgotten().catch(() => undefined)));
}

/** Names this browser in its backups. It stays out of their settings, so that no other browser takes it on. */
const ORIGIN = "origin";
const [origin, setOrigin] = createStored<string | null>(ORIGIN, v.string(), null);

function ownOrigin(): string {
  if (!origin()) setOrigin(crypto.randomUUID());
  return origin()!;
}

const ownSettings = (): StoredSettings => new Map(storedItems().filter(([name]) => name !== ORIGIN));

export const backUp = (): Promise<Blob> => askHistory("backUp", ownSettings(), ownOrigin());

/** Rejects with the reason, and changes nothing, if the file is not a sound backup. */
export async function restore(file: Blob): Promise<Restored> {
  const restored = await askHistory("restore", file, ownSettings(), ownOrigin());
  restored.settings.delete(ORIGIN);
  storeAll(restored.settings);
  void askToPersist();
  updateOtherTabs();
  void shareForgotten().catch(() => undefined);
  return restored;
}

async function forgetWindowsOf(sessions: string[]): Promise<void> {
  const windows = Object.entries(settings().windowBySession);
  const kept = windows.filter(([id]) => !sessions.includes(id));
  if (kept.length < windows.length) await changeSettings({ windowBySession: Object.fromEntries(kept) });
}

/** Rejects with what is not forgotten yet, and why. */
export async function forget(what: Parameters<HistoryApi["forget"]>[0]): Promise<void> {
  const sessions = await askHistory("forget", what).finally(() => "project" in what && addPendingProject(what.project));
  forgetChoicesFor(new Set(sessions));
  await Promise.all([forgetDraftsOf(sessions), forgetWindowsOf(sessions)]);
  updateOtherTabs();
  await shareForgotten();
}

/** Removes history, drafts, grants, settings and the helper's secret, and starts the page afresh. */
export function forgetEverything(): Promise<void> {
  return withOtherTabsStopped(async () => {
    await askHistory("erase");
    await addPendingEverything(helperSecret());
    await Promise.all([removeEveryGrant(), forgetEveryDraft()]);
    // An alert, since the reload below would take a notice away.
    await tryHelper(sendPendingTo).catch((error: unknown) =>
      alert(`This browser's history is gone. ${messageOf(error)}`),
    );
    // Another app may share this origin.
    for (const key of Object.keys(localStorage)) if (/^loadline[:-]/.test(key)) localStorage.removeItem(key);
    location.replace(location.pathname);
  });
}
