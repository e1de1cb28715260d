import { createMemo, createSignal, Index, type JSX, Show } from "solid-js";
import type { HandoffSource } from "../../handoff/document.ts";
import { handoffCommand, type HandoffContent } from "../../handoff/shell/command.ts";
import { continueChoiceFor } from "../../state/handoffs.ts";
import { helperState, watchHelper } from "../../state/helper.ts";
import { hrefOf } from "../../state/route.ts";
import { settings } from "../../state/settings.ts";
import OneClick from "../helper/one-click.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { download } from "../ui/download.ts";
import { Choices } from "./choices.tsx";

/** The start of a command, which is selected whole. */
export const CommandField = (props: { label: string; text: string; onCopy?(): void }): JSX.Element => (
  <textarea
    class="handoff-command"
    aria-label={props.label}
    rows={1}
    wrap="off"
    readOnly
    value={props.text}
    onFocus={(event) => event.currentTarget.select()}
    onCopy={() => props.onCopy?.()}
  />
);

export interface Order {
  /** Its title has had its secrets masked, and the user's edits made. */
  source: HandoffSource;
  content: HandoffContent;
  /** Where the session began, and its `route`. Both matter only if Claude is asked. */
  firstFolder: string;
  route: string;
}

/** The command that writes and saves a handoff, in the parts that a screen lays out. */
function createPaste(order: () => Order): Record<"Copy" | "Steps", (props: { class?: string }) => JSX.Element> {
  const [at, setAt] = createSignal(Date.now());
  const [copied, setCopied] = createSignal("");
  const paste = createMemo(() => {
    const { source, ...rest } = order();
    const { project, title, session: sessionId } = source;
    const { downloadsFolder } = settings();
    return handoffCommand({
      ...continueChoiceFor(project),
      ...rest,
      project,
      title,
      sessionId,
      downloadsFolder,
      at: at(),
    });
  });

  const downloaded = new Set<string>();
  // Each copy names a new handoff, and a new download, which the browser would otherwise rename.
  const useNewNames = (event: Event): void => {
    if (copied() && (event.target as Element).closest("button")) setAt(Date.now());
  };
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

  return {
    Copy: (props) => (
      <div class="row handoff-copy" on:click={{ capture: true, handleEvent: useNewNames }}>
        <CopyButton class={props.class} text={paste().command} onCopy={deliver}>
          {paste().download ? "Download and copy command" : "Copy command"}
        </CopyButton>
        <CommandField label="Command" text={paste().command} onCopy={deliver} />
        <span aria-live="polite">{progress()}</span>
      </div>
    ),
    Steps: () => (
      <ol class="handoff-steps">
        <Index each={paste().steps}>
          {(step, place) => (
            <li>
              {step().title}
              <Show when={place === 0 && paste().download}>
                , which are downloaded to{" "}
                <a href={hrefOf(["settings", "handoff"])}>{settings().downloadsFolder || "your Downloads folder"}</a>
              </Show>
              <pre tabIndex={0}>{step().text}</pre>
            </li>
          )}
        </Index>
      </ol>
    ),
  };
}

/** The one way to finish: a click where the helper is connected, and else a command to paste. */
export function Finish(props: {
  order: Order;
  /** False while the text is not yet what the user has asked for. */
  isReady: boolean;
  onMove(project: string): void;
  /** Takes the place of the helper's button. */
  button?: JSX.Element;
}): JSX.Element {
  watchHelper();
  const paste = createPaste(() => props.order);
  const hasButton = (): boolean => helperState() === "connected" || props.button !== undefined;
  return (
    <>
      <fieldset class="stack tight" disabled={!props.isReady}>
        {props.button}
        <Show when={!hasButton()}>
          <paste.Copy class="primary" />
        </Show>
      </fieldset>
      <OneClick source={props.order.source} content={props.order.content} isReady={props.isReady} />
      <details class="handoff-details">
        <summary>{hasButton() ? "Change the folder, or paste a command" : "Read or change the command"}</summary>
        <fieldset class="stack" disabled={!props.isReady}>
          <Choices project={props.order.source.project} onMove={props.onMove} />
          <Show when={hasButton()}>
            <paste.Copy />
          </Show>
          <paste.Steps />
        </fieldset>
      </details>
    </>
  );
}
