import { type Component, createMemo, For, type JSX, lazy, Show, Suspense } from "solid-js";
import { isBeingRead } from "../../model/folder.ts";
import { Dynamic } from "solid-js/web";
import type { SessionSummary } from "../../model/session.ts";
import { indexStatus, sessionById } from "../../state/engine.ts";
import { route, sessionHref } from "../../state/page/route.ts";
import { Advice } from "../advice/advice.tsx";
import { Empty } from "../ui/card.tsx";
import { Overview } from "./overview.tsx";
import { SessionTop } from "./session-top.tsx";

const ZoneStrip = lazy(() => import("./zones/zone-strip.tsx"));
const ExportReport = lazy(() => import("./report/export-report.tsx"));

function OverviewTab(props: { session: SessionSummary }): JSX.Element {
  return (
    <>
      <Advice session={props.session} />
      <section class="card stack" aria-label="Overview">
        <Overview session={props.session} />
      </section>
      <Suspense>
        <ZoneStrip session={props.session} />
      </Suspense>
    </>
  );
}

const TABS: { path: string; label: string; view: Component<{ session: SessionSummary }> }[] = [
  { path: "", label: "Overview", view: OverviewTab },
  { path: "context", label: "Context", view: lazy(() => import("./context/context-tab.tsx")) },
  { path: "charts", label: "Charts", view: lazy(() => import("./charts/charts-tab.tsx")) },
  { path: "cache", label: "Cache", view: lazy(() => import("./cache/cache-tab.tsx")) },
  { path: "requests", label: "Requests", view: lazy(() => import("./requests/requests-tab.tsx")) },
  { path: "tools", label: "Tools", view: lazy(() => import("./tools/tools-tab.tsx")) },
  { path: "transcript", label: "Transcript", view: lazy(() => import("./transcript/transcript-tab.tsx")) },
  { path: "handoff", label: "Handoff", view: lazy(() => import("../handoff/handoff-page.tsx")) },
];

function Missing(): JSX.Element {
  const isReading = (): boolean => !indexStatus().loaded || Object.values(indexStatus().folders).some(isBeingRead);
  return (
    <Empty title={isReading() ? "Looking for this session…" : "No session has this id"}>
      <a href="#/">See all sessions</a>
    </Empty>
  );
}

function SessionView(props: { id: string }): JSX.Element {
  const session = createMemo(() => sessionById(props.id));
  const tab = createMemo(() => TABS.find(({ path }) => path === route().path[2]) ?? TABS[0]!);
  return (
    <Show when={session()} fallback={<Missing />}>
      {(known) => (
        <>
          <div class="card stack">
            <SessionTop session={known()} />
          </div>
          <div class="row session-tabs">
            <nav class="tabs" aria-label="Session">
              <For each={TABS}>
                {(each) => (
                  <a href={sessionHref(props.id, each.path)} aria-current={each === tab() ? "page" : undefined}>
                    {each.label}
                  </a>
                )}
              </For>
            </nav>
            <Suspense>
              <ExportReport session={known()} />
            </Suspense>
          </div>
          <Suspense>
            <Dynamic component={tab().view} session={known()} />
          </Suspense>
        </>
      )}
    </Show>
  );
}

/** Built anew for each session, so a tab's `session` prop keeps one id for as long as the tab lives. */
export default function SessionPage(): JSX.Element {
  return (
    <Show keyed when={route().path[1]} fallback={<Missing />}>
      {(id) => <SessionView id={id} />}
    </Show>
  );
}
