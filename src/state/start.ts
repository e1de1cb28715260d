// Importing a file of `state` does nothing. Listeners, timers, workers and effects all begin here.
import { createRoot } from "solid-js";
import { startClock } from "./clock.ts";
import { startDrafts } from "./drafts.ts";
import { startEngine } from "./engine.ts";
import { afterFirstReading } from "./first-reading.ts";
import { grantsLoaded, startDemo, startFolders } from "./folders.ts";
import { editConfig, helperState, startHelper } from "./helper.ts";
import { startHistory } from "./history.ts";
import { helperConfig } from "./notes.ts";
import { startRelease, watchForUpdates } from "./release.ts";
import { isDemo, startRoute } from "./route.ts";
import { startSettings } from "./settings.ts";
import { watchStorage } from "./stored.ts";
import { startTheme } from "./theme.ts";

/** What the first meter doesn't need, so that it is fetched afterwards. */
async function startTheRest(): Promise<void> {
  await grantsLoaded();
  if (!isDemo) {
    startDrafts();
    await afterFirstReading();
  }
  await Promise.all([
    isDemo ? startDemo() : import("./alerts.ts").then(({ startAlerts }) => startAlerts()),
    watchForUpdates(),
  ]);
}

/** Resolves once all is running. A part that can't be fetched is left out, and a banner says so. */
export function startState(): Promise<void> {
  createRoot(() => {
    startEngine();
    startFolders();
    startRelease();
    startRoute();
    startClock();
    watchStorage();
    startHelper();
    startSettings({ config: helperConfig, state: helperState, edit: editConfig });
    startTheme();
    if (!isDemo) startHistory();
  });
  return startTheRest().catch(console.error);
}
