import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import which from "which";
import { withHome } from "../config/config-dir.ts";

/** Where installers put `claude`. A helper started from a launcher often has a shorter PATH than a terminal. */
function usualFolders(): string[] {
  const { APPDATA, HOMEBREW_PREFIX } = process.env;
  const inHome = [".local/bin", ".claude/local", ".npm-global/bin", ".bun/bin", ".volta/bin"];
  return [
    ...inHome.map((folder) => join(homedir(), folder)),
    ...(HOMEBREW_PREFIX ? [join(HOMEBREW_PREFIX, "bin")] : []),
    ...(APPDATA ? [join(APPDATA, "npm")] : []),
  ];
}

/** The `claude` to run, or null. `claudePath` is that setting of config.json, and nothing else is tried if it is set. */
export function findClaude(claudePath?: unknown): string | null {
  const candidates =
    typeof claudePath === "string" && claudePath
      ? [withHome(claudePath)]
      : [...(process.env.PATH ?? "").split(delimiter), ...usualFolders()].map((folder) => join(folder, "claude"));
  // A relative path would let whatever folder the helper runs in supply the program.
  for (const candidate of candidates.filter((path) => isAbsolute(path))) {
    const found = which.sync(candidate, { nothrow: true });
    if (found) return found;
  }
  return null;
}
