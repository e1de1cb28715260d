import { sum } from "d3-array";
import { createSignal, Index, type JSX, Match, Show, Switch } from "solid-js";
import type { Limit } from "../../analysis/limits.ts";
import { formatCost, formatCount, formatMoment, formatPercent, UNKNOWN } from "../../display/format.ts";
import type { SessionSpend } from "../../ledger/session-usage.ts";
import type { Totals } from "../../model/call.ts";
import { isBeingRead } from "../../model/folder.ts";
import { LIMITS } from "../../model/limits.ts";
import { indexStatus } from "../../state/engine.ts";
import { createSpendInWindow } from "../../state/limits.ts";
import { SessionLink } from "./session-link.tsx";

const FIRST_ROWS = 5;
const MOST_ROWS = 50;

/** The sessions that spent the most since a limit's window began. */
export function WindowSpenders(props: { folder: string; limit: Limit }): JSX.Element {
  const spend = createSpendInWindow(
    () => props.folder,
    () => props.limit,
  );
  const [isLong, setLong] = createSignal(false);
  const rows = (): SessionSpend[] => spend.value() ?? [];
  const isReading = (): boolean => !spend.value() || isBeingRead(indexStatus().folders[props.folder]);
  const shareOf = ({ costUsd }: Totals): string =>
    costUsd > 0 ? formatPercent(costUsd / sum(rows(), ({ totals }) => totals.costUsd)) : UNKNOWN;
  return (
    <Switch fallback={<p class="muted">No request in this folder falls in this window. It was used elsewhere.</p>}>
      <Match when={spend.problem()}>
        <p role="alert">The sessions can't be listed: {spend.problem()} Reload the page to try again.</p>
      </Match>
      <Match when={rows().length > 0}>
        <div>
          <Show when={LIMITS[props.limit.kind].length === null}>
            <p class="muted small">Since {formatMoment(props.limit.startsAt)}, when this limit was first reported.</p>
          </Show>
          <table class="table" aria-label={`Sessions that spent the most of the ${LIMITS[props.limit.kind].name}`}>
            <thead>
              <tr>
                <th scope="col">Spent the most{isReading() ? " (still reading)" : ""}</th>
                <th scope="col" class="number wide-only">
                  Requests
                </th>
                <th scope="col" class="number">
                  Cost
                </th>
                <th scope="col" class="number">
                  Of cost
                </th>
              </tr>
            </thead>
            <tbody>
              <Index each={rows().slice(0, isLong() ? MOST_ROWS : FIRST_ROWS)}>
                {(row) => (
                  <tr>
                    <th scope="row" class="fill truncate">
                      <SessionLink id={row().id} />
                    </th>
                    <td class="number wide-only">{formatCount(row().totals.requests)}</td>
                    <td class="number">{formatCost(row().totals)}</td>
                    <td class="number">{shareOf(row().totals)}</td>
                  </tr>
                )}
              </Index>
            </tbody>
          </table>
          <Show when={rows().length > FIRST_ROWS}>
            <button type="button" class="button quiet" onClick={() => setLong(!isLong())}>
              {isLong() ? "Show fewer" : `Show ${Math.min(MOST_ROWS, rows().length) - FIRST_ROWS} more`}
            </button>
          </Show>
        </div>
      </Match>
      <Match when={isReading()}>
        <p class="muted">Reading your sessions…</p>
      </Match>
    </Switch>
  );
}
