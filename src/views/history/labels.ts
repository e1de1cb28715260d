import type { Totals } from "../../basics/call.ts";
import type { EpochMs } from "../../basics/units.ts";
import { tokensIn } from "../../history/measures.ts";
import type { Metric, Unit } from "../../history/query/periods.ts";
import { formatCost, formatCounted, formatDay, formatEstimate, formatTokens, UNKNOWN } from "../../text/format.ts";
import type { Mark } from "../charts/history/cursor.tsx";
import { textColumn } from "../ui/columns.ts";
import type { Column } from "../ui/data-table.tsx";

function dates(options: Intl.DateTimeFormatOptions): (at: EpochMs) => string {
  let format: Intl.DateTimeFormat | undefined;
  return (at) => (format ??= new Intl.DateTimeFormat(undefined, options)).format(at);
}

export const shortMonth = dates({ month: "short" });
export const plainDay = dates({ year: "numeric", month: "short", day: "numeric" });
const fullDay = dates({ weekday: "short", year: "numeric", month: "short", day: "numeric" });
const monthAndYear = dates({ year: "numeric", month: "short" });
const clock = dates({ hour: "numeric", minute: "2-digit" });
const dayAndHour = dates({ month: "short", day: "numeric", hour: "numeric" });

export function periodName({ start, end }: { start: EpochMs; end: EpochMs }, unit: Unit): string {
  if (unit === "block") return `${plainDay(start)}, ${clock(start)} to ${clock(end)}`;
  return unit === "day" ? fullDay(start) : unit === "week" ? `Week of ${plainDay(start)}` : monthAndYear(start);
}

export const periodTick = (start: EpochMs, unit: Unit, needsYear: boolean): string =>
  (unit === "month" ? monthAndYear : needsYear ? plainDay : unit === "block" ? dayAndHour : formatDay)(start);

export const amountOf = (totals: Totals, metric: Metric): number =>
  metric === "cost" ? totals.costUsd : tokensIn(totals);
export const formatAmount = (amount: number, metric: Metric): string =>
  metric === "cost" ? formatEstimate(amount) : `${formatTokens(amount)} tokens`;

/** `$0.25`, `$40`, `$1.5k`: for an axis or a square. */
export function formatBrief(amount: number, metric: Metric): string {
  if (metric === "tokens") return formatTokens(amount);
  if (amount > 0 && amount < 0.01) return `$${amount.toPrecision(1)}`;
  return `$${amount >= 10 ? formatTokens(amount) : amount.toFixed(Number.isInteger(amount) ? 0 : 2)}`;
}

export function markOf(title: string, totals: (Totals & { sessions: number }) | undefined, href: () => string): Mark {
  if (!totals) return { title, lines: [{ text: "No requests" }] };
  const lines = [
    { text: `${formatCost(totals)} · ${formatTokens(tokensIn(totals))} tokens` },
    { text: `${formatCounted(totals.requests, "request")} in ${formatCounted(totals.sessions, "session")}` },
  ];
  return { title, lines, href: href() };
}

export const PROJECT: Column<{ projectName?: string }> = textColumn("Project", (row) => row.projectName ?? "");

export const LAST_USED: Column<{ lastHour: EpochMs }> = {
  id: "Last used",
  label: "Last used",
  width: 8.5,
  cell: (row) => (row.lastHour ? plainDay(row.lastHour) : UNKNOWN),
  sortKey: (row) => row.lastHour,
};
