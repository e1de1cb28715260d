import type { Command } from "commander";

// SLOT
export function define(command: Command): void {
  command.action(() => Promise.reject(new Error("SLOT")));
}
