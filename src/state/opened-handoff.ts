// A handoff that is finished: saved in its project, or opened from a file that may lie anywhere.
import { type Accessor, createEffect, createMemo, createSignal } from "solid-js";
import * as v from "valibot";
import { parseHandoff, type SavedHandoff } from "../handoff/document.ts";
import { editSaved, readableText } from "../handoff/edits/saved.ts";
import { maskSecrets } from "../text/secrets/masker.ts";
import { draftAt } from "./drafts.ts";
import { createEditing, type Editing } from "./editing.ts";
import { droppedHandoff, type HandoffAddress, reviewHandoff } from "./handoffs.ts";
import { askHelper, helperState } from "./helper.ts";
import { createLatest } from "./reactive.ts";
import { settings } from "./settings.ts";

/** `modifiedAt` is that of the file in the project, and 0 for one from elsewhere. */
const File = v.object({ text: v.string(), modifiedAt: v.number() });
type File = v.InferOutput<typeof File>;

export interface OpenedHandoff {
  /** With the user's edits. Undefined until it is read. */
  handoff: Accessor<SavedHandoff | undefined>;
  /** The same without its comment, to read and edit. */
  text: Accessor<string>;
  problem: Accessor<string | null>;
  editing: Editing<"handoff">;
  isEdited: Accessor<boolean>;
  discard(): void;
  /** Writes the edits to the file in the project. Rejects with the reason, and keeps them. */
  save(): Promise<void>;
}

/** Masks all but the comment, whose ids must stay whole. */
const masked = (file: File): File => ({
  ...file,
  text: file.text.replace(/^(?!<!-- loadline-handoff ).+(?:\n(?!<!-- loadline-handoff ).*)*/gm, maskSecrets),
});

export function createOpenedHandoff({ project, fileName, hash = "" }: HandoffAddress): OpenedHandoff {
  const kept = draftAt(`file:${project || hash}/${fileName}`, File);
  const [saved, setSaved] = createSignal<File>();
  const hasHelper = createMemo(() => helperState() === "connected");
  const read = createLatest(hasHelper, async () => {
    if (project) setSaved(await askHelper("readHandoff", { project, fileName }));
  });
  const dropped = createMemo(() => (project ? undefined : droppedHandoff(hash)));
  const file = createMemo(() => kept.value() ?? saved() ?? (dropped() ? { text: dropped()!, modifiedAt: 0 } : null));
  const handoff = createMemo(() => (kept.value() !== undefined && file() ? parseHandoff(file()!.text) : undefined));

  // The helper can tell whether a dropped file is the one in its project.
  createEffect(() => {
    if (!dropped() || !hasHelper() || kept.value() !== null) return;
    const { source, text } = parseHandoff(dropped()!);
    askHelper("readHandoff", { project: source.project, fileName }).then(
      (found) => found.text === text && reviewHandoff(found, { replace: true }),
      () => undefined,
    );
  });

  const keep = (next: File): void => kept.keep(handoff()!.source.session, next, masked(next));
  const editing = createEditing(
    file,
    (before) => keep(before!),
    (before, _: "handoff", typed, extent) => {
      const { text, ...reach } = editSaved(parseHandoff(before!.text), typed, {
        mask: settings().maskSecrets,
        extent,
      });
      keep({ text, modifiedAt: before!.modifiedAt });
      return reach;
    },
  );

  const isGone = (): boolean => !project && kept.value() === null && !dropped();
  return {
    handoff,
    text: createMemo(() => (handoff() ? readableText(handoff()!) : "")),
    problem: () => (handoff() ? null : isGone() ? "Open the file again." : read.problem()),
    editing,
    isEdited: () => Boolean(kept.value()),
    discard: () => editing.undoably(kept.discard),
    async save() {
      const sent = file()!;
      const written = setSaved(await askHelper("editHandoff", { project, fileName, ...sent }));
      if (file() === sent) kept.discard();
      else keep({ text: file()!.text, modifiedAt: written.modifiedAt });
    },
  };
}
