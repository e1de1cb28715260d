import type { Cost } from "../basics/call.ts";
import {
  type Bytes,
  DAY,
  type EpochMs,
  HOUR,
  type Milliseconds,
  MINUTE,
  SECOND,
  type Tokens,
  type Usd,
} from "../basics/units.ts";

/** Stands for a figure that is not known. Unknown is never shown as 0. */
export const UNKNOWN = "–";

// By hand, since the first use of Intl costs a status line several milliseconds.
const withCommas = (digits: string): string => digits.replace(/\B(?=(\d{3})+(?!\d))/g, ",");

/** `69,411` */
export const formatCount = (count: number): string => withCommas(String(Math.round(count)));

/** `950`, `1.2k`, `148k`, `1M`, `2.35B` */
export function formatTokens(tokens: Tokens): string {
  const size = Math.abs(tokens);
  if (size < 999.5) return String(Math.round(tokens));
  if (size < 999_500) return `${Number((tokens / 1e3).toFixed(size < 9950 ? 1 : 0))}k`;
  return size < 999_500_000 ? `${Number((tokens / 1e6).toPrecision(3))}M` : `${Number((tokens / 1e9).toPrecision(3))}B`;
}

/** `$1,204.50`, `$0.042`, `<$0.001` */
export function formatUsd(usd: Usd): string {
  const size = Math.abs(usd);
  const sign = usd < 0 ? "−" : "";
  if (size > 0 && size < 0.0005) return `${sign}<$0.001`;
  const [whole = "", fraction] = size.toFixed(size > 0 && size < 0.0995 ? 3 : 2).split(".");
  return `${sign}$${withCommas(whole)}.${fraction}`;
}

/** A cost at list prices, which is an estimate of the bill, or "unpriced". */
export function formatEstimate(usd: Usd | null): string {
  if (usd === null) return "unpriced";
  const text = formatUsd(usd);
  return text.includes("<") ? text : `~${text}`;
}

/** `~$4.20`, `~$4.20 + 3 unpriced`, `unpriced` */
export function formatCost({ requests, costUsd, unpricedRequests }: Cost): string {
  if (unpricedRequests === 0) return formatEstimate(costUsd);
  return unpricedRequests === requests
    ? "unpriced"
    : `${formatEstimate(costUsd)} + ${formatCount(unpricedRequests)} unpriced`;
}

/** Unknown where no request is on record. */
export const formatKnownCost = (cost: Cost | null): string => (cost?.requests ? formatCost(cost) : UNKNOWN);

const isPartlyPriced = ({ requests, unpricedRequests }: Cost): boolean =>
  unpricedRequests > 0 && unpricedRequests < requests;

/** `~$4.20+` where some requests have no price: a cell would cut the words, and the figure with them. */
export const formatShortCost = (cost: Cost): string =>
  isPartlyPriced(cost) ? `${formatEstimate(cost.costUsd)}+` : formatCost(cost);

/** A share of 1 as `46%`. Something is never rounded to nothing. */
export function formatPercent(share: number): string {
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(share * 100)}%`;
}

/** `850ms`, `42s`, `5m`, `2h 10m`, `3d` */
export function formatDuration(duration: Milliseconds): string {
  if (duration < SECOND) return `${Math.round(duration)}ms`;
  if (duration < MINUTE) return `${Math.floor(duration / SECOND)}s`;
  if (duration < HOUR) return `${Math.floor(duration / MINUTE)}m`;
  const [large, small, names] = duration < DAY ? [HOUR, MINUTE, "hm"] : [DAY, HOUR, "dh"];
  const rest = Math.floor((duration % large) / small);
  return `${Math.floor(duration / large)}${names[0]}${rest > 0 ? ` ${rest}${names[1]}` : ""}`;
}

/** `just now`, `5m ago`, `3d ago` */
export function formatAge(age: Milliseconds): string {
  return age < MINUTE ? "just now" : `${formatDuration(age).split(" ")[0]} ago`;
}

let moments: Intl.DateTimeFormat | undefined;

/** `Jan 2, 9:41 AM`, in the user's own zone and style. */
export function formatMoment(at: EpochMs): string {
  moments ??= new Intl.DateTimeFormat(undefined, {
    month: "short",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
  return at > 0 ? moments.format(at) : UNKNOWN;
}

/** `1 request`, `1,200 requests` */
export const formatCounted = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

// Formats that the first screen doesn't need.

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

/** The first `length` code units, without half a character at the end. */
export const startOf = (text: string, length: number): string =>
  text.length > length ? text.slice(0, length).replace(/[\ud800-\udbff]$/, "") : text;

/** A copy, since a slice keeps the whole of its source in memory. */
export const detached = (text: string): string => ` ${text}`.slice(1);

/** The start of a text on one line. */
export function excerptOf(text: string, length: number): string {
  const line = startOf(text.trimStart(), length).replace(/\s+/g, " ").trim();
  return detached(text.trim().length > length ? `${line}…` : line);
}

/** `12 kB`, `3.4 MB`, `56 GB` */
export function formatSize(size: Bytes | undefined): string {
  if (size === undefined) return UNKNOWN;
  if (size >= 1e9) return `${Number((size / 1e9).toFixed(1))} GB`;
  return size >= 1e6 ? `${(size / 1e6).toFixed(1)} MB` : `${formatCount(Math.ceil(size / 1e3))} kB`;
}

// Numbers in a form's fields.

const AMOUNT = /^(?:\$ ?)?((?:[1-9]\d{0,2}(?:[, _]\d{3})+|\d*)(?:\.\d+)?) ?([km]?)$/i;

/** Reads `150000`, `150,000`, `150k`, `1.5M` and `$1,000.50`. Anything else is NaN, which every setting refuses. */
export function parseAmount(text: string): number {
  const [, digits, unit = ""] = AMOUNT.exec(text) ?? [];
  return Number(`${digits?.replace(/[, _]/g, "")}e${{ "": 0, k: 3, m: 6 }[unit.toLowerCase()]}`);
}

/** `150,000`, `0.125`, `1,000.5` */
export const formatAmount = (amount: number): string => amount.toLocaleString("en-US", { maximumFractionDigits: 20 });
