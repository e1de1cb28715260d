import { createSignal, type JSX, Show } from "solid-js";
import { createCleanupSignal } from "../../../state/reactive.ts";
import type { Interval } from "../../charts/time-axis.ts";
import type { Frame } from "../../charts/time-chart.tsx";
import type { Viewport } from "./viewport.ts";

/** A shorter drag is a click. */
const LEAST_DRAG = 6;
const WHEEL_ZOOM = 0.01;
const LARGEST_WHEEL_STEP = 40;
const ZOOM_KEYS: Record<string, number> = { "+": 0.5, "=": 0.5, "-": 2, "0": Infinity };

/** Lies over the tracks. A drag selects, Ctrl and the wheel zoom, a sideways wheel pans, and a click or Enter opens. */
export function Gestures(props: {
  frame: Frame;
  viewport: Viewport;
  cursor: number | null;
  onOpen(by: "pointer" | "touch" | "keyboard"): void;
}): JSX.Element {
  const [drag, setDrag] = createSignal<Interval | null>(null);
  const [{ element, x, left, right }, { axis, span, select, glide }] = [props.frame, props.viewport];
  const signal = createCleanupSignal();
  const on = <Name extends keyof HTMLElementEventMap>(
    name: Name,
    act: (event: HTMLElementEventMap[Name]) => void,
  ): void => element.addEventListener(name, act, { signal, passive: false });
  const pixelOf = ({ clientX }: MouseEvent): number =>
    Math.max(left, Math.min(right(), clientX - element.getBoundingClientRect().left));
  const selection = (): Interval | null => {
    const [start = 0, end = 0] = drag() ?? [];
    return Math.abs(end - start) >= LEAST_DRAG ? [Math.min(start, end), Math.max(start, end)] : null;
  };

  on("pointerdown", (event) => setDrag(event.button === 0 ? [pixelOf(event), pixelOf(event)] : null));
  on("pointermove", (event) => {
    setDrag((current) => (current && event.buttons ? [current[0], pixelOf(event)] : null));
    if (selection()) element.setPointerCapture(event.pointerId);
  });
  on("pointercancel", () => setDrag(null));
  on("pointerup", (event) => {
    const [wasPressed, selected] = [drag() !== null, selection()];
    setDrag(null);
    if (selected) select(axis().requestsIn([x().invert(selected[0]), x().invert(selected[1])]));
    else if (wasPressed) props.onOpen(event.pointerType === "touch" ? "touch" : "pointer");
  });
  on("wheel", (event) => {
    const [from, to] = span();
    const sideways = event.shiftKey
      ? event.deltaX || event.deltaY
      : Math.abs(event.deltaX) > Math.abs(event.deltaY) && event.deltaX;
    if (event.ctrlKey || event.metaKey) {
      const factor = Math.exp(Math.max(-LARGEST_WHEEL_STEP, Math.min(LARGEST_WHEEL_STEP, event.deltaY)) * WHEEL_ZOOM);
      const around = x().invert(pixelOf(event));
      glide([around + (from - around) * factor, around + (to - around) * factor]);
    } else if (sideways) glide([x().invert(left + sideways), x().invert(right() + sideways)]);
    else return;
    event.preventDefault();
  });
  on("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter") props.onOpen("keyboard");
    const factor = ZOOM_KEYS[event.key];
    if (!factor) return;
    const [first, last] = axis().requestsIn(span());
    const [around, reach] = [props.cursor ?? last, ((last - first + 1) * factor - 1) / 2];
    select(factor === Infinity ? null : [around - reach, around + reach], "step");
  });

  return (
    <Show when={selection()}>
      {(selected) => (
        <div
          class="timeline-selection"
          style={{ left: `${selected()[0]}px`, width: `${selected()[1] - selected()[0]}px` }}
        />
      )}
    </Show>
  );
}
