import { delimiter, isAbsolute, join } from "node:path";
import which from "which";
import { quote } from "../../src/handoff/shell/quote.ts";
import { defaultConfigDir } from "../config/config-dir.ts";

const word = (text: string): string =>
  /^[\w./-]+$/.test(text) ? text : quote(process.platform === "win32" ? "powershell" : "bash", text);

/** The command that runs this helper, on this folder, from any terminal. */
export function ownCommand(configDir: string): string {
  // npm adds its own folders to the PATH, for this run only.
  const folders = (process.env.PATH ?? "")
    .split(delimiter)
    .filter((one) => isAbsolute(one) && !/node_modules/.test(one));
  const isInstalled = folders.some((folder) => which.sync(join(folder, "loadline"), { nothrow: true }));
  const program = isInstalled ? "loadline" : `node ${word(join(import.meta.dirname, "loadline.js"))}`;
  return configDir === defaultConfigDir() ? program : `${program} --config-dir ${word(configDir)}`;
}
