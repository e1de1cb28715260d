import { max, sum } from "d3-array";
import { createMemo, For, type JSX, Show } from "solid-js";
import type { SessionSummary } from "../../../basics/session.ts";
import { branchCostsOf } from "../../../session/labels.ts";
import type { Spender, Spending, TokenKind } from "../../../session/spending.ts";
import { sessionHref } from "../../../state/route.ts";
import { formatEstimate, formatPercent, formatShortCost, formatTokens } from "../../../text/format.ts";
import { outputText } from "../../meter/meter-text.ts";
import { countColumn, figureColumn } from "../../ui/columns.ts";
import { type Column, DataTable } from "../../ui/data-table.tsx";
import { timeColumn } from "../cells.tsx";
import { spenderCostText } from "./marks.ts";

const FIRST_ROWS = 6;
const KINDS: [TokenKind, string, string][] = [
  ["cacheRead", "Cache read", "--series-1"],
  ["cacheWrite", "Cache write", "--series-3"],
  ["output", "Output", "--series-6"],
  ["input", "Fresh input", "--series-other"],
];

function ByKind(props: { spending: Spending }): JSX.Element {
  const usd = (kind: TokenKind): number => Math.max(0, props.spending.usdByKind[kind]);
  const isPriced = (): boolean => sum(KINDS, ([kind]) => usd(kind)) > 0;
  return (
    <div class="by-kind">
      <Show when={isPriced()}>
        <div aria-hidden="true">
          <For each={KINDS}>
            {([kind, , color]) => <i style={{ flex: usd(kind) * 1e6, background: `var(${color})` }} />}
          </For>
        </div>
      </Show>
      <For each={KINDS}>
        {([kind, name, color]) => (
          <p class="small" style={{ "--series": `var(${color})` }}>
            {name} <strong>{isPriced() && formatEstimate(usd(kind))}</strong>{" "}
            <span class="muted">
              {kind === "output" ? outputText(props.spending.totals) : formatTokens(props.spending.totals[kind])}
            </span>
          </p>
        )}
      </For>
    </div>
  );
}

export function CostPanel(props: { session: SessionSummary; spending: Spending | undefined }): JSX.Element {
  const rows = (): Spender[] => props.spending?.spenders ?? [];
  const branches = createMemo(() => branchCostsOf(rows()));
  const most = createMemo(() => max(rows(), ({ costUsd }) => costUsd) || 1);
  const textOf = ({ kind, name, about }: Spender): string => `${kind === "subagent" ? "↳ " : ""}${name} ${about}`;
  const columns: Column<Spender>[] = [
    {
      id: "spender",
      label: "Spent on",
      cell: (row) => (
        <>
          {row.kind === "subagent" && "↳ "}
          {row.name}{" "}
          <span class="muted">
            {row.kind === "subagent" &&
              branches().has(row.id) &&
              `(${formatEstimate(branches().get(row.id)!)} with its own subagents) `}
            <bdi>{row.about}</bdi>
          </span>
        </>
      ),
      title: textOf,
      href: ({ kind, id }) =>
        kind === "other" || props.session.transcriptGone
          ? undefined
          : sessionHref(props.session.id, "transcript", kind === "turn" ? { turn: id } : { agent: id }),
    },
    { ...timeColumn<Spender>(({ from }) => from), wideOnly: true },
    countColumn("Requests", ({ requests }) => requests, { id: "requests", width: 6.5, wideOnly: true }),
    {
      id: "share",
      label: "Share",
      width: 11,
      widestOnly: true,
      cell: (row) => (
        <span class="cost-share" style={{ "--share": row.costUsd / most() }}>
          {formatPercent(row.costUsd / (props.spending?.totals.costUsd || 1))}
        </span>
      ),
    },
    figureColumn("cost", "Cost", (row) => (row.copies === row.requests ? "copied" : formatShortCost(row)), {
      width: 7.5,
      title: spenderCostText,
      sortKey: ({ costUsd }) => costUsd,
    }),
  ];
  return (
    <Show when={rows().length > 0}>
      <ByKind spending={props.spending!} />
      <DataTable
        label="Cost by turn and subagent"
        address=""
        rows={rows()}
        columns={columns}
        initialSort={{ column: "cost", descending: true }}
        filterText={textOf}
        firstRows={FIRST_ROWS}
      />
    </Show>
  );
}
