import { createMemo, createSignal, For, type JSX } from "solid-js";
import { canonicalModelId, modelName } from "../../basics/models.ts";
import { type SessionSummary, titleOf } from "../../basics/session.ts";
import { LATER_LARGE_ZONES } from "../../meter/context/zones.ts";
import { pickSettings } from "../../settings/check.ts";
import { DEFAULT_SETTINGS, SETTINGS } from "../../settings/table.ts";
import { createSessionList } from "../../state/board.ts";
import { sessionById } from "../../state/engine.ts";
import { changeSettings, settings } from "../../state/settings.ts";
import { formatTokens } from "../../text/format.ts";
import { Button } from "../ui/button.tsx";
import { NumberField } from "../ui/field.tsx";
import { Problem } from "../ui/notice.tsx";
import { SectionCard } from "./section-card.tsx";

const SESSIONS_OFFERED = 50;
const PRESET_NAMES = Object.keys(LATER_LARGE_ZONES) as (keyof typeof LATER_LARGE_ZONES)[];
const PRESETS = { Default: pickSettings(DEFAULT_SETTINGS, PRESET_NAMES), Later: LATER_LARGE_ZONES };

function Overrides(props: {
  name: "windowByModel" | "windowBySession";
  noun: string;
  choices: string[];
  labelOf(key: string): string;
}): JSX.Element {
  const [added, setAdded] = createSignal<string[]>([]);
  const keys = createMemo(() => [...new Set([...Object.keys(settings()[props.name]), ...added()])]);
  const change = (key: string, tokens: number | null): Promise<string | null> => {
    const others = Object.entries(settings()[props.name]).filter(([other]) => other !== key);
    return changeSettings({
      [props.name]: Object.fromEntries(tokens === null ? others : [...others, [key, tokens]]),
    });
  };
  return (
    <div class="stack tight">
      <label class="field">
        <span class="label">{SETTINGS[props.name].label}</span>
        <select
          onChange={({ currentTarget: select }) => {
            setAdded([...added(), select.value]);
            select.value = "";
          }}
        >
          <option value="">Add a {props.noun}…</option>
          <For each={props.choices.filter((key) => !keys().includes(key))}>
            {(key) => <option value={key}>{props.labelOf(key)}</option>}
          </For>
        </select>
      </label>
      <For each={keys()}>
        {(key) => (
          <NumberField
            label={props.labelOf(key)}
            placeholder="Automatic"
            value={settings()[props.name][key] ?? null}
            onChange={(tokens) => change(key, tokens)}
          />
        )}
      </For>
    </div>
  );
}

function ZonePresets(): JSX.Element {
  const [problem, setProblem] = createSignal<string | null>(null);
  return (
    <>
      <div class="row" role="group" aria-label="Presets">
        <For each={Object.entries(PRESETS)}>
          {([title, preset]) => (
            <Button
              label={`${title}: ${PRESET_NAMES.map((name) => formatTokens(preset[name])).join(", ")}`}
              aria-pressed={PRESET_NAMES.every((name) => settings()[name] === preset[name])}
              onClick={async () => setProblem(await changeSettings(preset))}
            />
          )}
        </For>
      </div>
      <Problem>{problem()}</Problem>
    </>
  );
}

export function MeterSettings(): JSX.Element {
  // Held, since a list that changes would close under the user.
  const list = createSessionList(
    () => ({ count: SESSIONS_OFFERED }),
    () => true,
  );
  const latest = (): SessionSummary[] => list()?.sessions ?? [];
  const models = (): string[] =>
    [...new Set(latest().map((session) => canonicalModelId(session.lastRequest?.model ?? "")))].filter(Boolean);
  const titleById = (id: string): string => {
    const session = latest().find((one) => one.id === id) ?? sessionById(id);
    return session ? titleOf(session) : id;
  };
  return (
    <>
      <SectionCard section="window">
        <div class="fields">
          <Overrides name="windowByModel" noun="model" choices={models()} labelOf={modelName} />
          <Overrides name="windowBySession" noun="session" choices={latest().map(({ id }) => id)} labelOf={titleById} />
        </div>
      </SectionCard>
      <SectionCard section="zones" before={<ZonePresets />} />
      <SectionCard section="list" />
    </>
  );
}
