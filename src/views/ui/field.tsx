import { createEffect, createMemo, createSignal, createUniqueId, For, type JSX, on, Show } from "solid-js";
import { formatAmount, parseAmount } from "../../text/format.ts";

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

interface FieldProps<T> {
  label: string;
  value: T;
  hint?: JSX.Element;
  placeholder?: string;
  /** Resolves to why the value was refused, or null. */
  onChange(value: T): Promise<string | null> | string | null;
}

export function TextField(props: FieldProps<string> & { inputMode?: "decimal" }): JSX.Element {
  const id = createUniqueId();
  const [problem, setProblem] = createSignal<string | null>(null);
  let input!: HTMLInputElement;
  const shown = createMemo(() => props.value);
  const show = (): void => {
    input.value = shown();
    setProblem(null);
  };
  createEffect(on(shown, show));
  return (
    <div class="field" ref={(field) => field.addEventListener("restore", show)}>
      <label for={id}>{props.label}</label>
      <input
        id={id}
        ref={input}
        inputMode={props.inputMode}
        placeholder={props.placeholder}
        autocomplete="off"
        spellcheck={false}
        aria-invalid={problem() !== null}
        aria-describedby={`${id}-note`}
        onChange={async () => setProblem(await props.onChange(input.value.trim()))}
      />
      <div id={`${id}-note`} class="small muted">
        <Show when={problem()} fallback={props.hint}>
          <span role="alert" class="toned" data-tone="critical">
            {problem()}
          </span>
        </Show>
      </div>
    </div>
  );
}

/** An empty field is null. */
export function NumberField(props: FieldProps<number | null>): JSX.Element {
  return (
    <TextField
      {...props}
      inputMode="decimal"
      value={props.value === null ? "" : formatAmount(props.value)}
      onChange={(typed) => props.onChange(typed === "" ? null : parseAmount(typed))}
    />
  );
}

export function Checkbox(props: {
  checked: boolean;
  onChange(checked: boolean): void;
  children: JSX.Element;
}): JSX.Element {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={({ currentTarget: box }) => {
          props.onChange(box.checked);
          // The change may have been refused.
          box.checked = props.checked;
        }}
      />
      <span>{props.children}</span>
    </label>
  );
}

export function Choice<Value extends string>(props: Parameters<typeof Segmented<Value>>[0]): JSX.Element {
  return (
    <div class="field choice">
      <span class="label" aria-hidden="true">
        {props.label}
      </span>
      <Segmented {...props} />
    </div>
  );
}
