import type { JSX } from "solid-js";

// SLOT
export default function HandoffSettings(): JSX.Element {
  return null;
}
