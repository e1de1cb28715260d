import { createEffect, createMemo, type JSX, on, Show } from "solid-js";
import type { EpochMs } from "../../basics/units.ts";
import type { HandoffJob, WrittenHandoff } from "../../engine/helper-api.ts";
import type { HandoffSource } from "../../handoff/document.ts";
import type { HandoffContent } from "../../handoff/shell/command.ts";
import { formatCountdown } from "../../meter/cache/expiry.ts";
import { createSecondsClock } from "../../state/clock.ts";
import { cancelHandoff, handoffJobOf, runHandoff, watchHandoffJob } from "../../state/handoff-job.ts";
import { reviewHandoff, reviewHref } from "../../state/handoffs.ts";
import { helperState } from "../../state/helper.ts";
import { Button } from "../ui/button.tsx";
import { download } from "../ui/download.ts";
import { Notice, Problem } from "../ui/notice.tsx";

function Progress(props: { since: EpochMs }): JSX.Element {
  const clock = createSecondsClock();
  return (
    <>
      <progress aria-label="Writing the handoff" />
      <span class="muted">{formatCountdown(clock() - props.since)}</span>
    </>
  );
}

function Unsaved(props: { written: WrittenHandoff }): JSX.Element {
  const keep = (): void => download("handoff.md", new Blob([props.written.text], { type: "text/markdown" }));
  return (
    <Notice tone="critical" alert actions={<Button label="Download it" onClick={keep} />}>
      The handoff was written, but could not be saved. {props.written.problem}
    </Notice>
  );
}

/** Has the helper write and save the handoff, then opens it. */
export default function OneClick(props: {
  source: HandoffSource;
  content: HandoffContent;
  isReady: boolean;
}): JSX.Element {
  const { session } = props.source;
  watchHandoffJob(session);
  const job = createMemo(() => handoffJobOf(session));
  const jobIf = <State extends HandoffJob["state"]>(state: State): Extract<HandoffJob, { state: State }> | undefined =>
    job()?.state === state ? (job() as Extract<HandoffJob, { state: State }>) : undefined;
  const written = (): WrittenHandoff | undefined => jobIf("written")?.written;
  const saved = (): WrittenHandoff | undefined => (written()?.problem ? undefined : written());
  createEffect(on(job, (_, before) => before?.state === "running" && saved() && reviewHandoff(saved()!)));
  const press = (): Promise<void> =>
    jobIf("running") ? cancelHandoff(session) : runHandoff(session, props.source.project, props.content);
  return (
    <>
      <Show when={helperState() === "connected" || jobIf("running")}>
        <div class="row">
          <Button
            class={jobIf("running") ? "" : "primary"}
            label={jobIf("running") ? "Cancel" : "document" in props.content ? "Save handoff" : "Write handoff"}
            disabled={!props.isReady && !jobIf("running")}
            // The second click of a double click would cancel what the first began.
            onClick={(event) => event.detail > 1 || press()}
          />
          <Show when={jobIf("running")}>{(running) => <Progress since={running().startedAt} />}</Show>
          <span class="muted" aria-live="polite">
            {jobIf("cancelled") ? "Cancelled. Nothing was saved." : ""}
          </span>
          <Show when={saved()}>{(file) => <a href={reviewHref(file())}>Open the last one</a>}</Show>
        </div>
      </Show>
      <Problem>{jobIf("failed")?.problem}</Problem>
      <Show when={written()?.problem}>
        <Unsaved written={written()!} />
      </Show>
    </>
  );
}
