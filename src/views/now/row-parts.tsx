import Check from "lucide-solid/icons/check";
import CircleDashed from "lucide-solid/icons/circle-dashed";
import Hand from "lucide-solid/icons/hand";
import Play from "lucide-solid/icons/play";
import { createMemo, type JSX, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { projectNameOf } from "../../basics/project.ts";
import { type SessionSummary, titleOf, workingFolderOf } from "../../basics/session.ts";
import { plainText } from "../../basics/text.ts";
import { type Milliseconds, MINUTE } from "../../basics/units.ts";
import { CACHE_NOTICE, isCostly } from "../../meter/attention/alerts.ts";
import { type Standing, wordsOf } from "../../meter/attention/standing.ts";
import { formatCountdown, nextRequestOf } from "../../meter/cache/expiry.ts";
import { headingOf } from "../../state/board.ts";
import { now } from "../../state/clock.ts";
import { sessionHref } from "../../state/route.ts";
import { createCacheTimeLeft, isLiveNow, isWatched, standingNow } from "../../state/session.ts";
import { prices } from "../../state/settings.ts";
import { formatAge, formatDuration, formatEstimate } from "../../text/format.ts";
import "./doing.css";

/** The project and the title, as a link that covers the row that it is in. */
export function SessionName(props: { session: SessionSummary; isCurrent?: boolean }): JSX.Element {
  return (
    <a class="session-name" href={sessionHref(props.session.id)} aria-current={props.isCurrent ? "page" : undefined}>
      <bdi class="session-project truncate" title={plainText(workingFolderOf(props.session))}>
        {projectNameOf(props.session.cwd)}
      </bdi>{" "}
      <bdi class="truncate" title={titleOf(props.session)}>
        {titleOf(props.session)}
      </bdi>
    </a>
  );
}

const ICONS = { needs: Hand, done: Check, working: Play, silent: CircleDashed };

/** `asks “Which version goes out?” · 3m`, or when a session that is not live was last active. */
export function Doing(props: { session: SessionSummary }): JSX.Element {
  const standing = createMemo((): Standing | null => (isLiveNow(props.session) ? standingNow(props.session) : null));
  const lasted = (since: number): string =>
    now() - since < MINUTE ? "<1m" : formatDuration(now() - since).split(" ")[0]!;
  const past = (): string =>
    `${isWatched(props.session) ? "last active" : "last seen"} ${formatAge(now() - props.session.activeAt)}`;
  return (
    <span class="doing" data-group={standing()?.group}>
      <Show when={standing()} fallback={<span class="truncate">{props.session.activeAt > 0 && past()}</span>}>
        {(known) => (
          <>
            <Dynamic component={ICONS[known().group]} aria-hidden="true" />
            <span class="truncate" title={wordsOf(known())}>
              {wordsOf(known())}
            </span>
            <span class="doing-time"> · {lasted(known().since)}</span>
          </>
        )}
      </Show>
    </span>
  );
}

/** Until then, running seconds and the sum would only distract. */
const COUNTS_SECONDS = 5 * MINUTE;

function Countdown(props: { session: SessionSummary; stake: string }): JSX.Element {
  const timeLeft = createCacheTimeLeft(() => props.session);
  const left = (): Milliseconds => timeLeft() ?? 0;
  return (
    <Show when={left() > 0}>
      <span
        class="cache-stake"
        data-tone="warn"
        title={`Once the cache expires, the next request costs ${props.stake} more`}
      >
        cache{" "}
        <span classList={{ toned: left() < CACHE_NOTICE[props.session.cacheLifetime ?? "5m"] }}>
          {left() > COUNTS_SECONDS ? formatDuration(left()) : formatCountdown(left())}
        </span>
        {left() > COUNTS_SECONDS ? "" : ` · ${props.stake}`}
      </span>
    </Show>
  );
}

/** `cache 1:42 · ~$1.10`, while a session waits for the user and its cache is worth minding. */
export function CacheStake(props: { session: SessionSummary }): JSX.Element {
  const stake = createMemo(() => {
    const next = nextRequestOf(props.session, prices());
    const waits = headingOf(props.session) === "needs" || headingOf(props.session) === "done";
    return waits && isCostly(next) && formatEstimate(next.coldUsd - next.warmUsd);
  });
  return <Show when={stake()}>{(usd) => <Countdown session={props.session} stake={usd()} />}</Show>;
}
