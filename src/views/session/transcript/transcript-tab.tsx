import { batch, createEffect, createMemo, createSignal, type JSX, on, onMount, Show } from "solid-js";
import type { SessionSummary } from "../../../basics/session.ts";
import type { TranscriptPage } from "../../../session/transcript-page.ts";
import { askSession, createDetails } from "../../../state/details.ts";
import { folders } from "../../../state/folders.ts";
import { createTimer } from "../../../state/reactive.ts";
import { changeQuery, navigate, route, sessionHref } from "../../../state/route.ts";
import { phraseOf } from "../../../text/phrase.ts";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/card.tsx";
import { CopyButton } from "../../ui/copy-button.tsx";
import { Keyed } from "../../ui/lists.tsx";
import { Notice } from "../../ui/notice.tsx";
import { livenessOf, WhyEmpty } from "../availability.tsx";
import { Entry } from "./entry.tsx";
import { createScrolling, type Scrolling, spaceForEntry, WINDOW_SIZE } from "./scrolling.ts";
import { LONGEST_QUERY, SearchBox } from "./search-box.tsx";
import { TurnHeader } from "./turn-header.tsx";
import "./transcript.css";

const LINK_KEYS = ["request", "growth", "tool", "line", "turn", "row"];
const NO_LINK = Object.fromEntries([...LINK_KEYS, "match", "at"].map((key) => [key, ""]));
/** Browsers limit how often the address may change, so it waits until the scrolling rests. */
const SCROLL_PAUSE = 200;

function Turns(props: {
  session: SessionSummary;
  page: TranscriptPage;
  scrolling: Scrolling;
  isSearched: boolean;
  /** Null for the end. */
  onGo(index: number | null): void;
}): JSX.Element {
  let frame!: HTMLDivElement;
  const isFocused = (index: number): boolean =>
    props.scrolling.focus()?.index === index && props.scrolling.focus()?.agent === props.page.agent;
  const goTo = (index: number): void => {
    props.onGo(index);
    // The button that was pressed may leave the window.
    frame.focus({ preventScroll: true });
  };
  // The browser would aim at an end that moves as entries are drawn on the way.
  const onKeyDown = (event: KeyboardEvent): void => {
    if ((event.key !== "Home" && event.key !== "End") || event.shiftKey) return;
    event.preventDefault();
    frame.focus({ preventScroll: true });
    props.onGo(event.key === "Home" ? 0 : null);
  };
  onMount(() => frame.scrollIntoView({ block: "nearest" }));
  return (
    <div
      ref={(element) => props.scrolling.attach((frame = element), () => props.page)}
      class="transcript"
      role="region"
      aria-label="Conversation"
      tabIndex={0}
      style={{
        "--space-above": `${props.page.from * spaceForEntry(props.page)}px`,
        "--space-below": `${(props.page.count - props.page.to) * spaceForEntry(props.page)}px`,
      }}
      onKeyDown={onKeyDown}
    >
      <Keyed each={props.page.turns} by={({ number }) => `${props.page.agent} ${number}`}>
        {(turn) => (
          <section class="turn" classList={{ rewound: turn().rewound }}>
            <TurnHeader
              href={sessionHref(props.session.id, "transcript", {
                agent: props.page.agent,
                turn: String(turn().number),
              })}
              turn={turn()}
              onGo={goTo}
            />
            <Keyed each={turn().rows} by={({ id }) => id}>
              {(entry) => (
                <Entry
                  session={props.session}
                  agent={props.page.agent}
                  entry={entry()}
                  isFocused={isFocused(entry().index)}
                  isSearched={props.isSearched}
                  onUnfold={props.scrolling.hold}
                />
              )}
            </Keyed>
          </section>
        )}
      </Keyed>
    </div>
  );
}

