// The keys of config.json that the status line and the hook use. A bad value costs only itself, as in the page.
import { BETA_RANGE } from "../analysis/context/quality.ts";
import type { ZoneAndMiSettings } from "../analysis/context/zone-settings.ts";
import { DEFAULT_ZONE_SETTINGS, ZONE_RANGES } from "../analysis/context/zones.ts";
import type { Fields } from "../model/events.ts";
import type { Thresholds, WindowOverrides } from "../settings/fields.ts";
import {
  DEFAULT_THRESHOLDS,
  NO_WINDOW_OVERRIDES,
  PERCENT_RANGE,
  type Range,
  TOKENS_RANGE,
  WINDOW_RANGE,
} from "../settings/ranges.ts";
import { isFields } from "../transcript/fields.ts";
import {
  DEFAULT_STATUS_LINE,
  isColor,
  isStatusPart,
  STATUS_PARTS,
  type StatusLineOptions,
} from "./status-line-options.ts";

export type SharedConfig = Thresholds & WindowOverrides & ZoneAndMiSettings & StatusLineOptions;

export interface Rule {
  /** What a good value is, for messages. */
  wants: string;
  accepts(value: unknown): boolean;
}

const isInRange = (value: unknown, [min, max]: Range): boolean =>
  typeof value === "number" && value >= min && value <= max;
const whole = (range: Range): Rule => ({
  wants: `a whole number from ${range[0]} to ${range[1]}`,
  accepts: (value) => Number.isInteger(value) && isInRange(value, range),
});
const orNull = (rule: Rule): Rule => ({ ...rule, accepts: (value) => value === null || rule.accepts(value) });
const recordOf = (wants: string, accepts: (key: string, value: unknown) => boolean): Rule => ({
  wants,
  accepts: (record) => isFields(record) && Object.entries(record).every(([key, value]) => accepts(key, value)),
});

const window = whole(WINDOW_RANGE);
const windows = recordOf(`an object whose values are each ${window.wants}`, (_, value) => window.accepts(value));
const zoneRules = Object.fromEntries(Object.entries(ZONE_RANGES).map(([key, range]) => [key, whole(range)]));

export const SHARED_RULES: Record<keyof SharedConfig, Rule> = {
  warnTokens: whole(TOKENS_RANGE),
  warnPercent: whole(PERCENT_RANGE),
  criticalTokens: whole(TOKENS_RANGE),
  criticalPercent: whole(PERCENT_RANGE),
  windowForAll: orNull(window),
  windowByModel: windows,
  windowBySession: windows,
  ...(zoneRules as Record<keyof typeof ZONE_RANGES, Rule>),
  miBeta: orNull({
    wants: `a number from ${BETA_RANGE.join(" to ")}`,
    accepts: (value) => isInRange(value, BETA_RANGE),
  }),
  statusLineHide: {
    wants: `a list of parts: ${Object.keys(STATUS_PARTS).join(", ")}`,
    accepts: (value) => Array.isArray(value) && value.every(isStatusPart),
  },
  statusLineColors: recordOf(
    'an object of parts and colours, such as {"project": "bright_blue", "branch": "#ff8800"}',
    (part, color) => isStatusPart(part) && isColor(color),
  ),
  statusLineTokens: { wants: '"exact" or "short"', accepts: (value) => value === "exact" || value === "short" },
};

export const DEFAULT_SHARED_CONFIG: SharedConfig = {
  ...DEFAULT_THRESHOLDS,
  ...NO_WINDOW_OVERRIDES,
  ...DEFAULT_ZONE_SETTINGS,
  miBeta: null,
  ...DEFAULT_STATUS_LINE,
};

/** `refused` names the keys whose values can't be used, and so stand at their defaults. */
export function readSharedConfig(config: Fields): { values: SharedConfig; refused: (keyof SharedConfig)[] } {
  const given = (Object.keys(SHARED_RULES) as (keyof SharedConfig)[]).filter((key) => config[key] !== undefined);
  const refused = given.filter((key) => !SHARED_RULES[key].accepts(config[key]));
  const accepted = given.filter((key) => !refused.includes(key)).map((key) => [key, config[key]]);
  return { values: { ...DEFAULT_SHARED_CONFIG, ...Object.fromEntries(accepted) }, refused };
}
