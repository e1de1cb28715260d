import { type Accessor, createEffect, createMemo, createSignal, on, onCleanup } from "solid-js";
import { messageOf } from "../model/format.ts";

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
  let isAsking = false;
  const drain = async (): Promise<void> => {
    isAsking = true;
    for (let next = waiting; next; next = waiting) {
      waiting = null;
      const subject = subjectOf(next.input);
      const outcome = await ask(next.input).then(
        (value) => ({ value, problem: "" }),
        (error: unknown) => ({ problem: messageOf(error) }),
      );
      setAnswer({ subject, ...outcome });
    }
    isAsking = false;
  };
  createEffect(
    on(input, (current) => {
      waiting = { input: current };
      if (!isAsking) void drain();
    }),
  );
  onCleanup(() => (waiting = null));
  const current = createMemo(() => (answer()?.subject === subjectOf(input()) ? answer() : undefined));
  return { value: () => current()?.value, problem: () => current()?.problem ?? "" };
}
