import { createEffect, createMemo, For, type JSX, Show } from "solid-js";
import { render } from "solid-js/web";
import { LIMITS } from "../../basics/limits.ts";
import { projectNameOf } from "../../basics/project.ts";
import { type SessionSummary, titleOf } from "../../basics/session.ts";
import { formatCountdown } from "../../meter/cache/expiry.ts";
import { formatLimitPercent, formatTimeLeft, type Limit } from "../../meter/limits.ts";
import { followedSession } from "../../state/attention.ts";
import { boardGroups } from "../../state/board.ts";
import { now } from "../../state/clock.ts";
import { sessionById } from "../../state/engine.ts";
import { currentLimits } from "../../state/limits.ts";
import { isDemo, navigate, sessionHref } from "../../state/route.ts";
import { activityNow, createCacheTimeLeft, isWatched, readingOf } from "../../state/session.ts";
import { applyLook } from "../../state/theme.ts";
import { toneOf, verdictNow } from "../../state/verdict.ts";
import { Figures } from "../meter/figures.tsx";
import { GaugeBar } from "../meter/gauge.tsx";
import { meterAttributes } from "../meter/meter-text.ts";
import { Doing } from "../now/row-parts.tsx";
import { Empty } from "../ui/card.tsx";
import { ToneIcon } from "../ui/notice.tsx";
import "./mini-meter.css";

function open(href: string): void {
  navigate(href);
  window.focus();
}

function CacheFigure(props: { session: SessionSummary; home: Window }): JSX.Element {
  const timeLeft = createCacheTimeLeft(() => props.session, props.home);
  return (
    <Show when={timeLeft() !== null}>
      <div>
        <dt>Cache</dt>
        <dd>
          <strong>{timeLeft()! > 0 ? formatCountdown(timeLeft()!) : "Cold"}</strong>
        </dd>
      </div>
    </Show>
  );
}

function LimitFigure(props: { limit: Limit }): JSX.Element {
  return (
    <div data-tone={props.limit.level}>
      <dt title={`Resets in ${formatTimeLeft(props.limit.resetsAt - now())}`}>{LIMITS[props.limit.kind].short}</dt>
      <dd>
        <strong classList={{ toned: props.limit.level !== "ok" }}>
          <Show when={props.limit.level !== "ok"}>
            <ToneIcon tone={props.limit.level} />
          </Show>
          {formatLimitPercent(props.limit.percent)}
        </strong>
      </dd>
    </div>
  );
}

/** The first of the other sessions that wait, as the board has it. */
function Others(props: { besides: string }): JSX.Element {
  const waiting = createMemo(() =>
    boardGroups()
      .flatMap(({ ids }) => ids.flatMap((id) => (id !== props.besides && sessionById(id)) || []))
      .filter((session) => isWatched(session) && activityNow(session) === "waiting"),
  );
  return (
    <div class="mini-others">
      <Show when={waiting()[0]}>
        {(session) => (
          <button type="button" on:click={() => open("#/")}>
            <bdi class="truncate">{projectNameOf(session().cwd)}</bdi> <Doing session={session()} />
            <Show when={waiting().length > 1}>
              <span class="badge">+{waiting().length - 1}</span>
            </Show>
          </button>
        )}
      </Show>
    </div>
  );
}

function MiniMeter(props: { session: SessionSummary; home: Window }): JSX.Element {
  const reading = createMemo(() => readingOf(props.session));
  // `on:` listens on the element itself. Solid's usual handlers listen on the page's document, not this one.
  return (
    <>
      <div>
        <h1>
          <button type="button" class="truncate" dir="auto" on:click={() => open(sessionHref(props.session.id))}>
            {titleOf(props.session)}
          </button>
        </h1>
        <Doing session={props.session} />
      </div>
      <div
        class="mini-context"
        role="meter"
        aria-label="Context of the followed session"
        data-tone={toneOf(props.session)}
        {...meterAttributes(props.session, reading(), verdictNow(props.session))}
      >
        <Figures session={props.session} />
        <GaugeBar reading={reading()} />
      </div>
      <dl class="mini-figures">
        <Show when={isWatched(props.session)}>
          <CacheFigure session={props.session} home={props.home} />
          <For each={currentLimits()}>{(limit) => <LimitFigure limit={limit} />}</For>
        </Show>
      </dl>
      <Others besides={props.session.id} />
    </>
  );
}

/** Draws the followed session in an empty window. Returns what stops it. */
function mountMiniMeter(home: Window, styles: string): () => void {
  const { document: target } = home;
  target.title = isDemo ? "Loadline demo" : "Loadline";
  target.documentElement.lang = "en";
  target.head.appendChild(target.createElement("style")).textContent = styles;
  return render(() => {
    createEffect(() => applyLook(target.documentElement));
    return (
      <main class="mini">
        <Show when={followedSession()} fallback={<Empty title="No session yet">Send a prompt in Claude Code.</Empty>}>
          {(session) => <MiniMeter session={session()} home={home} />}
        </Show>
      </main>
    );
  }, target.body);
}

/** The page fetches the styles, since it can do so offline. The browser's own `cssText` loses shorthands that hold variables. */
export async function loadMiniMeter(): Promise<(home: Window) => () => void> {
  const sheets = [...document.querySelectorAll<HTMLLinkElement | HTMLStyleElement>('link[rel="stylesheet"], style')];
  const styles = await Promise.all(
    sheets.map(async (sheet) => ("href" in sheet ? (await fetch(sheet.href)).text() : sheet.textContent)),
  );
  return (home) => mountMiniMeter(home, styles.join("\n"));
}
