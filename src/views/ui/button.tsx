import { type Component, type JSX, splitProps } from "solid-js";
import { Dynamic } from "solid-js/web";

export type Icon = Component<{ "aria-hidden": "true" }>;

interface ButtonProps extends JSX.ButtonHTMLAttributes<HTMLButtonElement> {
  icon?: Icon;
  label?: string;
}

/** `class` adds a look, such as `primary` or `quiet`. */
export function Button(props: ButtonProps): JSX.Element {
  const [own, rest] = splitProps(props, ["class", "icon", "label", "children"]);
  return (
    <button type="button" class={`button ${own.class ?? ""}`} {...rest}>
      <Dynamic component={own.icon} aria-hidden="true" />
      {own.label}
      {own.children}
    </button>
  );
}

/** Its label is read out and is its tooltip, but takes no room. */
export function IconButton(props: ButtonProps & { icon: Icon; label: string }): JSX.Element {
  const [own, rest] = splitProps(props, ["label"]);
  return <Button class="quiet icon" aria-label={own.label} title={own.label} {...rest} />;
}

/** Asks for one file. */
export function FileButton(props: ButtonProps & { accept?: string; onPick(file: File): unknown }): JSX.Element {
  const [own, rest] = splitProps(props, ["accept", "onPick"]);
  let picker!: HTMLInputElement;
  const pick = (): void => {
    const file = picker.files?.[0];
    // So that the same file can be picked again.
    picker.value = "";
    if (file) own.onPick(file);
  };
  return (
    <>
      <Button {...rest} onClick={() => picker.click()} />
      <input ref={picker} type="file" accept={own.accept} hidden onChange={pick} />
    </>
  );
}

/** For a button that changes under its click: the rest of a double click would undo it, or hit what took its place. */
export const once =
  (act: () => unknown) =>
  (event: MouseEvent): void => {
    if (event.detail < 2) act();
  };
