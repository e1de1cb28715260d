import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { type HelperCall, helperCallLine } from "../../src/transcript/helper-calls.ts";
import { HELPER_CALLS } from "../../src/transcript/paths.ts";
import type { PrintResult } from "../../src/transcript/print-result.ts";

/** The helper's requests are in no transcript. This puts them into History, failed ones too if they were billed. */
export function recordSpend(
  configDir: string,
  call: Pick<HelperCall, "purpose" | "session" | "model">,
  result: PrintResult | null,
): void {
  if (!result?.usage) return;
  const path = join(configDir, HELPER_CALLS);
  const model = result.model || call.model;
  const line = helperCallLine({ ...call, model, id: `loadline_${randomUUID()}`, at: Date.now(), usage: result.usage });
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  appendFileSync(path, line, { mode: 0o600 });
}
