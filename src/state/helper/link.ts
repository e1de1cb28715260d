// Takes the key out of the link that the helper opens, and makes the helper a source when the user wants that.
import { createEffect, createRoot, untrack } from "solid-js";
import { messageOf } from "../../display/format.ts";
import { HELPER_FOLDER, LINK_FRAGMENT } from "../../protocol/helper-api.ts";
import { addFolder, hasPicker, setGrantProblem, sourceOf } from "../folders.ts";
import { isDemo } from "../page/mode.ts";
import { navigate } from "../page/route.ts";
import { connectHelper, helperSecret, helperState } from "./connection.ts";

export const isHelperSource = (): boolean => sourceOf(HELPER_FOLDER) !== undefined;

export const readThroughHelper = (): Promise<void> =>
  addFolder({ id: HELPER_FOLDER, name: "Helper's folder", source: { kind: "helper", secret: helperSecret() } });

async function followLink(): Promise<void> {
  if (!location.hash.startsWith(LINK_FRAGMENT)) return;
  const key = location.hash.slice(LINK_FRAGMENT.length);
  navigate("#/", { replace: true });
  if (isDemo) return;
  try {
    await connectHelper(key);
    // Without a folder picker there is no choice to offer.
    if (!hasPicker() && !untrack(isHelperSource)) await readThroughHelper();
  } catch (error) {
    if (!helperSecret()) setGrantProblem(messageOf(error));
  }
}

void followLink();
addEventListener("hashchange", () => void followLink());

createRoot(() =>
  createEffect(() => {
    const source = sourceOf(HELPER_FOLDER);
    if (source?.kind === "helper" && helperState() === "connected" && source.secret !== helperSecret())
      void untrack(readThroughHelper);
  }),
);
