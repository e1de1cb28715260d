import type { JSX } from "solid-js";

// SLOT
export default function ZoneSettings(): JSX.Element {
  return null;
}
