import { promptSizeOf, type Usage } from "../../model/call.ts";
import type { Level } from "../level.ts";

const LOW = 0.5;
const VERY_LOW = 0.2;

/** The share of the prompt that was read from the cache. Writes count as misses, or a rebuild would not show. */
export function hitRateOf(usage: Usage): number | null {
  return promptSizeOf(usage) > 0 ? usage.cacheRead / promptSizeOf(usage) : null;
}

export const hitLevelOf = (rate: number): Level => (rate < VERY_LOW ? "critical" : rate < LOW ? "warn" : "ok");
