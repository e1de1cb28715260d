import * as v from "valibot";
import { formatCount } from "../display/format.ts";
import { DEFAULT_THRESHOLDS, PERCENT_RANGE, TOKENS_RANGE, WINDOW_RANGE } from "./ranges.ts";

export function wholeNumber(min: number, max: number): v.GenericSchema<number> {
  const message = `Enter a whole number from ${formatCount(min)} to ${formatCount(max)}.`;
  return v.pipe(v.number(message), v.integer(message), v.minValue(min, message), v.maxValue(max, message));
}

const WindowSize = wholeNumber(...WINDOW_RANGE);

/** One schema per setting, so that one bad stored value costs only itself. */
export const SETTING_FIELDS = {
  warnTokens: v.optional(wholeNumber(...TOKENS_RANGE), DEFAULT_THRESHOLDS.warnTokens),
  warnPercent: v.optional(wholeNumber(...PERCENT_RANGE), DEFAULT_THRESHOLDS.warnPercent),
  criticalTokens: v.optional(wholeNumber(...TOKENS_RANGE), DEFAULT_THRESHOLDS.criticalTokens),
  criticalPercent: v.optional(wholeNumber(...PERCENT_RANGE), DEFAULT_THRESHOLDS.criticalPercent),
  pollSeconds: v.optional(wholeNumber(1, 60), 2),
  windowForAll: v.optional(v.nullable(WindowSize), null),
  /** By canonical model id. */
  windowByModel: v.optional(v.record(v.string(), WindowSize), {}),
  windowBySession: v.optional(v.record(v.string(), WindowSize), {}),
  listDays: v.optional(wholeNumber(1, 3650), 7),
  listCount: v.optional(wholeNumber(1, 500), 25),
};

export type Settings = v.InferOutput<v.ObjectSchema<typeof SETTING_FIELDS, undefined>>;
export type Thresholds = Pick<Settings, "warnTokens" | "warnPercent" | "criticalTokens" | "criticalPercent">;
export type WindowOverrides = Pick<Settings, "windowForAll" | "windowByModel" | "windowBySession">;

export const DEFAULT_SETTINGS: Settings = v.parse(v.object(SETTING_FIELDS), {});

/** Why these thresholds can't be used together, or null. */
export function thresholdConflict(thresholds: Thresholds): string | null {
  const inOrder =
    thresholds.warnTokens < thresholds.criticalTokens && thresholds.warnPercent < thresholds.criticalPercent;
  return inOrder ? null : "The warning must come before the critical level.";
}
