import type { JSX } from "solid-js";

// SLOT
export default function TopLine(): JSX.Element {
  return null;
}
