import type { JSX } from "solid-js";
import type { SessionSummary } from "../../../model/session.ts";

// SLOT
export default function ContextTab(_props: { session: SessionSummary }): JSX.Element {
  return null;
}
