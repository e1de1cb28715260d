import { type JSX, Show } from "solid-js";

/** Lets the keyboard pass what holds too many links to tab through. Its button shows only while it has the focus. */
export function Skippable(props: { name: string; when: boolean; children: JSX.Element }): JSX.Element {
  let end!: HTMLSpanElement;
  return (
    <>
      <Show when={props.when}>
        <button type="button" class="button skip" onClick={() => end.focus({ preventScroll: true })}>
          Skip {props.name}
        </button>
      </Show>
      {props.children}
      <span ref={end} class="visually-hidden" tabIndex={-1} hidden={!props.when}>
        End of {props.name}
      </span>
    </>
  );
}
