// Opening a finished handoff, and continuing from it. The address names it, so that a reload or a link comes back to it.
import { createSignal } from "solid-js";
import { hashText } from "../basics/hash.ts";
import type { HandoffLocation } from "../engine/helper-api.ts";
import type { ContinueChoice } from "../handoff/continue.ts";
import { instantDocument } from "../handoff/digest-text.ts";
import type { Digest } from "../handoff/digest-types.ts";
import { LARGEST_HANDOFF, parseHandoff } from "../handoff/document.ts";
import { timedFileName } from "../handoff/file-name.ts";
import { defaultShell, type System } from "../handoff/shell/quote.ts";
import { messageOf } from "../text/format.ts";
import { hrefOf, navigate } from "./route.ts";
import { settings } from "./settings.ts";

/** A page can't learn where a dropped file lies. It has no `project`, and a hash tells it from others of its name. */
export interface HandoffAddress extends HandoffLocation {
  hash?: string;
}

/** By hash. They are kept only in memory: the file is the record. */
const [dropped, setDropped] = createSignal<ReadonlyMap<string, string>>(new Map());
/** Why the last file couldn't be opened. */
export const [openProblem, setOpenProblem] = createSignal<string | null>(null);

export const droppedHandoff = (hash: string): string | undefined => dropped().get(hash);

export const reviewHref = ({ project, fileName, hash }: HandoffAddress): string =>
  hrefOf(["handoffs"], { project, file: fileName, hash });

export function reviewHandoff(place: HandoffAddress, how: { replace?: boolean } = {}): void {
  setOpenProblem(null);
  navigate(reviewHref(place), how);
}

/** Shows a handoff whose place on disk is not known. */
function showHandoff(fileName: string, text: string): void {
  const hash = hashText(text).toString(36);
  setDropped(new Map(dropped()).set(hash, text));
  reviewHandoff({ project: "", fileName, hash });
}

/** Shows a dropped or picked handoff, or says why it can't. Never rejects. */
export async function openHandoffFile(file: File): Promise<void> {
  try {
    // One byte past the limit is enough for the parser to refuse it.
    const bytes = new Uint8Array(await file.slice(0, LARGEST_HANDOFF + 1).arrayBuffer());
    showHandoff(file.name, parseHandoff(bytes).text);
  } catch (error) {
    setOpenProblem(`${file.name}: ${messageOf(error)}`);
    navigate(hrefOf(["handoffs"]));
  }
}

/** The demo has no project to save in, and no model to ask. */
export const showFinished = ({ handoff, source }: Pick<Digest, "handoff" | "source">): void =>
  showHandoff(timedFileName(source.title, Date.now()), instantDocument(handoff, source));

const { platform } = navigator;
export const system: System = platform.startsWith("Win") ? "windows" : platform.startsWith("Mac") ? "mac" : "linux";

export function continueChoiceFor(project: string): ContinueChoice {
  const { handoffShell, continueIn } = settings();
  return { system, shell: handoffShell === "auto" ? defaultShell(system, project) : handoffShell, target: continueIn };
}
