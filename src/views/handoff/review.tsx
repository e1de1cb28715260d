import ExternalLink from "lucide-solid/icons/external-link";
import { createSignal, type JSX, Match, onMount, Show, Switch } from "solid-js";
import { creditOf } from "../../handoff/claude-call.ts";
import {
  type ContinueChoice,
  continueCommand,
  continuePrompt,
  continueUrl,
  type HandoffToContinue,
} from "../../handoff/continue.ts";
import { withProject } from "../../handoff/digest-text.ts";
import type { SavedHandoff } from "../../handoff/document.ts";
import { documentOf } from "../../handoff/edits/saved.ts";
import { sessionById } from "../../state/engine.ts";
import { handoffJobOf } from "../../state/handoff-job.ts";
import { continueChoiceFor, type HandoffAddress } from "../../state/handoffs.ts";
import { helperProblem, watchHelper } from "../../state/helper.ts";
import { createOpenedHandoff, type OpenedHandoff } from "../../state/opened-handoff.ts";
import { isDemo, sessionHref } from "../../state/route.ts";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/card.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Problem } from "../ui/notice.tsx";
import { createTask } from "../ui/task.tsx";
import { Choices } from "./choices.tsx";
import { DocumentCard } from "./document-card.tsx";
import { CommandField, Finish, type Order } from "./paste.tsx";
import "./handoff.css";

function ContinueControls(props: { handoff: HandoffToContinue; onMove(project: string): void }): JSX.Element {
  const choice = (): ContinueChoice => continueChoiceFor(props.handoff.project);
  const command = (): string => continueCommand(props.handoff, choice());
  const inTerminal = (): boolean => choice().target === "terminal";
  const link = (look: string): JSX.Element => (
    <a class={`button ${look}`} href={continueUrl(props.handoff, choice().target)}>
      <ExternalLink aria-hidden="true" />
      {inTerminal() ? "Open in a terminal" : "Open in VS Code"}
    </a>
  );
  const copy = (look: string): JSX.Element => (
    <CopyButton class={look} text={command()}>
      Copy continue command
    </CopyButton>
  );
  return (
    <>
      <div class="row handoff-copy">
        <Show when={inTerminal()} fallback={link("primary")}>
          {copy("primary")}
        </Show>
        <CommandField label="Continue command" text={command()} />
      </div>
      <details class="handoff-details">
        <summary>Other ways to continue</summary>
        <div class="stack">
          <p>{continuePrompt(props.handoff)}</p>
          <div class="row">
            <CopyButton text={continuePrompt(props.handoff)}>Copy prompt</CopyButton>
            <Show when={inTerminal()} fallback={copy("")}>
              {link("")}
            </Show>
          </div>
          <Choices project={props.handoff.project} onMove={props.onMove} />
        </div>
      </details>
    </>
  );
}

function SaveEdits(props: { opened: OpenedHandoff }): JSX.Element {
  watchHelper();
  const task = createTask();
  return (
    <>
      <div class="row">
        <Button
          class="primary"
          label="Save edits"
          disabled={task.running() !== null || helperProblem() !== null}
          onClick={() => task.run("save", "It is not saved.", props.opened.save)}
        />
        <span class="muted">{helperProblem()}</span>
      </div>
      <task.Outcome />
    </>
  );
}

function NextStep(props: { place: HandoffAddress; opened: OpenedHandoff; handoff: SavedHandoff }): JSX.Element {
  const [moved, moveTo] = createSignal<string>();
  const [isVouchedFor, vouch] = createSignal(isDemo);
  const project = (): string => moved() ?? (props.place.project || props.handoff.source.project);
  const session = (): string => props.handoff.source.session;
  const order = (): Order => {
    const source = { ...props.handoff.source, project: project() };
    const document = documentOf({ ...props.handoff, source });
    const content = { document: moved() === undefined ? document : withProject(document, project()) };
    return { source, content, firstFolder: "", route: "" };
  };
  const credit = (): string => {
    const job = handoffJobOf(session());
    return job?.state === "written" && job.written.fileName === props.place.fileName ? creditOf(job.written) : "";
  };
  const unplaced = (
    <>
      <p>
        A new session reads it from the project, so save it there first.{" "}
        <Show when={!props.opened.isEdited()}>
          <Button class="quiet" label="It is there already" onClick={() => vouch(true)} />
        </Show>
      </p>
      <Finish order={order()} isReady onMove={moveTo} />
    </>
  );
  return (
    <div class="card handoff-finish">
      <p class="row muted">
        <code>{props.place.fileName}</code>
        <Show when={sessionById(session())}>
          <a href={sessionHref(session())}>Its session</a>
        </Show>
        <span>{isDemo ? "The demo saves nothing and asks no model." : credit()}</span>
      </p>
      <Switch fallback={unplaced}>
        <Match when={props.place.project && props.opened.isEdited()}>
          <SaveEdits opened={props.opened} />
        </Match>
        <Match when={props.place.project || (isVouchedFor() && (isDemo || !props.opened.isEdited()))}>
          <ContinueControls
            handoff={{ ...props.place, project: project(), sessionId: session(), document: props.handoff.text }}
            onMove={moveTo}
          />
        </Match>
      </Switch>
    </div>
  );
}

/** A finished handoff, and the way to continue from it. */
export function HandoffReview(props: { place: HandoffAddress }): JSX.Element {
  const opened = createOpenedHandoff(props.place);
  // What opened it may lie far down the page, or on another screen.
  const reveal = (review: HTMLElement): void =>
    onMount(() => {
      review.focus({ preventScroll: true });
      scrollTo(0, 0);
    });
  return (
    <div class="stack handoff-page" ref={reveal} tabIndex={-1}>
      <h1>Handoff</h1>
      <Problem>{opened.problem() && `${props.place.fileName}: ${opened.problem()}`}</Problem>
      <Show when={opened.handoff()} fallback={!opened.problem() && <Empty title="Reading the handoff…" />}>
        {(handoff) => (
          <>
            <NextStep place={props.place} opened={opened} handoff={handoff()} />
            <DocumentCard
              text={opened.text()}
              part="handoff"
              editing={opened.editing}
              isEdited={opened.isEdited()}
              onDiscard={opened.discard}
            />
          </>
        )}
      </Show>
    </div>
  );
}
