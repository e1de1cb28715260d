import { For, type JSX, Match, Switch } from "solid-js";
import { type AlertKind, COSTLY_CACHE } from "../../analysis/attention/alerts.ts";
import { formatUsd } from "../../display/format.ts";
import {
  askToNotify,
  notificationPermission,
  notificationSettings,
  showNotification,
  SWITCH_OF,
} from "../../state/attention/notifications.ts";
import { isDemo } from "../../state/page/mode.ts";
import { Checkbox, SettingsCard } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";

const KINDS: [kind: AlertKind, label: string, hint: string][] = [
  ["threshold", "A session crosses a threshold", "Once per level, unless the session is muted."],
  ["limit", "A plan limit is running out", "Needs Loadline's status line."],
  ["cache", "A costly cache is about to expire", `When that would add ${formatUsd(COSTLY_CACHE)} or more.`],
  ["waiting", "A session is waiting for you", "It asks for permission, or its turn has ended."],
];

function sendTest(): void {
  const body = "Notifications from Loadline look like this.";
  showNotification({ key: `test ${Date.now()}`, title: "It works", body, path: ["settings", "ambient"] });
}

function PermissionState(): JSX.Element {
  const button = (label: string, run: () => unknown): JSX.Element => (
    <button type="button" class="button" onClick={run}>
      {label}
    </button>
  );
  return (
    <Switch
      fallback={<Notice tone="neutral">This browser has no notifications. The tab's title shows the state.</Notice>}
    >
      <Match when={isDemo}>
        <Notice tone="neutral">The demo sends no notifications.</Notice>
      </Match>
      <Match when={notificationPermission() === "default"}>
        <Notice tone="neutral" actions={button("Allow notifications", askToNotify)}>
          None is sent until you allow them in this browser.
        </Notice>
      </Match>
      <Match when={notificationPermission() === "denied"}>
        <Notice tone="warn">
          This browser blocks them. Allow notifications in the site's settings, behind the icon left of the address.
        </Notice>
      </Match>
      <Match when={notificationPermission() === "granted"}>
        <Notice tone="good" actions={button("Send a test", sendTest)}>
          Allowed. If a test doesn't show, check your system's Do Not Disturb.
        </Notice>
      </Match>
    </Switch>
  );
}

export function NotificationSettings(): JSX.Element {
  return (
    <SettingsCard
      title="Notifications"
      note="Sent while Loadline is open."
      onReset={() => notificationSettings.reset()}
    >
      <PermissionState />
      <div class="stack tight">
        <For each={KINDS}>
          {([kind, label, hint]) => (
            <Checkbox
              checked={notificationSettings.values()[SWITCH_OF[kind]]}
              onChange={(isOn) => notificationSettings.change({ [SWITCH_OF[kind]]: isOn })}
            >
              {label} <span class="setting-hint muted small">{hint}</span>
            </Checkbox>
          )}
        </For>
      </div>
    </SettingsCard>
  );
}
