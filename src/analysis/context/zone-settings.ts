import * as v from "valibot";
import { wholeNumber } from "../../settings/fields.ts";
import { BETA_RANGE, betaOf } from "./quality.ts";
import type { ContextWindow } from "./window.ts";
import { DEFAULT_ZONE_SETTINGS, ZONE_RANGES, type ZoneScale, type ZoneSettings, zoneStarts } from "./zones.ts";

const [LEAST_BETA, MOST_BETA] = BETA_RANGE;
const NOT_A_BETA = `Enter a number from ${LEAST_BETA} to ${MOST_BETA}.`;
const Beta = v.pipe(v.number(NOT_A_BETA), v.minValue(LEAST_BETA, NOT_A_BETA), v.maxValue(MOST_BETA, NOT_A_BETA));

const zoneField = (name: keyof ZoneSettings): v.OptionalSchema<v.GenericSchema<number>, number> =>
  v.optional(wholeNumber(...ZONE_RANGES[name]), DEFAULT_ZONE_SETTINGS[name]);

/** Apart from `zones.ts` and `quality.ts`, which the status line loads and which must start fast. */
export const ZONE_FIELDS = {
  zoneLargeWindow: zoneField("zoneLargeWindow"),
  zoneCodeTokens: zoneField("zoneCodeTokens"),
  zoneDumpTokens: zoneField("zoneDumpTokens"),
  zoneExDumpTokens: zoneField("zoneExDumpTokens"),
  zoneDeadTokens: zoneField("zoneDeadTokens"),
  zoneCodeMargin: zoneField("zoneCodeMargin"),
  zoneDumpPercent: zoneField("zoneDumpPercent"),
  zoneExDumpPercent: zoneField("zoneExDumpPercent"),
  zoneDeadPercent: zoneField("zoneDeadPercent"),
  /** Null leaves the exponent to the model. */
  miBeta: v.optional(v.nullable(Beta), null),
};

export type ZoneAndMiSettings = ZoneSettings & { miBeta: number | null };

export function zoneScaleOf(model: string, window: ContextWindow, settings: ZoneAndMiSettings): ZoneScale {
  const { tokens, source } = window.model;
  return {
    modelWindow: tokens,
    assumed: source === "default",
    starts: zoneStarts(tokens, settings),
    beta: betaOf(model, settings.miBeta),
  };
}
