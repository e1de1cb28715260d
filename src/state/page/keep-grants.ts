import { folders } from "../folders.ts";

/**
 * Unless the app is installed, Chromium forgets a folder's permission once no handle to it is alive. A page that is
 * slow to come back from a reload would lose it, so the service worker holds the handles meanwhile.
 */
export function keepGrantsOverReload(): void {
  addEventListener("pagehide", () => {
    const handles = (folders() ?? []).flatMap(({ source }) => (source.kind === "handle" ? [source.handle] : []));
    if (handles.length > 0) navigator.serviceWorker?.controller?.postMessage({ handles });
  });
}
