import { createEffect, createMemo, For, type JSX, on, onMount, Show } from "solid-js";
import type { Milliseconds } from "../../basics/units.ts";
import { LONGEST_QUERY } from "../../basics/search.ts";
import { createTimer } from "../../state/reactive.ts";
import { changeQuery, route } from "../../state/route.ts";
import { createSearch, type SearchState } from "../../state/search.ts";
import { formatCount, formatCounted } from "../../text/format.ts";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/card.tsx";
import { Problem } from "../ui/notice.tsx";
import { SearchResult } from "./search-result.tsx";
import "./search.css";

const TYPING_PAUSE: Milliseconds = 150;
const SCREENFUL = 8;
const SCOPE = "prompts, replies, paths and commands";

function leftOutOf({ gone, outOfReach, unreadable }: SearchState): string {
  const causes = [
    gone > 0 && `${formatCounted(gone, "session")} with no transcript any more`,
    outOfReach > 0 && `${formatCounted(outOfReach, "session")} in a folder that is out of reach`,
    unreadable > 0 && `${formatCounted(unreadable, "session")} that could not be read to the end`,
  ].filter(Boolean);
  return causes.length > 0 ? `Not searched: ${causes.join(", ")}.` : "";
}

/** The link that was last followed, to come back to. */
let followed = "";

export default function SearchPage(): JSX.Element {
  const typed = createMemo(() => route().query.get("q") ?? "");
  const isTooLong = (): boolean => typed().trim().length > LONGEST_QUERY;
  const query = createMemo(() => (isTooLong() ? "" : typed().trim()));
  const { state, stop, goOn } = createSearch(query);
  const isRunning = createMemo(() => state().phase === "running" || state().phase === "indexing");
  const status = createMemo(() => {
    const { results, searched, phase } = state();
    if (!query() || isRunning()) return query() && "Searching…";
    if (searched === 0) return "Nothing was searched";
    const among = `${phase === "paused" ? "the latest " : ""}${formatCounted(searched, "session")}`;
    return `Found in ${results.length > 0 ? formatCount(results.length) : "none"} of ${among}`;
  });
  // One button for both, so that it keeps the focus.
  const StopOrGoOn = (): JSX.Element => (
    <Button
      class="quiet after-a-moment"
      label={isRunning() ? "Stop" : "Search older sessions"}
      onClick={() => (isRunning() ? stop() : goOn())}
    />
  );

  let input!: HTMLInputElement;
  const timer = createTimer();
  const submit = (): void => {
    timer.cancel();
    changeQuery({ q: input.value });
  };
  createEffect(on(typed, (text) => input.value !== text && (input.value = text)));
  onMount(() => !typed() && input.focus());
  // Back returns to that link, once the results are there again.
  createEffect(() => {
    if (!followed || state().results.length === 0) return;
    [...document.links].findLast(({ href }) => href === followed)?.focus();
    followed = "";
  });

  return (
    <div class="search-page stack">
      <h1 class="visually-hidden">Search</h1>
      <form
        role="search"
        class="stack tight"
        onSubmit={(event) => {
          event.preventDefault();
          submit();
        }}
      >
        <input
          ref={input}
          type="search"
          aria-label="Search all sessions"
          placeholder="Search all sessions"
          autocomplete="off"
          spellcheck={false}
          onInput={() => timer.start(submit, TYPING_PAUSE)}
        />
        <div class="search-status muted small">
          <p role="status" aria-label="Search">
            {status()}
          </p>
          <Show when={query() && state().phase !== "done"}>
            <StopOrGoOn />
            <Show when={isRunning()}>
              <progress
                class="after-a-moment"
                aria-label="Sessions searched"
                value={state().searched}
                max={state().total || 1}
              />
            </Show>
          </Show>
        </div>
      </form>
      <Problem>{isTooLong() ? `Search for at most ${LONGEST_QUERY} characters.` : state().problem}</Problem>
      <Show
        when={query()}
        fallback={
          <Empty title="Where was that?">
            <p>Finds a phrase in the {SCOPE} of every session, ignoring case, accents and Markdown.</p>
          </Empty>
        }
      >
        <ol
          class="plain-list stack tight"
          aria-label="Results"
          on:click={({ target }) => (followed = target.closest("a")?.href ?? "")}
        >
          <For each={state().results}>{(result) => <SearchResult result={result} query={query()} />}</For>
        </ol>
        <Show when={state().phase === "done" && state().results.length === 0 && state().searched > 0}>
          <Empty title={leftOutOf(state()) ? "No session that was searched has it" : "No session has it"}>
            <p>
              It looks for the whole phrase in {SCOPE}, and not in tools' output.
              {/\s/.test(query()) && " Try fewer words."}
            </p>
          </Empty>
        </Show>
        <Show when={state().phase !== "done" && state().results.length > SCREENFUL}>
          <div>
            <StopOrGoOn />
          </div>
        </Show>
        <Show when={!isRunning() && leftOutOf(state())}>{(text) => <p class="muted small">{text()}</p>}</Show>
      </Show>
    </div>
  );
}
