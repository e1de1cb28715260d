import type { ToolStatus } from "./tool-log.ts";

/** Apart from the log, so that the page can have the names without the parser. */
export const TOOL_STATUS_NAMES: Record<ToolStatus, string> = {
  running: "Running",
  done: "Done",
  background: "Background",
  failed: "Failed",
  refused: "Stopped",
  unfinished: "No result",
};