export default function TranscriptTab(props: { session: SessionSummary }): JSX.Element {
  const session = (): SessionSummary => props.session;
  const query = createMemo(() => (route().query.get("q") ?? "").slice(0, LONGEST_QUERY));
  const phrase = createMemo(() => phraseOf(query()));
  /** The address as this tab last wrote it, which needs no following. */
  let written = "";
  const timer = createTimer();
  const write = (patch: Record<string, string>): void => {
    timer.cancel();
    batch(() => {
      changeQuery(patch);
      written = location.hash;
    });
  };
  const writePlace = (index: number | null): void =>
    write(index === null && !agent() ? { ...NO_LINK, agent: "" } : { agent: agent(), at: String(index ?? "end") });
  const scrolling = createScrolling(phrase, (index) => {
    const { hash } = location;
    timer.start(() => location.hash === hash && writePlace(index), SCROLL_PAUSE);
  });
  const [lookup, setLookup] = createSignal<"waiting" | "missing" | "done">("waiting");
  const isRead = createDetails(session, "isRead", () => "main thread" as const);
  const page = createDetails(session, "transcriptPage", () => ({
    ...scrolling.view(),
    ...livenessOf(props.session),
    size: WINDOW_SIZE,
  }));
  const agent = (): string => page.value()?.agent ?? "";

  const goTo = (index: number | null): void => {
    if (index === null) scrolling.follow(agent());
    else scrolling.goTo({ agent: agent(), index }, null);
    writePlace(index);
  };
  // A browser never learns where a folder is. One named `.claude` is nearly always in the home folder.
  const pathPrefix = (): string =>
    folders()?.find(({ id }) => id === props.session.folder)?.name === ".claude" ? "~/.claude/" : "";

  // An address may be opened before its file has been found.
  const canRead = createMemo((could) => could || (isRead.value() === true && props.session.totals !== null));
  createEffect(
    on([route, canRead], async ([asked]) => {
      if (location.hash === written) return;
      written = "";
      const { at, match, ...link } = Object.fromEntries(asked.query);
      const isLinked = LINK_KEYS.some((key) => link[key]);
      if (!isLinked && !link.agent && !at) {
        scrolling.follow("");
        return void setLookup("done");
      }
      if (!canRead()) return;
      const place = await askSession(props.session, "findRow", link).catch(() => null);
      if (route() !== asked) return;
      if (place && at === "end") scrolling.follow(place.agent);
      else if (place) {
        const focus = isLinked && !link.turn ? { ...place, match: Number(match) || 0 } : null;
        scrolling.goTo(at ? { ...place, index: Math.floor(Number(at)) || 0 } : place, focus);
      }
      setLookup(place ? "done" : "missing");
    }),
  );

  return (
    <section class="card stack tight" aria-label="Transcript">
      <Show
        when={lookup() !== "waiting" && page.value()?.count ? page.value() : undefined}
        fallback={
          <WhyEmpty session={props.session} isRead={isRead} isLoading={!page.value() || lookup() === "waiting"}>
            <Empty title="Nothing has been said yet">The conversation shows here as it goes.</Empty>
          </WhyEmpty>
        }
      >
        {(shown) => (
          <>
            <h2 class="visually-hidden">Transcript</h2>
            <div class="row spread">
              <SearchBox
                session={props.session}
                query={query()}
                focus={scrolling.focus()}
                isPlaced={[...LINK_KEYS, "at"].some((key) => route().query.has(key))}
                onQuery={(q) => write(q.trim() ? { ...NO_LINK, q } : { q })}
                onGo={(found) => {
                  scrolling.goTo(found, found);
                  write({
                    ...NO_LINK,
                    agent: found.agent,
                    row: String(found.index),
                    match: found.match > 0 ? String(found.match) : "",
                  });
                }}
              />
              <div class="row">
                <Button
                  class="quiet"
                  label="Latest"
                  aria-pressed={scrolling.view().from === null}
                  title="Go to the end, and follow what is added"
                  onClick={() => goTo(null)}
                />
                <CopyButton class="quiet icon" title="Copy file path" text={pathPrefix() + shown().path}>
                  <span class="visually-hidden">Copy file path</span>
                </CopyButton>
              </div>
            </div>
            <Show when={lookup() === "missing"}>
              <Notice tone="neutral">This transcript doesn't hold what the link points to, so here is its end.</Notice>
            </Show>
            <Show when={agent()}>
              <p class="row">
                <span class="truncate">↳ {shown().subagent}</span>
                <a
                  href={sessionHref(props.session.id, "transcript", { tool: shown().launcher })}
                  onClick={(event) => (event.preventDefault(), navigate(event.currentTarget.hash))}
                >
                  {shown().launcher ? "Back to the call that started it" : "Back to the main thread"}
                </a>
              </p>
            </Show>
            <Turns
              session={props.session}
              page={shown()}
              scrolling={scrolling}
              isSearched={phrase() !== null}
              onGo={goTo}
            />
          </>
        )}
      </Show>
    </section>
  );
}
