import type { JSX } from "solid-js";
import { CopyButton } from "../ui/copy-button.tsx";

/** A command to run in a terminal, with its Copy button. */
export function CommandLine(props: { command: string }): JSX.Element {
  return (
    <span class="row">
      <code>{props.command}</code>
      <CopyButton text={props.command}>
        Copy<span class="visually-hidden"> {props.command}</span>
      </CopyButton>
    </span>
  );
}
