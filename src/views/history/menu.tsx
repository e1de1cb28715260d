import { createEffect, createMemo, Index, type JSX } from "solid-js";
import type { Choice } from "../../history/query/view.ts";
import { createSteady } from "../../state/reactive.ts";

export function Menu(props: {
  label: string;
  choices: Choice[];
  value: string;
  isNarrowing?: boolean;
  onChange(value: string): void;
}): JSX.Element {
  let select!: HTMLSelectElement;
  // An open list would close if its options were touched on every live update.
  const choices = createSteady(() => props.choices);
  const value = createMemo(() => props.value);
  createEffect(() => choices() && (select.value = value()));
  return (
    <select
      ref={select}
      class="history-menu"
      classList={{ chosen: props.isNarrowing }}
      aria-label={props.label}
      onChange={() => props.onChange(select.value)}
    >
      <Index each={choices()}>{(choice) => <option value={choice()[0]}>{choice()[1]}</option>}</Index>
    </select>
  );
}
