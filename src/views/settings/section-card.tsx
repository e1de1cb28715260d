import { createSignal, For, type JSX, Match, Switch } from "solid-js";
import { conflictsIn } from "../../settings/check.ts";
import { unquotedPath } from "../../settings/rules.ts";
import {
  namesIn,
  RISING,
  type SettingsSection,
  type SectionName,
  SECTIONS,
  type SettingName,
  SETTINGS,
  type Settings,
} from "../../settings/table.ts";
import { changeSettings, resetSettings, settings } from "../../state/settings.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { Checkbox, Choice, NumberField, TextField } from "../ui/field.tsx";
import { Problem } from "../ui/notice.tsx";
import "./settings.css";

/** What people change, by the card that it is on. The rest is folded away. */
export const COMMON = {
  thresholds: [...namesIn("thresholds"), "windowForAll"],
  notifications: namesIn("notifications"),
  general: ["theme", "handoffModel", "monthlyBudgetUsd"],
} satisfies Record<string, SettingName[]>;

type Change = (name: SettingName, value: unknown) => Promise<string | null>;

/** A value that is refused only for being out of order waits in its field, and goes in with the change that mends that. */
function createChange(waiting: Map<SettingName, unknown>): Change {
  return (name, value) => {
    waiting.delete(name);
    const partners = RISING.find(({ names }) => names.includes(name))?.names ?? [];
    const together = {
      ...Object.fromEntries([...waiting].filter(([other]) => partners.includes(other))),
      [name]: value,
    };
    const isInOrder = (patch: Partial<Settings>): boolean =>
      !conflictsIn({ ...settings(), ...patch }).some(({ names }) => names === partners);
    if (!SETTINGS[name].rule.accepts(value)) return changeSettings({ [name]: value });
    if (isInOrder(together)) for (const other of partners) waiting.delete(other);
    else if (!isInOrder({ [name]: value })) waiting.set(name, value);
    return changeSettings(isInOrder(together) ? together : { [name]: value });
  };
}

/** A setting's control, as the table describes it. Text fields show their own refusals. */
function Control(props: { name: SettingName; change: Change; onProblem(problem: string | null): void }): JSX.Element {
  const row = (): (typeof SETTINGS)[SettingName] => SETTINGS[props.name];
  const control = (): string | undefined => row().rule.control;
  const value = <T,>(): T => settings()[props.name] as T;
  const change = (next: unknown): Promise<string | null> => props.change(props.name, next);
  const choose = async (next: unknown): Promise<void> => props.onProblem(await change(next));
  return (
    <Switch>
      <Match when={control() === "number"}>
        <NumberField {...row()} value={value()} onChange={change} />
      </Match>
      <Match when={control() === "text" || control() === "path"}>
        <TextField {...row()} value={value()} onChange={(typed) => change(unquotedPath(typed))} />
      </Match>
      <Match when={control() === "switch"}>
        <Checkbox checked={value()} onChange={choose}>
          {row().label} <span class="setting-hint muted small">{row().hint}</span>
        </Checkbox>
      </Match>
      <Match when={row().rule.choices}>
        {(choices) => <Choice label={row().label} options={choices()} value={value<string>()} onChange={choose} />}
      </Match>
    </Switch>
  );
}

interface Around {
  before?: JSX.Element;
  /** They follow the controls that the table gives. */
  children?: JSX.Element;
}

export function SettingsCard(
  props: Around & { title: string; note?: string | undefined; names: SettingName[] },
): JSX.Element {
  const [problem, setProblem] = createSignal<string | null>(null);
  const waiting = new Map<SettingName, unknown>();
  const change = createChange(waiting);
  const reset = async (button: HTMLElement): Promise<void> => {
    waiting.clear();
    setProblem(await resetSettings(props.names));
    // A refused entry changed no setting, so nothing else would clear it.
    for (const field of button.closest("section")?.querySelectorAll(".field") ?? [])
      field.dispatchEvent(new Event("restore"));
  };
  const resetButton = (
    <Button
      class="quiet"
      label="Reset"
      aria-label={`Reset ${props.title}`}
      onClick={(event) => reset(event.currentTarget)}
    />
  );
  return (
    <Card title={props.title} note={props.note} actions={resetButton}>
      <Problem>{problem()}</Problem>
      {props.before}
      <div class="setting-rows">
        <For each={props.names}>{(name) => <Control name={name} change={change} onProblem={setProblem} />}</For>
      </div>
      {props.children}
    </Card>
  );
}

/** One section of the table, less what stands among the common settings. */
export function SectionCard(props: Around & { section: SectionName }): JSX.Element {
  const section = (): SettingsSection => SECTIONS[props.section];
  const names = (): SettingName[] =>
    namesIn(props.section).filter((name) => !Object.values<SettingName[]>(COMMON).flat().includes(name));
  return <SettingsCard {...props} title={section().title} note={section().note} names={names()} />;
}
