import * as v from "valibot";
import { wholeNumber, WindowSize } from "../model/settings.ts";
import { DEFAULT_ZONE_SETTINGS as DEFAULTS, type ZoneSettings } from "./zones.ts";

const Start = wholeNumber(1000, 10_000_000);
const Percent = wholeNumber(1, 100);
const BETA_RANGE = "Enter a number from 0.1 to 10.";
const Beta = v.pipe(v.number(BETA_RANGE), v.minValue(0.1, BETA_RANGE), v.maxValue(10, BETA_RANGE));

/** Apart from `zones.ts` and `quality.ts`, which the status line loads and which must start fast. */
export const ZONE_FIELDS = {
  zoneLargeWindow: v.optional(WindowSize, DEFAULTS.zoneLargeWindow),
  zoneCodeTokens: v.optional(Start, DEFAULTS.zoneCodeTokens),
  zoneDumpTokens: v.optional(Start, DEFAULTS.zoneDumpTokens),
  zoneExDumpTokens: v.optional(Start, DEFAULTS.zoneExDumpTokens),
  zoneDeadTokens: v.optional(Start, DEFAULTS.zoneDeadTokens),
  zoneCodeMargin: v.optional(wholeNumber(0, 10_000_000), DEFAULTS.zoneCodeMargin),
  zoneDumpPercent: v.optional(Percent, DEFAULTS.zoneDumpPercent),
  zoneExDumpPercent: v.optional(Percent, DEFAULTS.zoneExDumpPercent),
  zoneDeadPercent: v.optional(Percent, DEFAULTS.zoneDeadPercent),
  /** Null leaves the exponent to the model. */
  miBeta: v.optional(v.nullable(Beta), null),
};

export type ZoneAndMiSettings = ZoneSettings & { miBeta: number | null };
