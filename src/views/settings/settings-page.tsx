import { For, type JSX, Match, Switch } from "solid-js";
import { hrefOf, route } from "../../state/page/route.ts";
import { mainSettings } from "../../state/settings/main.ts";
import AmbientSettings from "../ambient/ambient-settings.tsx";
import HandoffSettings from "../handoff/handoff-settings.tsx";
import HelperSettings from "../helper/helper-settings.tsx";
import DataSettings from "../history/data-settings.tsx";
import StatusLineSettings from "../limits/status-line-settings.tsx";
import ZoneSettings from "../session/zones/zone-settings.tsx";
import { NumberSetting, SettingsCard } from "../ui/field.tsx";
import { WindowSettings } from "./window-settings.tsx";

function ThresholdSettings(): JSX.Element {
  return (
    <SettingsCard
      title="Thresholds"
      note="Each level begins at its token count or its share of the window, whichever comes first."
      onReset={() => mainSettings.reset(["warnTokens", "warnPercent", "criticalTokens", "criticalPercent"])}
    >
      <div class="fields">
        <NumberSetting group={mainSettings} name="warnTokens" label="Warn at (tokens)" />
        <NumberSetting group={mainSettings} name="warnPercent" label="Warn at (%)" />
        <NumberSetting group={mainSettings} name="criticalTokens" label="Critical at (tokens)" />
        <NumberSetting group={mainSettings} name="criticalPercent" label="Critical at (%)" />
      </div>
    </SettingsCard>
  );
}

function ListSettings(): JSX.Element {
  return (
    <SettingsCard title="List and updates" onReset={() => mainSettings.reset(["listDays", "listCount", "pollSeconds"])}>
      <div class="fields">
        <NumberSetting group={mainSettings} name="listDays" label="Days listed" />
        <NumberSetting group={mainSettings} name="listCount" label="Sessions listed" />
        <NumberSetting
          group={mainSettings}
          name="pollSeconds"
          label="Polling interval (seconds)"
          hint="Most changes show at once. Polling catches the rest."
        />
      </div>
    </SettingsCard>
  );
}

const SECTIONS = { meter: "Meter", handoff: "Handoff", ambient: "Alerts and look", helper: "Helper", data: "Data" };
type Section = keyof typeof SECTIONS;

export default function SettingsPage(): JSX.Element {
  const section = (): Section =>
    (Object.keys(SECTIONS) as Section[]).find((name) => name === route().path[1]) ?? "meter";
  return (
    <>
      <div class="row spread">
        <h1>Settings</h1>
        <a href="#/diagnostics">Diagnostics</a>
      </div>
      <nav class="tabs" aria-label="Settings">
        <For each={Object.entries(SECTIONS)}>
          {([name, label]) => (
            <a href={hrefOf(["settings", name])} aria-current={name === section() ? "page" : undefined}>
              {label}
            </a>
          )}
        </For>
      </nav>
      <Switch>
        <Match when={section() === "meter"}>
          <ThresholdSettings />
          <WindowSettings />
          <ZoneSettings />
          <ListSettings />
        </Match>
        <Match when={section() === "handoff"}>
          <HandoffSettings />
        </Match>
        <Match when={section() === "ambient"}>
          <AmbientSettings />
        </Match>
        <Match when={section() === "helper"}>
          <HelperSettings />
          <StatusLineSettings />
        </Match>
        <Match when={section() === "data"}>
          <DataSettings />
        </Match>
      </Switch>
    </>
  );
}
