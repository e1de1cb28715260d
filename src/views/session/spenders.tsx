import { createMemo, createSignal, Index, type JSX, Show } from "solid-js";
import { modelName } from "../../catalog/models.ts";
import { formatCost, formatCount, formatTokens } from "../../display/format.ts";
import type { Totals } from "../../model/call.ts";
import type { SessionUsage } from "../../model/session.ts";

const FIRST_ROWS = 4;

/** Output that was never reported in full is a lower bound. */
export const outputText = (totals: Totals): string =>
  `${totals.unfinishedRequests > 0 ? "≥" : ""}${formatTokens(totals.output)}`;

/** Who spent what: the main thread, each subagent, compactions and the helper. */
export function Spenders(props: { usage: SessionUsage }): JSX.Element {
  const [showAll, setShowAll] = createSignal(false);
  const rows = createMemo(() => {
    const { main, agents, compaction, helper } = props.usage;
    const others = [
      ...agents.map(({ agent, models, totals }) => ({
        name: `↳ ${agent.type || "Subagent"}`,
        note: [agent.description || agent.id, ...models.map(modelName)].join(" · "),
        totals,
      })),
      { name: "Compaction", note: "", totals: compaction },
      { name: "Handoffs and keep-warm", note: "", totals: helper },
    ].toSorted((a, b) => b.totals.costUsd - a.totals.costUsd);
    return [{ name: "Main thread", note: "", totals: main }, ...others.filter(({ totals }) => totals.requests > 0)];
  });
  return (
    <Show when={rows().length > 1}>
      <div>
        <table class="table" aria-label="Usage per subagent">
          <thead>
            <tr>
              <th scope="col">Spent by</th>
              <th scope="col" class="number">
                Requests
              </th>
              <th scope="col" class="number wide-only">
                Input
              </th>
              <th scope="col" class="number wide-only">
                Output
              </th>
              <th scope="col" class="number">
                Cost
              </th>
            </tr>
          </thead>
          <tbody>
            <Index each={showAll() ? rows() : rows().slice(0, FIRST_ROWS)}>
              {(row) => (
                <tr>
                  <th scope="row" class="fill truncate" title={row().note}>
                    {row().name} <span class="muted">{row().note}</span>
                  </th>
                  <td class="number">{formatCount(row().totals.requests)}</td>
                  <td class="number wide-only">
                    {formatTokens(row().totals.input + row().totals.cacheWrite + row().totals.cacheRead)}
                  </td>
                  <td class="number wide-only">{outputText(row().totals)}</td>
                  <td class="number">{formatCost(row().totals)}</td>
                </tr>
              )}
            </Index>
          </tbody>
        </table>
        <Show when={rows().length > FIRST_ROWS}>
          <button type="button" class="button quiet" onClick={() => setShowAll(!showAll())}>
            {showAll() ? "Show fewer" : `Show all ${rows().length}`}
          </button>
        </Show>
      </div>
    </Show>
  );
}
