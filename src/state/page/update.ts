import { type Accessor, createSignal } from "solid-js";
import { HOUR } from "../../model/units.ts";

const [outdated, setOutdated] = createSignal(false);

/** Whether a newer release is stored. This tab carries on with its own until the user reloads it. */
export const isOutdated: Accessor<boolean> = outdated;

/** Stores the app for offline use, and looks for a newer release every hour. */
export async function watchForUpdates(): Promise<void> {
  if (import.meta.env.DEV || !("serviceWorker" in navigator)) return;
  const { messageSW, Workbox } = await import("workbox-window");
  // The entry's name is a hash of every script and style that it leads to.
  const script = document.querySelector<HTMLScriptElement>('script[type="module"]')?.src;
  const compare = async (): Promise<void> => {
    const { controller } = navigator.serviceWorker;
    if (controller) setOutdated(!(await messageSW(controller, { script })));
  };
  navigator.serviceWorker.addEventListener("controllerchange", compare);
  void compare();
  // Private windows and blocked storage refuse a service worker. The app then needs its server, and works as before.
  const registration = await new Workbox("/service-worker.js").register().catch(() => undefined);
  // Offline, the check fails and is simply made again later.
  setInterval(() => void registration?.update().catch(() => {}), HOUR);
}
