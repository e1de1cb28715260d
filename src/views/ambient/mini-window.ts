import { createSignal } from "solid-js";

const SIZE = { width: 320, height: 164 };

const [current, setCurrent] = createSignal<Window>();
export const isMiniOpen = (): boolean => current() !== undefined;
export const [miniBlocked, setMiniBlocked] = createSignal(false);

async function openWindow(): Promise<Window | null> {
  const onTop = await window.documentPictureInPicture?.requestWindow(SIZE).catch(() => null);
  return onTop ?? window.open("", "", `popup,width=${SIZE.width},height=${SIZE.height}`);
}

/** Opens the mini meter, on top of other windows where the browser can, or closes it. Needs a click or a key. */
export async function toggleMiniMeter(): Promise<void> {
  if (current()) return current()?.close();
  const [mini, { mountMiniMeter }] = await Promise.all([openWindow(), import("./mini-meter.tsx")]);
  setMiniBlocked(!mini);
  if (!mini || mini.closed) return;
  const unmount = mountMiniMeter(mini);
  setCurrent(mini);
  mini.addEventListener("pagehide", () => {
    unmount();
    if (current() === mini) setCurrent(undefined);
  });
}

// This page draws it, so without the page it would freeze and still look live.
addEventListener("pagehide", () => current()?.close());
