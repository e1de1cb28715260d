import Pencil from "lucide-solid/icons/pencil";
import { createMemo, createSignal, type JSX, Show } from "solid-js";
import { estimateTokens } from "../../handoff/tokens.ts";
import type { Editing } from "../../state/editing.ts";
import { settings } from "../../state/settings.ts";
import { formatCounted, formatTokens } from "../../text/format.ts";
import { countMasks } from "../../text/secrets/mask.ts";
import { Button } from "../ui/button.tsx";
import { DocumentView } from "./document-view.tsx";
import { Editor, Reach } from "./editor.tsx";

export function sizeText(text: string): string {
  const masks = countMasks(text);
  const secrets = settings().maskSecrets ? masks > 0 && `${formatCounted(masks, "secret")} masked` : "masking is off";
  return [`~${formatTokens(estimateTokens(text))} tokens`, secrets].filter(Boolean).join(" · ");
}

/** The handoff to read, and one button away, to edit. */
export function DocumentCard<Part>(props: {
  text: string;
  /** What becomes of it, if it is not saved as it stands. */
  note?: string;
  part: Part;
  editing: Editing<Part>;
  isEdited: boolean;
  onDiscard(): void;
}): JSX.Element {
  let card!: HTMLElement;
  const [isEditing, setEditing] = createSignal(false);
  const size = createMemo(() => sizeText(props.text));
  const toggle = (): void => {
    if (setEditing(!isEditing())) card.querySelector("textarea")?.focus({ preventScroll: true });
  };
  return (
    <div class="card handoff-card" ref={(element) => (card = element)}>
      <div class="row handoff-tools">
        <span class="muted small">
          {isEditing() ? "> is you, : is Claude, | is output" : props.note ? `${size()} · ${props.note}` : size()}
        </span>
        <Reach part={props.part} editing={props.editing} />
        <Show
          when={props.editing.undo()}
          fallback={props.isEdited && <Button class="quiet" label="Discard edits" onClick={props.onDiscard} />}
        >
          <Button class="quiet" label="Undo" onClick={() => props.editing.undo()?.()} />
        </Show>
        <Button icon={isEditing() ? undefined : Pencil} label={isEditing() ? "Done" : "Edit"} onClick={toggle} />
      </div>
      <Show when={isEditing()} fallback={<DocumentView text={props.text} />}>
        <Editor label="Handoff" part={props.part} text={props.text} editing={props.editing} />
      </Show>
    </div>
  );
}
