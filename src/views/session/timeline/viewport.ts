// The stretch that is selected, which the address holds as a range of requests.
import { bisectLeft } from "d3-array";
import { type Accessor, createMemo, createSignal } from "solid-js";
import type { RequestSeries } from "../../../basics/session.ts";
import { type EpochMs, type Milliseconds, SECOND } from "../../../basics/units.ts";
import type { Stretch } from "../../../session/call-log.ts";
import { createTimer } from "../../../state/reactive.ts";
import { changeQuery, hrefOf, navigate, route } from "../../../state/route.ts";
import { type Interval, TimeAxis } from "../../charts/time-axis.ts";

/** Browsers limit how often the address may change, so it waits until the wheel rests. */
const WHEEL_PAUSE: Milliseconds = 150;
const LEAST_SPAN: Milliseconds = 5 * SECOND;

export interface Viewport {
  axis: Accessor<TimeAxis>;
  span: Accessor<Interval>;
  /** The first and last request. Null is the whole session, however it grows. */
  selected: Accessor<Interval | null>;
  stretch: Accessor<Stretch | undefined>;
  /** Back undoes it, unless it is a small `step`. */
  select(requests: Interval | null, step?: "step"): void;
  selectTimes(from: EpochMs, to: EpochMs): void;
  /** Shows any part of the axis at once, and selects it after a pause. */
  glide(span: Interval): void;
}

/** `span`, moved and cut to lie in `whole`, and at least `least` wide. */
function confine([from, to]: Interval, whole: Interval, least: number): Interval {
  const size = Math.min(Math.max(to - from, least), whole[1] - whole[0]);
  const start = Math.max(whole[0], Math.min((from + to - size) / 2, whole[1] - size));
  return [start, start + size];
}

export function createViewport(series: Accessor<RequestSeries>): Viewport {
  const foldsPauses = createMemo(() => route().query.get("by") !== "time");
  const axis = createMemo(() => new TimeAxis(series().at, foldsPauses()));
  const zoom = createMemo(() => route().query.get("zoom") ?? "");
  const selected = createMemo((): Interval | null => {
    const [, from, to] = /^(\d+)-(\d+)$/.exec(zoom()) ?? [];
    const [first, last] = [Math.max(1, Number(from)), Math.min(series().length, Number(to))];
    return first <= last ? [first - 1, last - 1] : null;
  });
  const [gliding, setGliding] = createSignal<Interval>();
  const timer = createTimer();

  const select = (requests: Interval | null, step?: "step"): void => {
    const kept = requests && confine(requests, [0, series().length - 1], 0).map((index) => Math.round(index) + 1);
    const isPart = kept && kept[1]! - kept[0]! < series().length - 1;
    const patch = { zoom: isPart ? kept.join("-") : "" };
    if (step) changeQuery(patch);
    else if (patch.zoom !== zoom()) navigate(hrefOf(route().path, { ...Object.fromEntries(route().query), ...patch }));
    setGliding();
  };
  return {
    axis,
    span: createMemo(() => gliding() ?? axis().spanOf(selected() ?? undefined)),
    selected,
    stretch() {
      const [first, last] = selected() ?? [];
      return first === undefined ? undefined : [first > 0 ? series().at[first]! : null, series().at[last! + 1] ?? null];
    },
    select,
    selectTimes(from, to) {
      const [first, end] = [bisectLeft(series().at, from), bisectLeft(series().at, to)];
      // Subagents may work between two requests, and then belong to the one before.
      select(end > first ? [first, end - 1] : [Math.max(0, first - 1), Math.max(0, first - 1)]);
    },
    glide(span) {
      const shown = setGliding(confine(span, axis().spanOf(), LEAST_SPAN));
      timer.start(() => select(axis().requestsIn(shown), "step"), WHEEL_PAUSE);
    },
  };
}
