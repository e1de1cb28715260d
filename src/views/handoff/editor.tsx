import { createEffect, createSignal, type JSX, onCleanup, Show } from "solid-js";
import type { Extent } from "../../handoff/edits/edit.ts";
import type { Editing } from "../../state/editing.ts";
import { formatCounted } from "../../text/format.ts";
import { Button } from "../ui/button.tsx";

/** A text field that shows what became of an edit once the caret has left it. */
export function Editor<Part>(props: { label: string; part: Part; text: string; editing: Editing<Part> }): JSX.Element {
  let field!: HTMLTextAreaElement;
  const [hasCaret, setHasCaret] = createSignal(false);
  const leave = (): void => {
    if (hasCaret()) props.editing.end();
    setHasCaret(false);
  };
  onCleanup(leave);
  createEffect(() => {
    if (hasCaret() || field.value === props.text) return;
    const { selectionStart, scrollTop } = field;
    field.value = props.text;
    field.setSelectionRange(selectionStart, selectionStart);
    field.scrollTop = scrollTop;
  });
  return (
    <textarea
      ref={field}
      class="handoff-editor"
      aria-label={props.label}
      spellcheck={false}
      onFocus={() => {
        setHasCaret(true);
        props.editing.begin();
      }}
      onInput={() => props.editing.type(props.part, field.value)}
      onBlur={leave}
    />
  );
}

/** Says how far the latest edit in `part` went, and lets the user choose otherwise. */
export function Reach<Part>(props: { part: Part; editing: Editing<Part> }): JSX.Element {
  const count = (name: "elsewhere" | "left"): number =>
    props.editing.reach()?.part === props.part ? props.editing.reach()![name] : 0;
  const offer = (name: "elsewhere" | "left", words: string, label: string, extent: Extent): JSX.Element => (
    <Show when={count(name)}>
      <strong class="toned" data-tone="warn">
        {words} {formatCounted(count(name), "other place")}.
      </strong>
      <Button class="quiet" label={label} onClick={() => props.editing.redo(extent)} />
    </Show>
  );
  return (
    <span class="row small" aria-live="polite">
      {offer("elsewhere", "Also changed in", "Only here", "here")}
      {offer("left", "Still in", "Remove everywhere", "everywhere")}
    </span>
  );
}
