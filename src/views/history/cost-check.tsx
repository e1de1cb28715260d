import type { JSX } from "solid-js";

// SLOT
export default function CostCheck(): JSX.Element {
  return null;
}
