import { type Accessor, createMemo, For, type JSX, Show } from "solid-js";
import type { SessionSummary } from "../../basics/session.ts";
import { type BoardGroup, boardGroups } from "../../state/board.ts";
import { isReading, sessionById } from "../../state/engine.ts";
import { Keyed } from "../ui/lists.tsx";

const NEWCOMERS = "New";

export const idsIn = (groups: BoardGroup[]): string[] => groups.flatMap(({ ids }) => ids);

/** `rows` keeps each row in its place, and adds new ones at the end. `all` adds none either. */
export function createHeldGroups(hold: Accessor<"rows" | "all" | null>): Accessor<BoardGroup[]> {
  return createMemo((shown: BoardGroup[]) => {
    if (!hold() || shown.length === 0 || isReading()) return boardGroups();
    const fresh = idsIn(boardGroups()).filter((id) => !idsIn(shown).includes(id));
    if (hold() === "all" || fresh.length === 0) return shown;
    const isNew = ({ heading }: BoardGroup): boolean => heading === NEWCOMERS;
    return [
      ...shown.filter((group) => !isNew(group)),
      { heading: NEWCOMERS, ids: [...idsIn(shown.filter(isNew)), ...fresh] },
    ];
  }, []);
}

export function LiveGroups(props: {
  groups: BoardGroup[];
  row(session: Accessor<SessionSummary>): JSX.Element;
}): JSX.Element {
  return (
    <Keyed each={props.groups} by={({ heading }) => heading}>
      {(group) => (
        <>
          <h2 class="group-heading">{group().heading}</h2>
          <ul class="plain-list" aria-label={group().heading}>
            <For each={group().ids}>
              {(id) => <Show when={sessionById(id)}>{(session) => props.row(session)}</Show>}
            </For>
          </ul>
        </>
      )}
    </Keyed>
  );
}
