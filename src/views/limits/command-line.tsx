import type { JSX } from "solid-js";
import { helperInfo } from "../../state/helper/connection.ts";
import { CopyButton } from "../ui/copy-button.tsx";

/** A `loadline` command as it must be typed on this machine, with its Copy button. */
export function CommandLine(props: { words: string }): JSX.Element {
  const command = (): string => `${helperInfo()?.command ?? "loadline"} ${props.words}`;
  return (
    <span class="row">
      <code>{command()}</code>
      <CopyButton text={command()}>
        Copy<span class="visually-hidden"> loadline {props.words}</span>
      </CopyButton>
    </span>
  );
}
