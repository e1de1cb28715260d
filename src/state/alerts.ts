// Watches the live sessions and the plan limits, and shows each alert as a system notification when its time comes.
import { type Accessor, createEffect, createRoot, createSignal, untrack } from "solid-js";
import type { SessionSummary } from "../basics/session.ts";
import { type EpochMs, MINUTE, SECOND } from "../basics/units.ts";
import { type Alarm, webWorker } from "../browser/web-worker.ts";
import { WorkerBridge } from "../engine/worker-bridge.ts";
import {
  type Alert,
  AlertGate,
  type AlertKind,
  cacheAlert,
  FRESH_FOR,
  limitAlert,
  thresholdAlert,
  waitingAlert,
} from "../meter/attention/alerts.ts";
import { cacheExpiryOf, nextRequestOf } from "../meter/cache/expiry.ts";
import { isWarming } from "../transcript/notes/warm-note.ts";
import { isHandedOff, isMuted, liveSessions, snoozeEndNow } from "./attention.ts";
import { now } from "./clock.ts";
import { foldersWithLimits, limitsOf } from "./limits.ts";
import { warmNoteOf } from "./notes.ts";
import { hrefOf, navigate } from "./route.ts";
import { activityNow, liveStatusOf, readingOf, standingNow } from "./session.ts";
import { prices, settings } from "./settings.ts";
import { verdictNow } from "./verdict.ts";

/** More alerts than this within the span share one notification. */
const [MOST_AT_ONCE, BURST_SPAN] = [3, 20 * SECOND];

const SWITCH_OF = {
  threshold: "notifyThreshold",
  limit: "notifyLimit",
  cache: "notifyCache",
  waiting: "notifyWaiting",
} as const satisfies Record<AlertKind, string>;

type Permission = NotificationPermission | "unsupported";
const readPermission = (): Permission =>
  "Notification" in window && navigator.locks ? Notification.permission : "unsupported";
const [permission, setPermission] = createSignal<Permission>("unsupported");
const [missed, setMissed] = createSignal<AlertKind>();
const [blocked, setBlocked] = createSignal("");

export const notificationPermission: Accessor<Permission> = permission;
/** The kind of the first alert that could not be shown without permission: the moment to ask for it. */
export const missedAlert: Accessor<AlertKind | undefined> = missed;

/** The latest such alert, for a screen reader. */
export const blockedAlert: Accessor<string> = blocked;

/** Needs a click. */
export async function askToNotify(): Promise<void> {
  setPermission(await Notification.requestPermission());
}

const shown = new Map<string, Notification>();
let burst: { at: EpochMs; titles: string[] } = { at: 0, titles: [] };

/** One with the same key takes its place without a sound. */
export function showNotification({ key, title, body, path }: Omit<Alert, "kind" | "at">): Notification {
  const notification = new Notification(title, { body, tag: key, icon: "/icon-192.png" });
  notification.addEventListener("click", () => {
    window.focus();
    navigate(hrefOf(path));
    notification.close();
  });
  return notification;
}

function showInTurn(alert: Alert): void {
  if (Date.now() - burst.at > BURST_SPAN) burst = { at: Date.now(), titles: [] };
  if (burst.titles.push(alert.title) <= MOST_AT_ONCE) return void shown.set(alert.key, showNotification(alert));
  const titles = burst.titles.slice(MOST_AT_ONCE);
  showNotification({
    key: `burst ${burst.at}`,
    title: `${titles.length} more from Loadline`,
    body: titles.join("\n"),
    path: [],
  });
}

function notify(alert: Alert): void {
  if (!settings()[SWITCH_OF[alert.kind]]) return;
  if (setPermission(readPermission()) !== "granted") {
    setBlocked(alert.title);
    return void setMissed((first) => first ?? alert.kind);
  }
  // The first tab to get here holds the event's lock until no other tab would still show it.
  void navigator.locks.request(`loadline-alert ${alert.key}`, { ifAvailable: true }, async (lock) => {
    if (!lock) return;
    showInTurn(alert);
    await new Promise((release) => setTimeout(release, FRESH_FOR));
  });
}

/** Takes back the notifications whose cause has passed, such as a question that was answered. */
function withdrawAllBut(alerts: Alert[]): void {
  for (const [key, notification] of shown) {
    if (alerts.some((alert) => alert.key === key)) continue;
    notification.close();
    shown.delete(key);
  }
}

/** Sessions whose client has reported itself. When the report goes, the user has quit. */
const reported = new Set<string>();
const watched = new Set<string>();

/** An older session may come into view with its first response. It was heavy before, so no alert is due. */
function crossingOf(session: SessionSummary): Alert | null {
  const isResumed = !watched.has(session.id) && session.startedAt < performance.timeOrigin;
  watched.add(session.id);
  if (isMuted(session) || isHandedOff(session)) return null;
  const snoozeEnd = snoozeEndNow(session);
  const alert = thresholdAlert(session, verdictNow(session), readingOf(session).marks.critical, snoozeEnd);
  return alert && isResumed ? { ...alert, at: snoozeEnd } : alert;
}

function alertsOf(session: SessionSummary, at: EpochMs): (Alert | null)[] {
  const [live, activity] = [liveStatusOf(session), activityNow(session)];
  if (live) reported.add(session.id);
  if (!live && reported.has(session.id)) return [];
  const warm = warmNoteOf(session);
  // A background subagent keeps a session working, but has a cache of its own.
  const isMidTurn = activity === "working" && session.turnOpen;
  const mindsCache = !isMidTurn && !isMuted(session) && !(warm && isWarming(warm, at));
  const expiresAt = cacheExpiryOf(session, warm?.refreshedAt);
  return [
    crossingOf(session),
    activity === "waiting" ? waitingAlert(session, live, standingNow(session)) : null,
    mindsCache ? cacheAlert(session, expiresAt, nextRequestOf(session, prices()), at) : null,
  ];
}

const [rung, ring] = createSignal(undefined, { equals: false });
/** A hidden page's own timers may be a minute late: https://developer.chrome.com/blog/timer-throttling-in-chrome-88 */
const alarm = new WorkerBridge({
  start: webWorker<Alarm>(
    () => new Worker(new URL("../../workers/alarm.worker.ts", import.meta.url), { type: "module" }),
  ),
  message: "The alarm stopped.",
  stopWhenIdleFor: MINUTE,
  restartsAMinute: 3,
  onCrash: ring,
});

export function startAlerts(): void {
  setPermission(readPermission());
  // The user changes it in the browser's own panels, and then comes back.
  addEventListener("focus", () => setPermission(readPermission()));
  // Once the page is closed, a click on its notifications would open nothing.
  addEventListener("pagehide", () => withdrawAllBut([]));
  const gate = new AlertGate(performance.timeOrigin);
  const setAlarm = (at: EpochMs): void => void alarm.call(async (set) => (await set(at)) && ring());
  createRoot(() =>
    createEffect(() => {
      rung();
      const at = now();
      const limits = foldersWithLimits().flatMap((id) => limitsOf(id).map((limit) => limitAlert(id, limit, at)));
      const alerts = [...liveSessions().flatMap((session) => alertsOf(session, at)), ...limits].filter((one) => !!one);
      const { due, nextAt } = gate.admit(alerts, at);
      if (nextAt < Infinity && notificationPermission() === "granted") setAlarm(nextAt);
      untrack(() => {
        withdrawAllBut(alerts);
        due.forEach(notify);
      });
    }),
  );
}
