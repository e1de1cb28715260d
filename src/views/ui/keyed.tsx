import { createMemo, For, type JSX } from "solid-js";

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
