import { createMemo, For, type JSX, onCleanup, Show } from "solid-js";
import { followedSession } from "../../state/attention.ts";
import { openProblem, type HandoffAddress, setOpenProblem } from "../../state/handoffs.ts";
import { isDemo, route } from "../../state/route.ts";
import { handoffLinks } from "../../state/session-links.ts";
import SavedHandoffs from "../helper/saved-handoffs.tsx";
import { Card, Empty } from "../ui/card.tsx";
import { createFirstFew } from "../ui/first-few.tsx";
import { Problem } from "../ui/notice.tsx";
import { DemoHandoff } from "./demo-handoff.tsx";
import { LinkSummary } from "./link-notice.tsx";
import { OpenHandoff } from "./open-handoff.tsx";
import { HandoffReview } from "./review.tsx";
import "./handoff.css";

const SHOWN_AT_FIRST = 20;

function Continued(): JSX.Element {
  const shown = createFirstFew(handoffLinks, SHOWN_AT_FIRST);
  const nothingYet = (
    <Empty title="No handoff has been continued yet">
      <p>
        Choose Hand off on <a href="#/">a session</a>, or type <code>/handoff</code> with the plugin on. Once the new
        session starts, the two are linked here.
      </p>
    </Empty>
  );
  return (
    <Card
      title="Continued"
      note="Savings are estimates at list prices, against doing the same work in the old session."
    >
      <Show when={handoffLinks().length > 0} fallback={nothingYet}>
        <ul class="plain-list handoff-links">
          <For each={shown.items()}>
            {(link) => (
              <li>
                <LinkSummary link={link} />
              </li>
            )}
          </For>
        </ul>
      </Show>
      <shown.More />
    </Card>
  );
}

function Lists(): JSX.Element {
  onCleanup(() => setOpenProblem(null));
  return (
    <>
      <h1>Handoffs</h1>
      <Problem>{openProblem()}</Problem>
      <Show when={isDemo && followedSession()}>{(session) => <DemoHandoff session={session()} />}</Show>
      <SavedHandoffs />
      <OpenHandoff />
      <Continued />
    </>
  );
}

export default function HandoffsPage(): JSX.Element {
  const place = createMemo((): HandoffAddress | null => {
    const [project, fileName, hash] = ["project", "file", "hash"].map((key) => route().query.get(key) ?? "");
    return fileName ? { project: project!, fileName, hash } : null;
  });
  return (
    <Show keyed when={place()} fallback={<Lists />}>
      {(opened) => <HandoffReview place={opened} />}
    </Show>
  );
}
