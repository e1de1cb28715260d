import { type Component, createEffect, createMemo, ErrorBoundary, type JSX, lazy, on, Show, Suspense } from "solid-js";
import { Dynamic } from "solid-js/web";
import { messageOf } from "../../display/format.ts";
import { allSessions } from "../../state/engine.ts";
import { folders } from "../../state/folders.ts";
import { isDemo } from "../../state/page/mode.ts";
import { route } from "../../state/page/route.ts";
import { NowPage } from "../now/now-page.tsx";
import { Notice } from "../ui/notice.tsx";
import { WelcomePage } from "../welcome/welcome-page.tsx";
import { Banners, ReloadButton } from "./banners.tsx";
import { DropTarget } from "./drop-target.tsx";
import { Header } from "./header.tsx";
import "./shell.css";

const Ambient = lazy(() => import("../ambient/ambient.tsx"));
const TopLine = lazy(() => import("../limits/top-line.tsx"));

const PAGES = new Map<string | undefined, Component>([
  ["session", lazy(() => import("../session/session-page.tsx"))],
  ["history", lazy(() => import("../history/history-page.tsx"))],
  ["limits", lazy(() => import("../limits/limits-page.tsx"))],
  ["handoffs", lazy(() => import("../handoff/handoffs-page.tsx"))],
  ["settings", lazy(() => import("../settings/settings-page.tsx"))],
  ["diagnostics", lazy(() => import("../diagnostics/diagnostics-page.tsx"))],
]);

function Failure(props: { error: unknown; retry(): void }): JSX.Element {
  createEffect(on(route, () => props.retry(), { defer: true }));
  reportError(props.error);
  return (
    <Notice tone="critical" alert actions={<ReloadButton />}>
      This screen could not be shown. Your history is safe. {messageOf(props.error)}
    </Notice>
  );
}

export function App(): JSX.Element {
  const asked = createMemo(() => PAGES.get(route().path[0]));
  const isWelcome = createMemo(() => !asked() && !isDemo && folders()?.length === 0 && allSessions().length === 0);
  const place = createMemo(() => route().path.slice(0, 2).join("/"));
  let main: HTMLElement | undefined;
  const arrive = (): void => {
    scrollTo(0, 0);
    // The link that led here has gone, and a keyboard or screen reader would be left nowhere.
    if (document.activeElement === document.body) main?.focus({ preventScroll: true });
  };
  createEffect(on(place, arrive, { defer: true }));
  return (
    <Show when={folders()}>
      <Header isWelcome={isWelcome()} />
      <main ref={(element) => (main = element)} class="page stack" tabIndex={-1}>
        <Banners isWelcome={isWelcome()} />
        <ErrorBoundary fallback={(error, retry) => <Failure error={error} retry={retry} />}>
          <Suspense>
            <Ambient />
            <TopLine />
          </Suspense>
          <Suspense>
            <Dynamic component={asked() ?? (isWelcome() ? WelcomePage : NowPage)} />
          </Suspense>
        </ErrorBoundary>
      </main>
      <DropTarget />
    </Show>
  );
}
