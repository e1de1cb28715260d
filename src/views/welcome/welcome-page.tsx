import FolderOpen from "lucide-solid/icons/folder-open";
import Lock from "lucide-solid/icons/lock";
import { type JSX, Show } from "solid-js";
import { chooseFolder, hasPicker } from "../../state/folders.ts";
import { Mark } from "../meter/gauge.tsx";
import { RestoreButton } from "../settings/restore-button.tsx";
import { Button } from "../ui/button.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { createTask } from "../ui/task.tsx";
import "./welcome.css";

const HelperConnect = onDemand(() => import("../helper/helper-connect.tsx"));
const Offers = onDemand(() => import("../offers/offers.tsx"));

export function WelcomePage(): JSX.Element {
  const folder = /Windows/.test(navigator.userAgent) ? "%USERPROFILE%\\.claude" : "~/.claude";
  const keys = /Mac/.test(navigator.userAgent) ? "⌘⇧G" : "Ctrl+L";
  const task = createTask();
  return (
    <div class="welcome stack">
      <div class="welcome-hero stack">
        <Mark size={56} />
        <h1>Know when a session is too heavy</h1>
        <p class="muted">
          Loadline reads your Claude Code transcripts and shows, live, how full each session is, what it costs and why,
          and when to start afresh. Then it writes the handoff.
        </p>
        <div class="row">
          <Show
            when={hasPicker()}
            fallback={
              <p class="welcome-drop">
                Drop <code>{folder}</code> on this page
              </p>
            }
          >
            <Button class="primary" icon={FolderOpen} label="Choose folder" onClick={chooseFolder} />
          </Show>
          <a class="button" href="/?demo">
            Try the demo
          </a>
          <RestoreButton task={task}>Restore a backup</RestoreButton>
        </div>
        <task.Outcome />
        <p class="muted">
          <Show when={hasPicker()}>
            Pick <code>{folder}</code>, or drop it anywhere on this page.
            <br />
          </Show>
          It is hidden, so press <kbd>{keys}</kbd> in the {hasPicker() ? "dialog" : "file manager"} and type its path.
        </p>
      </div>
      <HelperConnect />
      <p class="welcome-privacy muted">
        <Lock aria-hidden="true" />
        <span>
          Nothing leaves this machine. Loadline only reads, never opens your credentials, and works offline. It stores
          figures, titles and paths in this browser, and no transcripts.
        </span>
      </p>
      <Offers />
    </div>
  );
}
