import { createMemo, Index, type JSX, Show } from "solid-js";
import { isShownKind, KIND_NAMES } from "../../history/measures.ts";
import { roundedToAddUp } from "../../history/query/bill.ts";
import type { HistoryView } from "../../history/query/view.ts";
import { formatHitRate, formatShare, pricedOr } from "../../history/wording.ts";
import { formatCount, formatCounted, formatEstimate, formatTokens } from "../../text/format.ts";
import { Empty, Headings } from "../ui/card.tsx";
import { drillHref } from "./address.ts";

export const ShareBar = (props: { share: number }): JSX.Element => (
  <div class="history-share" style={{ width: `${100 * props.share || 0}%` }} />
);

export function CauseTable(props: { view: HistoryView }): JSX.Element {
  const total = (): number => props.view.totals.costUsd;
  const lines = createMemo(() =>
    props.view.bill.filter(({ costUsd }) => costUsd > 0).toSorted((a, b) => b.costUsd - a.costUsd),
  );
  const rounded = createMemo(() =>
    roundedToAddUp(
      lines().map(({ costUsd }) => costUsd),
      total(),
    ),
  );
  return (
    <Show when={lines().length > 0} fallback={<Empty title="No priced requests" />}>
      <table class="table history-bill" aria-label="The bill by cause">
        <Headings name="Cause" hint="A rebuild counts what it cost beyond a cache hit" figures={["Share", "Cost"]} />
        <tbody>
          <Index each={lines()}>
            {(line, place) => (
              <tr>
                <th scope="row">
                  <a href={drillHref({ focus: line().cause })}>{line().name}</a>
                  <ShareBar share={line().costUsd / lines()[0]!.costUsd} />
                </th>
                <td class="number muted">{formatShare(line().costUsd, total())}</td>
                <td class="number">{rounded()[place]}</td>
              </tr>
            )}
          </Index>
        </tbody>
        <tfoot>
          <tr>
            <th scope="row" colSpan={2}>
              Total
            </th>
            <td class="number">{formatEstimate(total())}</td>
          </tr>
        </tfoot>
      </table>
    </Show>
  );
}

export function TokenTable(props: { view: HistoryView }): JSX.Element {
  const totals = (): HistoryView["totals"] => props.view.totals;
  const priced = (usd: number): string => pricedOr(totals())(usd);
  const isLowerBound = (kind: string): boolean => kind === "output" && totals().unfinishedRequests > 0;
  const whyLowerBound = (): string =>
    ` or more: no final count was written for ${formatCounted(totals().unfinishedRequests, "request")}`;
  return (
    <div class="stack tight">
      <table class="table" aria-label="Token composition">
        <Headings name="Kind of token" figures={["Tokens", "Cost"]} />
        <tbody>
          <Index each={props.view.composition.filter(isShownKind)}>
            {(part) => (
              <tr>
                <th scope="row">
                  <a href={drillHref({ focus: `${part().kind}Cost` })}>{KIND_NAMES[part().kind]}</a>
                </th>
                <td
                  class="number"
                  title={formatCount(part().tokens) + (isLowerBound(part().kind) ? whyLowerBound() : "")}
                >
                  {isLowerBound(part().kind) ? "≥" : ""}
                  {formatTokens(part().tokens)}
                </td>
                <td class="number">{priced(part().costUsd)}</td>
              </tr>
            )}
          </Index>
        </tbody>
      </table>
      <p class="muted small">
        {formatHitRate(totals())} of prompt tokens came from the cache.{" "}
        <a href={drillHref({ focus: "rebuildLoss" })}>{formatCounted(props.view.cache.rebuilds, "rebuild")}</a> cost{" "}
        {priced(props.view.cache.lostUsd)} more than hits would have.
      </p>
    </div>
  );
}
