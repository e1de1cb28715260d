// Reactive parts that screens share: memos, the latest answer of a worker, and listeners and timers that end with them.
import { type Accessor, createEffect, createMemo, createRoot, createSignal, on, onCleanup } from "solid-js";
import type { Milliseconds, Timer } from "../basics/units.ts";
import { WorkerStopped } from "../engine/worker-bridge.ts";
import { messageOf } from "../text/format.ts";
import { engine } from "./engine.ts";

/** A memo for the whole page, which is made when it is first read. */
export function sharedMemo<T>(compute: (last?: T) => T, equals?: (a: T, b: T) => boolean): Accessor<T> {
  let memo: Accessor<T> | undefined;
  return () => (memo ??= createRoot(() => createMemo(compute, undefined, equals && { equals })))();
}

/** When the input changes faster than answers come, this much is left between questions. */
const BUSY_GAP = 50;

export interface Latest<T> {
  /** Undefined until the first answer for the current subject. */
  value: Accessor<T | undefined>;
  /** Why the last question failed. */
  problem: Accessor<string | null>;
}

/**
 * Asks a worker again whenever `input` changes, one question at a time, and keeps the last answer on show meanwhile.
 * When `subjectOf` changes, as from one session to another, the old answer is dropped at once.
 */
export function createLatest<Input, T>(
  input: Accessor<Input>,
  ask: (input: Input) => Promise<T>,
  subjectOf: (input: Input) => unknown = () => null,
): Latest<T> {
  const [answer, setAnswer] = createSignal<{ subject: unknown; value?: T; problem?: string }>();
  let waiting: { input: Input } | null = null;
  let isAsking = false;
  const drain = async (): Promise<void> => {
    isAsking = true;
    for (let next = waiting; next; next = waiting) {
      waiting = null;
      const subject = subjectOf(next.input);
      try {
        setAnswer({ subject, value: await ask(next.input) });
      } catch (error) {
        // After a restart the question is asked again at once.
        if (!(error instanceof WorkerStopped && waiting)) setAnswer({ subject, problem: messageOf(error) });
      }
      if (isSameSubjectWaiting(subject)) await new Promise((resolve) => setTimeout(resolve, BUSY_GAP));
    }
    isAsking = false;
  };
  const isSameSubjectWaiting = (subject: unknown): boolean => waiting !== null && subjectOf(waiting.input) === subject;
  createEffect(
    on([input, engine], ([current]) => {
      waiting = { input: current };
      if (!isAsking) void drain();
    }),
  );
  onCleanup(() => (waiting = null));
  const current = createMemo(() => (answer()?.subject === subjectOf(input()) ? answer() : undefined));
  return { value: () => current()?.value, problem: () => current()?.problem ?? null };
}

/** The same object for as long as its JSON is the same. */
export const createSteady = <T>(valueOf: Accessor<T>): Accessor<T> =>
  createMemo(valueOf, undefined, { equals: (a, b) => JSON.stringify(a) === JSON.stringify(b) });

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
