import type { Ledger, LedgerSession } from "../ledger/ledger.ts";
import { callsOfSession } from "../ledger/session-usage.ts";
import type { CallLabel } from "../model/call.ts";
import type { EpochMs } from "../model/units.ts";
import type { Slot } from "./calendar.ts";
import { SessionCosting, type Terms } from "./costing.ts";
import type { Place } from "./filter.ts";
import { emptySums, type Sums } from "./measures.ts";
import { placeOf, projectOf } from "./places.ts";

/** The requests of one session that no filter can tell apart. A query adds up cells, and never looks at a request. */
export interface Cell {
  slot: Slot;
  sums: Sums;
}

export interface Slice {
  place: Place;
  /** In time order. */
  cells: Cell[];
}

/** What one session paid for. */
export interface Rollup {
  session: LedgerSession;
  project: string;
  slices: Slice[];
  /** The start of its latest slot. */
  lastSlot: EpochMs;
}

export function rollUp(ledger: Ledger, session: LedgerSession, terms: Terms, slotOf: (at: EpochMs) => Slot): Rollup {
  const rollup: Rollup = { session, project: projectOf(session), slices: [], lastSlot: 0 };
  const costing = new SessionCosting(session, terms);
  const [byLabel, byPlace] = [new Map<CallLabel, Slice>(), new Map<string, Slice>()];
  const sliceOf = (label: CallLabel): Slice => {
    const place = placeOf(label, session, rollup.project);
    const key = `${place.branch}\0${place.model}\0${place.machine}\0${place.agent}`;
    let slice = byPlace.get(key);
    if (!slice) {
      byPlace.set(key, (slice = { place, cells: [] }));
      rollup.slices.push(slice);
    }
    byLabel.set(label, slice);
    return slice;
  };

  for (const call of callsOfSession(ledger, session)) {
    if (!call.billed) {
      costing.add(call, null);
      continue;
    }
    const { cells } = byLabel.get(call.label) ?? sliceOf(call.label);
    const slot = slotOf(call.at);
    if (cells.at(-1)?.slot !== slot) cells.push({ slot, sums: emptySums() });
    rollup.lastSlot = slot.start;
    costing.add(call, cells.at(-1)!.sums);
  }
  return rollup;
}
