import { createUniqueId, type JSX } from "solid-js";
import { type Icon, IconButton } from "../ui/button.tsx";

/** A button, and what opens under it. */
export function Menu(props: { label: string; icon: Icon; showsLabel?: boolean; children: JSX.Element }): JSX.Element {
  const id = createUniqueId();
  return (
    <>
      <IconButton
        class={props.showsLabel ? "quiet" : "quiet icon"}
        label={props.label}
        icon={props.icon}
        popovertarget={id}
      >
        {props.showsLabel && <span class="roomy-only">{props.label}</span>}
      </IconButton>
      <div id={id} popover class="menu card">
        {props.children}
      </div>
    </>
  );
}
