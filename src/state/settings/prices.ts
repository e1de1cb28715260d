import { createEffect, createMemo, createRoot } from "solid-js";
import * as v from "valibot";
import { PriceList, type PriceOverrides } from "../../catalog/pricing.ts";
import { PriceOverridesSchema } from "../../settings/price-overrides.ts";
import { engine } from "../engine.ts";
import { helperConfig } from "./setting-group.ts";
import { createStored } from "./stored.ts";

export const [priceOverrides, setPriceOverrides] = createStored("prices", PriceOverridesSchema, {});

/** The prices in the helper's config.json, which outrank the page's model by model. */
export const configPrices = (): PriceOverrides => v.parse(v.fallback(PriceOverridesSchema, {}), helperConfig().prices);

export const allPriceOverrides = (): PriceOverrides => ({ ...priceOverrides(), ...configPrices() });

/** List prices with the user's own on top. */
export const prices = createRoot(() => {
  const overrides = createMemo(allPriceOverrides);
  createEffect(() => void engine().setPrices(overrides()));
  return createMemo(() => new PriceList(overrides()));
});
