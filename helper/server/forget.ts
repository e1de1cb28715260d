// The helper's half of forgetting. Settings, the secret, the probe and the backups of settings.json are not history.
import { rmSync } from "node:fs";
import { join } from "node:path";
import {
  isFileSafeId,
  NOTES_FOLDER,
  sentNotePath,
  sessionNotePath,
  warmNotePath,
} from "../../src/protocol/helper-files.ts";
import { HELPER_CALLS, HELPER_FILES } from "../../src/transcript/paths.ts";
import { Failure } from "../failure.ts";
import { WARM_FOLDER, WarmFiles } from "../warm/files.ts";
import type { SharedEngine } from "./shared-engine.ts";

const remove = (...path: string[]): void => rmSync(join(...path), { recursive: true, force: true, maxRetries: 3 });

export async function forgetSessions(configDir: string, shared: SharedEngine, sessions: string[]): Promise<void> {
  for (const session of sessions.filter(isFileSafeId)) {
    // No screen would be left to show its spending, or to stop it.
    new WarmFiles(configDir, session).removeOrder();
    for (const pathOf of [sessionNotePath, sentNotePath, warmNotePath])
      remove(configDir, HELPER_FILES, pathOf(session));
  }
  await shared.useIndex(async (engine) => {
    await engine.forget(sessions);
    const { storeProblem } = engine.status();
    if (storeProblem) throw new Failure(storeProblem);
  });
}

export async function forgetEverything(configDir: string, shared: SharedEngine): Promise<void> {
  for (const folder of [WARM_FOLDER, NOTES_FOLDER]) remove(configDir, HELPER_FILES, folder);
  remove(configDir, HELPER_CALLS);
  await shared.useIndex((engine) => engine.erase()).finally(() => shared.close());
}
