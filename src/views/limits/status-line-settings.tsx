import type { JSX } from "solid-js";

// SLOT
export default function StatusLineSettings(): JSX.Element {
  return null;
}
