import { For, type JSX, Show } from "solid-js";
import { canInstall, install, isInstalled } from "../../state/page/install.ts";
import { colorOf, lookSettings, STATE_TONES } from "../../state/settings/look.ts";
import { LEVEL_WORDS } from "../meter/meter-text.ts";
import { Card } from "../ui/card.tsx";
import { Checkbox, SettingsCard } from "../ui/field.tsx";
import { ToneIcon } from "../ui/notice.tsx";
import { Segmented } from "../ui/segmented.tsx";
import { commands, keySettings, PALETTE_KEYS } from "./commands.ts";
import { NotificationSettings } from "./notification-settings.tsx";
import "./ambient-settings.css";

const TONE_WORDS = { ...LEVEL_WORDS, good: "Working" };

function LookSettings(): JSX.Element {
  return (
    <SettingsCard title="Look" note="The theme, and the colour of each state." onReset={() => lookSettings.reset()}>
      <div>
        <Segmented
          label="Theme"
          options={{ system: "System", light: "Light", dark: "Dark" }}
          value={lookSettings.values().theme}
          onChange={(theme) => lookSettings.change({ theme })}
        />
      </div>
      <div class="setting-grid">
        <For each={STATE_TONES}>
          {(tone) => (
            <label class="row" data-tone={tone}>
              <input
                type="color"
                value={colorOf(tone)}
                onInput={(event) => lookSettings.change({ [`${tone}Color`]: event.currentTarget.value })}
              />
              <span class="badge">
                <ToneIcon tone={tone} />
                {TONE_WORDS[tone]}
              </span>
            </label>
          )}
        </For>
      </div>
    </SettingsCard>
  );
}

function KeySettings(): JSX.Element {
  const note = (
    <>
      <kbd>{PALETTE_KEYS}</kbd> opens the command palette.
    </>
  );
  return (
    <SettingsCard title="Keys" note={note} onReset={() => keySettings.reset()}>
      <Checkbox checked={keySettings.values().singleKeys} onChange={(singleKeys) => keySettings.change({ singleKeys })}>
        Run commands by a single key, outside text fields
      </Checkbox>
      <Show when={keySettings.values().singleKeys}>
        <div class="setting-grid">
          <For each={commands().filter(({ key }) => key)}>
            {({ key, label }) => (
              <p>
                <kbd>{key?.toUpperCase()}</kbd> {label}
              </p>
            )}
          </For>
        </div>
      </Show>
    </SettingsCard>
  );
}

function Installing(): JSX.Element {
  const elsewhere = (): string =>
    isInstalled()
      ? "Loadline is installed."
      : "This browser isn't offering to install it now. In Chrome or Edge, look for Install or Open in app in the address bar.";
  return (
    <Card
      title="App"
      note="Installed, Loadline has its own window, and a badge that counts the sessions that need you."
    >
      <Show when={canInstall()} fallback={<p>{elsewhere()}</p>}>
        <div>
          <button type="button" class="button" onClick={install}>
            Install Loadline
          </button>
        </div>
      </Show>
    </Card>
  );
}

export default function AmbientSettings(): JSX.Element {
  return (
    <>
      <NotificationSettings />
      <LookSettings />
      <KeySettings />
      <Installing />
    </>
  );
}
