import type { JSX } from "solid-js";
import { watchForUpdates } from "../../state/update.ts";
import { UpdatePrompt } from "./update-prompt.tsx";

void watchForUpdates();

export default function Ambient(): JSX.Element {
  return <UpdatePrompt />;
}
