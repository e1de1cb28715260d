import { type JSX, Match, Switch } from "solid-js";
import type { Latest } from "../../../state/latest.ts";
import { Empty } from "../../ui/card.tsx";
import { Notice } from "../../ui/notice.tsx";

/** Shows its children once the session worker has answered. */
export function Awaited(props: { answer: Latest<unknown>; children: JSX.Element }): JSX.Element {
  return (
    <Switch fallback={<Empty title="Reading the session…" />}>
      <Match when={props.answer.problem()}>
        <Notice tone="critical" alert>
          The session could not be read: {props.answer.problem()} It is tried again when the session changes, or when
          you reload.
        </Notice>
      </Match>
      <Match when={props.answer.value() !== undefined}>{props.children}</Match>
    </Switch>
  );
}
