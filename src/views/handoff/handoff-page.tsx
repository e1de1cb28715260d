import { createMemo, type JSX, Show } from "solid-js";
import type { ShownSession } from "../../basics/folder.ts";
import { modelName, resolveModelAlias } from "../../basics/models.ts";
import { digestText, instantDocument, tailOf } from "../../handoff/digest-text.ts";
import { parseHandoff } from "../../handoff/document.ts";
import { estimateTokens } from "../../handoff/tokens.ts";
import { handoffCostOf, payoffText } from "../../meter/payoff.ts";
import { hasAdvice } from "../../state/attention.ts";
import { createHandoffDraft, type HandoffDraft } from "../../state/handoff-draft.ts";
import { showFinished } from "../../state/handoffs.ts";
import { isDemo } from "../../state/route.ts";
import { activityNow } from "../../state/session.ts";
import { prices, settings } from "../../state/settings.ts";
import { payoffNow } from "../../state/verdict.ts";
import { formatEstimate } from "../../text/format.ts";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/card.tsx";
import { Checkbox } from "../ui/field.tsx";
import { Notice } from "../ui/notice.tsx";
import { DocumentCard, sizeText } from "./document-card.tsx";
import { Editor, Reach } from "./editor.tsx";

import { Finish, type Order } from "./paste.tsx";
import "./handoff.css";

type Digest = NonNullable<ReturnType<HandoffDraft["digest"]>>;

const WRITE_UP_NOTE = "The write-up replaces Claude's findings, steps and last words. The rest is saved as shown.";

function Composer(props: { session: ShownSession; draft: HandoffDraft; digest: Digest }): JSX.Element {
  const { choices, choose, editing } = props.draft;
  const model = (): string => settings().handoffModel;
  const isInstant = createMemo(() => choices().isInstant);
  const digest = createMemo(() => digestText(props.digest));
  const cost = createMemo(() => handoffCostOf(estimateTokens(digest()), model(), prices()));
  const [firstFolder, route] = [createMemo(() => props.session.cwd), createMemo(() => props.session.route)];
  const order = createMemo((): Order => {
    const { handoff, source } = props.digest;
    const tail = tailOf(handoff, source);
    const content = isInstant()
      ? { document: instantDocument(handoff, source) }
      : { digest: digest(), tail, model: model() };
    return { content, source: parseHandoff(tail).source, firstFolder: firstFolder(), route: route() };
  });

  const demoButton = (): JSX.Element => (
    <div>
      <Button
        class="primary"
        label="See it finished"
        onClick={() => showFinished({ ...props.digest, source: order().source })}
      />
    </div>
  );
  return (
    <>
      <div class="card handoff-finish">
        <input
          aria-label="What the next session is for"
          placeholder="What is the next session for? (optional)"
          autocomplete="off"
          value={choices().purpose}
          onInput={(event) => choose({ purpose: event.currentTarget.value })}
        />
        <div class="row spread">
          <Checkbox checked={!isInstant()} onChange={(isChecked) => choose({ isInstant: !isChecked })}>
            Have {modelName(resolveModelAlias(model()))} write it up
            {cost() === null ? "" : `, for ${formatEstimate(cost())}`}
          </Checkbox>
          <span class="muted">
            {activityNow(props.session) === "working" ? "The session is still working. " : ""}
            {/* Where there is advice, it stands just above and says the same. */}
            {hasAdvice(props.session) ? "" : payoffText(payoffNow(props.session))}
          </span>
        </div>
        <Finish
          order={order()}
          isReady={props.draft.isReady()}
          onMove={(project) => choose({ project })}
          button={isDemo ? demoButton() : undefined}
        />
        <Show when={!isInstant()}>
          <details class="handoff-details">
            <summary>
              <span>Show digest</span> · {sizeText(digest())}
            </summary>
            <div class="stack tight">
              <p class="muted small">
                What Claude reads: the handoff, then a longer record. An edit in one reaches both.
              </p>
              <Editor label="Digest" part="digest" text={digest()} editing={editing} />
              <Reach part="digest" editing={editing} />
            </div>
          </details>
        </Show>
      </div>
      <Show when={props.draft.isOutdated()}>
        <Notice tone="neutral" actions={<Button label="Catch up" onClick={props.draft.catchUp} />}>
          The session has gone on since you edited this. Catching up keeps your edits.
        </Notice>
      </Show>
      <DocumentCard
        text={props.digest.handoff}
        note={isInstant() ? "" : WRITE_UP_NOTE}
        part="handoff"
        editing={editing}
        isEdited={props.draft.isEdited()}
        onDiscard={props.draft.discard}
      />
    </>
  );
}

export default function HandoffPage(props: { session: ShownSession }): JSX.Element {
  const draft = createHandoffDraft(() => props.session);
  return (
    <div class="stack handoff-page">
      <Show when={draft.problem()}>
        <Notice tone="critical" alert actions={<Button label="Try again" onClick={draft.retry} />}>
          {draft.problem()}
        </Notice>
      </Show>
      <Show when={draft.digest()} fallback={!draft.problem() && <Empty title="Reading the session…" />}>
        {(digest) => <Composer session={props.session} draft={draft} digest={digest()} />}
      </Show>
    </div>
  );
}
