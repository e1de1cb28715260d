import CircleCheck from "lucide-solid/icons/circle-check";
import Info from "lucide-solid/icons/info";
import OctagonAlert from "lucide-solid/icons/octagon-exclamation-point";
import TriangleAlert from "lucide-solid/icons/triangle-exclamation-point";
import { type JSX, Show } from "solid-js";
import { Dynamic } from "solid-js/web";
import { Button } from "./button.tsx";

export type Tone = "neutral" | "ok" | "good" | "warn" | "critical";

const ICONS = { neutral: Info, ok: Info, good: CircleCheck, warn: TriangleAlert, critical: OctagonAlert };

/** Colour is never the only sign of a state: each tone has its own shape. */
export function ToneIcon(props: { tone: Tone }): JSX.Element {
  return <Dynamic component={ICONS[props.tone]} aria-hidden="true" />;
}

/** `alert` is for what has just gone wrong, and is read out at once. */
export function Notice(props: {
  tone: Tone;
  alert?: boolean;
  actions?: JSX.Element;
  children: JSX.Element;
}): JSX.Element {
  return (
    <div class="notice" data-tone={props.tone} role={props.alert ? "alert" : undefined}>
      <ToneIcon tone={props.tone} />
      <div class="notice-body">
        <div>{props.children}</div>
        <Show when={props.actions}>{(actions) => <div class="row">{actions()}</div>}</Show>
      </div>
    </div>
  );
}

export const ReloadButton = (): JSX.Element => <Button label="Reload" onClick={() => location.reload()} />;

/** What has just gone wrong. It shows nothing while there is no text. */
export function Problem(props: { children: string | null | undefined }): JSX.Element {
  return (
    <Show when={props.children}>
      {(text) => (
        <Notice tone="critical" alert>
          {text()}
        </Notice>
      )}
    </Show>
  );
}

export const DismissButton = (props: { onClick(): unknown }): JSX.Element => (
  <Button class="quiet" label="Dismiss" onClick={() => props.onClick()} />
);
