import { createSignal } from "solid-js";

interface InstallOffer extends Event {
  prompt(): Promise<unknown>;
}

const [offer, setOffer] = createSignal<InstallOffer>();
addEventListener("beforeinstallprompt", (event) => setOffer(event as InstallOffer));
addEventListener("appinstalled", () => setOffer(undefined));

export const canInstall = (): boolean => offer() !== undefined;
export const isInstalled = (): boolean => matchMedia("(display-mode: standalone)").matches;

/** Opens the browser's own dialog, which each offer can do once. */
export function install(): void {
  void offer()?.prompt();
  setOffer(undefined);
}
