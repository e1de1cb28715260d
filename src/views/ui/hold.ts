import { type Accessor, createSignal } from "solid-js";
import { SECOND } from "../../basics/units.ts";
import { createCleanupSignal, createTimer } from "../../state/reactive.ts";

/** A pointer that lies on the page while the user works in another window holds nothing after this long. */
const AT_REST = 10 * SECOND;
const EVENTS = ["pointerover", "pointerout", "pointermove", "focusin", "focusout", "focus", "blur", "toggle"];

/** Which of the `parts` the user is pointing at, or has the keyboard in, so that nothing is moved from under them. */
export function createHold(parts: string): Accessor<Element | null> {
  const [held, setHeld] = createSignal<Element | null>(null);
  let [pointed, movedAt]: [Element | null, number] = [null, 0];
  const [timer, signal] = [createTimer(), createCleanupSignal()];
  const update = (): void => {
    const inUse = document.hasFocus() ? document.querySelector(":focus-visible, :popover-open") : null;
    const isPointing = document.hasFocus() || Date.now() - movedAt < AT_REST;
    setHeld((isPointing ? pointed : null) ?? inUse?.closest(parts) ?? null);
    if (held() && !document.hasFocus()) timer.start(update, AT_REST);
  };
  const note = (event: Event): void => {
    if (event instanceof PointerEvent) {
      const over = event.type === "pointerout" ? event.relatedTarget : event.target;
      [pointed, movedAt] = [over instanceof Element ? over.closest(parts) : null, Date.now()];
    }
    // The focus is nowhere between `focusout` and `focusin`.
    timer.start(update);
  };
  for (const type of EVENTS) addEventListener(type, note, { capture: true, signal });
  return held;
}
