import Download from "lucide-solid/icons/download";
import Ellipsis from "lucide-solid/icons/ellipsis";
import Pin from "lucide-solid/icons/pin";
import { type JSX, Show } from "solid-js";
import { type SessionSummary, titleOf, workingFolderOf } from "../../basics/session.ts";
import { plainText } from "../../basics/text.ts";
import { isPlainId, resumeCommand } from "../../handoff/continue.ts";
import { reportFileName } from "../../session/labels.ts";
import { pinned, togglePin } from "../../state/attention.ts";
import { writeReport } from "../../state/details.ts";
import { continueChoiceFor } from "../../state/handoffs.ts";
import { readingOf } from "../../state/session.ts";
import { settings } from "../../state/settings.ts";
import { HandOffButton } from "../advice/advice.tsx";
import { projectAndBranchOf } from "../meter/meter-text.ts";
import { Meter } from "../meter/meter.tsx";
import { CacheStake, Doing } from "../now/row-parts.tsx";
import { Button } from "../ui/button.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { download } from "../ui/download.ts";
import { createTask } from "../ui/task.tsx";
import { Menu } from "./menu.tsx";

async function exportReport(session: SessionSummary): Promise<void> {
  const report = await writeReport({ session, window: readingOf(session).window, zones: settings(), now: Date.now() });
  download(reportFileName(session.id), new Blob([report], { type: "text/markdown;charset=utf-8" }));
}

export function SessionHeader(props: { session: SessionSummary }): JSX.Element {
  const task = createTask();
  const isPinned = (): boolean => pinned() === props.session.id;
  const folder = (): string => workingFolderOf(props.session);
  return (
    <>
      <div class="session-header">
        <div class="session-title">
          <h1 class="truncate" dir="auto" title={titleOf(props.session)}>
            {titleOf(props.session)}
          </h1>
          <p class="muted small">
            <span class="truncate" title={plainText(folder())}>
              {projectAndBranchOf(props.session)}
            </span>
            <Show when={!props.session.transcriptGone} fallback={<span class="badge">Transcript deleted</span>}>
              <Doing session={props.session} />
            </Show>
            <CacheStake session={props.session} />
          </p>
        </div>
        <Meter session={props.session} compact />
        <HandOffButton session={props.session} />
        <Menu label="More actions" icon={Ellipsis}>
          <Button
            class="quiet"
            icon={Pin}
            label={isPinned() ? "Unpin from Now" : "Pin to Now"}
            onClick={() => togglePin(props.session.id)}
          />
          <Button
            class="quiet"
            icon={Download}
            label={task.running() ? "Writing…" : "Export report"}
            disabled={!props.session.totals}
            aria-busy={task.running() !== null}
            onClick={() =>
              task.run("report", "The report could not be written. Try again.", () => exportReport(props.session))
            }
          />
          <CopyButton class="quiet" text={props.session.id}>
            Copy session id
          </CopyButton>
          <Show when={isPlainId(props.session.id) && !props.session.transcriptGone}>
            <CopyButton
              class="quiet"
              text={resumeCommand(props.session.id, folder(), continueChoiceFor(folder()).shell)}
            >
              Copy resume command
            </CopyButton>
          </Show>
        </Menu>
      </div>
      <task.Outcome />
    </>
  );
}
