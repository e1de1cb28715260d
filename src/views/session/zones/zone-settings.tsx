import { createSignal, type JSX } from "solid-js";
import {
  DEFAULT_ZONE_SETTINGS,
  LATER_LARGE_ZONES,
  type ZoneSettings as Zones,
} from "../../../analysis/context/zones.ts";
import { formatTokens } from "../../../display/format.ts";
import { zoneSettingGroup as group, zoneSettings } from "../../../state/settings/zones.ts";
import { NumberSetting, SettingsCard } from "../../ui/field.tsx";
import { Problem } from "../../ui/notice.tsx";

const PRESET_KEYS = Object.keys(LATER_LARGE_ZONES) as (keyof typeof LATER_LARGE_ZONES)[];
type Preset = Pick<Zones, (typeof PRESET_KEYS)[number]>;

export default function ZoneSettings(): JSX.Element {
  const [problem, setProblem] = createSignal<string | null>(null);
  const presetButton = (name: string, preset: Preset): JSX.Element => (
    <button
      type="button"
      class="button"
      aria-pressed={PRESET_KEYS.every((key) => zoneSettings()[key] === preset[key])}
      onClick={async () =>
        setProblem(await group.change(Object.fromEntries(PRESET_KEYS.map((key) => [key, preset[key]]))))
      }
    >
      {name}: {PRESET_KEYS.map((key) => formatTokens(preset[key])).join(", ")}
    </button>
  );
  return (
    <SettingsCard
      title="Zones and quality"
      note="Rules of thumb for the session page. They use the model's own window, and don't change the meter's advice."
      onReset={() => group.reset()}
    >
      <h3>Large windows, such as 1M</h3>
      <div class="row" role="group" aria-label="Presets">
        {presetButton("Default", DEFAULT_ZONE_SETTINGS)}
        {presetButton("Later", LATER_LARGE_ZONES)}
      </div>
      <Problem>{problem()}</Problem>
      <div class="fields">
        <NumberSetting group={group} name="zoneCodeTokens" label="Code-only from (tokens)" />
        <NumberSetting group={group} name="zoneDumpTokens" label="Dump from (tokens)" />
        <NumberSetting group={group} name="zoneExDumpTokens" label="ExDump from (tokens)" />
        <NumberSetting group={group} name="zoneDeadTokens" label="Dead from (tokens)" />
        <NumberSetting group={group} name="zoneLargeWindow" label="Smallest large window" />
      </div>
      <h3>Standard windows</h3>
      <div class="fields">
        <NumberSetting
          group={group}
          name="zoneCodeMargin"
          label="Code-only margin (tokens)"
          hint="It starts this far before Dump."
        />
        <NumberSetting group={group} name="zoneDumpPercent" label="Dump from (%)" />
        <NumberSetting group={group} name="zoneExDumpPercent" label="ExDump from (%)" />
        <NumberSetting group={group} name="zoneDeadPercent" label="Dead from (%)" />
      </div>
      <h3>MI = 1 − (context ÷ window)^β</h3>
      <div class="fields">
        <NumberSetting
          group={group}
          name="miBeta"
          label="β for every model"
          placeholder="By model"
          hint="Empty: 1.8 for Opus, 1.2 for Haiku, 1.5 for the rest."
        />
      </div>
    </SettingsCard>
  );
}
