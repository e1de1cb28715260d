import ChevronRight from "lucide-solid/icons/chevron-right";
import { createEffect, createSignal, type JSX, Match, Show, Switch } from "solid-js";
import { SECTIONS } from "../../settings/table.ts";
import { askToNotify, notificationPermission, showNotification } from "../../state/alerts.ts";
import { isDemo, route } from "../../state/route.ts";
import HelperSettings from "../helper/helper-settings.tsx";
import DataSettings from "../history/data-settings.tsx";
import { CommandLine } from "../limits/command-line.tsx";
import StatusLineSettings from "../limits/status-line-settings.tsx";
import { Button } from "../ui/button.tsx";
import { LookAndKeys } from "./look-and-keys.tsx";
import { MeterSettings } from "./meter-settings.tsx";
import { COMMON, SectionCard, SettingsCard } from "./section-card.tsx";

function sendTest(): void {
  const body = "Notifications from Loadline look like this.";
  showNotification({ key: `test ${Date.now()}`, title: "It works", body, path: ["settings"] });
}

function NotificationPermission(): JSX.Element {
  return (
    <p class="row spread muted">
      <Switch fallback="This browser has no notifications. The tab's title shows the state.">
        <Match when={isDemo}>The demo sends no notifications.</Match>
        <Match when={notificationPermission() === "default"}>
          None is sent until you allow them.
          <Button class="primary" label="Allow notifications" onClick={askToNotify} />
        </Match>
        <Match when={notificationPermission() === "denied"}>
          <span class="toned" data-tone="warn">
            This browser blocks them. Allow notifications in the site's settings, behind the icon left of the address.
          </span>
        </Match>
        <Match when={notificationPermission() === "granted"}>
          If a test doesn't show, check Do Not Disturb.
          <Button label="Send a test" onClick={sendTest} />
        </Match>
      </Switch>
    </p>
  );
}

/** `#/settings/<path>` opens it. What it holds is built only then. */
function Fold(props: { path: string; title: string; holds: string; children: JSX.Element }): JSX.Element {
  const [isOpen, setOpen] = createSignal(false);
  let fold!: HTMLDetailsElement;
  createEffect(() => {
    if (route().path[1] !== props.path) return;
    setOpen(true);
    // After the shell has scrolled to the top.
    requestAnimationFrame(() => fold.scrollIntoView());
  });
  return (
    <details ref={fold} class="settings-fold" open={isOpen()} onToggle={() => setOpen(fold.open)}>
      <summary>
        <ChevronRight aria-hidden="true" />
        <strong>{props.title}</strong> <span class="muted small">{props.holds}</span>
      </summary>
      <Show when={isOpen()}>
        <div class="stack">{props.children}</div>
      </Show>
    </details>
  );
}

export default function SettingsPage(): JSX.Element {
  return (
    <div class="settings stack">
      <div class="row spread">
        <h1>Settings</h1>
        <a href="#/diagnostics">Diagnostics</a>
      </div>
      <SettingsCard {...SECTIONS.thresholds} names={COMMON.thresholds} />
      <SettingsCard {...SECTIONS.notifications} names={COMMON.notifications}>
        <NotificationPermission />
      </SettingsCard>
      <SettingsCard title="General" names={COMMON.general} />
      <div>
        <Fold path="meter" title="Meter" holds="Other windows, zones and MI, the list">
          <MeterSettings />
        </Fold>
        <Fold path="handoff" title="Handoff" holds="Digest, masking, shell">
          <SectionCard section="handoff" />
          <SectionCard section="commands" />
        </Fold>
        <Fold path="alerts" title="Look" holds="Colours, keys, installing">
          <LookAndKeys />
        </Fold>
        <Fold path="helper" title="Helper" holds="Connection, plugin, status line">
          <HelperSettings />
          <SectionCard section="plugin" before={<CommandLine words="plugin on" />} />
          <StatusLineSettings />
        </Fold>
        <Fold path="data" title="Data" holds="Folders, backup, prices, forgetting">
          <DataSettings />
        </Fold>
      </div>
    </div>
  );
}
