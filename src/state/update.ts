import { type Accessor, createSignal } from "solid-js";
import { HOUR } from "../model/units.ts";

const [reloader, setReloader] = createSignal<() => void>();

/** Set once a newer release is stored: calling it reloads this tab into that release. Nothing else ever reloads. */
export const applyUpdate: Accessor<(() => void) | undefined> = reloader;

/** Stores the app for offline use, and looks for a newer release every hour. */
export async function watchForUpdates(): Promise<void> {
  if (import.meta.env.DEV || !("serviceWorker" in navigator)) return;
  const { Workbox } = await import("workbox-window");
  const workbox = new Workbox("/service-worker.js");
  const reload = (): void => location.reload();
  const offer = (): void =>
    void setReloader(() => () => {
      if (!registration?.waiting) return reload();
      workbox.addEventListener("controlling", reload);
      // A tab opened with a hard reload has no controller to change.
      registration.waiting.addEventListener("statechange", () => navigator.serviceWorker.controller || reload());
      workbox.messageSkipWaiting();
    });
  workbox.addEventListener("waiting", offer);
  // Another tab took the update. This one carries on with its own release until it is asked.
  let controller = navigator.serviceWorker.controller;
  navigator.serviceWorker.addEventListener("controllerchange", () => {
    if (controller) offer();
    controller = navigator.serviceWorker.controller;
  });
  // Private windows and blocked storage refuse a service worker. The app then needs its server, and works as before.
  const registration = await workbox.register().catch(() => undefined);
  navigator.serviceWorker.controller?.postMessage({ type: "LOADED" });
  // Offline, the check fails and is simply made again later.
  setInterval(() => void registration?.update().catch(() => {}), HOUR);
}
