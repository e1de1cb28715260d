import { createUniqueId, For, type JSX, Show } from "solid-js";

export function Card(props: {
  title: string;
  note?: JSX.Element;
  actions?: JSX.Element;
  children: JSX.Element;
}): JSX.Element {
  const id = createUniqueId();
  return (
    <section class="card stack" aria-labelledby={id}>
      <div class="row spread card-head">
        <div>
          <h2 id={id}>{props.title}</h2>
          <Show when={props.note}>{(note) => <p class="muted small">{note()}</p>}</Show>
        </div>
        <Show when={props.actions}>{(actions) => <div class="row">{actions()}</div>}</Show>
      </div>
      {props.children}
    </section>
  );
}

/** One figure. It belongs in a `<dl class="stats">`. */
export function Stat(props: { label: string; note?: JSX.Element; title?: string; children: JSX.Element }): JSX.Element {
  return (
    <div title={props.title}>
      <dt>{props.label}</dt>
      <dd>{props.children}</dd>
      <Show when={props.note}>{(note) => <dd class="muted small">{note()}</dd>}</Show>
    </div>
  );
}

/** Says why there is nothing, and what to do next. */
export function Empty(props: { title: string; children?: JSX.Element }): JSX.Element {
  return (
    <div class="empty">
      <strong>{props.title}</strong>
      {props.children}
    </div>
  );
}

/** The head of a small table: a column of names, then columns of figures. */
export const Headings = (props: { name: string; hint?: string; figures: string[] }): JSX.Element => (
  <thead>
    <tr>
      <th scope="col" title={props.hint}>
        {props.name}
      </th>
      <For each={props.figures}>
        {(figure) => (
          <th scope="col" class="number">
            {figure}
          </th>
        )}
      </For>
    </tr>
  </thead>
);
