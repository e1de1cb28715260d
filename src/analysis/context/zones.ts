import type { Tokens } from "../../model/units.ts";
import { PERCENT_RANGE, type Range, TOKENS_RANGE, WINDOW_RANGE } from "../../settings/ranges.ts";

export const ZONES = [
  { id: "planning", name: "Planning", short: "Plan", action: "Keep planning and coding" },
  { id: "code", name: "Code-only", short: "Code", action: "Finish this task, no new plans" },
  { id: "dump", name: "Dump", short: "Dump", action: "Wrap up" },
  { id: "exdump", name: "ExDump", short: "ExDump", action: "Start a new session" },
  { id: "dead", name: "Dead", short: "Dead", action: "Stop" },
] as const;
export type Zone = (typeof ZONES)[number];

export const DEFAULT_ZONE_SETTINGS = {
  /** Windows of this size and up use the token counts; smaller ones use the percentages. */
  zoneLargeWindow: 500_000,
  zoneCodeTokens: 70_000,
  zoneDumpTokens: 100_000,
  zoneExDumpTokens: 250_000,
  zoneDeadTokens: 275_000,
  /** In a standard window, Code-only starts this many tokens before Dump. */
  zoneCodeMargin: 30_000,
  zoneDumpPercent: 40,
  zoneExDumpPercent: 70,
  zoneDeadPercent: 75,
};
export type ZoneSettings = typeof DEFAULT_ZONE_SETTINGS;

export const ZONE_RANGES: Record<keyof ZoneSettings, Range> = {
  zoneLargeWindow: WINDOW_RANGE,
  zoneCodeTokens: TOKENS_RANGE,
  zoneDumpTokens: TOKENS_RANGE,
  zoneExDumpTokens: TOKENS_RANGE,
  zoneDeadTokens: TOKENS_RANGE,
  zoneCodeMargin: [0, TOKENS_RANGE[1]],
  zoneDumpPercent: PERCENT_RANGE,
  zoneExDumpPercent: PERCENT_RANGE,
  zoneDeadPercent: PERCENT_RANGE,
};

/** The later, more generous set for 1M models. */
export const LATER_LARGE_ZONES = {
  zoneCodeTokens: 150_000,
  zoneDumpTokens: 250_000,
  zoneExDumpTokens: 400_000,
  zoneDeadTokens: 450_000,
} satisfies Partial<ZoneSettings>;

/** What a session's zones and MI are worked out from. */
export interface ZoneScale {
  modelWindow: Tokens;
  /** Whether that window is a guess. */
  assumed: boolean;
  starts: Tokens[];
  beta: number;
}

/** Where each of `ZONES` starts. `modelWindow` is the model's own window, not the auto-compact one. */
export function zoneStarts(modelWindow: Tokens, settings: ZoneSettings = DEFAULT_ZONE_SETTINGS): Tokens[] {
  if (modelWindow >= settings.zoneLargeWindow)
    return [0, settings.zoneCodeTokens, settings.zoneDumpTokens, settings.zoneExDumpTokens, settings.zoneDeadTokens];
  const at = (percent: number): Tokens => Math.floor((modelWindow * percent) / 100);
  const dump = at(settings.zoneDumpPercent);
  const code = Math.max(0, dump - settings.zoneCodeMargin);
  return [0, code, dump, at(settings.zoneExDumpPercent), at(settings.zoneDeadPercent)];
}

export function zoneOf(context: Tokens, modelWindow: Tokens, settings: ZoneSettings = DEFAULT_ZONE_SETTINGS): Zone {
  if (modelWindow <= 0) return ZONES[0];
  return ZONES[zoneStarts(modelWindow, settings).findLastIndex((start) => context >= start)] ?? ZONES[0];
}

const rises = (...values: number[]): boolean => values.every((value, index) => value > (values[index - 1] ?? -1));

/** Why these zones can't be used together, or null. */
export function zoneConflict(zones: ZoneSettings): string | null {
  const inOrder =
    rises(zones.zoneCodeTokens, zones.zoneDumpTokens, zones.zoneExDumpTokens, zones.zoneDeadTokens) &&
    rises(zones.zoneDumpPercent, zones.zoneExDumpPercent, zones.zoneDeadPercent);
  return inOrder ? null : "Each zone must start after the one before it.";
}
