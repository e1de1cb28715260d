import { createSignal, type JSX, Show } from "solid-js";
import { messageOf } from "../../display/format.ts";
import { Notice } from "../ui/notice.tsx";

export interface Task {
  /** The name of what is running, or "". */
  running(): string;
  /** `work` resolves to what to tell the user, if anything. `failure` goes before the reason why it failed. */
  run(name: string, failure: string, work: () => Promise<string | void>): Promise<void>;
  Outcome(): JSX.Element;
}

/** One slow action at a time, and how the last one ended. */
export function createTask(): Task {
  const [running, setRunning] = createSignal("");
  const [outcome, setOutcome] = createSignal({ done: "", problem: "" });
  return {
    running,
    async run(name, failure, work) {
      if (running()) return;
      setRunning(name);
      setOutcome({ done: "", problem: "" });
      setOutcome(
        await work().then(
          (done) => ({ done: done ?? "", problem: "" }),
          (error: unknown) => ({ done: "", problem: `${failure} ${messageOf(error)}` }),
        ),
      );
      setRunning("");
    },
    Outcome: () => (
      <Show when={outcome().problem || outcome().done}>
        {(text) => (
          <Notice tone={outcome().problem ? "critical" : "good"} alert>
            {text()}
          </Notice>
        )}
      </Show>
    ),
  };
}
