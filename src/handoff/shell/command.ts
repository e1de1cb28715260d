// The one paste that writes a handoff. It is a single line, so no terminal runs part of it or drops what follows.
import { hashText } from "../../model/hash.ts";
import { type Bytes, type EpochMs, KIB } from "../../model/units.ts";
import { HANDOFF_SYSTEM_PROMPT, safeToSend } from "../claude-call.ts";
import { type ContinueChoice, continueCommand } from "../continue.ts";
import { handoffFileName, handoffStem } from "../file-name.ts";
import { type Dialect, END_OF_SCRIPT, type Values } from "./plan.ts";
import { posixDialect } from "./posix.ts";
import { powerShellDialect } from "./powershell.ts";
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
  /** What the command runs, laid out to be read. */
  script: string;
  /** The script and then the digest, when the digest can't be part of the command. */
  download: { name: string; text: string } | null;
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

function continuingFrom(request: CommandRequest, stem: string): Pick<Values, "before" | "after"> {
  const commandFor = (attempt: number): string =>
    continueCommand({ ...request, fileName: handoffFileName(stem, attempt) }, request);
  const [first, second] = [commandFor(1), commandFor(2)];
  const cut = first.split("").findIndex((character, index) => character !== second[index]);
  return { before: first.slice(0, cut), after: first.slice(cut) };
}

const dialectOf = ({ shell, system }: ContinueChoice): Dialect =>
  shell === "powershell" ? powerShellDialect(system === "windows") : posixDialect(shell, system === "linux");

export function handoffCommand(request: CommandRequest): HandoffCommand {
  const { content, shell } = request;
  const [dialect, project] = [dialectOf(request), request.project || "."];
  const stem = handoffStem(request.title, request.at);
  const fileName = handoffFileName(stem);
  const { text, divider } = pack(content);
  const values = { stem, model: "model" in content ? content.model : "", divider, ...continuingFrom(request, stem) };
  const isDownload = text.length > LARGEST_PASTE || !canQuote(text) || quote(shell, text).length > LARGEST_PASTE;
  const job = { callsClaude: "model" in content, isDownload, prefills: request.target === "terminal" };
  const steps = dialect.script(job);
  if (!isDownload)
    return {
      command: dialect.pasted(steps, { project, ...values }, text),
      fileName,
      script: steps.trim(),
      download: null,
    };

  // No value holds a line end, so none can end the script early.
  const script = [
    "# Loadline made this file for one handoff. The command that you copied runs the script at its top.",
    ...Object.entries(values).map(([name, value]) => dialect.assign(name, value)),
    steps,
    `${END_OF_SCRIPT}. The rest is text, and never runs.`,
  ].join("\n");
  const name = `loadline-digest-${hashText(request.unique + script + text).toString(36)}.txt`;
  const command = dialect.downloaded({ folder: request.downloadsFolder, name }, project, job);
  return { command, fileName, script, download: { name, text: `${script}\n${text}` } };
}
