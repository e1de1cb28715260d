import { type ChildProcess, spawnSync } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import spawn from "cross-spawn";
import which from "which";
import { type Bytes, MIB, type Milliseconds, SECOND } from "../../src/basics/units.ts";
import { formatDuration } from "../../src/text/format.ts";
import { type PrintResult, readPrintResult, withoutMessages } from "../../src/transcript/client/print-result.ts";
import { configPathOf, defaultConfigDir, readSettings, withHome } from "../config.ts";
import { attempt } from "../files/best-effort.ts";
import { EXIT, Failure } from "../terminal.ts";

const LARGEST_OUTPUT: Bytes = 32 * MIB;
const GRACE: Milliseconds = 2 * SECOND;
const LONGEST_MESSAGE = 2000;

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

export interface ClaudeRun {
  args: string[];
  cwd: string;
  timeout: Milliseconds;
  stdin?: string;
  env?: Record<string, string>;
  signal?: AbortSignal;
  /** Gets what was printed, if it ends without reporting its usage, as when it is stopped. */
  onCutShort?(stdout: string): void;
}

export interface ClaudeOutcome {
  succeeded: boolean;
  result: PrintResult | null;
  /** What it said, for when it failed. */
  message: string;
}

export function requireClaude(configDir: string): string {
  const { claudePath } = readSettings(configDir, "claudePath");
  const found = findClaude(claudePath);
  if (found) return found;
  throw new Failure(
    claudePath
      ? `claudePath in ${configPathOf(configDir)} is not the full path of a program. Correct it or remove it.`
      : `claude is not on the PATH or in the usual places. Set claudePath to its full path in ${configPathOf(configDir)}.`,
  );
}

function environmentFor(configDir: string): NodeJS.ProcessEnv {
  // Some clients refuse to start inside another one's shell, which this variable marks.
  const { CLAUDECODE: _, ...env } = process.env;
  // Naming the default folder would make the client look for its login under another name.
  const isDefault = !env.CLAUDE_CONFIG_DIR && configDir === defaultConfigDir();
  const isAsSet = env.CLAUDE_CONFIG_DIR?.replace(/[\\/]+$/, "") === configDir;
  return isDefault || isAsSet ? env : { ...env, CLAUDE_CONFIG_DIR: configDir };
}

const IS_WINDOWS = process.platform === "win32";

/** The child may be a wrapper script, or the cmd.exe of a `claude.cmd`. Ending it alone would leave the request running. */
function signalAll({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  if (IS_WINDOWS) {
    const taskkill = join(process.env.SystemRoot ?? String.raw`C:\Windows`, "System32", "taskkill.exe");
    spawnSync(taskkill, ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
  } else attempt(() => process.kill(-pid, signal));
}

/** Its output closes once every process that shares it has ended. */
async function stop(child: ChildProcess): Promise<void> {
  signalAll(child, "SIGTERM");
  await once(child, "close", { signal: AbortSignal.timeout(GRACE) }).catch(() => signalAll(child, "SIGKILL"));
  for (const stream of [child.stdout, child.stderr]) stream?.destroy();
}

/** Runs the user's `claude`, with no shell. Rejects if it can't start, is cancelled or takes too long. */
export async function runClaude(configDir: string, run: ClaudeRun): Promise<ClaudeOutcome> {
  const cancelled = new Failure("Cancelled. Nothing was saved.", EXIT.interrupted);
  if (run.signal?.aborted) throw cancelled;
  const program = requireClaude(configDir);
  const env = { ...environmentFor(configDir), ...run.env };
  // Detached, it leads a process group, which can be ended as one.
  const child = spawn(program, run.args, { cwd: run.cwd, env, detached: !IS_WINDOWS, windowsHide: true });
  const output = { stdout: "", stderr: "" };

  const exitCode = await new Promise<number | null>((resolve, reject) => {
    const cancel = (): void => reject(cancelled);
    const late = `claude gave no answer within ${formatDuration(run.timeout)}, and was stopped. Check that it works in a terminal, then try again.`;
    const timer = setTimeout(() => reject(new Failure(late)), run.timeout).unref();
    run.signal?.addEventListener("abort", cancel);
    for (const name of ["stdout", "stderr"] as const) {
      child[name]?.setEncoding("utf8").on("data", (text: string) => {
        if (output[name].length > LARGEST_OUTPUT) reject(new Failure("claude printed too much, and was stopped."));
        else output[name] += text;
      });
    }
    // It may exit without reading, and then its message is what matters.
    child.stdin?.on("error", () => undefined).end(run.stdin ?? "");
    child.on("error", (error) => reject(new Failure(`${program} could not be started: ${error.message}`)));
    child.on("close", (code) => {
      clearTimeout(timer);
      run.signal?.removeEventListener("abort", cancel);
      resolve(code);
    });
  }).catch(async (error: unknown) => {
    await stop(child);
    run.onCutShort?.(output.stdout);
    throw error;
  });

  const result = readPrintResult(output.stdout);
  if (!result?.usage) run.onCutShort?.(output.stdout);
  const said = result?.text || `${result ? "" : withoutMessages(output.stdout)}\n${output.stderr}`.trim();
  return {
    succeeded: exitCode === 0 && result?.isError === false,
    result,
    message: said.slice(0, LONGEST_MESSAGE) || `It ended with exit code ${exitCode}, and said nothing.`,
  };
}
