import type { JSX } from "solid-js";
import { isDemo } from "../../state/mode.ts";
import { watchForUpdates } from "../../state/update.ts";
import { UpdatePrompt } from "./update-prompt.tsx";

void watchForUpdates();
if (isDemo) void import("../../state/demo.ts").then(({ startDemo }) => startDemo());

export default function Ambient(): JSX.Element {
  return <UpdatePrompt />;
}
