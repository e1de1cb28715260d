import { For, type JSX, Show } from "solid-js";
import { isPlainId, resumeCommand } from "../../handoff/continue.ts";
import type { Hit, Snippet } from "../../basics/search.ts";
import { now } from "../../state/clock.ts";
import { continueChoiceFor } from "../../state/handoffs.ts";
import { sessionHref } from "../../state/route.ts";
import type { Result } from "../../state/search.ts";
import { formatAge, formatMoment } from "../../text/format.ts";
import { CopyButton } from "../ui/copy-button.tsx";

function marked({ text, marks }: Snippet): JSX.Element {
  const parts = marks.flatMap(([from, to], place) => [
    text.slice(marks[place - 1]?.[1] ?? 0, from),
    <mark>{text.slice(from, to)}</mark>,
  ]);
  return [...parts, text.slice(marks.at(-1)?.[1] ?? 0)];
}

export function SearchResult(props: { result: Result; query: string }): JSX.Element {
  const hrefOf = ({ line, agent }: Hit): string =>
    sessionHref(props.result.id, "transcript", { line, agent, q: props.query });
  const resume = (): string => {
    const { id, workingFolder } = props.result;
    return resumeCommand(id, workingFolder, continueChoiceFor(workingFolder).shell);
  };
  return (
    <li class="card search-result">
      <div class="search-head">
        <h2 class="truncate">
          <a href={hrefOf(props.result.hits[0]!)} title={props.result.title}>
            <bdi>{props.result.title}</bdi>
          </a>
        </h2>
        <p class="truncate muted small" title={formatMoment(props.result.activeAt)}>
          <bdi>{props.result.project}</bdi> · {formatAge(now() - props.result.activeAt)}
        </p>
        <Show when={isPlainId(props.result.id)}>
          <span title={`Copy: ${resume()}`}>
            <CopyButton class="quiet" text={resume()}>
              Resume<span class="visually-hidden"> command</span>
            </CopyButton>
          </span>
        </Show>
      </div>
      <For each={props.result.hits}>
        {(hit) => (
          <a class="search-hit" href={hrefOf(hit)} title={formatMoment(hit.at)}>
            <bdi class="truncate muted small">{hit.speaker}</bdi>{" "}
            <bdi classList={{ "search-code": hit.isCode }}>{marked(hit)}</bdi>
          </a>
        )}
      </For>
      <Show when={props.result.hasMore}>
        <a class="search-more small" href={hrefOf(props.result.hits.at(-1)!)}>
          More in this session
        </a>
      </Show>
    </li>
  );
}
