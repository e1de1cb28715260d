import { createEffect, createMemo, createSignal, Index, type JSX, Match, Show, Switch } from "solid-js";
import type { SessionSummary } from "../../../basics/session.ts";
import type { TextPart } from "../../../session/row-text.ts";
import type { ShownRow } from "../../../session/transcript-page.ts";
import { askSession } from "../../../state/details.ts";
import { createLatest } from "../../../state/reactive.ts";
import { sessionHref } from "../../../state/route.ts";
import { formatCounted, formatElapsed, formatInstant, formatTokens } from "../../../text/format.ts";
import { Button } from "../../ui/button.tsx";
import { Markdown } from "../../ui/markdown-view.tsx";
import { resultText, shortTarget, StatusBadge } from "../cells.tsx";

const FOLDED_NAMES: Partial<Record<ShownRow["kind"], string>> = {
  thinking: "Thinking",
  summary: "Summary",
  skill: "Skill",
  meta: "Added by Claude Code",
  "command-output": "Command output",
  "shell-output": "Shell output",
  "task-notification": "Background task",
  teammate: "Teammate",
};
const SPEAKERS: Partial<Record<ShownRow["kind"], string>> = {
  prompt: "You",
  plan: "Approved plan",
  command: "You",
  shell: "You",
  reply: "Claude",
  error: "API error",
};

interface EntryProps {
  session: SessionSummary;
  agent: string;
  entry: ShownRow;
  /** What a link or the search led to. */
  isFocused: boolean;
  isSearched: boolean;
  onUnfold(): void;
}

function Part(props: { part: TextPart; isCode: boolean }): JSX.Element {
  return (
    <div>
      <Show when={props.part.name}>
        <p class="muted small">{props.part.name}</p>
      </Show>
      <div data-text class={typeof props.part.content !== "string" ? "" : props.isCode ? "entry-code" : "entry-plain"}>
        {typeof props.part.content === "string" ? props.part.content : <Markdown nodes={props.part.content} />}
      </div>
    </div>
  );
}

/** An entry's text: what came with the page, or else what it asks for. */
function Text(props: EntryProps): JSX.Element {
  const [isWhole, setWhole] = createSignal(false);
  // A match may lie in the part that is left out at first.
  createEffect(() => props.isFocused && props.isSearched && setWhole(true));
  // Text never changes, so it is drawn once, and a selection in it outlasts an appended line.
  const given = createMemo<TextPart[] | null>((known) => known ?? props.entry.text, null);
  const wanted = createMemo(() => (given() && !isWhole() ? "" : `${isWhole()} ${props.entry.tool?.status}`));
  const asked = createLatest(wanted, async (wish) =>
    wish
      ? askSession(props.session, "rowText", { agent: props.agent, index: props.entry.index, isWhole: isWhole() })
      : null,
  );
  const parts = createMemo(() => asked.value() ?? given());
  const cut = (): number => parts()?.reduce((sum, part) => sum + part.cut, 0) ?? 0;
  const missing = (): string =>
    asked.problem() || (asked.value() === null ? "This line is no longer in the file." : "Reading…");
  return (
    <Show when={parts()} fallback={<p class="muted">{missing()}</p>}>
      <Index each={parts()}>{(part) => <Part part={part()} isCode={!SPEAKERS[props.entry.kind]} />}</Index>
      <Show when={cut() > 0}>
        <Show
          when={!isWhole()}
          fallback={<p class="muted small">{formatCounted(cut(), "more character")} in the raw file.</p>}
        >
          <p>
            <Button
              label={`Show ${formatCounted(cut(), "more character")}`}
              onClick={() => (props.onUnfold(), setWhole(true))}
            />
          </p>
        </Show>
      </Show>
    </Show>
  );
}

function Folded(props: EntryProps): JSX.Element {
  const [isOpen, setOpen] = createSignal(false);
  const isFocused = createMemo(() => props.isFocused);
  createEffect(() => isFocused() && setOpen(true));
  const tool = (): ShownRow["tool"] => props.entry.tool;
  return (
    <details open={isOpen()} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary onClick={() => props.onUnfold()}>
        <strong data-text={tool() ? "" : undefined}>{tool()?.name ?? FOLDED_NAMES[props.entry.kind]}</strong>
        <span class="truncate muted">{shortTarget(tool()?.target ?? props.entry.preview, props.session.cwd)}</span>
        <Show when={tool()}>{(call) => <StatusBadge session={props.session} call={call()} />}</Show>
      </summary>
      <Show when={isOpen()}>
        <div class="stack tight entry-unfolded">
          <Text {...props} />
          <Show when={tool()}>
            {(call) => (
              <p class="row small entry-facts">
                <span class="muted">
                  {formatInstant(call().at)}
                  {call().characters !== null && ` · ${formatElapsed(call().duration)} · ${resultText(call())}`}
                </span>
                <Show when={props.entry.launched}>
                  <a href={sessionHref(props.session.id, "transcript", { agent: props.entry.launched })}>
                    Open the subagent's transcript
                  </a>
                </Show>
              </p>
            )}
          </Show>
        </div>
      </Show>
    </details>
  );
}

export function Entry(props: EntryProps): JSX.Element {
  const kind = createMemo(() => props.entry.kind);
  return (
    <div
      class="entry"
      data-kind={kind()}
      data-entry={props.entry.index}
      aria-current={props.isFocused ? "true" : undefined}
    >
      <Switch fallback={<Folded {...props} />}>
        <Match when={kind() === "compaction" || kind() === "interrupt"}>
          <p class="entry-event muted small">
            {kind() === "interrupt" ? "Interrupted" : props.entry.preview} · {formatInstant(props.entry.at)}
          </p>
        </Match>
        <Match when={SPEAKERS[kind()]}>
          <div class="stack tight entry-said" data-tone={kind() === "error" ? "critical" : undefined}>
            <strong class={kind() === "reply" ? "visually-hidden" : "small"}>
              {props.agent && kind() === "prompt" ? "Task" : SPEAKERS[kind()]}
            </strong>
            <Text {...props} />
          </div>
        </Match>
      </Switch>
      <Show when={props.entry.request}>
        {(request) => (
          <a
            class="entry-request small"
            href={sessionHref(props.session.id, "requests", { request: String(request().key) })}
            title="The context at this request. Opens the timeline."
          >
            {formatTokens(request().context)}
          </a>
        )}
      </Show>
    </div>
  );
}
