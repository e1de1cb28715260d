// Listeners and timers that end with the component that made them.
import { onCleanup } from "solid-js";
import type { Milliseconds, Timer } from "../../basics/units.ts";

/** For `addEventListener`. */
export function createCleanupSignal(): AbortSignal {
  const controller = new AbortController();
  onCleanup(() => controller.abort());
  return controller.signal;
}

/** One timer: starting it again puts off what was waiting. */
export function createTimer(): { start(act: () => unknown, delay?: Milliseconds): void; cancel(): void } {
  let timer: Timer;
  const cancel = (): void => clearTimeout(timer);
  onCleanup(cancel);
  return { cancel, start: (act, delay) => void (cancel(), (timer = setTimeout(act, delay))) };
}
