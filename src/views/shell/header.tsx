import Pause from "lucide-solid/icons/pause";
import Play from "lucide-solid/icons/play";
import { createMemo, For, type JSX, Show } from "solid-js";
import type { IndexStatus } from "../../basics/folder.ts";
import { engineFailed, indexStatus, paused, setPaused } from "../../state/engine.ts";
import { folders } from "../../state/folders.ts";
import { isDemo, route } from "../../state/route.ts";
import { formatCount, formatCounted } from "../../text/format.ts";
import { Mark } from "../meter/gauge.tsx";
import { IconButton } from "../ui/button.tsx";
import type { Tone } from "../ui/notice.tsx";
import { onDemand } from "../ui/on-demand.tsx";

interface Look {
  text: string;
  tone: Tone;
  progress?: number;
  /** It lasts a moment after each append, and would only flicker. */
  brief?: boolean;
}

function lookOf(status: IndexStatus, granted: number): Look {
  const all = Object.values(status.folders);
  const sum = (key: "filesRead" | "filesFound" | "filesFailed"): number =>
    all.reduce((total, folder) => total + folder[key], 0);
  const has = (phase: string): boolean => all.some((folder) => folder.phase === phase);
  if (granted === 0) return { text: "No folder", tone: "neutral" };
  if (has("connecting")) return { text: "Connecting…", tone: "neutral" };
  if (has("listing") || !status.loaded || all.length < granted) return { text: "Finding files…", tone: "neutral" };
  if (has("reading"))
    return {
      text: `Reading ${formatCount(sum("filesRead"))} of ${formatCount(sum("filesFound"))}`,
      tone: "neutral",
      progress: sum("filesRead") / sum("filesFound"),
    };
  if (has("unreachable")) return { text: "Not live", tone: "warn" };
  if (status.storeProblem) return { text: "Not saved", tone: "critical" };
  if (status.paused) return { text: "Paused", tone: "warn" };
  if (sum("filesFailed") > 0) return { text: `${formatCounted(sum("filesFailed"), "file")} unreadable`, tone: "warn" };
  return status.saving ? { text: "Saving…", tone: "good", brief: true } : { text: "Up to date", tone: "good" };
}

function IndexBadge(): JSX.Element {
  const look = createMemo<Look>(() =>
    engineFailed() ? { text: "Stopped", tone: "critical" } : lookOf(indexStatus(), folders()?.length ?? 1),
  );
  // Progress changes several times a second, which is too often to read out.
  return (
    <div role="status" aria-label="Index" aria-live="off">
      <a
        class="index-badge"
        classList={{ brief: look().brief }}
        data-tone={look().tone}
        href="#/diagnostics"
        title="Diagnostics"
      >
        <span>{look().text}</span>
      </a>
      <Show when={look().progress !== undefined}>
        <progress class="index-progress" aria-label="Files read" value={look().progress} />
      </Show>
    </div>
  );
}

const HeaderButtons = onDemand(() => import("./header-buttons.tsx"));

const TopLine = onDemand(() => import("./top-line.tsx"));

const LINKS = [
  ["", "Now"],
  ["history", "History"],
  ["limits", "Limits"],
  ["handoffs", "Handoffs"],
  ["settings", "Settings"],
] as const;
const PARENTS: Record<string, string> = { session: "", diagnostics: "settings" };

export function Header(props: { isWelcome: boolean }): JSX.Element {
  const section = (): string => PARENTS[route().path[0] ?? ""] ?? route().path[0] ?? "";
  const pauseLabel = (): string => (paused() ? "Resume live updates" : "Pause live updates");
  return (
    <header class="header">
      <a class="brand" href="#/">
        <Mark size={22} />
        <span class="roomy">Loadline</span>
      </a>
      <nav class="tabs" aria-label="Main">
        <For each={LINKS}>
          {([path, label]) => (
            <a href={`#/${path}`} aria-current={path === section() ? "page" : undefined}>
              {label}
            </a>
          )}
        </For>
      </nav>
      <Show when={!props.isWelcome}>
        <div class="header-tools">
          <TopLine />
          <Show when={isDemo}>
            <a class="badge" data-tone="ok" href="/" title="Its sessions are made up, and nothing is stored">
              Leave the demo
            </a>
          </Show>
          <IndexBadge />
          <IconButton label={pauseLabel()} icon={paused() ? Play : Pause} onClick={() => setPaused(!paused())} />
          <HeaderButtons />
        </div>
      </Show>
    </header>
  );
}
