import type { Command } from "commander";
import { EXACT, OLD_NOTES_HOOK, oldHookRemedy, ownStatusLineOf } from "../install/features.ts";
import { setFeature, settingsPathOf } from "../install/install.ts";
import { obstaclesTo } from "../install/obstacles.ts";
import { defineSwitch, type Switched } from "../install/switch-command.ts";

function on(configDir: string): Switched {
  const { changed, settings, backup } = setFeature(configDir, EXACT, true);
  const lines = [
    ownStatusLineOf(settings) ? "Your own status line still shows." : "Claude Code now shows Loadline's status line.",
    "Measured windows and plan limits reach the app after each session's next response.",
    ...(backup ? [`Your settings were backed up to ${backup}`] : []),
  ];
  const warnings = obstaclesTo("statusLine", settings, configDir);
  // The old probe also ran the first release's notes hook, which the new one doesn't.
  if (OLD_NOTES_HOOK.commandIn(settings)) warnings.push(oldHookRemedy(configDir));
  return { changed, lines, warnings };
}

function off(configDir: string): Switched {
  const { changed, restored } = setFeature(configDir, EXACT, false);
  const outcome = `${settingsPathOf(configDir)} ${restored ? "is back as it was" : "keeps everything else"}.`;
  return { changed, lines: changed ? [outcome] : [] };
}

export function define(command: Command): void {
  command.addHelpText(
    "after",
    `
"on" makes Loadline's probe Claude Code's statusLine, in front of yours if you
have one. It backs up settings.json first. "off" puts back what was there.`,
  );
  defineSwitch(command, { subject: "Exact mode is", on, off });
}
