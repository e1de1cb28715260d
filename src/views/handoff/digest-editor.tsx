import { For, type JSX, Show } from "solid-js";
import type { Digest } from "../../handoff/digest-types.ts";
import { formatCount, formatEstimate, formatTokens } from "../../model/format.ts";
import { modelName, resolveModelAlias } from "../../model/models.ts";
import type { Tokens, Usd } from "../../model/units.ts";
import type { EditablePart, HandoffDraft } from "../../state/handoff-draft.ts";
import { handoffSettings } from "../../state/handoff-settings.ts";
import { Stat } from "../ui/card.tsx";
import { Notice } from "../ui/notice.tsx";

/** In one column, a tall field would push the next step out of sight. */
const DIGEST_ROWS = matchMedia("(min-width: 900px)").matches ? 32 : 12;

interface EditorProps {
  draft: HandoffDraft;
  digest: Digest;
  isInstant: boolean;
  /** The size of the text on show, and what it costs to send. */
  tokens: Tokens;
  usd: Usd | null;
}

function Part(props: { draft: HandoffDraft; part: EditablePart; label: string; rows: number }): JSX.Element {
  return (
    <textarea
      aria-label={props.label}
      rows={props.rows}
      spellcheck={false}
      value={props.draft.digest()?.[props.part] ?? ""}
      onInput={(event) => props.draft.edit(props.part, event.currentTarget.value)}
      onFocus={() => props.draft.hold(true)}
      onBlur={() => props.draft.hold(false)}
    />
  );
}

function Figures(props: EditorProps): JSX.Element {
  const sizeNote = (): string => {
    const budget = handoffSettings().digestBudget;
    return props.isInstant
      ? "tokens"
      : `tokens, ${props.tokens > budget ? "over the" : "of a"} ${formatTokens(budget)} budget`;
  };
  return (
    <dl class="stats">
      <Stat label="Size" note={sizeNote()}>
        ~{formatTokens(props.tokens)}
      </Stat>
      <Stat
        label="Cost"
        note={props.isInstant ? "no model call" : modelName(resolveModelAlias(handoffSettings().handoffModel))}
      >
        {props.isInstant ? "Nothing" : formatEstimate(props.usd)}
      </Stat>
      <Show
        when={handoffSettings().maskSecrets}
        fallback={
          <Stat label="Secrets" note="masking is off">
            Not masked
          </Stat>
        }
      >
        <Stat label="Secrets masked" note="in the digest">
          {formatCount(props.digest.masked)}
        </Stat>
      </Show>
    </dl>
  );
}

export function DigestEditor(props: EditorProps): JSX.Element {
  return (
    <>
      <Figures {...props} />
      <Show when={props.draft.isOutdated()}>
        <Notice tone="warn">
          The session or your settings have changed since you began editing. Discard your edits to catch up.
        </Notice>
      </Show>
      <Show
        when={!props.isInstant}
        fallback={<Part draft={props.draft} part="instant" label="Instant handoff" rows={DIGEST_ROWS} />}
      >
        <Part draft={props.draft} part="text" label="Digest" rows={DIGEST_ROWS} />
        <Show when={props.digest.leftOut.length > 0} fallback={<p class="muted small">The budget left nothing out.</p>}>
          <div class="small">
            <h3>Left out</h3>
            <ul class="handoff-left-out muted">
              <For each={props.digest.leftOut}>{(line) => <li>{line}</li>}</For>
            </ul>
          </div>
        </Show>
        <details class="handoff-details">
          <summary>Fact sheet, added to the handoff word for word</summary>
          <Part draft={props.draft} part="factSheet" label="Fact sheet" rows={12} />
        </details>
      </Show>
    </>
  );
}
