import { fstatSync } from "node:fs";
import { findConfigDir } from "../config.ts";
import { attempt } from "../files/best-effort.ts";
import { readInput, writeOutput } from "../files/stdio.ts";
import { EXIT, printError } from "../terminal.ts";
import { renderStatusLine } from "./status-line.ts";

export const STATUS_LINE_USE = "It reads Claude Code's JSON on standard input. Turning Exact mode on installs it.";

/** `args` are the words after `statusline`. Whatever they and the input are, a line is printed. */
export function runStatusLine(args: string[]): void {
  // Asking a pipe whether it is a terminal would load the streams.
  if (attempt(() => fstatSync(0).isCharacterDevice()) && process.stdin.isTTY) {
    printError(`The status line is for Claude Code to run. ${STATUS_LINE_USE}`);
    process.exitCode = EXIT.usage;
    return;
  }
  const words = args.flatMap((word) => word.split(/(?<=^--config-dir)=/));
  const given = words.includes("--config-dir") ? words[words.lastIndexOf("--config-dir") + 1] : undefined;
  writeOutput(renderStatusLine(findConfigDir(given), readInput()));
}
