import { createSignal, type JSX, Show } from "solid-js";
import { blockedAlert } from "../../state/alerts.ts";
import { isOutdated } from "../../state/release.ts";
import { miniBlocked, setMiniBlocked } from "../mini-meter/mini-window.ts";
import { Button } from "../ui/button.tsx";
import { DismissButton, Notice } from "../ui/notice.tsx";
import { paletteScope, runKey } from "./commands.ts";
import { Palette } from "./palette.tsx";
import { showTabSigns } from "./tab-signs.ts";

const [isPutOff, setPutOff] = createSignal(false);

function UpdatePrompt(): JSX.Element {
  return (
    <Show when={isOutdated() && !isPutOff()}>
      <Notice
        tone="ok"
        actions={
          <>
            <Button class="primary" label="Reload to update" onClick={() => location.reload()} />
            <Button class="quiet" label="Later" onClick={() => setPutOff(true)} />
          </>
        }
      >
        <strong>A new version of Loadline is ready.</strong> Your history and settings stay as they are.
      </Notice>
    </Show>
  );
}

/** Called once for the page, so that these carry on if the component below fails and is built anew. */
export function startExtras(): void {
  showTabSigns();
  addEventListener("keydown", runKey);
}

export default function Extras(): JSX.Element {
  return (
    <>
      <UpdatePrompt />
      <p class="visually-hidden" aria-live="polite">
        {blockedAlert()}
      </p>
      <Show when={miniBlocked()}>
        <Notice tone="warn" alert actions={<DismissButton onClick={() => setMiniBlocked(false)} />}>
          The browser blocked the mini meter's window. Allow pop-ups for this site, then try again.
        </Notice>
      </Show>
      <Show when={paletteScope()}>
        <Palette />
      </Show>
    </>
  );
}
