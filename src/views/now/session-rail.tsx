import { type JSX, Show } from "solid-js";
import type { SessionSummary } from "../../basics/session.ts";
import { createSessionList } from "../../state/board.ts";
import { createHold } from "../ui/hold.ts";
import { Keyed } from "../ui/lists.tsx";
import { createHeldGroups, idsIn, LiveGroups } from "./live-groups.tsx";
import { Doing, SessionName } from "./row-parts.tsx";
import "./now.css";

const EARLIER_SHOWN = 8;

/** The board in brief, for the margin of a session's page. */
export function SessionRail(props: { current: string }): JSX.Element {
  const held = createHold(".rail");
  const groups = createHeldGroups(() => held() && "all");
  const earlier = createSessionList(
    () => ({ count: EARLIER_SHOWN, except: idsIn(groups()), headless: false }),
    () => held() !== null,
  );
  const row = (session: () => SessionSummary): JSX.Element => (
    <li class="linked-row" classList={{ followed: session().id === props.current }}>
      <SessionName session={session()} isCurrent={session().id === props.current} />
      <Doing session={session()} />
    </li>
  );
  return (
    <nav class="rail" aria-label="Sessions">
      <LiveGroups groups={groups()} row={row} />
      <Show when={earlier()?.sessions.length}>
        <h2 class="group-heading">Earlier</h2>
        <ul class="plain-list">
          <Keyed each={earlier()!.sessions} by={({ id }) => id}>
            {row}
          </Keyed>
        </ul>
      </Show>
    </nav>
  );
}
