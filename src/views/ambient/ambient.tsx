import type { JSX } from "solid-js";

// SLOT
export default function Ambient(): JSX.Element {
  return null;
}
