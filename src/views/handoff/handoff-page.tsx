import { createMemo, createSignal, type JSX, onMount, Show } from "solid-js";
import { handoffCostOf, NARRATIVE_TOKENS } from "../../analysis/payoff.ts";
import type { Digest } from "../../handoff/digest-types.ts";
import type { HandoffContent } from "../../handoff/shell/command.ts";
import { estimateTokens } from "../../handoff/tokens.ts";
import type { SessionSummary } from "../../model/session.ts";
import { createHandoffDraft, type HandoffDraft } from "../../state/handoff-draft.ts";
import type { HandoffEstimate } from "../../state/handoff-payoff.ts";
import { handoffSettings } from "../../state/handoff-settings.ts";
import { helperState } from "../../state/helper.ts";
import { prices } from "../../state/prices.ts";
import { activityNow } from "../../state/reading.ts";
import OneClick from "../helper/one-click.tsx";
import { Card, Empty } from "../ui/card.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { Notice } from "../ui/notice.tsx";
import { Segmented } from "../ui/segmented.tsx";
import { DigestEditor } from "./digest-editor.tsx";
import { OpenHandoff } from "./open-handoff.tsx";
import { PasteStep } from "./paste-step.tsx";
import { PayoffCard } from "./payoff-card.tsx";
import "./handoff.css";

const KINDS = { written: "Written by Claude", instant: "Instant" };
const NOTES = {
  written: "Claude writes the handoff from this digest. You can edit it.",
  instant: "The latest turns and the fact sheet, saved as they stand. You can edit them.",
};

/** In a narrow window the session's header fills the screen, and Hand off would seem to do nothing. */
function revealIfLow(steps: HTMLElement): void {
  onMount(() => {
    if (steps.getBoundingClientRect().top > 0.7 * innerHeight) steps.scrollIntoView();
  });
}

function Steps(props: { session: SessionSummary; draft: HandoffDraft; digest: Digest }): JSX.Element {
  const [kind, setKind] = createSignal<keyof typeof KINDS>("written");
  const isInstant = (): boolean => kind() === "instant";
  const model = (): string => handoffSettings().handoffModel;
  const tokens = createMemo(() => estimateTokens(isInstant() ? props.digest.instant : props.digest.text));
  const estimate = createMemo((): HandoffEstimate => {
    if (isInstant()) return { tokens: tokens(), usd: 0 };
    return {
      tokens: NARRATIVE_TOKENS + estimateTokens(props.digest.tail),
      usd: handoffCostOf(tokens(), model(), prices()),
    };
  });
  const content = (): HandoffContent =>
    isInstant()
      ? { document: props.digest.instant }
      : { digest: props.digest.text, tail: props.digest.tail, model: model() };

  const hasHelper = (): boolean => helperState() === "connected";
  const pasteStep = (): JSX.Element => (
    <PasteStep source={props.digest.source} content={content()} isPrimary={!hasHelper()} onMove={props.draft.moveTo} />
  );

  return (
    <div class="columns handoff-steps" ref={revealIfLow}>
      <Card title="1. Check what goes in" note={NOTES[kind()]}>
        <div class="row spread">
          <Segmented label="Kind of handoff" options={KINDS} value={kind()} onChange={setKind} />
          <div class="row">
            <Show when={props.draft.isEdited()}>
              <button type="button" class="button quiet" onClick={() => props.draft.rebuild()}>
                Discard edits
              </button>
            </Show>
            <CopyButton class="quiet" text={isInstant() ? props.digest.instant : props.digest.text}>
              Copy text
            </CopyButton>
          </div>
        </div>
        <DigestEditor
          draft={props.draft}
          digest={props.digest}
          isInstant={isInstant()}
          tokens={tokens()}
          usd={estimate().usd}
        />
      </Card>
      <div class="stack">
        <Card
          title={isInstant() ? "2. Save the handoff" : "2. Write the handoff"}
          note={hasHelper() ? "The helper does the rest." : "One paste does the rest."}
        >
          <Show when={activityNow(props.session) === "working"}>
            <Notice tone="warn">
              This session is still working. What it does after you copy won't be in the handoff.
            </Notice>
          </Show>
          <OneClick session={props.session} content={content()} />
          <Show when={hasHelper()} fallback={pasteStep()}>
            <details class="handoff-details">
              <summary>Or paste a command</summary>
              <div class="stack">{pasteStep()}</div>
            </details>
          </Show>
        </Card>
        <Card
          title="3. Review and continue"
          note={
            hasHelper()
              ? "It opens once it is saved. Or open another."
              : "Do both in the terminal, or open the saved handoff here."
          }
        >
          <OpenHandoff />
        </Card>
        <PayoffCard session={props.session} handoff={estimate()} />
      </div>
    </div>
  );
}

export default function HandoffPage(props: { session: SessionSummary }): JSX.Element {
  const draft = createHandoffDraft(() => props.session);
  const retry = (
    <button type="button" class="button" onClick={() => draft.rebuild()}>
      Try again
    </button>
  );
  const waiting = (
    <Show when={draft.problem()} fallback={<Empty title="Reading the session…" />}>
      <Notice tone="critical" alert actions={retry}>
        {draft.problem()}
      </Notice>
    </Show>
  );
  return (
    <Show when={draft.digest()} fallback={waiting}>
      {(digest) => <Steps session={props.session} draft={draft} digest={digest()} />}
    </Show>
  );
}
