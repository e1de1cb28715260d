import type { Command } from "commander";
import { EXACT, ownStatusLineOf } from "../install/features.ts";
import { defineSwitch } from "../install/switch-command.ts";

export function define(command: Command): void {
  command.addHelpText(
    "after",
    `
"on" makes Loadline's probe Claude Code's statusLine, in front of yours if you
have one. It backs up settings.json first. "off" puts back what was there.`,
  );
  defineSwitch(command, EXACT, {
    subject: "Exact mode is",
    whatNext: (settings) => [
      ownStatusLineOf(settings) ? "Your own status line still shows." : "Claude Code now shows Loadline's status line.",
      "Measured windows and plan limits reach the app after each session's next response.",
    ],
  });
}
