import { SETTING_FIELDS, thresholdConflict } from "../../settings/fields.ts";
import { createSettingGroup } from "./setting-group.ts";

export const mainSettings = createSettingGroup("settings", SETTING_FIELDS, thresholdConflict);
export const settings = mainSettings.values;
