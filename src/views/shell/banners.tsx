import { For, type JSX, Show } from "solid-js";
import { engineFailed, indexStatus } from "../../state/engine.ts";
import {
  chooseFolder,
  folders,
  grantProblem,
  labelOfFolder,
  reconnect,
  setGrantProblem,
  unreachableFolders,
} from "../../state/folders.ts";
import { isPartMissing } from "../../state/release.ts";
import { isDemo, route } from "../../state/route.ts";
import { isAnswered, markAnswered, storageFailed } from "../../state/stored.ts";
import { StartCommand } from "../limits/command-line.tsx";
import { Button } from "../ui/button.tsx";
import { DismissButton, Notice, ReloadButton } from "../ui/notice.tsx";

export function DamageNotice(props: { actions?: JSX.Element }): JSX.Element {
  return (
    <Notice tone="warn" actions={props.actions}>
      Part of the stored history was damaged, so every transcript was read again. Requests whose transcripts were
      already deleted may be missing, and what you had Loadline forget may be back.{" "}
      <a href="#/settings/data">Restore a backup</a> to mend both.
    </Notice>
  );
}

const ChooseButton = (): JSX.Element => <Button label="Choose folder" onClick={chooseFolder} />;

/** Damaged entries stay in the store, so the banner returns only when there are more. Diagnostics always shows them. */
function DamageBanner(): JSX.Element {
  const name = (): string => `damage-${indexStatus().damagedSegments}`;
  return (
    <Show when={indexStatus().damagedSegments > 0 && !isAnswered(name()) && route().path[0] !== "diagnostics"}>
      <DamageNotice actions={<DismissButton onClick={() => markAnswered(name())} />} />
    </Show>
  );
}

/** What is wrong with the app as a whole, and the way out. */
export function Banners(props: { isWelcome: boolean }): JSX.Element {
  return (
    <>
      <Show when={grantProblem()}>
        <Notice tone="warn" alert actions={<DismissButton onClick={() => setGrantProblem(null)} />}>
          {grantProblem()}
        </Notice>
      </Show>
      <Show when={isPartMissing()}>
        <Notice tone="warn" alert actions={<ReloadButton />}>
          Part of Loadline could not be loaded, and is left out. Check your connection, or that the helper is running,
          then reload.
        </Notice>
      </Show>
      <Show when={engineFailed()}>
        <Notice tone="critical" alert actions={<ReloadButton />}>
          Loadline's reader keeps stopping, so the figures are not live. Your history is safe.
        </Notice>
      </Show>
      <For each={unreachableFolders()}>
        {({ id, source }) => (
          <Notice
            tone="warn"
            alert
            actions={
              <>
                <Show when={source.kind !== "helper"} fallback={<StartCommand />}>
                  <ChooseButton />
                </Show>
                <Button class="primary" label="Reconnect" onClick={reconnect} />
                <a class="button quiet" href="#/settings/data">
                  Manage folders
                </a>
              </>
            }
          >
            <strong>{labelOfFolder(id)} is not live.</strong> {indexStatus().folders[id]?.problem}
          </Notice>
        )}
      </For>
      <Show when={!props.isWelcome && !isDemo && folders()?.length === 0}>
        <Notice tone="neutral" actions={<ChooseButton />}>
          No folder is connected, so nothing here is live. Choose <code>~/.claude</code>, or drop it on this page.
        </Notice>
      </Show>
      <Show when={indexStatus().storeProblem}>
        <Notice tone="critical" alert actions={<ReloadButton />}>
          {indexStatus().storeProblem}
        </Notice>
      </Show>
      <DamageBanner />
      <Show when={storageFailed()}>
        <Notice tone="warn" alert>
          The browser refused to store your last change, so it holds only until you close this tab. Free some disk
          space.
        </Notice>
      </Show>
    </>
  );
}
