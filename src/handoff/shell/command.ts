// The one paste that writes a handoff. It is a single line, so no terminal runs part of it or drops what follows.
import { hashText } from "../../model/hash.ts";
import { type Bytes, type EpochMs, KIB } from "../../model/units.ts";
import {
  DROPPABLE_FLAGS,
  HANDOFF_ENVIRONMENT,
  HANDOFF_SYSTEM_PROMPT,
  handoffArguments,
  safeToSend,
} from "../claude-call.ts";
import { type ContinueChoice, continueCommand } from "../continue.ts";
import { handoffFileName, handoffStem } from "../file-name.ts";
import type { ClaudeCall, Plan } from "./plan.ts";
import { posixCommand } from "./posix.ts";
import { powerShellCommand } from "./powershell.ts";
import { canQuote, quote } from "./quote.ts";

/** Of the text as quoted. More belongs in neither a paste nor a shell's history. */
export const LARGEST_PASTE: Bytes = 16 * KIB;

/** A model writes the narrative from `digest`, and `tail` follows it. Or the whole `document` is ready to save. */
export type HandoffContent = { digest: string; tail: string; model: string } | { document: string };

export interface CommandRequest extends ContinueChoice {
  content: HandoffContent;
  /** The project's folder, or "" for the folder that the shell is in. */
  project: string;
  sessionId: string;
  title: string;
  at: EpochMs;
  /** Absolute, under `~`, or "" for the system's own. */
  downloadsFolder: string;
  /** Differs for each download, so that the browser never has to rename one. */
  unique: string;
}

export interface HandoffCommand {
  command: string;
  /** The handoff's name, unless that is taken. */
  fileName: string;
  /** The file that the command reads, when the digest can't be part of it. */
  download: { name: string; text: string } | null;
}

function callFor(model: string): ClaudeCall {
  const givenByScript = new Set(["-p", "--system-prompt", HANDOFF_SYSTEM_PROMPT, ...DROPPABLE_FLAGS]);
  const args = handoffArguments(model).filter((argument) => !givenByScript.has(argument));
  return { args, optionalFlags: DROPPABLE_FLAGS, environment: HANDOFF_ENVIRONMENT };
}

/** All the long text in one parcel, which keeps the command short when that is a download. */
function pack(content: HandoffContent): { text: string; divider: string } {
  const [head, tail] =
    "document" in content
      ? ["The handoff follows.", content.document]
      : [`${HANDOFF_SYSTEM_PROMPT}\n${safeToSend(content.digest)}`, content.tail];
  let divider = "loadline-end-of-digest";
  while (head.includes(divider)) divider = `loadline-end-of-digest-${hashText(divider + head).toString(36)}`;
  return { text: `${head.trimEnd()}\n${divider}\n${tail}`, divider };
}

function continuingFrom(request: CommandRequest, stem: string): Plan["continuing"] {
  const commandFor = (attempt: number): string =>
    continueCommand({ ...request, fileName: handoffFileName(stem, attempt) }, request);
  const [first, second] = [commandFor(1), commandFor(2)];
  const cut = first.split("").findIndex((character, index) => character !== second[index]);
  return { before: first.slice(0, cut), after: first.slice(cut) };
}

export function handoffCommand(request: CommandRequest): HandoffCommand {
  const { content, shell, project } = request;
  const stem = handoffStem(request.title, request.at);
  const { text, divider } = pack(content);
  const fits = text.length <= LARGEST_PASTE && canQuote(text) && quote(shell, text).length <= LARGEST_PASTE;
  const name = `loadline-digest-${hashText(request.unique + text).toString(36)}.txt`;
  const plan: Plan = {
    project,
    stem,
    call: "model" in content ? callFor(content.model) : null,
    divider,
    parcel: fits ? { text } : { folder: request.downloadsFolder, name },
    continuing: continuingFrom(request, stem),
  };
  return {
    command: shell === "powershell" ? powerShellCommand(plan) : posixCommand(shell, plan),
    fileName: handoffFileName(stem),
    download: fits ? null : { name, text },
  };
}
