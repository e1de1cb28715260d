import type { Component, JSX } from "solid-js";
import { Dynamic } from "solid-js/web";

/** It stays focusable while disabled, so that pressing it to its end doesn't lose the keyboard's place. */
export function IconButton(props: {
  label: string;
  icon: Component<{ "aria-hidden": "true" }>;
  disabled?: boolean;
  onClick(): void;
}): JSX.Element {
  return (
    <button
      type="button"
      class="button quiet icon"
      aria-label={props.label}
      aria-disabled={props.disabled}
      title={props.label}
      onClick={() => props.disabled || props.onClick()}
    >
      <Dynamic component={props.icon} aria-hidden="true" />
    </button>
  );
}
