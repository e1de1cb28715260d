// Formats that the first screen doesn't need.
import { type EpochMs, type Milliseconds, MINUTE, SECOND } from "../model/units.ts";
import { formatDuration, formatTokens, UNKNOWN } from "./format.ts";

/** `+1.2k`, `−40k`, `0` */
export const formatGrowth = (growth: number, format: (size: number) => string = formatTokens): string =>
  `${growth > 0 ? "+" : growth < 0 ? "−" : ""}${format(Math.abs(growth))}`;

/** `850ms`, `2.4s`, `42s`, `1m 30s`, `2h 10m` */
export function formatElapsed(duration: Milliseconds | null): string {
  if (duration === null) return UNKNOWN;
  if (duration >= SECOND && duration < 10 * SECOND) return `${(Math.floor(duration / 100) / 10).toFixed(1)}s`;
  const seconds = duration > MINUTE && duration < 10 * MINUTE ? Math.floor((duration % MINUTE) / SECOND) : 0;
  return `${formatDuration(duration)}${seconds > 0 ? ` ${seconds}s` : ""}`;
}

let days: Intl.DateTimeFormat | undefined;
let clocks: Intl.DateTimeFormat | undefined;

/** `Jan 2`, in the user's own zone and style. */
export const formatDay = (at: EpochMs): string =>
  (days ??= new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" })).format(at);

/** `09:41:07` */
export const formatClock = (at: EpochMs): string =>
  at > 0
    ? (clocks ??= new Intl.DateTimeFormat(undefined, { timeStyle: "medium", hourCycle: "h23" })).format(at)
    : UNKNOWN;

/** `Jan 2, 09:41:07` */
export const formatInstant = (at: EpochMs): string => (at > 0 ? `${formatDay(at)}, ${formatClock(at)}` : UNKNOWN);

/** `a, b, c and 3 more` */
export const formatSome = (names: string[], most: number): string =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
