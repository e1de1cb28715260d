import type { JSX } from "solid-js";

// SLOT
export default function HelperConnect(): JSX.Element {
  return null;
}
