// Every command that the helper or a connected page shows starts with what this gives.
import { realpathSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { defaultShell, quoteIfNeeded, type Shell, type System } from "../src/handoff/shell/quote.ts";
import { defaultConfigDir, findConfigDir } from "./config.ts";
import { attempt } from "./files/best-effort.ts";

const SYSTEMS: Partial<Record<NodeJS.Platform, System>> = { darwin: "mac", win32: "windows" };
export const system: System = SYSTEMS[process.platform] ?? "linux";

export const usualShell = (project = ""): Shell =>
  process.env.SHELL?.endsWith("/fish") ? "fish" : defaultShell(system, project);

/** The command that runs this helper, on this folder, from any terminal. */
export function ownCommand(configDir: string): string {
  const script = join(import.meta.dirname, "loadline.js");
  const first = (process.env.PATH ?? "")
    .split(delimiter)
    // npm adds its own folders to the PATH, for this run only.
    .filter((folder) => isAbsolute(folder) && !folder.includes("node_modules"))
    .map((folder) => attempt(() => realpathSync(join(folder, "loadline"))))
    .find(Boolean);
  const program = first === script ? ["loadline"] : ["node", script];
  const isUsual = configDir === defaultConfigDir() && configDir === findConfigDir();
  const words = isUsual ? program : [...program, "--config-dir", configDir];
  return words.map((word) => quoteIfNeeded(usualShell(), word)).join(" ");
}
