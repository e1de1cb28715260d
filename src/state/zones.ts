import { ZONE_FIELDS } from "../analysis/zone-settings.ts";
import { zoneConflict } from "../analysis/zones.ts";
import { createSettingGroup } from "./setting-group.ts";

export const zoneSettingGroup = createSettingGroup("zones", ZONE_FIELDS, zoneConflict);
export const zoneSettings = zoneSettingGroup.values;
