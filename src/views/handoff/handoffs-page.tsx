import { createSignal, For, type JSX, onCleanup, Show } from "solid-js";
import { handoffLinks } from "../../state/handoff/links.ts";
import { openedHandoff, openProblem, setOpenedHandoff, setOpenProblem } from "../../state/handoff/opened-file.ts";
import SavedHandoffs from "../helper/saved-handoffs.tsx";
import { Card, Empty } from "../ui/card.tsx";
import { Problem } from "../ui/notice.tsx";
import { LinkSummary } from "./link-notice.tsx";
import { OpenHandoff } from "./open-handoff.tsx";
import { HandoffReview } from "./review.tsx";
import "./handoff.css";

const LINKS_AT_A_TIME = 20;

function Continued(): JSX.Element {
  const [shown, setShown] = createSignal(LINKS_AT_A_TIME);
  const nothingYet = (
    <Empty title="No handoff has been continued yet">
      <p>
        Choose Hand off on <a href="#/">a session</a>. Once the new session starts, the two are linked here.
      </p>
    </Empty>
  );
  return (
    <Card
      title="Continued"
      note="Savings are estimates at list prices, against doing the same work in the old session."
    >
      <Show when={handoffLinks().length > 0} fallback={nothingYet}>
        <ul class="handoff-links">
          <For each={handoffLinks().slice(0, shown())}>
            {(link) => (
              <li>
                <LinkSummary link={link} />
              </li>
            )}
          </For>
        </ul>
      </Show>
      <Show when={handoffLinks().length > shown()}>
        <button type="button" class="button" onClick={() => setShown(shown() + LINKS_AT_A_TIME)}>
          Show more
        </button>
      </Show>
    </Card>
  );
}

export default function HandoffsPage(): JSX.Element {
  onCleanup(() => setOpenProblem(""));
  return (
    <>
      <h1>Handoffs</h1>
      <Problem>{openProblem()}</Problem>
      <Show keyed when={openedHandoff()}>
        {(opened) => <HandoffReview {...opened} onClose={() => setOpenedHandoff(null)} />}
      </Show>
      <SavedHandoffs />
      <OpenHandoff />
      <Continued />
    </>
  );
}
