import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { PriceList } from "../../src/basics/pricing.ts";
import type { Usd } from "../../src/basics/units.ts";
import { HELPER_FOLDER } from "../../src/engine/helper-api.ts";
import { callsOnAssistantLine } from "../../src/transcript/calls.ts";
import { type HelperCall, helperCallLine } from "../../src/transcript/notes/helper-calls.ts";
import { HELPER_CALLS } from "../../src/transcript/paths.ts";
import { readSettings } from "../config.ts";

export type Spend = Omit<HelperCall, "id" | "at">;

export const pricesOf = (configDir: string): PriceList => new PriceList(readSettings(configDir, "prices").prices);

/**
 * Puts a request that is in no transcript into History, and returns its cost there, or null if it is unpriced.
 * The client's own total won't do: a resumed session's includes all that the session has spent.
 */
export function recordSpend(configDir: string, spend: Spend, prices: PriceList): Usd | null {
  const path = join(configDir, HELPER_CALLS);
  const line = helperCallLine({ ...spend, id: `loadline_${randomUUID()}`, at: Date.now() });
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  appendFileSync(path, line, { mode: 0o600 });
  const origin = { folder: HELPER_FOLDER, file: { role: "helper-calls", session: "" } } as const;
  const [recorded] = callsOnAssistantLine(JSON.parse(line), origin);
  return recorded ? prices.costOf(recorded) : null;
}
