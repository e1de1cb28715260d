import { fstatSync } from "node:fs";
import type { Command } from "commander";
import { findConfigDir } from "../config-dir.ts";
import { EXIT } from "../failure.ts";
import { attempt } from "../probe/files.ts";
import { renderStatusLine } from "../probe/status-line.ts";
import { readInput, writeOutput } from "../probe/stdio.ts";
import { printError } from "../terminal.ts";

const HOW = "It reads Claude Code's JSON on standard input. Run `loadline exact on` to install it.";

/** `args` are the words after `statusline`. Whatever they and the input are, a line is printed. */
export async function runStatusLine(args: string[]): Promise<void> {
  // Asking a pipe whether it is a terminal would load the streams.
  if (attempt(() => fstatSync(0).isCharacterDevice()) && process.stdin.isTTY) {
    printError(`The status line is for Claude Code to run. ${HOW}`);
    process.exitCode = EXIT.usage;
    return;
  }
  const words = args.flatMap((word) => word.split(/(?<=^--config-dir)=/));
  const given = words.includes("--config-dir") ? words[words.lastIndexOf("--config-dir") + 1] : undefined;
  writeOutput(await renderStatusLine(findConfigDir(given), readInput()));
}

export function define(command: Command): void {
  command
    .addHelpText("after", `\n${HOW}\nIts options are in loadline/config.json, and in the app under Settings > Helper.`)
    .action(() => runStatusLine(process.argv.slice(2)));
}
