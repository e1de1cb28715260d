import { Argument, type Command } from "commander";
import { existingConfigDirOf } from "../config.ts";
import { ownCommand } from "../own-command.ts";
import { print, printNote } from "../terminal.ts";

export interface Switched {
  changed: boolean;
  /** What the user should know now. */
  lines: string[];
  warnings?: string[];
}

export interface Switch {
  /** As in "Notes are". */
  subject: string;
  on(configDir: string): Switched | Promise<Switched>;
  off(configDir: string): Switched;
}

/** Makes `command` take `on` or `off`. */
export function defineSwitch(command: Command, thing: Switch): void {
  command.addArgument(new Argument("<state>").choices(["on", "off"])).action(async (state: "on" | "off") => {
    const configDir = existingConfigDirOf(command);
    const { changed, lines, warnings = [] } = await thing[state](configDir);
    print([`${thing.subject} ${changed ? "" : "already "}${state}.`, ...lines].join("\n"));
    if (state === "on") print(`To undo: ${ownCommand(configDir)} ${command.name()} off`);
    for (const warning of warnings) printNote(`warning: ${warning}`);
  });
}
