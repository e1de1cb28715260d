import type { JSX } from "solid-js";

// SLOT
export default function HistoryPage(): JSX.Element {
  return null;
}
