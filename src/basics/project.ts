// Windows spells one path in many ways: either slash, any case, and `/c/` in Git Bash.
import { plainText } from "./text.ts";

const WORKTREE = /[\\/](?:\.claude[\\/]worktrees|\.worktrees)[\\/].*$/;
/** Conductor, Warp and Archon keep worktrees away from the repository, in a folder that has its name. */
const WORKSPACES =
  /[\\/](?:conductor[\\/]workspaces|\.warp[\\/]worktrees|\.archon[\\/]worktrees[\\/][^\\/]+)[\\/][^\\/]+/;
const WINDOWS_PATH = /^(?:[A-Za-z]:(?:[\\/]|$)|\\\\)/;

const foldWindows = (path: string): string => path.replaceAll("\\", "/").toLowerCase();

/** The same for every spelling of an absolute path. For comparing, not for showing. */
export const pathKey = (path: string): string => (WINDOWS_PATH.test(path) ? foldWindows(path) : path);

/** The project that a working directory belongs to. A worktree kept inside its project rolls up to it. */
export function projectPathOf(cwd: string): string {
  const path = cwd.replace(WORKTREE, "");
  // VS Code starts the client in `c:\`, where a terminal says `C:\`.
  return WINDOWS_PATH.test(path) ? path.charAt(0).toUpperCase() + path.slice(1).replaceAll("/", "\\") : path;
}

export const isInWorkspaces = (path: string): boolean => WORKSPACES.test(path);

/** What a project is counted and named as: the folder of all its sibling workspaces, if it has one. */
export function projectGroupOf(cwd: string): string {
  const project = projectPathOf(cwd);
  const found = WORKSPACES.exec(project);
  return found ? project.slice(0, found.index + found[0].length) : project;
}

export const lastSegmentOf = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

export const projectNameOf = (cwd: string): string =>
  plainText(lastSegmentOf(projectGroupOf(cwd))) || "Unknown project";

/** Whether `path` is `folder` or lies under it. */
export function isWithin(path: string, folder: string): boolean {
  const [key, base] = [pathKey(path), pathKey(folder).replace(/[\\/]$/, "")];
  return key.startsWith(base) && (key.length === base.length || /[\\/]/.test(key.charAt(base.length)));
}

/** A path from `folder` on if it lies there, and otherwise as it is. */
export function relativePath(path: string, folder: string): string {
  const base = folder.replace(/[\\/]$/, "");
  const isWindows = WINDOWS_PATH.test(folder);
  const absolute = isWindows ? path.replace(/^\/([A-Za-z])\//, "$1:/") : path;
  const inside = base && isWithin(absolute, base) ? absolute.slice(base.length + 1) : "";
  return inside ? (isWindows ? inside.replaceAll("\\", "/") : inside) : path.replace(/^\.[\\/]/, "");
}

/** The same for every spelling of one file, absolute or from `folder`. */
export function fileKey(path: string, folder: string): string {
  const relative = relativePath(path, folder);
  return WINDOWS_PATH.test(folder) ? foldWindows(relative) : relative;
}
