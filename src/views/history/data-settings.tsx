import type { JSX } from "solid-js";

// SLOT
export default function DataSettings(): JSX.Element {
  return null;
}
