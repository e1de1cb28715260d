import { createMemo, createSignal, type JSX, Show } from "solid-js";
import type { HandoffSource } from "../../handoff/document.ts";
import { HANDOFF_FOLDER } from "../../handoff/file-name.ts";
import { type HandoffContent, handoffCommand } from "../../handoff/shell/command.ts";
import { continueChoiceFor, handoffSettings } from "../../state/handoff/settings.ts";
import { now } from "../../state/page/clock.ts";
import { isDemo } from "../../state/page/mode.ts";
import { hrefOf } from "../../state/page/route.ts";
import { CopyButton } from "../ui/copy-button.tsx";
import { download } from "../ui/download.ts";
import { Choices } from "./choices.tsx";

/** The command that writes and saves the handoff. */
export function PasteStep(props: {
  source: HandoffSource;
  content: HandoffContent;
  isPrimary: boolean;
  onMove(project: string): void;
}): JSX.Element {
  const project = (): string => props.source.project;
  const [unique, setUnique] = createSignal(Math.random());
  const [copied, setCopied] = createSignal("");
  const today = createMemo(() => new Date(now()).setHours(12, 0, 0, 0));
  const paste = createMemo(() =>
    handoffCommand({
      ...continueChoiceFor(project()),
      content: props.content,
      project: project(),
      sessionId: props.source.session,
      // Unlike the session's own title, this one has its secrets masked.
      title: props.source.title,
      at: today(),
      downloadsFolder: handoffSettings().downloadsFolder,
      unique: String(unique()),
    }),
  );

  const downloaded = new Set<string>();
  // A browser renames a second download of one name, and the command would then leave that copy behind.
  const useNewName = (): void => void (downloaded.has(paste().download?.name ?? "") && setUnique(Math.random()));
  const deliver = (): void => {
    const file = paste().download;
    setCopied(paste().command);
    if (!file || downloaded.has(file.name)) return;
    downloaded.add(file.name);
    download(file.name, new Blob([file.text], { type: "text/plain" }));
  };
  const progress = (): string => {
    if (!copied()) return "";
    return copied() === paste().command ? "Now paste it into a terminal." : "It has changed since you copied it.";
  };

  return (
    <>
      <div
        class="row"
        on:click={{ capture: true, handleEvent: (event) => event.target.closest("button") && useNewName() }}
      >
        <CopyButton class={props.isPrimary ? "primary" : ""} text={paste().command} onCopy={deliver}>
          {paste().download ? "Download and copy command" : "Copy command"}
        </CopyButton>
        <span class="small" aria-live="polite">
          {progress()}
        </span>
      </div>
      <p class="small">
        Paste it into a terminal. It{" "}
        <Show when={"model" in props.content}>
          runs <code>claude -p</code> on your own login,{" "}
        </Show>
        saves the handoff in your project, shows it, and tells you how to continue.
      </p>
      <textarea
        class="handoff-command"
        aria-label="Command"
        rows={4}
        readOnly
        value={paste().command}
        onFocus={(event) => event.currentTarget.select()}
        onCopy={deliver}
      />
      <Show when={isDemo}>
        <p class="muted small">
          The demo's project is made up. To try the command, open the line below and set Project folder to one of yours.
        </p>
      </Show>
      <Choices project={project()} onMove={props.onMove} />
      <details class="handoff-details">
        <summary>What the command runs</summary>
        <div class="stack">
          <p class="muted small">
            It {"model" in props.content ? "asks Claude on your own login and saves" : "saves"}{" "}
            <code>
              {HANDOFF_FOLDER}/{paste().fileName}
            </code>
            , outside git.
            <Show when={paste().download}>
              {" "}
              The text is too long for a paste, so it goes to{" "}
              <a href={hrefOf(["settings", "handoff"])}>
                {handoffSettings().downloadsFolder || "your Downloads folder"}
              </a>{" "}
              with this script at its top. The file is removed once the handoff is saved.
            </Show>
          </p>
          <textarea class="handoff-script" aria-label="Script" rows={16} readOnly value={paste().script} />
        </div>
      </details>
    </>
  );
}
