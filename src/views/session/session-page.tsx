import { type Component, createMemo, createSignal, For, type JSX, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import type { SessionSummary } from "../../basics/session.ts";
import type { SessionLink } from "../../handoff/link.ts";
import { handoffLinks } from "../../state/attention.ts";
import { indexStatus, isFetching, isReading, sessionById } from "../../state/engine.ts";
import { createCleanupSignal } from "../../state/reactive.ts";
import { route, sessionHref } from "../../state/route.ts";
import { Advice } from "../advice/advice.tsx";
import { SessionRail } from "../now/session-rail.tsx";
import { Empty } from "../ui/card.tsx";
import { onDemand, screenOnDemand } from "../ui/on-demand.tsx";
import { SessionHeader } from "./session-header.tsx";
import "./session.css";

const TABS: { path: string; label: string; view: Component<{ session: SessionSummary }> }[] = [
  { path: "", label: "Timeline", view: screenOnDemand(() => import("./timeline/timeline-tab.tsx")) },
  { path: "context", label: "Context", view: screenOnDemand(() => import("./context/context-tab.tsx")) },
  { path: "transcript", label: "Transcript", view: screenOnDemand(() => import("./transcript/transcript-tab.tsx")) },
  { path: "handoff", label: "Handoff", view: screenOnDemand(() => import("../handoff/handoff-page.tsx")) },
];

// Few sessions have a link, and this is on the first screen.
const LinkNotice = onDemand(() => import("../handoff/link-notice.tsx"));

function HandoffLink(props: { session: SessionSummary }): JSX.Element {
  const links = (): SessionLink[] =>
    handoffLinks().filter(({ source, next }) => [source, next].includes(props.session.id));
  return <For each={links()}>{(link) => <LinkNotice link={link} seenFrom={props.session.id} />}</For>;
}

function Missing(props: { id: string }): JSX.Element {
  const isLooking = (): boolean => !indexStatus().loaded || isReading() || isFetching(props.id);
  return (
    <div class="card">
      <h1 class="visually-hidden">Session</h1>
      <Empty title={isLooking() ? "Looking for this session…" : "No session has this id"}>
        <a href="#/">See all sessions</a>
      </Empty>
    </div>
  );
}

function SessionView(props: { id: string }): JSX.Element {
  const session = createMemo(() => (props.id ? sessionById(props.id) : undefined));
  const tab = createMemo(() => TABS.find(({ path }) => path === route().path[2]) ?? TABS[0]!);
  return (
    <Show when={session()} fallback={<Missing id={props.id} />}>
      {(known) => (
        <div class="stack session">
          <div>
            <SessionHeader session={known()} />
            <div class="session-tabs">
              <nav class="tabs" aria-label="Session">
                <For each={TABS}>
                  {(each) => (
                    <a href={sessionHref(props.id, each.path)} aria-current={each === tab() ? "page" : undefined}>
                      {each.label}
                    </a>
                  )}
                </For>
              </nav>
              <Advice session={known()} />
            </div>
          </div>
          <HandoffLink session={known()} />
          <Dynamic component={tab().view} session={known()} />
        </div>
      )}
    </Show>
  );
}

export default function SessionPage(): JSX.Element {
  const id = createMemo(() => route().path[1] ?? "");
  const wide = matchMedia("(min-width: 82em)");
  const [hasMargin, setMargin] = createSignal(wide.matches);
  wide.addEventListener("change", () => setMargin(wide.matches), { signal: createCleanupSignal() });
  return (
    <div classList={{ "session-with-rail": hasMargin() }}>
      {/* Built anew for each session, so a tab's `session` prop keeps one id for as long as the tab lives. */}
      <For each={[id()]}>{(own) => <SessionView id={own} />}</For>
      <Show when={hasMargin()}>
        <SessionRail current={id()} />
      </Show>
    </div>
  );
}
