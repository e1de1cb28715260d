import type { MeasuredWindow } from "../analysis/window.ts";
import type { SessionFacts } from "../model/session.ts";
import type { EpochMs } from "../model/units.ts";

// SLOT
export const measuredWindowOf = (_session: SessionFacts): MeasuredWindow | undefined => undefined;
/** When the probe last rendered this session's status line, or 0. */
export const renderedAtOf = (_session: SessionFacts): EpochMs => 0;
