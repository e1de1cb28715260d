import FolderOpen from "lucide-solid/icons/folder-open";
import { createMemo, For, type JSX, onCleanup, Show } from "solid-js";
import type { SessionSummary } from "../../basics/session.ts";
import { HANDOFF_FOLDER } from "../../handoff/file-name.ts";
import { followedSession, handoffLinks } from "../../state/attention.ts";
import { createDigester } from "../../state/digester.ts";
import {
  type HandoffAddress,
  openHandoffFile,
  openProblem,
  setOpenProblem,
  showFinished,
  system,
} from "../../state/handoffs.ts";
import { isDemo, route } from "../../state/route.ts";
import SavedHandoffs from "../helper/saved-handoffs.tsx";
import { Button, FileButton } from "../ui/button.tsx";
import { Card, Empty } from "../ui/card.tsx";
import { createFirstFew } from "../ui/lists.tsx";
import { Problem } from "../ui/notice.tsx";
import { createTask } from "../ui/task.tsx";
import { LinkSummary } from "./link-notice.tsx";
import { HandoffReview } from "./review.tsx";
import "./handoff.css";

const SHOWN_AT_FIRST = 20;

const HIDDEN_FOLDERS = { mac: "⌘⇧. shows hidden folders.", linux: "Ctrl+H shows hidden folders.", windows: "" };

function DemoHandoff(props: { session: SessionSummary }): JSX.Element {
  const [digestOf, task] = [createDigester(), createTask()];
  const show = (): Promise<void> => task.run("build", "", () => digestOf(props.session, {}).then(showFinished));
  return (
    <>
      <div>
        <Button class="primary" label="See a finished handoff" onClick={show} />
      </div>
      <task.Outcome />
    </>
  );
}

/** A saved handoff lies in the project, where the page has no grant. The page as a whole takes a dropped one. */
function OpenHandoff(): JSX.Element {
  return (
    <div class="row">
      <FileButton icon={FolderOpen} label="Open a handoff" accept=".md,text/markdown" onPick={openHandoffFile} />
      <p class="muted small">
        They are in your project's <code>{HANDOFF_FOLDER}</code>. {HIDDEN_FOLDERS[system]}
      </p>
    </div>
  );
}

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
