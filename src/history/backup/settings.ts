// How a backup's settings join those that are already here.
import * as v from "valibot";
import { ZONE_FIELDS } from "../../analysis/context/zone-settings.ts";
import { zoneConflict } from "../../analysis/context/zones.ts";
import { SETTING_FIELDS, thresholdConflict } from "../../settings/fields.ts";
import { PriceOverridesSchema } from "../../settings/price-overrides.ts";
import type { StoredSettings } from "./format.ts";

/** The version that `createStored` writes. */
export const SETTING_VERSION = 1;
export const FOLDER_LABELS = "folder-labels";
export const FolderLabels = v.record(v.string(), v.string());
/** Deep enough for a setting's own table, such as the window of each model. */
const MERGE_DEPTH = 2;

/** One bad entry in these would cost the user the good ones beside it. */
const SCHEMAS = new Map<string, v.GenericSchema>([
  ["prices", PriceOverridesSchema],
  [FOLDER_LABELS, FolderLabels],
]);

/** Two sound sets of these can contradict each other when they are mixed. */
const CONSISTENT = new Map<string, v.GenericSchema>([
  [
    "settings",
    v.pipe(
      v.object(SETTING_FIELDS),
      v.check((values) => !thresholdConflict(values)),
    ),
  ],
  [
    "zones",
    v.pipe(
      v.object(ZONE_FIELDS),
      v.check((values) => !zoneConflict(values)),
    ),
  ],
]);

export const isSoundSetting = (name: string, value: unknown): boolean => v.is(SCHEMAS.get(name) ?? v.unknown(), value);

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const identityOf = (item: unknown): string => JSON.stringify(isRecord(item) && "id" in item ? item.id : item);

function merged(local: unknown, restored: unknown, depth: number): unknown {
  if (local === undefined) return restored;
  if (depth === MERGE_DEPTH && Array.isArray(local) && Array.isArray(restored)) {
    const known = new Set(local.map(identityOf));
    return [...local, ...restored.filter((item) => !known.has(identityOf(item)))];
  }
  if (depth === 0 || !isRecord(local) || !isRecord(restored)) return local;
  const [mine, theirs] = [new Map(Object.entries(local)), new Map(Object.entries(restored))];
  const keys = [...new Set([...mine.keys(), ...theirs.keys()])];
  return Object.fromEntries(keys.map((key) => [key, merged(mine.get(key), theirs.get(key), depth - 1)]));
}

/** The settings that a restore changes. It fills in what is missing here, and what is set here stays. */
export function settingsAfterRestore(local: StoredSettings, restored: StoredSettings): StoredSettings {
  const changed: StoredSettings = new Map();
  for (const [name, setting] of restored) {
    const own = local.get(name);
    if (own && own.version !== setting.version) continue;
    const value = merged(own?.value, setting.value, MERGE_DEPTH);
    if (own && !v.is(CONSISTENT.get(name) ?? v.unknown(), value)) continue;
    if (JSON.stringify(value) !== JSON.stringify(own?.value)) changed.set(name, { version: setting.version, value });
  }
  return changed;
}
