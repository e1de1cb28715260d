import { type JSX, Show } from "solid-js";
import { type Hello, LINK_FRAGMENT } from "../../engine/helper-api.ts";
import {
  connectHelper,
  disconnectHelper,
  helperInfo,
  helperProblem,
  helperState,
  isHelperSource,
  stopReadingThroughHelper,
  watchHelper,
} from "../../state/helper.ts";
import { isDemo } from "../../state/route.ts";
import { messageOf } from "../../text/format.ts";
import { StartCommand } from "../limits/command-line.tsx";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { TextField } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { ReadThroughButton } from "./helper-connect.tsx";
import "./helper.css";

async function connectByLink(link: string): Promise<string | null> {
  const [address, key = ""] = link.split(LINK_FRAGMENT);
  if (!/^[\w-]+$/.test(key)) return `Paste the whole link, with its ${LINK_FRAGMENT} part.`;
  // On a hosted copy, the secret would go to the host.
  if (address !== `${location.origin}/`) return "That link is for another address. Open it in the browser instead.";
  return connectHelper(key).then(() => null, messageOf);
}

function disconnect(): void {
  disconnectHelper();
  stopReadingThroughHelper();
}

function Connected(props: { helper: Hello }): JSX.Element {
  return (
    <>
      <dl class="helper-facts">
        <dt>Version</dt>
        <dd>{props.helper.version}</dd>
        <dt>Folder</dt>
        <dd>
          <code>{props.helper.configDir}</code>
        </dd>
        <dt>Claude Code</dt>
        <dd>
          <Show
            when={props.helper.claude}
            fallback="Not found. Set claudePath to its full path in loadline/config.json."
          >
            <code>{props.helper.claude}</code>
          </Show>
        </dd>
      </dl>
      <div class="row">
        <Show when={isHelperSource()} fallback={<ReadThroughButton />}>
          <Button label="Stop reading through the helper" onClick={stopReadingThroughHelper} />
        </Show>
        <span class="muted small">
          {isHelperSource()
            ? "This page is live only while the helper runs."
            : "Not needed if you have chosen that folder."}
        </span>
      </div>
    </>
  );
}

function NotConnected(): JSX.Element {
  return (
    <>
      <Notice tone={helperState() === "absent" ? "neutral" : "warn"}>
        <Show when={helperState() === "absent"} fallback={helperProblem()}>
          Start it in a terminal, and use the page that it opens.
        </Show>
      </Notice>
      <StartCommand />
      <Show when={!isDemo && helperState() !== "unreachable"}>
        <TextField
          label="The helper's link"
          hint="If it opened in another browser, paste the link that it printed."
          value=""
          onChange={connectByLink}
        />
      </Show>
    </>
  );
}

export default function HelperSettings(): JSX.Element {
  watchHelper();
  const actions = (
    <Show when={helperState() !== "absent"}>
      <span class="badge" data-tone={helperInfo() ? "good" : "warn"}>
        {helperInfo() ? "Connected" : "Not connected"}
      </span>
      <Button class="quiet" label="Disconnect" onClick={disconnect} />
    </Show>
  );
  return (
    <Card
      title="Helper"
      note="An optional command that adds one-click handoffs and keep-warm, and reads your folder in any browser."
      actions={actions}
    >
      <Show when={helperInfo()} fallback={<NotConnected />}>
        {(helper) => <Connected helper={helper()} />}
      </Show>
    </Card>
  );
}
