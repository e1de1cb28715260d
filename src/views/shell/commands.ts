// Everything that the palette offers, and the key of each.
import { createSignal } from "solid-js";
import { pinned, sessionInView, setPinned, togglePin } from "../../state/attention.ts";
import { engine, paused, setPaused } from "../../state/engine.ts";
import { chooseFolder } from "../../state/folders.ts";
import { canInstall, install } from "../../state/release.ts";
import { isDemo, navigate, sessionHref } from "../../state/route.ts";
import { changeSettings, settings } from "../../state/settings.ts";
import { isMiniOpen, toggleMiniMeter } from "../mini-meter/mini-window.ts";

export interface Command {
  label: string;
  key?: string;
  /** A second line. */
  note?: string;
  run(): unknown;
}

export const PALETTE_KEYS = /Mac/.test(navigator.userAgent) ? "⌘K" : "Ctrl+K";
/** What the open palette lists. */
export const [paletteScope, setPaletteScope] = createSignal<"everything" | "sessions">();

export const openPalette = (): unknown => setPaletteScope("everything");

const goTo = (label: string, href: string, key?: string): Command => ({ label, key, run: () => navigate(href) });

function followMostRecent(): void {
  setPinned(null);
  navigate("#/");
}

const sessionCommands = (id: string): Command[] => [
  goTo("Hand off", sessionHref(id, "handoff"), "h"),
  goTo("Open transcript", sessionHref(id, "transcript"), "t"),
  goTo("Show what fills the context", sessionHref(id, "context"), "x"),
  { label: pinned() === id ? "Unpin this session" : "Pin this session", key: "p", run: () => togglePin(id) },
];

/** Those that apply now. */
export function commands(): Command[] {
  const session = sessionInView();
  const themes = (["light", "dark", "system"] as const).filter((theme) => theme !== settings().theme);
  return [
    { label: "Select session…", key: "s", run: () => setPaletteScope("sessions") },
    goTo("Search all sessions", "#/search", "/"),
    { label: "Follow most recent", key: "f", run: followMostRecent },
    ...(session ? sessionCommands(session.id) : []),
    goTo("Continue from a handoff", "#/handoffs", "c"),
    { label: isMiniOpen() ? "Close mini meter" : "Open mini meter", key: "m", run: toggleMiniMeter },
    { label: "Refresh", key: "r", run: () => engine().refresh() },
    goTo("Now", "#/", "n"),
    goTo("History", "#/history", "y"),
    goTo("Limits", "#/limits", "l"),
    goTo("Settings", "#/settings", ","),
    goTo("Diagnostics", "#/diagnostics"),
    { label: paused() ? "Resume live updates" : "Pause live updates", run: () => setPaused(!paused()) },
    ...themes.map((theme) => ({ label: `Use the ${theme} theme`, run: () => changeSettings({ theme }) })),
    ...(isDemo ? [] : [{ label: "Choose folder…", run: chooseFolder }]),
    ...(canInstall() ? [{ label: "Install Loadline", run: install }] : []),
  ];
}

function isTyping(target: EventTarget | null): boolean {
  const fields = 'input:not([type="checkbox"], [type="radio"]), textarea, select, [contenteditable]';
  return target instanceof Element && target.closest(fields) !== null;
}

export function runKey(event: KeyboardEvent): void {
  if (event.defaultPrevented || event.repeat || event.isComposing || event.altKey) return;
  // A browser's autofill sends key events with no key.
  const key = event.key?.toLowerCase();
  if (event.ctrlKey || event.metaKey) {
    if (key !== "k" || event.shiftKey) return;
    event.preventDefault();
    return void setPaletteScope(paletteScope() ? undefined : "everything");
  }
  if (!key || !settings().singleKeys || isTyping(event.target) || document.querySelector("dialog[open]")) return;
  const run = key === "?" ? openPalette : commands().find((each) => each.key === key)?.run;
  if (!run) return;
  event.preventDefault();
  run();
}
