import { createMemo, createSignal, For, type JSX, onMount, Show } from "solid-js";
import { canonicalModelId, findModel, modelName, type Rates } from "../../../basics/models.ts";
import type { PriceOverrides } from "../../../basics/pricing.ts";
import { NONE } from "../../../history/dimensions.ts";
import type { GroupRow } from "../../../history/query/tables.ts";
import { SECTIONS, SETTINGS } from "../../../settings/table.ts";
import { changeSettings, priceOverrides, prices } from "../../../state/settings.ts";
import { UNKNOWN } from "../../../text/format.ts";
import { Button } from "../../ui/button.tsx";
import { Card } from "../../ui/card.tsx";

const RATES: [keyof Rates, string][] = [
  ["input", "Input"],
  ["cacheWrite5m", "5-minute write"],
  ["cacheWrite1h", "1-hour write"],
  ["cacheRead", "Cache read"],
  ["output", "Output"],
];

const classesOf = (kind: keyof Rates): Record<string, boolean> => ({
  number: true,
  "wide-only": kind.startsWith("cache"),
});

const ratesOf = (model: string): Rates | null => prices().ratesFor({ model, fast: false, usGeo: false }, 0);
const isOwn = (model: string): boolean => Object.hasOwn(priceOverrides(), model);
const sourceOf = (model: string): string => (isOwn(model) ? "Yours" : ratesOf(model) ? "List" : "No price");
/** A comma could mean thousands or a fraction, so it is refused. */
const parseRate = (text: string): number => Number(/^\$?(\d*\.?\d+)$/.exec(text.trim())?.[1]);

/** `model` is null for one that has yet to be named. */
function PriceForm(props: { model: string | null; onClose(): void }): JSX.Element {
  let form!: HTMLFormElement;
  const [problem, setProblem] = createSignal<string | null>(null);
  const current = props.model === null ? null : ratesOf(props.model);
  onMount(() => form.querySelector("input")?.focus());
  const store = async (next: object): Promise<void> => {
    if (!setProblem(await changeSettings({ prices: next as PriceOverrides }))) props.onClose();
  };
  const save = (event: SubmitEvent): void => {
    event.preventDefault();
    const typed = new FormData(form);
    const model = props.model ?? canonicalModelId(String(typed.get("model")).trim());
    const rates = Object.fromEntries(RATES.map(([kind]) => [kind, parseRate(String(typed.get(kind)))]));
    const next = { ...priceOverrides(), [model]: rates };
    if (props.model === null && model === "") return void setProblem("Enter the model's id, as in its transcripts.");
    if (!SETTINGS.prices.rule.accepts(next))
      return void setProblem("Enter all five prices as numbers such as 3 or 0.25, up to 100000.");
    void store(next);
  };
  const remove = (): Promise<void> =>
    store(Object.fromEntries(Object.entries(priceOverrides()).filter(([model]) => model !== props.model)));
  const title = (): string => `Price of ${props.model === null ? "another model" : modelName(props.model)}`;
  return (
    <form ref={form} class="stack data-price" aria-label={title()} onSubmit={save}>
      <h3>{title()}</h3>
      <div class="fields">
        <Show when={props.model === null}>
          <label class="field">
            Model id
            <input name="model" autocomplete="off" spellcheck={false} />
          </label>
        </Show>
        <For each={RATES}>
          {([kind, label]) => (
            <label class="field">
              {label}
              <input name={kind} inputMode="decimal" autocomplete="off" value={current?.[kind] ?? ""} />
            </label>
          )}
        </For>
      </div>
      <Show
        when={problem()}
        fallback={<p class="muted small">Your price also replaces the model's fast-mode and long-prompt prices.</p>}
      >
        <p role="alert" class="toned" data-tone="critical">
          {problem()}
        </p>
      </Show>
      <div class="row">
        <button type="submit" class="button primary">
          Save price
        </button>
        <Show when={props.model !== null && isOwn(props.model)}>
          <Button label={findModel(props.model!)?.rates ? "Use the list price" : "Remove price"} onClick={remove} />
        </Show>
        <Button class="quiet" label="Cancel" onClick={() => props.onClose()} />
      </div>
    </form>
  );
}

export function PricesCard(props: { models: GroupRow[] }): JSX.Element {
  const [editing, setEditing] = createSignal<{ model: string | null; opener: HTMLElement }>();
  const models = createMemo(() => {
    const used = props.models.map(({ key }) => (key === NONE ? "" : key));
    const all = [...new Set([...used, ...Object.keys(priceOverrides())])].toSorted();
    return [...all.filter((model) => !findModel(model)?.rates), ...all.filter((model) => findModel(model)?.rates)];
  });
  const close = (): void => {
    editing()?.opener.focus();
    setEditing();
  };
  const addButton = (
    <Button
      label="Price another model"
      onClick={({ currentTarget }) => setEditing({ model: null, opener: currentTarget })}
    />
  );
  return (
    <Card title={SECTIONS.prices.title} note={SECTIONS.prices.note} actions={addButton}>
      <Show when={models().length > 0} fallback={<p class="muted">The models that you use appear here.</p>}>
        <table class="table" aria-label="Prices">
          <thead>
            <tr>
              <th scope="col">Model</th>
              <For each={RATES}>
                {([kind, label]) => (
                  <th scope="col" classList={classesOf(kind)}>
                    {label}
                  </th>
                )}
              </For>
              <th scope="col" class="wide-only">
                Source
              </th>
              <th scope="col">
                <span class="visually-hidden">Change</span>
              </th>
            </tr>
          </thead>
          <tbody>
            <For each={models()}>
              {(model) => (
                <tr>
                  <th scope="row" class="fill truncate" title={model}>
                    {modelName(model)}
                  </th>
                  <For each={RATES}>
                    {([kind]) => <td classList={classesOf(kind)}>{ratesOf(model)?.[kind] ?? UNKNOWN}</td>}
                  </For>
                  <td class="wide-only">
                    <span class="badge" data-tone={ratesOf(model) ? undefined : "warn"}>
                      {sourceOf(model)}
                    </span>
                  </td>
                  <td class="number">
                    <Button
                      class="quiet"
                      label="Set price"
                      aria-label={`Set price of ${modelName(model)}`}
                      onClick={({ currentTarget }) => setEditing({ model, opener: currentTarget })}
                    />
                  </td>
                </tr>
              )}
            </For>
          </tbody>
        </table>
      </Show>
      <Show when={editing()} keyed>
        {({ model }) => <PriceForm model={model} onClose={close} />}
      </Show>
    </Card>
  );
}
