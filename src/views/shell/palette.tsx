import { createEffect, createSignal, For, type JSX, on, onCleanup, onMount, Show } from "solid-js";
import { type SessionSummary, titleOf } from "../../basics/session.ts";
import { engine } from "../../state/engine.ts";
import { hrefOf, navigate, sessionHref } from "../../state/route.ts";
import { settings } from "../../state/settings.ts";
import { formatAge } from "../../text/format.ts";
import { filterRows } from "../../text/tables.ts";
import { projectAndBranchOf } from "../meter/meter-text.ts";
import { type Command, commands, paletteScope, setPaletteScope } from "./commands.ts";
import "./palette.css";

const MOST_SESSIONS = 40;

function openingOf(session: SessionSummary): Command {
  const facts = [projectAndBranchOf(session), formatAge(Date.now() - session.activeAt)];
  return {
    label: titleOf(session),
    note: facts.filter(Boolean).join(" · "),
    run: () => navigate(sessionHref(session.id)),
  };
}

const searchFor = (q: string): Command => ({
  label: `Search all sessions for “${q}”`,
  run: () => navigate(hrefOf(["search"], { q })),
});

async function choicesFor(search: string, onlySessions: boolean): Promise<Command[]> {
  const matching = filterRows(commands(), ({ label }) => label, search);
  if (!onlySessions && !search.trim()) return [...matching];
  const { sessions } = await engine()
    .listSessions({ search, count: MOST_SESSIONS })
    .catch(() => ({ sessions: [] }));
  return [
    ...(onlySessions ? [] : matching),
    ...sessions.map(openingOf),
    ...(search.trim() ? [searchFor(search.trim())] : []),
  ];
}

export function Palette(): JSX.Element {
  let dialog!: HTMLDialogElement;
  const [search, setSearch] = createSignal("");
  const [active, setActive] = createSignal(0);
  const onlySessions = (): boolean => paletteScope() === "sessions";
  const [choices, setChoices] = createSignal<Command[]>([]);
  let latest: Promise<Command[]>;
  // Live updates must not move the list under the user's keys.
  createEffect(
    on([search, onlySessions], ([text, only]) => {
      const asked = (latest = choicesFor(text, only));
      void asked.then((found) => asked === latest && setChoices(found));
    }),
  );
  const idOf = (index: number): string => `palette-choice-${index}`;
  const choose = (command: Command | undefined): void => {
    if (!command) return;
    setPaletteScope(undefined);
    command.run();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    // Enter may come before the answer to the last letter.
    if (!step) return void latest.then((found) => choose(found[active()]));
    setActive((active() + step + choices().length) % choices().length || 0);
    document.getElementById(idOf(active()))?.scrollIntoView({ block: "nearest" });
  };
  createEffect(on(choices, () => setActive(0)));
  onMount(() => dialog.showModal());
  // Closing, unlike removing, hands the focus back.
  onCleanup(() => dialog.close());
  return (
    <dialog
      ref={dialog}
      class="palette card"
      aria-label="Command palette"
      onCancel={() => setPaletteScope(undefined)}
      onClick={(event) => event.target === dialog && setPaletteScope(undefined)}
    >
      <input
        role="combobox"
        aria-label={onlySessions() ? "Find a session" : "Find a command or a session"}
        placeholder={onlySessions() ? "Title, project or branch" : "A command, a session, or words to search for"}
        aria-expanded={choices().length > 0}
        aria-controls="palette-choices"
        aria-activedescendant={choices().length > 0 ? idOf(active()) : undefined}
        autocomplete="off"
        spellcheck={false}
        onInput={(event) => setSearch(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div id="palette-choices" role="listbox" aria-label="Choices" tabIndex={-1} hidden={choices().length === 0}>
        <For each={choices()}>
          {(command, index) => (
            <div
              id={idOf(index())}
              role="option"
              aria-selected={index() === active()}
              onPointerMove={() => setActive(index())}
              onClick={() => choose(command)}
            >
              <span class="truncate">
                <bdi>{command.label}</bdi>
                <Show when={command.note}>
                  <span class="muted small truncate"> {command.note}</span>
                </Show>
              </span>
              <Show when={settings().singleKeys && command.key}>{(key) => <kbd>{key().toUpperCase()}</kbd>}</Show>
            </div>
          )}
        </For>
      </div>
      <p class="muted small" aria-live="polite">
        {choices().length > (search().trim() ? 1 : 0)
          ? "↑ ↓ to move, Enter to choose, Esc to close"
          : "Nothing matches by name."}
      </p>
    </dialog>
  );
}
