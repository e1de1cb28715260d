import type { JSX } from "solid-js";

// SLOT
export default function ExactOffer(): JSX.Element {
  return null;
}
