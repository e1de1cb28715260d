import type { JSX } from "solid-js";

// SLOT
export default function HelperSettings(): JSX.Element {
  return null;
}
