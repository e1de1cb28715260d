// History's two questions for the address. The totals never wait for the contents.
import { type Accessor, createEffect, createMemo, createSignal } from "solid-js";
import { type Milliseconds, SECOND } from "../../basics/units.ts";
import { rowsOf } from "../../history/query/columns.ts";
import type { ContentView } from "../../history/query/content-view.ts";
import type { HistoryView } from "../../history/query/view.ts";
import { now } from "../../state/clock.ts";
import { askHistory, isReading, paused } from "../../state/engine.ts";
import { createHistoryRevision, pageSettings } from "../../state/history.ts";
import { createLatest, createSteady, createTimer } from "../../state/reactive.ts";
import { currentContentLook, currentFilter, currentLook } from "./address.ts";

/** The contents follow a live session less closely than the totals do. */
const CONTENTS_GAP: Milliseconds = 5 * SECOND;

export interface Answers {
  view: Accessor<HistoryView | undefined>;
  /** Undefined unless they are for the same filter as `view`. */
  contents: Accessor<ContentView | undefined>;
  problem: Accessor<string | null>;
  /** Whether both answer the address as it is now. */
  areCurrent: Accessor<boolean>;
}

export function createAnswers(): Answers {
  const [filter, look, contentLook] = [
    createSteady(currentFilter),
    createSteady(currentLook),
    createSteady(currentContentLook),
  ];
  const [revision, slowRevision] = [createHistoryRevision(), createHistoryRevision(CONTENTS_GAP)];
  // Ranges and comparisons move with the clock.
  const hour = createMemo(() => new Date(now()).setMinutes(0, 0, 0));
  const mayRead = createMemo(() => !isReading() && !paused());
  const [round, setRound] = createSignal(0);

  const first = createLatest(
    createMemo(() => ({ filter: filter(), look: look(), inputs: pageSettings(), causes: [revision(), hour()] })),
    async (asked) => {
      const sent = await askHistory("view", asked.filter, asked.look, asked.inputs);
      return { ...asked, view: { ...sent, sessions: rowsOf(sent.sessions) } };
    },
  );
  const second = createLatest(
    createMemo(() => ({
      filter: filter(),
      look: contentLook(),
      inputs: pageSettings(),
      causes: [slowRevision(), hour(), mayRead(), round()],
    })),
    async (asked) => ({ ...asked, contents: await askHistory("contents", asked.filter, asked.look, asked.inputs) }),
  );
  createEffect(() => {
    const wait = second.value()?.contents.askAgainIn;
    if (wait) createTimer().start(() => setRound(round() + 1), wait);
  });

  const contents = createMemo(() =>
    second.value()?.filter === first.value()?.filter ? second.value()?.contents : undefined,
  );
  return {
    view: () => first.value()?.view,
    contents,
    problem: () => first.problem() ?? second.problem(),
    areCurrent: createMemo(
      () =>
        first.value()?.filter === filter() &&
        first.value()?.look === look() &&
        contents() !== undefined &&
        second.value()?.look === contentLook(),
    ),
  };
}
