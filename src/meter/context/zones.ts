import type { Tokens } from "../../basics/units.ts";
import { DEFAULT_SETTINGS, type SettingsIn } from "../../settings/table.ts";
import type { Level } from "./level.ts";
import type { ContextWindow } from "./window.ts";

const MI_GREEN_ABOVE = 0.7;
const MI_RED_BELOW = 0.4;

/** The exponent for a model. `own` is the user's `miBeta`, which holds for every model. */
export function betaOf(model: string, own: number | null = null): number {
  if (own !== null) return own;
  return /opus/i.test(model) ? 1.8 : /haiku/i.test(model) ? 1.2 : 1.5;
}

/** MI = max(0, 1 − u^β), a rule of thumb for answer quality. `modelWindow` is not the auto-compact window. */
export function miOf(context: Tokens, modelWindow: Tokens, beta: number): number {
  return modelWindow > 0 ? Math.max(0, 1 - (context / modelWindow) ** beta) : 1;
}

export const miLevelOf = (mi: number): Level => (mi > MI_GREEN_ABOVE ? "ok" : mi < MI_RED_BELOW ? "critical" : "warn");

/** `0.918`, or `~0.918` where the model's window is a guess. */
export const formatMi = (mi: number, assumed = false): string => (assumed ? "~" : "") + mi.toFixed(3);

export const ZONES = [
  { id: "planning", name: "Planning", short: "Plan", action: "Keep planning and coding" },
  { id: "code", name: "Code-only", short: "Code", action: "Finish this task, no new plans" },
  { id: "dump", name: "Dump", short: "Dump", action: "Wrap up" },
  { id: "exdump", name: "ExDump", short: "ExDump", action: "Start a new session" },
  { id: "dead", name: "Dead", short: "Dead", action: "Stop" },
] as const;
export type Zone = (typeof ZONES)[number];

export type ZoneSettings = SettingsIn<"zones">;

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
export function zoneStarts(modelWindow: Tokens, settings: ZoneSettings = DEFAULT_SETTINGS): Tokens[] {
  if (modelWindow >= settings.zoneLargeWindow)
    return [0, settings.zoneCodeTokens, settings.zoneDumpTokens, settings.zoneExDumpTokens, settings.zoneDeadTokens];
  const at = (percent: number): Tokens => Math.floor((modelWindow * percent) / 100);
  const dump = at(settings.zoneDumpPercent);
  const code = Math.max(0, dump - settings.zoneCodeMargin);
  return [0, code, dump, at(settings.zoneExDumpPercent), at(settings.zoneDeadPercent)];
}

export function zoneOf(context: Tokens, modelWindow: Tokens, settings: ZoneSettings = DEFAULT_SETTINGS): Zone {
  if (modelWindow <= 0) return ZONES[0];
  return ZONES[zoneStarts(modelWindow, settings).findLastIndex((start) => context >= start)] ?? ZONES[0];
}

export function zoneScaleOf(model: string, window: ContextWindow, settings: ZoneSettings): ZoneScale {
  const { tokens, source } = window.model;
  return {
    modelWindow: tokens,
    assumed: source === "default",
    starts: zoneStarts(tokens, settings),
    beta: betaOf(model, settings.miBeta),
  };
}
