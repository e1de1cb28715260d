import { type Accessor, createMemo, createSignal, For, type JSX, Show } from "solid-js";
import { formatCount } from "../../text/format.ts";
import { Button } from "./button.tsx";

/** Like `For`, for items that are new objects in each answer: an element lives as long as its key. */
export function Keyed<Item>(props: {
  each: Item[];
  by(item: Item): string;
  children(item: () => Item): JSX.Element;
}): JSX.Element {
  const byKey = createMemo(() => new Map(props.each.map((item) => [props.by(item), item])));
  return (
    <For each={[...byKey().keys()]}>
      {(key) => props.children(createMemo<Item>((last) => byKey().get(key) ?? last!))}
    </For>
  );
}

const MORE = 25;

/** The start of a long list, and the button that shows more of it. */
export function createFirstFew<Item>(
  all: Accessor<Item[]>,
  atFirst: number,
): { items: Accessor<Item[]>; More(): JSX.Element } {
  const [count, setCount] = createSignal(atFirst);
  const hidden = (): number => all().length - count();
  return {
    items: () => all().slice(0, count()),
    More: () => (
      <Show when={hidden() > 0}>
        <div>
          <Button label={`Show more (${formatCount(hidden())})`} onClick={() => setCount(count() + MORE)} />
        </div>
      </Show>
    ),
  };
}
