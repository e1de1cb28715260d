import type { ContinueChoice } from "../../handoff/continue.ts";
import { HANDOFF_FIELDS } from "../../handoff/settings.ts";
import { defaultShell, type System } from "../../handoff/shell/quote.ts";
import { createSettingGroup } from "../settings/setting-group.ts";

export const handoffGroup = createSettingGroup("handoff", HANDOFF_FIELDS);
export const handoffSettings = handoffGroup.values;

const { platform } = navigator;
export const system: System = platform.startsWith("Win") ? "windows" : platform.startsWith("Mac") ? "mac" : "linux";

export function continueChoiceFor(project: string): ContinueChoice {
  const { handoffShell, continueIn } = handoffSettings();
  return { system, shell: handoffShell === "auto" ? defaultShell(system, project) : handoffShell, target: continueIn };
}
