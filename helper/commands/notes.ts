import type { Command } from "commander";
import { editConfigFile, readConfig } from "../config.ts";
import { readFields } from "../files/best-effort.ts";
import { OLD_NOTES_HOOK } from "../install/features.ts";
import { setFeature, settingsPathOf } from "../install/install.ts";
import { defineSwitch, type Switched } from "../install/switch-command.ts";
import { turnPluginOn } from "./plugin.ts";

const WHEN = "at 80% of the 5-hour limit, 80% and 90% of the 7-day limit, and 60% of the context";

async function on(configDir: string): Promise<Switched> {
  const wasOn = readConfig(configDir).modelNotes === true;
  const plugin = await turnPluginOn(configDir);
  editConfigFile(configDir, { modelNotes: true });
  const lines = plugin.changed ? ["Loadline's plugin sends them, so that is now on too.", ...plugin.lines] : [];
  return { ...plugin, changed: plugin.changed || !wasOn, lines: [`The model is told once ${WHEN}.`, ...lines] };
}

function off(configDir: string): Switched {
  const hadHook = OLD_NOTES_HOOK.commandIn(readFields(settingsPathOf(configDir)) ?? {}) !== "";
  const wasOn = readConfig(configDir).modelNotes === true;
  if (hadHook) setFeature(configDir, OLD_NOTES_HOOK, false);
  if (wasOn) editConfigFile(configDir, { modelNotes: undefined });
  return { changed: hadHook || wasOn, lines: [] };
}

export function define(command: Command): void {
  command.addHelpText(
    "after",
    `
"on" has the plugin tell the model once when a limit or the context runs low,
and turns the plugin on if it is off. "off" stops the notes, and keeps the plugin.`,
  );
  defineSwitch(command, { subject: "Notes are", on, off });
}
