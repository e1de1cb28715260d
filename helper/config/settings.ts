import * as v from "valibot";
import { wholeNumber } from "../../src/settings/fields.ts";
import { Failure } from "../failure.ts";
import { configPathOf, readConfig } from "./config-file.ts";

export const TIMEOUT_FIELDS = { handoffTimeoutSeconds: v.optional(wholeNumber(1, 3600), 300) };

/** These settings from config.json, with their defaults. One that can't be used is an error, and is never skipped. */
export function readSettings<Entries extends v.ObjectEntries>(
  configDir: string,
  entries: Entries,
): v.InferOutput<v.ObjectSchema<Entries, undefined>> {
  const { success, output, issues } = v.safeParse(v.object(entries), readConfig(configDir));
  if (success) return output;
  throw new Failure(`${v.getDotPath(issues[0])} in ${configPathOf(configDir)} can't be used. ${issues[0].message}`);
}
