import type { Command } from "commander";

// SLOT
/** `args` are the words after `statusline`. */
export async function runStatusLine(_args: string[]): Promise<void> {}

export function define(command: Command): void {
  command.action(() => runStatusLine(process.argv.slice(2)));
}
