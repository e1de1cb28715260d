// On Windows the client's shell may be Git Bash or PowerShell, and no pipeline reads the same in both.
import { existsSync } from "node:fs";
import { join } from "node:path";

/** The shell that the client would have run `command` in. */
function shellFor(command: string): [program: string, args: string[]] {
  const { CLAUDE_CODE_GIT_BASH_PATH, EXEPATH, MSYSTEM, SHELL } = process.env;
  if (process.platform !== "win32") return ["/bin/sh", ["-c", command]];
  // Git Bash sets MSYSTEM for its children.
  const candidates = MSYSTEM ? [CLAUDE_CODE_GIT_BASH_PATH, SHELL, EXEPATH && join(EXEPATH, "bash.exe")] : [];
  const bash = candidates.find((path) => path && existsSync(path)) ?? (MSYSTEM && "bash");
  return bash ? [bash, ["-c", command]] : ["powershell", ["-NoProfile", "-NonInteractive", "-Command", command]];
}

/** Runs the user's own status line on the same input, and returns its exit code. */
export function runChained(command: string, payload: Uint8Array): number {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const [program, args] = shellFor(command);
  return (
    spawnSync(program, args, { input: payload, stdio: ["pipe", "inherit", "inherit"], windowsHide: true }).status ?? 1
  );
}
