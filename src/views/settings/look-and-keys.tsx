import { For, type JSX, Show } from "solid-js";
import { SETTINGS } from "../../settings/table.ts";
import { canInstall, install, isInstalled } from "../../state/release.ts";
import { changeSettings, settings } from "../../state/settings.ts";
import { colorOf, STATE_TONES } from "../../state/theme.ts";
import { commands, PALETTE_KEYS } from "../shell/commands.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ToneIcon } from "../ui/notice.tsx";
import { SectionCard } from "./section-card.tsx";

function StateColors(): JSX.Element {
  return (
    <div class="setting-grid">
      <For each={STATE_TONES}>
        {(tone) => (
          <label class="row" data-tone={tone}>
            <input
              type="color"
              value={colorOf(tone)}
              onInput={(event) => changeSettings({ [`${tone}Color`]: event.currentTarget.value })}
            />
            <span class="badge">
              <ToneIcon tone={tone} />
              {SETTINGS[`${tone}Color`].label}
            </span>
          </label>
        )}
      </For>
    </div>
  );
}

function KeyList(): JSX.Element {
  return (
    <div class="setting-grid">
      <p>
        <kbd>{PALETTE_KEYS}</kbd> Open the command palette
      </p>
      <For each={commands().filter(({ key }) => key && settings().singleKeys)}>
        {({ key, label }) => (
          <p>
            <kbd>{key?.toUpperCase()}</kbd> {label}
          </p>
        )}
      </For>
    </div>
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
          <Button label="Install Loadline" onClick={install} />
        </div>
      </Show>
    </Card>
  );
}

export function LookAndKeys(): JSX.Element {
  return (
    <>
      <SectionCard section="look">
        <StateColors />
      </SectionCard>
      <SectionCard section="keys">
        <KeyList />
      </SectionCard>
      <Installing />
    </>
  );
}
