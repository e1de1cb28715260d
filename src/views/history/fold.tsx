import ChevronRight from "lucide-solid/icons/chevron-right";
import { createSignal, type JSX } from "solid-js";

const [unfolded, setUnfolded] = createSignal(new Set<string>(), { equals: false });

/** Folds stay as they were left for as long as the page is open. */
export const isUnfolded = (id: string): boolean => unfolded().has(id);
const setFold = (id: string, isOpen: boolean): void =>
  void setUnfolded((ids) => (isOpen ? ids.add(id) : (ids.delete(id), ids)));

/** Opens and closes whatever asks `isUnfolded(id)`. */
export function FoldButton(props: { id: string; class?: string; children: JSX.Element }): JSX.Element {
  return (
    <button
      type="button"
      class={`history-fold ${props.class ?? ""}`}
      aria-expanded={isUnfolded(props.id)}
      onClick={() => setFold(props.id, !isUnfolded(props.id))}
    >
      <ChevronRight aria-hidden="true" />
      {props.children}
    </button>
  );
}

/** Shown as it is, except on a phone, where it waits behind a button. */
export const FoldedOnPhone = (props: { id: string; label: string; children: JSX.Element }): JSX.Element => (
  <>
    <FoldButton id={props.id} class="muted history-phone-fold">
      {props.label}
    </FoldButton>
    <div class="stack" classList={{ "wide-only": !isUnfolded(props.id) }}>
      {props.children}
    </div>
  </>
);

/** All of a list once its fold is open, and until then its start. One more than the start isn't worth a fold. */
export const firstOf = <Item,>(all: Item[], count: number, id: string): Item[] =>
  isUnfolded(id) || all.length <= count + 1 ? all : all.slice(0, count);
