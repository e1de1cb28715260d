// Finds the project that `--project` names.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { greatest } from "d3-array";
import { isInWorkspaces, isWithin, pathKey, projectGroupOf, projectNameOf } from "../../src/basics/project.ts";
import { namerOf } from "../../src/history/dimensions.ts";
import type { Snapshot } from "../../src/history/rollup/history-index.ts";
import { Failure } from "../terminal.ts";

const MOST_SHOWN = 20;
const LOOKS_LIKE_PATH = /[\\/]|^\.\.?$/;

/** A subfolder stands for its project. Nearly everything lies under the home folder, so that never counts. */
function projectAround(folder: string, paths: string[]): string[] {
  const around = paths.filter(
    (path) => pathKey(path) === pathKey(folder) || (isWithin(folder, path) && !isWithin(homedir(), path)),
  );
  const nearest = greatest(around, (path) => path.length);
  return nearest && (existsSync(folder) || pathKey(nearest) === pathKey(folder)) ? [nearest] : [];
}

/** The project's path, given its path, a folder in it, or its name as the report prints it. */
export function projectNamed(text: string, { keys }: Snapshot): string {
  const paths = [...keys.project].toSorted();
  const namer = namerOf(keys, {});
  const nameOf = (path: string): string => namer("project", path);
  const listed = (some: string[]): string =>
    some
      .slice(0, MOST_SHOWN)
      .map((path) => `\n  ${nameOf(path)}  ${path}`)
      .join("") + (some.length > MOST_SHOWN ? `\n  and ${some.length - MOST_SHOWN} more: see --by project` : "");

  const namesakes = paths.filter((path) => projectNameOf(path).toLowerCase() === text.toLowerCase());
  const found = [
    paths.filter((path) => pathKey(path) === pathKey(text) || nameOf(path) === text),
    LOOKS_LIKE_PATH.test(text) ? projectAround(projectGroupOf(resolve(text)), paths) : [],
    // A repository shares its name with the folder of its workspaces.
    namesakes.filter((path) => !isInWorkspaces(path)),
    namesakes,
  ].find((some) => some.length > 0);
  if (!found)
    throw new Failure(`History has no project "${text}".${paths.length > 0 ? " It has:" : ""}${listed(paths)}`);
  if (found.length > 1) throw new Failure(`Several projects are called "${text}". Name one:${listed(found)}`);
  return found[0]!;
}
