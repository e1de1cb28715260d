import { type Accessor, createSignal, onCleanup } from "solid-js";
import type { Timer } from "../basics/units.ts";
import type { Extent, Reach } from "../handoff/edits/edit.ts";

/** After an edit is applied, the next waits this many times as long as it took, so that typing stays responsive. */
const REST = 5;

export interface Editing<Part> {
  /** The field has the caret. Its text must not change under it. */
  isTyping: Accessor<boolean>;
  begin(): void;
  type(part: Part, text: string): void;
  end(): void;
  /** Which other places the latest edit changed or left, and the part that it was typed in. */
  reach: Accessor<(Reach & { part: Part }) | null>;
  /** Makes the latest edit again, in its own place alone or in all. */
  redo(extent: Extent): void;
  /** Runs a change that drops edits, and lets `undo` take it back until the next edit. */
  undoably(change: () => void): void;
  undo: Accessor<(() => void) | null>;
}

/**
 * Typing into a text whose edits reach other places. Each keystroke is compared with the state from before the field
 * got the caret, so that half a word never spreads for good.
 */
export function createEditing<State, Part>(
  state: Accessor<State>,
  restore: (state: State) => void,
  apply: (before: State, part: Part, text: string, extent?: Extent) => Reach,
): Editing<Part> {
  const [isTyping, setTyping] = createSignal(false);
  const [reach, setReach] = createSignal<(Reach & { part: Part }) | null>(null);
  const [undo, setUndo] = createSignal<(() => void) | null>(null);
  let latest: { before: State; part: Part; text: string; isOpen: boolean } | undefined;
  let [restsUntil, waiting] = [0, undefined as Timer];

  function run(extent?: Extent): void {
    clearTimeout(waiting);
    waiting = undefined;
    const [{ before, part, text }, startedAt] = [latest!, performance.now()];
    const { elsewhere, left } = apply(before, part, text, extent);
    setReach({ part, elsewhere, left });
    setUndo(null);
    restsUntil = performance.now() + REST * (performance.now() - startedAt);
  }
  function end(): void {
    if (waiting) run();
    if (latest) latest.isOpen = false;
    setTyping(false);
  }
  onCleanup(end);

  return {
    isTyping,
    reach,
    undo,
    end,
    begin: () => void setTyping(true),
    type(part, text) {
      latest = { before: latest?.isOpen ? latest.before : state(), part, text, isOpen: true };
      if (performance.now() >= restsUntil) run();
      else waiting ??= setTimeout(() => run(), restsUntil - performance.now());
    },
    redo: run,
    undoably(change) {
      const before = state();
      change();
      setReach(null);
      setUndo(() => () => {
        restore(before);
        setUndo(null);
      });
    },
  };
}
