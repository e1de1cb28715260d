import { Index, type JSX, Show } from "solid-js";
import type { Usd } from "../../basics/units.ts";
import { type ContentChange, usageOf } from "../../history/changes/change.ts";
import type { ContentView, Made } from "../../history/query/content-view.ts";
import type { HistoryView } from "../../history/query/view.ts";
import { formatRoughly, formatShare } from "../../history/wording.ts";
import { formatCounted, formatDay, formatEstimate } from "../../text/format.ts";
import { Card } from "../ui/card.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { ToneIcon } from "../ui/notice.tsx";
import { drillHref } from "./address.ts";
import { Coverage } from "./content-table.tsx";
import { FoldButton, isUnfolded } from "./fold.tsx";

const SHOWN_AT_FIRST = 3;

type Change = ContentView["changes"][number];

const Step = (props: { of: Pick<Change, "step" | "snippet">; name: string; isWhole: boolean }): JSX.Element => (
  <>
    <p>{props.of.step}</p>
    <Show when={props.of.snippet}>
      <div class="history-snippet" classList={{ whole: props.isWhole }}>
        <pre role="group" aria-label="Text to copy">
          <code>{props.of.snippet}</code>
        </pre>
        <CopyButton class="icon" text={props.of.snippet}>
          <span class="visually-hidden">Copy: {props.name}</span>
        </CopyButton>
      </div>
    </Show>
  </>
);

function ChangeItem(props: { change: Change; costUsd: Usd; weeks: number | null }): JSX.Element {
  const fold = (): string => `why ${props.change.name}`;
  const withSeveral = (): ContentChange | false =>
    "project" in props.change && props.change.candidates.length > 1 && props.change;
  const sessionsHref = (): string => {
    const { change } = props;
    return drillHref(
      "change" in change
        ? { focus: change.change }
        : { project: change.project, item: change.candidates.map(({ id }) => id).join(",") },
    );
  };
  return (
    <li>
      <p class="history-saving">
        <strong>{formatRoughly(props.change.savedUsd)}</strong>
        <span class="muted small">{formatShare(props.change.savedUsd, props.costUsd)} of the bill</span>
        <Show
          when={!props.change.isGuess && props.weeks}
          fallback={props.change.isGuess && <span class="muted small">at a guess</span>}
        >
          {(weeks) => <span class="muted small">{formatRoughly(props.change.savedUsd / weeks())} a week</span>}
        </Show>
      </p>
      <div>
        <h3>{props.change.name}</h3>
        <p class="muted">{props.change.evidence}</p>
        <p class="row small history-more">
          <a href={sessionsHref()} title="The sessions that would have cost less">
            {formatCounted(props.change.sessions, "session")}
          </a>
          <FoldButton id={fold()} class="muted">
            What this assumes
          </FoldButton>
        </p>
        <Show when={isUnfolded(fold())}>
          <p class="small">{props.change.assumption}</p>
          <Show when={withSeveral()}>
            {(change) => (
              <ul class="small history-candidates">
                <Index each={change().candidates}>
                  {(each) => (
                    <li>
                      <a href={drillHref({ project: change().project, item: each().id })}>{each().name}</a>:{" "}
                      {usageOf(each())}, {formatEstimate(each().savedUsd)}
                    </li>
                  )}
                </Index>
              </ul>
            )}
          </Show>
        </Show>
      </div>
      <div class="history-step">
        <Step of={props.change} name={props.change.name} isWhole={isUnfolded(fold())} />
        <Show when={props.change.otherwise}>
          {(otherwise) => (
            <>
              <FoldButton id={`else ${props.change.name}`} class="muted small">
                If that fails
              </FoldButton>
              <Show when={isUnfolded(`else ${props.change.name}`)}>
                <Step of={otherwise()} name={`${props.change.name}, the other way`} isWhole />
              </Show>
            </>
          )}
        </Show>
      </div>
    </li>
  );
}

const MadeLine = (props: { made: Made }): JSX.Element => (
  <li data-tone="good">
    <span class="toned">
      <ToneIcon tone="good" />
    </span>
    <span>
      {props.made.changes.join("; ")} in <bdi>{props.made.projectName}</bdi> on {formatDay(props.made.at)}:{" "}
      <strong>{formatRoughly(props.made.usd)} saved</strong> in {formatCounted(props.made.sessions, "session")} since.
    </span>
  </li>
);

export function ChangesCard(props: { view: HistoryView; contents: ContentView | undefined }): JSX.Element {
  const changes = (): Change[] => props.contents?.changes ?? props.view.savings;
  const shown = (): Change[] => (isUnfolded("changes") ? changes() : changes().slice(0, SHOWN_AT_FIRST));
  return (
    <Card
      title="What to change"
      note={
        changes().length > 0 &&
        `What each would have saved by itself.${changes().length > 1 ? " They overlap, so don't add them up." : ""}`
      }
      actions={<Coverage contents={props.contents} />}
    >
      <Show
        when={changes().length > 0}
        fallback={<p class="muted">No change that Loadline can price would have saved much here.</p>}
      >
        <ol class="history-changes">
          <Index each={shown()}>
            {(change) => <ChangeItem change={change()} costUsd={props.view.totals.costUsd} weeks={props.view.weeks} />}
          </Index>
        </ol>
      </Show>
      <Show when={changes().length > SHOWN_AT_FIRST}>
        <FoldButton id="changes" class="muted">
          {formatCounted(changes().length - SHOWN_AT_FIRST, "more change")}
        </FoldButton>
      </Show>
      <Show when={props.contents?.made.length}>
        <ul class="history-made" aria-label="Changes that were made">
          <Index each={props.contents?.made}>{(made) => <MadeLine made={made()} />}</Index>
        </ul>
      </Show>
    </Card>
  );
}
