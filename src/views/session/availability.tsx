import { type JSX, Match, Switch } from "solid-js";
import type { SessionSummary } from "../../basics/session.ts";
import type { Liveness } from "../../session/tool-calls.ts";
import { now } from "../../state/clock.ts";
import type { Latest } from "../../state/reactive.ts";
import { sessionHref } from "../../state/route.ts";
import { activityNow, isInReach } from "../../state/session.ts";
import { Empty } from "../ui/card.tsx";
import { Problem } from "../ui/notice.tsx";

/** An idle session has no use for the time, so its views are not asked again as that passes. */
export function livenessOf(session: SessionSummary): Liveness {
  const isActive = activityNow(session) !== "idle";
  return { isActive, now: isActive ? now() : 0 };
}

export function ReadProblem(props: { problem: string }): JSX.Element {
  return <Problem>{`The session could not be read. Reload the page to try again. ${props.problem}`}</Problem>;
}

/** Says why a view of the transcript has nothing to show. `children` is for a transcript that is there, and empty. */
export function WhyEmpty(props: {
  session: SessionSummary;
  isRead: Latest<boolean>;
  isLoading: boolean;
  children: JSX.Element;
}): JSX.Element {
  return (
    <Switch fallback={props.children}>
      <Match when={props.session.transcriptGone}>
        <Empty title="The transcript is gone">
          <p>
            Claude Code deletes transcripts after 30 days, unless <code>cleanupPeriodDays</code> in its settings says
            otherwise. History keeps the <a href={sessionHref(props.session.id)}>figures</a>.
          </p>
        </Empty>
      </Match>
      <Match when={props.isRead.problem()}>{(problem) => <ReadProblem problem={problem()} />}</Match>
      <Match when={props.isRead.value() === false || (!props.isLoading && !isInReach(props.session))}>
        <Empty title="The transcript is out of reach">Connect its folder again to read it.</Empty>
      </Match>
      <Match when={props.isLoading}>
        <Empty title="Reading the transcript…" />
      </Match>
    </Switch>
  );
}
