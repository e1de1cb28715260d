import type { Command } from "commander";
import { runStatusLine, STATUS_LINE_USE } from "../probe/command.ts";

export function define(command: Command): void {
  command
    .addHelpText(
      "after",
      `\n${STATUS_LINE_USE}\nIts options are in loadline/config.json, and in the app under Settings > Helper.`,
    )
    .action(() => runStatusLine(process.argv.slice(2)));
}
