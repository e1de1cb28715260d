/** Large lines that hold nothing for the index. Several repeat usage or whole messages, and must not be counted. */
export const BULKY_LINE_TYPES = [
  "progress",
  "file-history-snapshot",
  "file-history-delta",
  "api-request",
  "api-request-blob",
  "api-request-shape",
  "call-started",
];

export const ATTACHMENTS_READ = ["model", "model_call", "queued_command"];

/** Known, and of no use. Any other type is named in diagnostics. */
export const IGNORED_LINE_TYPES = new Set([
  ...BULKY_LINE_TYPES,
  "attachment",
  "api-request-route",
  "mode",
  "permission-mode",
  "atis-latch",
  "tools-used",
  "declined-call",
  "summary",
  "pr-link",
  "worktree-state",
  "bridge-session",
]);
