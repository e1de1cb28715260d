import Check from "lucide-solid/icons/check";
import Copy from "lucide-solid/icons/copy";
import { createSignal, type JSX } from "solid-js";
import { SECOND } from "../../basics/units.ts";
import { Button, type Icon } from "./button.tsx";

export function CopyButton(props: {
  text: string;
  class?: string;
  title?: string;
  icon?: Icon;
  onCopy?(): void;
  children: JSX.Element;
}): JSX.Element {
  const [outcome, setOutcome] = createSignal("");
  const copy = async (): Promise<void> => {
    const copying = navigator.clipboard.writeText(props.text);
    props.onCopy?.();
    setOutcome(await copying.then(() => "Copied").catch(() => "Couldn't copy"));
    setTimeout(() => setOutcome(""), 2 * SECOND);
  };
  return (
    <Button
      class={props.class}
      icon={outcome() === "Copied" ? Check : (props.icon ?? Copy)}
      title={props.title}
      onClick={copy}
    >
      {props.children}
      <span classList={{ "visually-hidden": outcome() !== "Couldn't copy" }} aria-live="polite">
        {outcome()}
      </span>
    </Button>
  );
}
