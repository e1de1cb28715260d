import { windowSubjectOf } from "../../analysis/context/window.ts";
import { ZONE_FIELDS, zoneScaleOf } from "../../analysis/context/zone-settings.ts";
import { zoneConflict, type ZoneScale } from "../../analysis/context/zones.ts";
import type { SessionFacts } from "../../model/session.ts";
import { readingOf } from "../session/reading.ts";
import { createSettingGroup } from "./setting-group.ts";

export const zoneSettingGroup = createSettingGroup("zones", ZONE_FIELDS, zoneConflict);
export const zoneSettings = zoneSettingGroup.values;

/** A session's zones and MI, by its latest model and that model's own window. */
export const scaleOf = (session: SessionFacts): ZoneScale =>
  zoneScaleOf(windowSubjectOf(session).model, readingOf(session).window, zoneSettings());
