import { type JSX, Show } from "solid-js";
import { helperInfo, readThroughHelper, watchHelper } from "../../state/helper.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/notice.tsx";

export const ReadThroughButton = (): JSX.Element => (
  <Button label="Read through the helper" onClick={readThroughHelper} />
);

/** The other way in, for the welcome screen. */
export default function HelperConnect(): JSX.Element {
  watchHelper();
  const withoutHelper = (
    <p class="muted small">
      In Firefox or Safari, or for a folder in WSL, in <code>~/.config</code> or over SSH, use the page that{" "}
      <a href="#/settings/helper">the helper</a> opens.
    </p>
  );
  return (
    <Show when={helperInfo()} fallback={withoutHelper}>
      {(helper) => (
        <Notice tone="ok" actions={<ReadThroughButton />}>
          <strong>Or skip the dialog.</strong> The helper can read <code>{helper().configDir}</code> for this page, for
          as long as it runs. A chosen folder stays live without it.
        </Notice>
      )}
    </Show>
  );
}
