import { betaOf } from "../analysis/quality.ts";
import { windowSubjectOf } from "../analysis/window.ts";
import { ZONE_FIELDS } from "../analysis/zone-settings.ts";
import { zoneConflict, zoneStarts } from "../analysis/zones.ts";
import type { SessionFacts } from "../model/session.ts";
import type { Tokens } from "../model/units.ts";
import { readingOf } from "./reading.ts";
import { createSettingGroup } from "./setting-group.ts";

export const zoneSettingGroup = createSettingGroup("zones", ZONE_FIELDS, zoneConflict);
export const zoneSettings = zoneSettingGroup.values;

/** A session's zones and MI, by its latest model and that model's own window. */
export function scaleOf(session: SessionFacts): { modelWindow: Tokens; starts: Tokens[]; beta: number } {
  const modelWindow = readingOf(session).window.model.tokens;
  const beta = betaOf(windowSubjectOf(session).model, zoneSettings().miBeta);
  return { modelWindow, starts: zoneStarts(modelWindow, zoneSettings()), beta };
}
