import { For, type JSX } from "solid-js";

/** A choice among a few. `options` maps each value to its label. */
export function Segmented<Value extends string>(props: {
  label: string;
  options: Record<Value, string>;
  value: Value;
  onChange(value: Value): void;
}): JSX.Element {
  return (
    <div class="segmented" role="group" aria-label={props.label}>
      <For each={Object.keys(props.options) as Value[]}>
        {(value) => (
          <button type="button" aria-pressed={value === props.value} onClick={() => props.onChange(value)}>
            {props.options[value]}
          </button>
        )}
      </For>
    </div>
  );
}
