import { createMemo, createSignal, For, type JSX } from "solid-js";
import { canonicalModelId, modelName } from "../../catalog/models.ts";
import { titleOf } from "../../model/session.ts";
import { allSessions, sessionById } from "../../state/engine.ts";
import { mainSettings, settings } from "../../state/settings/main.ts";
import { NumberField, NumberSetting, SettingsCard } from "../ui/field.tsx";

const SESSIONS_OFFERED = 50;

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
    return mainSettings.change({
      [props.name]: Object.fromEntries(tokens === null ? others : [...others, [key, tokens]]),
    });
  };
  return (
    <div class="stack tight">
      <label class="field">
        <span class="label">For one {props.noun}</span>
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

export function WindowSettings(): JSX.Element {
  const latest = createMemo(() => allSessions().toSorted((a, b) => b.activeAt - a.activeAt));
  const models = (): string[] =>
    [...new Set(latest().map((session) => canonicalModelId(session.lastRequest?.model ?? "")))].filter(Boolean);
  const titleById = (id: string): string => {
    const session = sessionById(id);
    return session ? titleOf(session) : id;
  };
  return (
    <SettingsCard
      title="Context window"
      note="Transcripts don't record the window, so Loadline infers it and marks the percentage with ~. If /context shows another size, set it here."
      onReset={() => mainSettings.reset(["windowForAll", "windowByModel", "windowBySession"])}
    >
      <div class="fields">
        <NumberSetting
          group={mainSettings}
          name="windowForAll"
          label="For all sessions"
          placeholder="Automatic"
          hint="In tokens, such as 200k or 1M."
        />
        <Overrides name="windowByModel" noun="model" choices={models()} labelOf={modelName} />
        <Overrides
          name="windowBySession"
          noun="session"
          choices={latest()
            .slice(0, SESSIONS_OFFERED)
            .map(({ id }) => id)}
          labelOf={titleById}
        />
      </div>
    </SettingsCard>
  );
}
