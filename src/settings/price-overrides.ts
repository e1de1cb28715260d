import * as v from "valibot";
import type { PriceOverrides } from "../catalog/pricing.ts";

const Rate = v.pipe(v.number(), v.minValue(0), v.maxValue(100_000));

/** The page's stored prices, and the `prices` key of the helper's config.json. */
export const PriceOverridesSchema: v.GenericSchema<PriceOverrides> = v.record(
  v.string(),
  v.object(v.entriesFromList(["input", "cacheWrite5m", "cacheWrite1h", "cacheRead", "output"], Rate)),
);

export const PRICE_FIELDS = { prices: v.optional(PriceOverridesSchema, {}) };
