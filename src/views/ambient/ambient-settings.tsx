import type { JSX } from "solid-js";

// SLOT
export default function AmbientSettings(): JSX.Element {
  return null;
}
