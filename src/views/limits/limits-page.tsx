import type { JSX } from "solid-js";

// SLOT
export default function LimitsPage(): JSX.Element {
  return null;
}
