import { homedir } from "node:os";
import { join } from "node:path";
import type { Fields } from "../../src/model/events.ts";
import { PROJECT_SETTINGS, runsNoCommands, statusCommandOf } from "../../src/transcript/client/settings-file.ts";
import { readFields } from "../files/best-effort.ts";
import { EXACT, type Feature } from "./features.ts";

/** What would keep an installed feature from running in the current folder, each with what to do. */
export function obstaclesTo(feature: Feature, settings: Fields, configDir: string): string[] {
  const obstacles = runsNoCommands(settings)
    ? ["settings.json sets disableAllHooks, so Claude Code won't run it. Remove that key."]
    : [];
  // In a home folder, `.claude/settings.json` is the user's file and not a project's.
  if (feature !== EXACT || process.cwd() === homedir() || join(process.cwd(), ".claude") === configDir)
    return obstacles;
  for (const path of PROJECT_SETTINGS.map((name) => join(process.cwd(), name))) {
    const project = readFields(path) ?? {};
    if (statusCommandOf(project) && !EXACT.commandIn(project))
      obstacles.push(`${path} has its own statusLine, which runs instead in this project. Remove it to measure here.`);
  }
  return obstacles;
}
