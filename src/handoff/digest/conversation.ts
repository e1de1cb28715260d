// What was said and done in a session, in order. `read-conversation.ts` fills these shapes, and masks their text.
import type { EpochMs } from "../../basics/units.ts";
import type { Section } from "../../session/rows.ts";
import type { ToolKind } from "../../transcript/tools/tool-calls.ts";
import type { ShellEdit, TaskChange } from "../../transcript/tools/tool-replies.ts";
import type { CheckKind, SimpleCommand } from "./commands.ts";

export interface Happening {
  section: Section;
  at: EpochMs;
  /** The subagent's id, or "" on the main thread. */
  agent: string;
  /** Its position in the conversation. */
  index: number;
  /** The main thread's turn, as the Transcript tab numbers it. */
  turn: number;
  /** "" once it is too old to be held. */
  text: string;
}

export interface UserMessage extends Happening {
  kind: "user";
  /** `queued` has not reached Claude yet, `local` is a command that no model answered, and `carried` is quoted from an earlier handoff. */
  how: "prompt" | "mid-turn" | "queued" | "answer" | "refusal" | "approval" | "command" | "local" | "carried";
  /** The question that was answered, or the call that was refused or allowed. */
  about: string;
  images: number;
}

export interface ModelText extends Happening {
  /** A `brief` is to another agent and a `report` from one, a `description` is of a commit or pull request, a `handoff` began the session, a `file` is a plan that the user pointed to, and a `thought` came after Claude's last words. */
  kind:
    | "reply"
    | "thought"
    | "brief"
    | "report"
    | "description"
    | "summary"
    | "handoff"
    | "recap"
    | "plan"
    | "document"
    | "file";
  /** For a document, the file that an edit wrote it to. For a file, where it was read. */
  path?: string;
  /** For a brief or a report: the other agent's name or job. */
  party?: string;
  /** For a plan: what the user made of it. */
  verdict?: "approved" | "refused";
  /** For the last approved plan: the functions that it says to add, and that no edit or command has named since. */
  unwritten?: Set<string>;
}

export interface Notice extends Happening {
  kind: "interrupt" | "api-error" | "compaction" | "notice";
}

/** What git and gh printed or recorded. It is picked out at once, since old output is let go. */
export interface GitOutput {
  /** Lines such as `[main 1a2b3c4] Add tax`, or from a log, `1a2b3c4 Add tax`. */
  commits: string[];
  recordedHash: string;
  /** The first line of each commit's message, as the command gave it. */
  subjects: string[];
  pullRequests: string[];
  /** The paths that a whole `git status` listed, or null if none was run. */
  status: string[] | null;
  /** The remote branch that `git status` found the same as this one, or "". */
  upToDateWith: string;
}

/** The names of top-level functions and types. */
export interface Declared {
  added: string[];
  removed: string[];
}

/** `text` is its output. */
export interface ToolRun extends Happening {
  kind: "run";
  tool: string;
  toolKind: ToolKind;
  target: string;
  /** What Claude said that a long command is for, or "". */
  label: string;
  outcome: "ok" | "failed" | "refused" | "background" | "unanswered";
  /** What an edit replaced. Its `text` is what it wrote. */
  before: string;
  declared: Declared | null;
  commands: SimpleCommand[];
  check: CheckKind | null;
  showsTrouble: boolean;
  edits: ShellEdit[];
  /** Whether `edits` is read from a command's words, and not from the client's record. */
  isGuess: boolean;
  git: GitOutput | null;
  /** The subagent or background command that it started. */
  started: string;
  /** Whether it started an agent whose own transcript is not at hand. */
  isUnseen: boolean;
  /** The team that it set up, "" if it removed one, and otherwise null. */
  team: string | null;
}

export interface TaskUpdate extends Happening {
  kind: "tasks";
  change: TaskChange;
  /** Whether it is only the client repeating the list. */
  isReminder: boolean;
}

export type Item = UserMessage | ModelText | Notice | ToolRun | TaskUpdate;

/** The live branch, across compactions, with what its subagents changed and tested. */
export interface Conversation {
  items: Item[];
  messages: UserMessage[];
  runs: ToolRun[];
  /** The folder that the session works in. */
  project: string;
  /** What the next session is for, or "". */
  purpose: string;
  rewoundTurns: number;
  /** Lines of the transcript that could not be read. */
  skippedLines: number;
  /** For what is derived from the items, such as a path or a commit's subject, which is not masked yet. */
  mask(text: string): string;
}

const MODEL_KINDS = new Set<Item["kind"]>([
  "reply",
  "thought",
  "brief",
  "report",
  "description",
  "summary",
  "handoff",
  "recap",
  "plan",
  "file",
]);

export const isModelText = (item: Item): item is ModelText => MODEL_KINDS.has(item.kind);
export const isThought = (item: Item): item is ModelText => item.kind === "thought";
export const isReply = (item: Item): item is ModelText => item.kind === "reply";
export const isApprovedPlan = (item: Item): item is ModelText => item.kind === "plan" && item.verdict === "approved";
export const isTroubled = (run: ToolRun): boolean =>
  run.outcome === "failed" || (run.check !== null && run.showsTrouble);
