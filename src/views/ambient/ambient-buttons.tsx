import type { JSX } from "solid-js";

// SLOT
export default function AmbientButtons(): JSX.Element {
  return null;
}
