import { createEffect, createMemo, createRoot } from "solid-js";
import * as v from "valibot";
import { PriceList, type PriceOverrides } from "../model/pricing.ts";
import { engine } from "./engine.ts";
import { createStored } from "./stored.ts";

const Rate = v.pipe(v.number(), v.minValue(0), v.maxValue(100_000));
export const PriceOverridesSchema: v.GenericSchema<PriceOverrides> = v.record(
  v.string(),
  v.object(v.entriesFromList(["input", "cacheWrite5m", "cacheWrite1h", "cacheRead", "output"], Rate)),
);

export const [priceOverrides, setPriceOverrides] = createStored("prices", PriceOverridesSchema, {});

/** List prices with the user's own on top. */
export const prices = createRoot(() => {
  createEffect(() => void engine().setPrices(priceOverrides()));
  return createMemo(() => new PriceList(priceOverrides()));
});
