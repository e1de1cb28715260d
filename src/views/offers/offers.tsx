// What only the user can turn on. Each is offered until it is answered, and Settings has it from then on.
import { createEffect, createMemo, type JSX, Match, Switch } from "solid-js";
import type { AlertKind } from "../../meter/attention/alerts.ts";
import { askToNotify, missedAlert, notificationPermission } from "../../state/alerts.ts";
import { folders } from "../../state/folders.ts";
import { hasPluginNotes } from "../../state/notes.ts";
import { canInstall, install } from "../../state/release.ts";
import { isDemo } from "../../state/route.ts";
import { isAnswered, markAnswered } from "../../state/stored.ts";
import { CommandLine } from "../limits/command-line.tsx";
import { Button, once } from "../ui/button.tsx";

const OCCASIONS: Record<AlertKind, string> = {
  threshold: "a session crosses a threshold",
  limit: "a plan limit runs low",
  cache: "a costly cache is about to expire",
  waiting: "a session needs you",
};

/** The most pressing first. */
const APPLIES = {
  notifications: () => notificationPermission() === "default" && missedAlert() !== undefined,
  // The helper needs no permission to be kept.
  install: () => canInstall() && !folders()?.some(({ source }) => source.kind === "helper"),
  plugin: () => Boolean(folders()?.length) && !hasPluginNotes(),
};
type Name = keyof typeof APPLIES;

const isDue = (name: Name): boolean => !isDemo && !isAnswered(name) && APPLIES[name]();

function Offer(props: { name: Name; text: string; children: JSX.Element }): JSX.Element {
  return (
    <section class="offer card stack tight" aria-label="Offer">
      <p>{props.text}</p>
      <div class="row">
        {props.children}
        <Button class="quiet" label="No thanks" onClick={once(() => markAnswered(props.name))} />
      </div>
    </section>
  );
}

const Accept = (props: { name: Name; label: string; onClick(): unknown }): JSX.Element => (
  <Button label={props.label} onClick={once(() => (props.onClick(), markAnswered(props.name)))} />
);

/** One at a time. While `isHeld`, none arrives under the pointer or takes another's place. */
export default function Offers(props: { isHeld?: boolean }): JSX.Element {
  createEffect(() => hasPluginNotes() && !isAnswered("plugin") && markAnswered("plugin"));
  // Those that were queuing when one ended wait for the next visit, or they would come up under the pointer.
  let putOff: Name[] = [];
  const shown = createMemo<Name | undefined>((last) => {
    const due = (Object.keys(APPLIES) as Name[]).filter(isDue);
    if (last && !due.includes(last)) putOff = due;
    return due.find((name) => !putOff.includes(name) && (!props.isHeld || name === last));
  });
  return (
    <Switch>
      <Match when={shown() === "notifications"}>
        <Offer name="notifications" text={`Hear when ${OCCASIONS[missedAlert()!]}, even with this window hidden.`}>
          <Accept name="notifications" onClick={askToNotify} label="Turn on notifications" />
        </Offer>
      </Match>
      <Match when={shown() === "install"}>
        <Offer name="install" text="Install Loadline, and it keeps your folder when the browser restarts.">
          <Accept name="install" onClick={install} label="Install" />
        </Offer>
      </Match>
      <Match when={shown() === "plugin"}>
        <Offer name="plugin" text="The plugin adds /handoff to Claude Code, and shows your plan limits here.">
          <CommandLine words="plugin on" />
        </Offer>
      </Match>
    </Switch>
  );
}
