import { sum } from "d3-array";
import ChevronDown from "lucide-solid/icons/chevron-down";
import ChevronUp from "lucide-solid/icons/chevron-up";
import { createEffect, createMemo, type JSX, on, Show } from "solid-js";
import type { SessionSummary } from "../../../basics/session.ts";
import type { Milliseconds } from "../../../basics/units.ts";
import type { SearchHits } from "../../../session/row-text.ts";
import { createDetails } from "../../../state/details.ts";
import { createTimer } from "../../../state/reactive.ts";
import { formatCount } from "../../../text/format.ts";
import { IconButton } from "../../ui/button.tsx";
import type { Focus } from "./scrolling.ts";

/** A search reads the files, so it waits for a pause in the typing. */
const TYPING_PAUSE: Milliseconds = 120;
export const LONGEST_QUERY = 200;

function matchAt({ threads }: SearchHits, position: number): Focus | undefined {
  let match = position;
  for (const { agent, rows, counts } of threads)
    for (const [at, count] of counts.entries()) {
      if (match < count) return { agent, index: rows[at]!, match };
      match -= count;
    }
  return undefined;
}

/** -1 if the focus is on no match. */
function positionOf({ threads }: SearchHits, focus: Focus | null): number {
  let before = 0;
  for (const { agent, rows, counts } of threads) {
    const at = agent === focus?.agent ? rows.indexOf(focus.index) : -1;
    if (at >= 0) return before + sum(counts.subarray(0, at)) + Math.min(focus!.match, counts[at]! - 1);
    before += sum(counts);
  }
  return -1;
}

export function SearchBox(props: {
  session: SessionSummary;
  query: string;
  focus: Focus | null;
  /** Whether the address names a place, which a search that has just been typed does not. */
  isPlaced: boolean;
  onQuery(query: string): void;
  onGo(match: Focus): void;
}): JSX.Element {
  const found = createDetails(
    () => props.session,
    "search",
    () => props.query,
  );
  const hits = createMemo(() => (found.value()?.query === props.query ? found.value() : undefined));
  const count = createMemo(() => sum(hits()?.threads ?? [], ({ counts }) => sum(counts)));
  const position = createMemo(() => (hits() ? positionOf(hits()!, props.focus) : -1));
  const step = (by: 1 | -1): void => {
    const wanted = position() < 0 ? Math.min(by, 0) : position() + by;
    if (count() > 0) props.onGo(matchAt(hits()!, (wanted + count()) % count())!);
  };
  const answered = createMemo(() => hits()?.query);
  createEffect(on(answered, () => props.isPlaced || (count() > 0 && props.onGo(matchAt(hits()!, count() - 1)!))));
  const timer = createTimer();
  const status = (): string => {
    if (!props.query.trim()) return "";
    if (!hits()) return found.problem() ? "The search failed" : "Searching…";
    if (count() === 0) return "No match";
    return position() < 0
      ? `${formatCount(count())} found`
      : `${formatCount(position() + 1)} of ${formatCount(count())}`;
  };
  return (
    <div class="transcript-search" role="search">
      <input
        type="search"
        placeholder="Search"
        aria-label="Search the transcript"
        maxLength={LONGEST_QUERY}
        value={props.query}
        onInput={({ currentTarget: { value } }) => timer.start(() => props.onQuery(value), TYPING_PAUSE)}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          timer.cancel();
          if (event.currentTarget.value === props.query) step(event.shiftKey ? 1 : -1);
          else props.onQuery(event.currentTarget.value);
        }}
      />
      <Show when={count() > 0}>
        <IconButton label="Earlier match" icon={ChevronUp} onClick={() => step(-1)} />
        <IconButton label="Later match" icon={ChevronDown} onClick={() => step(1)} />
      </Show>
      <span class="muted small" aria-live="polite">
        {status()}
      </span>
    </div>
  );
}
