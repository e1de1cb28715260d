import { type JSX, Show } from "solid-js";
import { watchForAlerts } from "../../state/attention/alerts.ts";
import { keepGrantsOverReload } from "../../state/page/keep-grants.ts";
import { isDemo } from "../../state/page/mode.ts";
import { watchForUpdates } from "../../state/page/update.ts";
import { Notice } from "../ui/notice.tsx";
import { paletteScope, runKey } from "./commands.ts";
import { miniBlocked, setMiniBlocked } from "./mini-window.ts";
import { Offers } from "./offers.tsx";
import { Palette } from "./palette.tsx";
import { showTabSigns } from "./tab-signs.ts";
import { UpdatePrompt } from "./update-prompt.tsx";

// Started once for the page, so that they carry on if the component below fails and is built anew.
if (isDemo) void import("../../state/demo.ts").then(({ startDemo }) => startDemo());
else watchForAlerts();
void watchForUpdates();
keepGrantsOverReload();
showTabSigns();
addEventListener("keydown", runKey);

export default function Ambient(): JSX.Element {
  const dismiss = (
    <button type="button" class="button quiet" onClick={() => setMiniBlocked(false)}>
      Dismiss
    </button>
  );
  return (
    <>
      <UpdatePrompt />
      <Offers />
      <Show when={miniBlocked()}>
        <Notice tone="warn" alert actions={dismiss}>
          The browser blocked the mini meter's window. Allow pop-ups for this site, then try again.
        </Notice>
      </Show>
      <Show when={paletteScope()}>
        <Palette />
      </Show>
    </>
  );
}
