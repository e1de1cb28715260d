import { sum } from "d3-array";
import { createSignal, Index, type JSX, Show } from "solid-js";
import { isBeingRead } from "../../basics/folder.ts";
import { LIMITS } from "../../basics/limits.ts";
import { CHARTED_SESSIONS, type SessionShare, type WindowShares } from "../../history/limit-windows.ts";
import { indexStatus } from "../../state/engine.ts";
import { sessionHref } from "../../state/route.ts";
import { formatCounted, formatShortCost, UNKNOWN } from "../../text/format.ts";
import { Headings } from "../ui/card.tsx";

/** In the order of a step's layers. */
export const LAYER_COLOURS = [
  "var(--line)",
  ...Array.from({ length: CHARTED_SESSIONS }, (_, rank) => `var(--series-${rank + 1})`),
  "var(--series-7)",
  "var(--series-other)",
];

const formatPoints = (points: number | null): string =>
  points === null ? UNKNOWN : points < 0.5 ? "<1" : `~${Math.round(points)}`;

function Row(props: { layer: number; points: string; cost?: string; children: JSX.Element }): JSX.Element {
  return (
    <tr>
      <th scope="row" class="fill">
        <div class="limit-user">
          <span class="limit-swatch" style={{ background: LAYER_COLOURS.at(props.layer) }} />
          {props.children}
        </div>
      </th>
      <td class="number muted">{props.cost}</td>
      <td class="number limit-points">{props.points}</td>
    </tr>
  );
}

/** Who took how many of a window's points. It is the chart's legend too. */
export function WindowSharesTable(props: { shares: WindowShares }): JSX.Element {
  const [showsAll, setShowsAll] = createSignal(false);
  const others = (): SessionShare[] => props.shares.sessions.slice(CHARTED_SESSIONS);
  // A row that folds one session saves no room.
  const isFolded = (): boolean => others().length > 1 && !showsAll();
  let table!: HTMLTableElement;
  const unfold = (): void => {
    setShowsAll(true);
    table.tBodies[0]!.rows[CHARTED_SESSIONS]!.querySelector("a")?.focus();
  };
  return (
    <div>
      <table ref={table} class="table" aria-label={`What used the ${LIMITS[props.shares.window.kind].name}`}>
        <Headings name="Used by" figures={["Cost", "Points"]} />
        <tbody>
          <Index each={props.shares.sessions.slice(0, isFolded() ? CHARTED_SESSIONS : undefined)}>
            {(session, rank) => (
              <Row
                layer={1 + Math.min(rank, CHARTED_SESSIONS)}
                points={formatPoints(session().points)}
                cost={formatShortCost(session().cost)}
              >
                <a
                  class="truncate"
                  href={session().hasPage ? sessionHref(session().id) : undefined}
                  title={session().title}
                >
                  <bdi>{session().title}</bdi>
                </a>
                <bdi class="truncate muted small wide-only">{session().project}</bdi>
              </Row>
            )}
          </Index>
          <Show when={isFolded()}>
            <Row layer={-2} points={formatPoints(sum(others(), ({ points }) => points) || null)}>
              <button type="button" class="limit-more" onClick={unfold}>
                {formatCounted(others().length, "more session")}
              </button>
            </Row>
          </Show>
          <Show when={props.shares.elsewhere > 0}>
            <Row layer={-1} points={formatPoints(props.shares.elsewhere)}>
              Elsewhere <span class="truncate muted small">chat apps, other machines</span>
            </Row>
          </Show>
          <Show when={props.shares.opening > 0}>
            <Row layer={0} points={`${Number(props.shares.opening.toFixed(1))}`}>
              Before the first report
            </Row>
          </Show>
        </tbody>
      </table>
      <Show when={isBeingRead(indexStatus().folders[props.shares.window.folder])}>
        <p class="muted small">Sessions are still being read, so these will change.</p>
      </Show>
    </div>
  );
}
