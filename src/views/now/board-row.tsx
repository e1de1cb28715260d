import Ellipsis from "lucide-solid/icons/ellipsis";
import Pin from "lucide-solid/icons/pin";
import { createMemo, createUniqueId, type JSX, Show } from "solid-js";
import { type SessionSummary, titleOf } from "../../basics/session.ts";
import { followedSession, hasAdvice, pinned, togglePin } from "../../state/attention.ts";
import { sessionHref } from "../../state/route.ts";
import { readingOf } from "../../state/session.ts";
import { toneOf, verdictNow } from "../../state/verdict.ts";
import { AdviceButtons, Hush } from "../advice/advice.tsx";
import { Figure } from "../meter/figures.tsx";
import { GaugeBar } from "../meter/gauge.tsx";
import { meterAttributes } from "../meter/meter-text.ts";
import { Button, once } from "../ui/button.tsx";
import { CacheStake, Doing, SessionName } from "./row-parts.tsx";

function Actions(props: { session: SessionSummary }): JSX.Element {
  const id = createUniqueId();
  const isPinned = (): boolean => pinned() === props.session.id;
  const name = (): string => `Actions for ${titleOf(props.session)}`;
  return (
    <div class="board-actions">
      <Button class="quiet icon" icon={isPinned() ? Pin : Ellipsis} popovertarget={id} aria-label={name()} />
      <div id={id} popover class="menu card">
        <Button class="quiet" label={isPinned() ? "Unpin" : "Pin"} onClick={once(() => togglePin(props.session.id))} />
        <AdviceButtons session={props.session} />
      </div>
    </div>
  );
}

/** Every row is as high as the next, whatever it has to say, so that none pushes another. */
export function BoardRow(props: { session: SessionSummary }): JSX.Element {
  const reading = createMemo(() => readingOf(props.session));
  const verdict = createMemo(() => verdictNow(props.session));
  return (
    <li class="board-row linked-row" classList={{ followed: followedSession()?.id === props.session.id }}>
      <SessionName session={props.session} />
      <Doing session={props.session} />
      <span
        class="board-context"
        role="meter"
        aria-label={`Context of ${titleOf(props.session)}`}
        data-tone={toneOf(props.session)}
        {...meterAttributes(props.session, reading(), verdict())}
      >
        <GaugeBar reading={reading()} />
        <Figure session={props.session} />
      </span>
      <span class="board-notes muted small">
        <Show when={hasAdvice(props.session)} fallback={<Hush session={props.session} />}>
          <a
            class="truncate"
            href={sessionHref(props.session.id, verdict().urgesHandoff ? "handoff" : "context")}
            title={`${verdict().reason} ${verdict().detail}`}
          >
            {verdict().level === "warn" && verdict().urgesHandoff ? "Hand off soon" : verdict().headline}
          </a>
        </Show>
        <CacheStake session={props.session} />
      </span>
      <Actions session={props.session} />
    </li>
  );
}
