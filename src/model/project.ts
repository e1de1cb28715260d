const WORKTREE = /[\\/](?:\.claude[\\/]worktrees|\.worktrees)[\\/].*$/;

/** The project that a working directory belongs to. A worktree kept inside its project rolls up to it. */
export const projectPathOf = (cwd: string): string => cwd.replace(WORKTREE, "");

export const lastSegmentOf = (path: string): string => path.split(/[\\/]/).findLast(Boolean) ?? path;

export const projectNameOf = (cwd: string): string => lastSegmentOf(projectPathOf(cwd)) || "Unknown project";

/** Whether `path` is `folder` or lies under it. */
export function isWithin(path: string, folder: string): boolean {
  const base = folder.replace(/[\\/]$/, "");
  return path.startsWith(base) && (path.length === base.length || /[\\/]/.test(path.charAt(base.length)));
}
