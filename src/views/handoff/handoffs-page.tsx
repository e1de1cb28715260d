import type { JSX } from "solid-js";

// SLOT
export default function HandoffsPage(): JSX.Element {
  return null;
}
