import type { Command } from "commander";
import { editConfigFile } from "../config.ts";
import { readFields } from "../files/best-effort.ts";
import { OLD_NOTES_HOOK } from "../install/features.ts";
import { setFeature, settingsPathOf } from "../install/install.ts";
import { obstaclesTo } from "../install/obstacles.ts";
import {
  checkCanInstall,
  installPlugin,
  isPluginCurrent,
  isPluginOn,
  pluginFolderOf,
  removePlugin,
} from "../install/plugin.ts";
import { defineSwitch, type Switched } from "../install/switch-command.ts";

/** Also brings an installed plugin up to date, and moves notes to the model over from the hook. */
export async function turnPluginOn(configDir: string): Promise<Switched> {
  await checkCanInstall(configDir);
  const [settings, changed] = [readFields(settingsPathOf(configDir)) ?? {}, !isPluginOn(configDir)];
  const lines = [
    ...(changed || isPluginCurrent(configDir) ? [] : ["Its files were brought up to date."]),
    "In Claude Code, /handoff continues in a fresh session and /loadline shows the meter.",
    "A compaction keeps your rules, and a costly cold send is held once.",
    "A session that is already open may need /reload-plugins.",
  ];
  if (OLD_NOTES_HOOK.turnOff(settings).length > 0) {
    editConfigFile(configDir, { modelNotes: true });
    setFeature(configDir, OLD_NOTES_HOOK, false);
    lines.push("The plugin now sends the notes to the model, so their hook was taken out of settings.json.");
  }
  installPlugin(configDir);
  return { changed, lines, warnings: obstaclesTo("plugin", settings, configDir) };
}

function off(configDir: string): Switched {
  if (!isPluginOn(configDir)) return { changed: false, lines: [] };
  removePlugin(configDir);
  return { changed: true, lines: [`${pluginFolderOf(configDir)} was removed, with its notes.`] };
}

export function define(command: Command): void {
  command.addHelpText(
    "after",
    `
"on" copies the plugin to skills/loadline in Claude Code's folder. Run it again
after an update. "off" removes that folder and the plugin's notes.`,
  );
  defineSwitch(command, { subject: "The plugin is", on: turnPluginOn, off });
}
