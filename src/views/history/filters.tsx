import X from "lucide-solid/icons/x";
import { createEffect, createMemo, For, Index, type JSX, Show } from "solid-js";
import { BLOCK, dateOf, hourOfWeekName } from "../../history/calendar.ts";
import { DIMENSION, type Dimension, DIMENSIONS } from "../../history/dimensions.ts";
import { DEFAULT_RANGE, type Filter } from "../../history/query/filter.ts";
import type { Choice, HistoryView } from "../../history/query/view.ts";
import { changeQuery } from "../../state/route.ts";
import { Button } from "../ui/button.tsx";
import { Segmented } from "../ui/field.tsx";
import { currentFilter } from "./address.ts";
import { periodName } from "./labels.ts";
import { Menu } from "./menu.tsx";

const RANGES: Record<string, string> = {
  today: "Today",
  yesterday: "Yesterday",
  "7d": "7 days",
  "30d": "30 days",
  month: "Month",
  all: "All",
  custom: "Custom",
};
const PICKERS = DIMENSIONS.filter((dimension) => DIMENSION[dimension].hasMenu);
const PER_PROJECT = DIMENSIONS.filter((dimension) => DIMENSION[dimension].isPerProject);
const NARROWING = [...DIMENSIONS, "block", "hour"] as const;

const cleared = (keys: readonly string[]): Filter => Object.fromEntries(keys.map((key) => [key, undefined]));

export const isNarrowed = (): boolean => NARROWING.some((key) => currentFilter()[key]);
export const clearFilters = (): void => changeQuery(cleared(NARROWING));

/** What each filter that is set lets through, in words. */
export function narrowingsOf(view: HistoryView | undefined): [key: keyof Filter, name: string][] {
  const filter = currentFilter();
  return NARROWING.flatMap((key): [keyof Filter, string][] => {
    const value = filter[key];
    if (!value) return [];
    if (key === "hour") return [[key, Number(value) < 168 ? hourOfWeekName(Number(value)) : value]];
    if (key !== "block") return [[key, view?.choices[key].find(([choice]) => choice === value)?.[1] ?? value]];
    const start = Date.parse(value);
    return [[key, start ? periodName({ start, end: start + BLOCK }, "block") : value]];
  });
}

function Picker(props: { dimension: Dimension; choices: Choice[] }): JSX.Element {
  const chosen = (): string => currentFilter()[props.dimension] ?? "";
  return (
    <Show when={props.choices.length > 1 || chosen()}>
      <Menu
        label={DIMENSION[props.dimension].singular}
        choices={[["", `All ${DIMENSION[props.dimension].plural.toLowerCase()}`], ...props.choices]}
        value={chosen()}
        isNarrowing={chosen() !== ""}
        onChange={(key) =>
          changeQuery({ ...(props.dimension === "project" && cleared(PER_PROJECT)), [props.dimension]: key })
        }
      />
    </Show>
  );
}

function DateField(props: { label: string; name: "from" | "to" }): JSX.Element {
  let input!: HTMLInputElement;
  const value = createMemo(() => currentFilter()[props.name] ?? "");
  // Setting the same date again would interrupt someone who is typing its year.
  createEffect(() => input.value !== value() && (input.value = value()));
  return (
    <label class="row">
      {props.label}
      <input ref={input} type="date" max="9999-12-31" onChange={() => changeQuery({ [props.name]: input.value })} />
    </label>
  );
}

export function Filters(props: { view: HistoryView | undefined }): JSX.Element {
  const range = (): string => currentFilter().range ?? DEFAULT_RANGE;
  const chooseRange = (next: string): void => {
    const drawn = next === "custom" ? props.view?.drawn : undefined;
    changeQuery({
      range: next,
      from: drawn && dateOf(drawn.from),
      to: drawn && dateOf(drawn.to - 1),
      block: undefined,
    });
  };
  const chips = (): [key: keyof Filter, name: string][] =>
    narrowingsOf(props.view).filter(([key]) => !PICKERS.some((dimension) => dimension === key));
  return (
    <div class="stack tight history-filters" role="search" aria-label="History filters">
      <div class="row spread">
        <Segmented label="Range" options={RANGES} value={range()} onChange={chooseRange} />
        <div class="history-pickers">
          <For each={PICKERS}>
            {(dimension) => <Picker dimension={dimension} choices={props.view?.choices[dimension] ?? []} />}
          </For>
        </div>
      </div>
      <Show when={range() === "custom" || isNarrowed()}>
        <div class="row">
          <Show when={range() === "custom"}>
            <DateField label="From" name="from" />
            <DateField label="To" name="to" />
          </Show>
          <Index each={chips()}>
            {(chip) => (
              <Button
                aria-label={`Remove filter: ${chip()[1]}`}
                onClick={() => changeQuery({ [chip()[0]]: undefined })}
              >
                {chip()[1]} <X aria-hidden="true" />
              </Button>
            )}
          </Index>
          <Show when={isNarrowed()}>
            <Button class="quiet" label="Clear filters" onClick={clearFilters} />
          </Show>
        </div>
      </Show>
    </div>
  );
}
