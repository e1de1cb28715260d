// A transcript can have a million entries of any height, so the page holds a window of them and slides it.
import { type Accessor, batch, createComputed, createEffect, createSignal, on, onCleanup } from "solid-js";
import type { EntryPlace } from "../../../explain/turns/conversation.ts";
import type { TranscriptPage } from "../../../explain/turns/transcript-page.ts";

export const WINDOW_SIZE = 90;
const STEP = 25;
/** In pixels: how near an edge the window slides, and how near the end counts as at it. */
const EDGE = 250;
const END = 8;
/** How much of what leads up to a match stays in view. */
const LEAD_IN = 120;

export interface Scrolling {
  /** `from` is null while the view follows the end. */
  view: Accessor<{ agent: string; from: number | null }>;
  focus: Accessor<EntryPlace | null>;
  /** Shows an entry, and with `isMarked` makes it the focus. */
  goTo(place: EntryPlace, isMarked: boolean): void;
  follow(agent: string): void;
  /** Stays at what is in view, whatever is appended. */
  hold(): void;
  /** Scrolls to the focus again, since its text has arrived. */
  reveal(): void;
  /** Starts to steer the element that shows `page`. */
  attach(element: HTMLElement, page: Accessor<TranscriptPage>): void;
}

export function createScrolling(): Scrolling {
  const [view, setView] = createSignal<{ agent: string; from: number | null }>({ agent: "", from: null });
  const [focus, setFocus] = createSignal<EntryPlace | null>(null);
  /** Kept in view until the user scrolls. */
  let target: EntryPlace | null = null;
  let shown: { element: HTMLElement; page: Accessor<TranscriptPage> } | undefined;
  /** Where the view was last put, to tell the user's scrolling from that. */
  let placedAt = 0;

  const entryOf = (index: number): HTMLElement | null =>
    shown?.element.querySelector(`[data-entry="${index}"]`) ?? null;
  const topOf = (inner: Element): number =>
    inner.getBoundingClientRect().top - shown!.element.getBoundingClientRect().top;
  const scrollBy = (pixels: number): void => {
    shown!.element.scrollTop += pixels;
    placedAt = shown!.element.scrollTop;
  };
  const reveal = (): boolean => {
    const entry = target && target.agent === shown?.page().agent ? entryOf(target.index) : null;
    if (!entry) return false;
    const header = entry.closest("section")?.querySelector("header")?.offsetHeight ?? 0;
    const match = entry.matches("[aria-current]") && entry.querySelector("mark");
    const isMatchFar = match && topOf(match) - topOf(entry) > shown!.element.clientHeight / 2;
    scrollBy((isMatchFar ? topOf(match) - LEAD_IN : topOf(entry)) - header);
    return true;
  };
  const toEnd = (): void => shown && scrollBy(shown.element.scrollHeight);
  const hold = (): void => {
    target = null;
    if (shown && view().from === null) setView({ agent: view().agent, from: shown.page().from });
  };

  const onScroll = ({ scrollTop, scrollHeight, clientHeight }: HTMLElement, page: TranscriptPage): void => {
    // Until the end has arrived, the page on show says nothing about where the reader wants to be.
    if (page.agent !== view().agent || (view().from === null && page.to < page.count)) return;
    const [below, { agent, from, to, count }] = [scrollHeight - scrollTop - clientHeight, page];
    const isUsers = Math.abs(scrollTop - placedAt) >= 1;
    if (isUsers) [target, placedAt] = [null, -1];
    else if (target || view().from === null) return;
    if (below < END && to === count) setView({ agent, from: null });
    else if (scrollTop < EDGE && from > 0) setView({ agent, from: Math.max(0, from - STEP) });
    else if (below < EDGE && to < count) setView({ agent, from: from + STEP });
    else if (isUsers) hold();
  };

  return {
    view,
    focus,
    hold,
    reveal: () => void reveal(),
    goTo(place, isMarked) {
      target = place;
      batch(() => {
        setFocus(isMarked ? place : null);
        setView({ agent: place.agent, from: Math.max(0, place.index - STEP) });
      });
      reveal();
    },
    follow(agent) {
      target = null;
      batch(() => {
        setFocus(null);
        setView({ agent, from: null });
      });
      toEnd();
      shown?.element.scrollIntoView({ block: "nearest" });
    },
    attach(element, page) {
      shown = { element, page };
      element.addEventListener("scroll", () => onScroll(element, page()), { passive: true });
      const resizing = new ResizeObserver(() => view().from === null && toEnd());
      resizing.observe(element);
      onCleanup(() => resizing.disconnect());
      // Runs before the window is drawn anew, and notes where the first entry in view is.
      let anchor: { entry: Element; top: number } | undefined;
      createComputed(
        on(page, () => {
          const entries = element.isConnected ? [...element.querySelectorAll("[data-entry]")] : [];
          const entry = entries.find((each) => topOf(each) >= 0) ?? entries.at(-1);
          anchor = entry && { entry, top: topOf(entry) };
        }),
      );
      createEffect(
        on(page, () => {
          if (view().from === null) toEnd();
          // Even a move of 0 notes the place, which the browser may have changed for a shorter page.
          else if (!reveal()) scrollBy(anchor?.entry.isConnected ? topOf(anchor.entry) - anchor.top : 0);
        }),
      );
    },
  };
}
