/** What a pasted command does, in terms that every shell's script shares. */
export interface Plan {
  /** The project's folder, or "" for the folder that the shell is in. */
  project: string;
  /** The handoff's file name, without `.md`. */
  stem: string;
  /** Null for an instant handoff, which calls no model. */
  call: ClaudeCall | null;
  /** The line in the parcel that parts the digest from the text that follows the narrative. */
  divider: string;
  /** The system prompt on one line, the digest, the divider, then that text. */
  parcel: { text: string } | { folder: string; name: string };
  /** The command that continues, cut where a taken name gets its `-2`. */
  continuing: { before: string; after: string };
}

export interface ClaudeCall {
  /** After `claude -p`, without the optional ones and the system prompt. */
  args: string[];
  optionalFlags: string[];
  environment: Record<string, string>;
}

/** Each goes between double quotes in `sh` and single quotes in PowerShell, so none has a quote, `$`, `!` or backtick. */
export const SAYS = {
  noDownload: "The digest is not at",
  noDownloadHelp:
    "If your browser saved it in another folder, move it there and paste again, or set that folder in Loadline under Settings, Handoff. Otherwise copy the command again, which downloads it anew.",
  damagedDownload: "The digest is incomplete. Copy the command again in Loadline.",
  noProject: "Cannot enter the project folder",
  noProjectHelp: "If it has moved, change Project folder in Loadline and copy the command again.",
  noClaude: "There is no claude on PATH. Install Claude Code, or choose the instant handoff in Loadline.",
  cannotWrite: "Cannot write in",
  writing: "Claude is writing the handoff. Ctrl+C cancels.",
  oldClient: "This Claude Code is too old. Run claude update, or choose the instant handoff in Loadline.",
  failed: "No handoff was written. Once that is fixed, paste the command again.",
  empty: "Claude gave no text, so no handoff was written. Paste the command again.",
  saved: "Saved",
  next: "Review it above, edit it if need be, then continue with:",
};
