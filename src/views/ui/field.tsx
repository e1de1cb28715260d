import { createEffect, createMemo, createSignal, createUniqueId, type JSX, on, Show } from "solid-js";
import { formatCount } from "../../display/format.ts";
import type { SettingGroup } from "../../state/settings/setting-group.ts";
import { Card } from "./card.tsx";
import { Problem } from "./notice.tsx";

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

/** Reads `150000`, `150,000`, `150k` and `1.5M`. Anything else is NaN, which every schema refuses. */
function parseAmount(text: string): number {
  const [, digits, unit = ""] = /^(\d{1,3}(?:[, _]\d{3})+|\d*\.?\d+) ?([km]?)$/i.exec(text) ?? [];
  return Number(`${digits?.replace(/[, _]/g, "")}e${{ "": 0, k: 3, m: 6 }[unit.toLowerCase()]}`);
}

/** An empty field is null. */
export function NumberField(props: FieldProps<number | null>): JSX.Element {
  const text = (): string =>
    props.value === null ? "" : Number.isInteger(props.value) ? formatCount(props.value) : String(props.value);
  return (
    <TextField
      {...props}
      inputMode="decimal"
      value={text()}
      onChange={(typed) => props.onChange(typed === "" ? null : parseAmount(typed))}
    />
  );
}

type KeysOf<Values, T> = { [Key in keyof Values]: Values[Key] extends T ? Key : never }[keyof Values];

export function NumberSetting<Values>(props: {
  group: SettingGroup<Values>;
  name: KeysOf<Values, number | null>;
  label: string;
  hint?: string;
  placeholder?: string;
}): JSX.Element {
  return (
    <NumberField
      label={props.label}
      placeholder={props.placeholder}
      hint={props.group.isInConfig(props.name) ? "Set in the helper's config.json." : props.hint}
      value={props.group.values()[props.name] as number | null}
      onChange={(value) => props.group.change({ [props.name]: value } as Partial<Values>)}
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
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      <span>{props.children}</span>
    </label>
  );
}

/** A card of settings with its Reset button. */
export function SettingsCard(props: {
  title: string;
  note?: JSX.Element;
  onReset(): Promise<string | null>;
  children: JSX.Element;
}): JSX.Element {
  const [problem, setProblem] = createSignal<string | null>(null);
  const reset = async (button: HTMLElement): Promise<void> => {
    setProblem(await props.onReset());
    // A refused entry changed no setting, so nothing else would clear it.
    for (const field of button.closest("section")?.querySelectorAll(".field") ?? [])
      field.dispatchEvent(new Event("restore"));
  };
  const resetButton = (
    <button
      type="button"
      class="button quiet"
      aria-label={`Reset ${props.title}`}
      onClick={(event) => reset(event.currentTarget)}
    >
      Reset
    </button>
  );
  return (
    <Card title={props.title} note={props.note} actions={resetButton}>
      <Problem>{problem()}</Problem>
      {props.children}
    </Card>
  );
}
