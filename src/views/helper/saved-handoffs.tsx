import { createSignal, For, type JSX, Match, Switch } from "solid-js";
import { projectNameOf } from "../../basics/project.ts";
import type { ListedHandoff } from "../../engine/helper-api.ts";
import { reviewHref } from "../../state/handoffs.ts";
import { askHelper, helperProblem, helperState, watchHelper } from "../../state/helper.ts";
import { createCleanupSignal, createLatest } from "../../state/reactive.ts";
import { formatMoment } from "../../text/format.ts";
import { Card, Empty } from "../ui/card.tsx";
import { createFirstFew } from "../ui/lists.tsx";
import { Problem } from "../ui/notice.tsx";
import "./helper.css";

const SHOWN_AT_FIRST = 10;

function Rows(props: { handoffs: ListedHandoff[] }): JSX.Element {
  const shown = createFirstFew(() => props.handoffs, SHOWN_AT_FIRST);
  return (
    <>
      <ul class="plain-list saved-handoffs">
        <For each={shown.items()}>
          {(handoff) => (
            <li>
              <a title={handoff.fileName} href={reviewHref(handoff)}>
                <strong>{handoff.title}</strong>
                <span class="muted small">
                  {projectNameOf(handoff.project)} · {formatMoment(handoff.modifiedAt)}
                </span>
              </a>
            </li>
          )}
        </For>
      </ul>
      <shown.More />
    </>
  );
}

function List(): JSX.Element {
  // A command that was pasted meanwhile may have saved one.
  const [returns, setReturns] = createSignal(0);
  addEventListener("focus", () => setReturns(returns() + 1), { signal: createCleanupSignal() });
  const { value, problem } = createLatest(returns, () => askHelper("listHandoffs", {}));
  return (
    <Card title="Saved">
      <Switch fallback={<Empty title="Looking in your projects…" />}>
        <Match when={problem()}>
          <Problem>{problem()}</Problem>
        </Match>
        <Match when={value()?.length === 0}>
          <Empty title="No handoff was found in your sessions' folders">
            <p>
              Choose Hand off on <a href="#/">a session</a>.
            </p>
          </Empty>
        </Match>
        <Match when={value()}>{(handoffs) => <Rows handoffs={handoffs()} />}</Match>
      </Switch>
    </Card>
  );
}

/** Saved handoffs lie outside the granted folder, so only the helper can list them. */
export default function SavedHandoffs(): JSX.Element {
  watchHelper();
  return (
    <Switch>
      <Match when={helperState() === "connected"}>
        <List />
      </Match>
      <Match when={helperState() !== "absent"}>
        <p class="muted small">Saved handoffs are listed here by the helper. {helperProblem()}</p>
      </Match>
    </Switch>
  );
}
