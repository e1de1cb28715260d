// Loaded with the first screen: asks the browser to keep history, and stands aside when another tab forgets some.
import { createEffect, createMemo, createRoot } from "solid-js";
import { type Milliseconds, SECOND } from "../../model/units.ts";
import { engine } from "../engine.ts";
import { folders } from "../folders.ts";
import { isDemo } from "../page/mode.ts";

const NAME = "loadline-history-in-use";
/** A frozen tab doesn't answer. It reloads when it wakes. */
const PATIENCE: Milliseconds = 5 * SECOND;

const channel = new BroadcastChannel(NAME);
let release = (): void => {};

/** Every tab shares a lock while it may write history. */
function hold(): void {
  const released = new Promise<void>((resolve) => (release = resolve));
  void navigator.locks?.request(NAME, { mode: "shared" }, () => released);
}

async function standAside(): Promise<void> {
  try {
    await (await engine().history()).stop();
  } finally {
    release();
    // Queued behind the tab that is forgetting.
    await navigator.locks?.request(NAME, { mode: "shared" }, () => {});
    location.reload();
  }
}

/** Runs `work` once the other tabs have stopped writing. They reload after it, and so drop what it removed. */
export async function withOtherTabsStopped<T>(work: () => Promise<T>): Promise<T> {
  let working: Promise<T> | undefined;
  const start = (): Promise<T> => (working ??= work());
  release();
  const alone = navigator.locks?.request(NAME, { signal: AbortSignal.timeout(PATIENCE) }, start);
  // The request must be in the queue before the others hear of it.
  await navigator.locks?.query();
  channel.postMessage("stop");
  await alone?.catch(() => {});
  return start().finally(hold);
}

/** Whether the browser has promised not to clear history when the disk runs low. It may ask the user. */
export const askToPersist = async (): Promise<boolean> => (await navigator.storage?.persist?.()) ?? false;

if (!isDemo) {
  hold();
  channel.addEventListener("message", () => void standAside());
  createRoot(() => {
    const hasFolder = createMemo(() => Boolean(folders()?.length));
    createEffect(() => hasFolder() && void askToPersist());
  });
}
