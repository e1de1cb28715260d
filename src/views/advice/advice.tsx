import BellOff from "lucide-solid/icons/bell-off";
import { createMemo, type JSX, Show } from "solid-js";
import type { SessionSummary } from "../../basics/session.ts";
import { answerAdvice, hasAdvice, whyNoAdvice, isMuted, isSnoozed, SNOOZE } from "../../state/attention.ts";
import { navigate, route, sessionHref } from "../../state/route.ts";
import { isLiveNow } from "../../state/session.ts";
import { verdictNow } from "../../state/verdict.ts";
import { formatDuration } from "../../text/format.ts";
import { Button, once } from "../ui/button.tsx";
import "./advice.css";

/** Each button toggles, so that neither disappears from under the pointer or the focus. */
export function AdviceButtons(props: { session: SessionSummary }): JSX.Element {
  const [snoozed, muted] = [() => isSnoozed(props.session), () => isMuted(props.session)];
  const snooze = once(() => answerAdvice(props.session, snoozed() ? "unmute" : "snooze"));
  const mute = once(() => answerAdvice(props.session, muted() ? "unmute" : "mute"));
  return (
    <Show when={hasAdvice(props.session) || snoozed() || muted()}>
      <Button
        class="quiet"
        label={snoozed() ? "End snooze" : "Snooze"}
        title={`For ${formatDuration(SNOOZE)}`}
        onClick={snooze}
      />
      <Button class="quiet" label={muted() ? "Unmute" : "Mute"} onClick={mute} />
    </Show>
  );
}

/** It stands out only while the verdict asks for it, and not beside the handoff's own button. */
export function HandOffButton(props: { session: SessionSummary }): JSX.Element {
  const isUrged = (): boolean => hasAdvice(props.session) && verdictNow(props.session).urgesHandoff;
  const look = (): string => (isUrged() && route().path[2] !== "handoff" ? "primary" : "");
  const open = (): void => navigate(sessionHref(props.session.id, "handoff"));
  return <Button class={look()} label="Hand off" disabled={props.session.transcriptGone} onClick={open} />;
}

export function Hush(props: { session: SessionSummary }): JSX.Element {
  return (
    <Show when={whyNoAdvice(props.session)}>
      <span class="hush">
        <BellOff aria-hidden="true" />
        {whyNoAdvice(props.session)}
      </span>
    </Show>
  );
}

/** The verdict with its reason. Only the headline is announced, since the figures change with every request. */
export function VerdictText(props: { session: SessionSummary }): JSX.Element {
  const verdict = createMemo(() => verdictNow(props.session));
  return (
    <p class="verdict">
      <Show when={!whyNoAdvice(props.session)} fallback={<Hush session={props.session} />}>
        <strong role={hasAdvice(props.session) ? "alert" : undefined}>{verdict().headline}.</strong>
      </Show>{" "}
      <span class="muted">
        {whyNoAdvice(props.session) && "· "}
        {verdict().briefReason} {whyNoAdvice(props.session) ? "" : verdict().detail}
      </span>
    </p>
  );
}

/** One line for a live session's page. */
export function Advice(props: { session: SessionSummary }): JSX.Element {
  return (
    <Show when={isLiveNow(props.session) && !props.session.headless}>
      <div class="advice">
        <VerdictText session={props.session} />
        <AdviceButtons session={props.session} />
      </div>
    </Show>
  );
}
