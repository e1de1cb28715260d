import { type Accessor, createEffect, createMemo, createSignal, on, onCleanup } from "solid-js";
import { messageOf } from "../display/format.ts";
import { engine } from "./engine.ts";

/** When the input changes faster than answers come, this much is left between questions. */
const BUSY_GAP = 50;

export interface Latest<T> {
  /** Undefined until the first answer for the current subject. */
  value: Accessor<T | undefined>;
  /** Why the last question failed, or "". */
  problem: Accessor<string>;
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
  const [answer, setAnswer] = createSignal<{ subject: unknown; value?: T; problem: string }>();
  let waiting: { input: Input } | null = null;
  let asking: object | null = null;
  const isSameSubjectWaiting = (subject: unknown): boolean => waiting !== null && subjectOf(waiting.input) === subject;
  const drain = async (): Promise<void> => {
    const turn = (asking = {});
    for (let next = waiting; next; next = waiting) {
      waiting = null;
      const subject = subjectOf(next.input);
      const outcome = await ask(next.input).then(
        (value) => ({ value, problem: "" }),
        (error: unknown) => ({ problem: messageOf(error) }),
      );
      if (asking !== turn) return;
      setAnswer({ subject, ...outcome });
      if (isSameSubjectWaiting(subject)) await new Promise((resolve) => setTimeout(resolve, BUSY_GAP));
      if (asking !== turn) return;
    }
    asking = null;
  };
  createEffect(
    on([input, engine], ([current, worker], before) => {
      waiting = { input: current };
      // A question to an engine that has since been restarted is never answered.
      if (!asking || worker !== before?.[1]) void drain();
    }),
  );
  onCleanup(() => (waiting = null));
  const current = createMemo(() => (answer()?.subject === subjectOf(input()) ? answer() : undefined));
  return { value: () => current()?.value, problem: () => current()?.problem ?? "" };
}
