import { DROPPABLE_FLAGS, HANDOFF_SYSTEM_PROMPT, handoffArguments } from "../claude-call.ts";

/** The line that ends the script in a download. Nothing past it is ever given to a shell. */
export const END_OF_SCRIPT = "# End of script";

/** What a script is told. Text from a transcript reaches it only here and in the parcel. */
export interface Values {
  /** The handoff's file name, without `.md`. */
  stem: string;
  model: string;
  /** The line in the parcel that parts the digest from the text that follows the narrative. */
  divider: string;
  /** The command that continues, cut where a taken name gets its `-2`. */
  before: string;
  after: string;
}

export interface Job {
  /** False for an instant handoff. */
  callsClaude: boolean;
  isDownload: boolean;
  /** Whether the command that continues needs `--prefill`, which a client may lack. */
  prefills: boolean;
}

/** How one family of shells writes a handoff. The parcel is the system prompt's line, the digest, the divider and the tail. */
export interface Dialect {
  /** The steps, as a person would read them. They are the same for every session. */
  script(job: Job): string;
  /** A line of script that sets a variable. */
  assign(name: string, value: string): string;
  /** A command that holds the script, on one line, and the parcel. */
  pasted(script: string, values: Values & { project: string }, parcel: string): string;
  /** A command that runs the script at the top of a download. `folder` is absolute, under `~`, or "" for the system's own. */
  downloaded(file: { folder: string; name: string }, project: string, job: Job): string;
}

/** Opens a command whose script is in a download, since people read what they paste. Quoted as SAYS is. */
export const purposeOf = ({ callsClaude }: Job): string =>
  `The script in the download ${callsClaude ? "runs claude -p and " : ""}saves the handoff`;

/** A script without its comments and line ends. */
export const oneLine = (script: string): string =>
  script
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line && !line.startsWith("#"))
    .reduce((joined, line) => joined + (/(?: do| then|\{|\|\||&&)$/.test(joined) ? " " : "; ") + line);

const GIVEN_APART = new Set(["-p", "--system-prompt", HANDOFF_SYSTEM_PROMPT, ...DROPPABLE_FLAGS]);

/** The arguments of `claude` that a script spells out. `model` is how it names its variable. */
export const scriptArguments = (model: string): string[] =>
  handoffArguments(model).filter((argument) => !GIVEN_APART.has(argument));

/** Each goes between double quotes in `sh` and single quotes in PowerShell, so none has a quote, `$`, `!` or backtick. */
export const SAYS = {
  noDownload: "The digest is not at",
  noDownloadHelp: "Move it there and paste again, or set Downloads folder in Loadline.",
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
  noPrefill: "If your claude lacks --prefill, start it by itself and paste the quoted prompt below.",
  next: "Review the handoff above, edit the file if need be, then continue with:",
};
