import { createMemo, createSignal, For, type JSX, Show } from "solid-js";
import { projectNameOf } from "../../basics/project.ts";
import type { SessionSummary } from "../../basics/session.ts";
import { isolated, plainText } from "../../basics/text.ts";
import { DAY, HOUR } from "../../basics/units.ts";
import type { ListQuery } from "../../engine/session-list.ts";
import { createSessionList } from "../../state/board.ts";
import { now } from "../../state/clock.ts";
import { engine } from "../../state/engine.ts";
import { changeQuery, hrefOf, route } from "../../state/route.ts";
import { settings } from "../../state/settings.ts";
import { formatAge, formatCount, formatCounted, formatShortCost, UNKNOWN } from "../../text/format.ts";
import { Button } from "../ui/button.tsx";
import { Keyed } from "../ui/lists.tsx";
import { SessionName } from "./row-parts.tsx";

const asked = (key: "q" | "project"): string => route().query.get(key) ?? "";
const isFiltered = (): boolean => asked("q") + asked("project") !== "";

function Row(props: { session: SessionSummary }): JSX.Element {
  return (
    <li class="earlier-row linked-row">
      <SessionName session={props.session} />
      <span class="muted small">
        {props.session.totals?.requests ? formatShortCost(props.session.totals) : UNKNOWN}
      </span>
      <span class="muted small">
        {props.session.activeAt > 0 ? formatAge(now() - props.session.activeAt) : UNKNOWN}
      </span>
    </li>
  );
}

/** People's sessions, with scripts' runs folded under them. */
function Rows(props: { live: string[]; isHeld: boolean; headless: boolean }): JSX.Element {
  const [count, setCount] = createSignal(0);
  const [isUnfolded, setUnfolded] = createSignal(false);
  // By the hour, so that the clock doesn't make it a new question.
  const oldest = createMemo(() => Math.floor(now() / HOUR) * HOUR - settings().listDays * DAY);
  const query = (): ListQuery => ({
    count: count() || settings().listCount,
    search: asked("q"),
    project: asked("project"),
    headless: props.headless,
    ...(!isFiltered() && { except: props.live, since: count() > 0 || props.headless ? 0 : oldest() }),
  });
  const list = createSessionList(query, () => props.isHeld);
  return (
    <Show when={list()}>
      {(found) => (
        <>
          <ul class="plain-list">
            <Keyed each={found().sessions} by={({ id }) => id}>
              {(session) => <Row session={session()} />}
            </Keyed>
          </ul>
          <Show when={found().sessions.length + found().more + found().headless === 0}>
            <p class="muted">
              {isFiltered() ? "No session matches. " : "None yet."}
              <Show when={asked("q")}>
                <a href={hrefOf(["search"], { q: asked("q") })}>Search their conversations</a>
              </Show>
            </p>
          </Show>
          <Show when={found().more > 0}>
            <Button
              class="quiet"
              label={`Show ${found().sessions.length > 0 ? "more" : "older sessions"} (${formatCount(found().more)})`}
              onClick={() => setCount(found().sessions.length + settings().listCount)}
            />
          </Show>
          <Show when={!props.headless && found().headless > 0}>
            <details onToggle={(event) => setUnfolded(event.currentTarget.open)}>
              <summary class="muted">{formatCounted(found().headless, "headless run")}</summary>
              <Show when={isUnfolded()}>
                <Rows {...props} headless />
              </Show>
            </details>
          </Show>
        </>
      )}
    </Show>
  );
}

function ProjectFilter(): JSX.Element {
  // Thousands of options are built only for someone who opens the list.
  const [projects, setProjects] = createSignal<string[]>([]);
  const load = async (): Promise<unknown> => setProjects(await engine().listProjects());
  const paths = (): string[] =>
    projects().includes(asked("project")) ? projects() : [asked("project"), ...projects()];
  return (
    <select
      aria-label="Project"
      onFocus={load}
      onPointerEnter={load}
      onChange={(event) => changeQuery({ project: event.currentTarget.value })}
    >
      <option value="">All projects</option>
      <For each={paths().filter(Boolean)}>
        {(path) => (
          <option value={path} selected={path === asked("project")}>
            {isolated(projectNameOf(path))} ({isolated(plainText(path))})
          </option>
        )}
      </For>
    </select>
  );
}

/** The sessions that are not on the board. A search or a filter looks at all, of any age. */
export function Earlier(props: { live: string[]; isHeld: boolean }): JSX.Element {
  return (
    <section class="earlier card" aria-label="Earlier sessions">
      <div class="earlier-head">
        <h2 class="group-heading">{isFiltered() ? "Found" : "Earlier"}</h2>
        <input
          type="search"
          aria-label="Search sessions"
          placeholder="Search titles"
          value={asked("q")}
          onInput={(event) => changeQuery({ q: event.currentTarget.value })}
        />
        <ProjectFilter />
      </div>
      <Rows {...props} headless={false} />
    </section>
  );
}
