import { sum } from "d3-array";
import { createMemo, Index, type JSX, Show } from "solid-js";
import type { SessionSummary } from "../../../basics/session.ts";
import type { CategoryTotal, ContextDetails, ContextQuery } from "../../../session/context-details.ts";
import {
  type Carry,
  carryOfAll,
  type ContextItem,
  flagOf,
  formatEstimatedTokens,
  turnsUntil,
} from "../../../session/labels.ts";
import { createDetails } from "../../../state/details.ts";
import { changeQuery, route, sessionHref } from "../../../state/route.ts";
import { readingOf } from "../../../state/session.ts";
import {
  formatCost,
  formatCount,
  formatCounted,
  formatPercent,
  formatShortCost,
  formatTokens,
} from "../../../text/format.ts";
import { Button } from "../../ui/button.tsx";
import { type Column, DataTable } from "../../ui/data-table.tsx";
import { createPaging, PagedTable } from "../../ui/paged-table.tsx";
import type { FrameColumn } from "../../ui/table-frame.tsx";
import { ReadProblem } from "../availability.tsx";
import { Rank } from "../cells.tsx";
import { Compactions } from "./compactions.tsx";

/** Smaller rows are folded into one. */
const LEAST_SHARE = 0.01;

const TOKENS = {
  id: "tokens",
  label: "Tokens",
  numeric: true,
  width: 5.2,
  cell: ({ tokens }: { tokens: number }) => formatEstimatedTokens(tokens),
};
const CARRY = {
  id: "carry",
  label: "Cost so far",
  hint: "What its tokens have cost, over every request that sent them",
  numeric: true,
  width: 6.8,
  cell: ({ carry }: { carry: Carry }) => formatShortCost(carry),
  title: ({ carry }: { carry: Carry }) => `${formatCost(carry)} over ${formatCounted(carry.requests, "request")}`,
};

const chosenGroup = (): string => route().query.get("group") ?? "";

function whyEmpty({ transcriptGone, changedBy, lastRequest }: SessionSummary): string {
  if (transcriptGone) return "The split needs the transcript, which is gone.";
  if (changedBy === "compaction") return "Just compacted. The next request will measure what is left.";
  return lastRequest ? "The transcript is out of reach. Connect its folder again." : "Nothing is measured yet.";
}

function Answer(props: { session: SessionSummary; details: ContextDetails }): JSX.Element {
  const heaviest = (): CategoryTotal => props.details.categories[0]!;
  const pace = (): string => {
    const { pace: known, total } = props.details;
    if (!known || known.perTurn <= 0) return "";
    const left = turnsUntil(readingOf(props.session).marks.warn, total, known);
    const room =
      left === null ? "" : `: ${left > 0 ? `~${formatCounted(left, "turn")}` : "less than a turn"} to your warning`;
    return `Recent turns added ${formatEstimatedTokens(known.perTurn)} each${room}.`;
  };
  return (
    <section class="card context-answer" aria-label="What to do">
      <header class="row">
        <h2>
          Heaviest: <bdi>{heaviest().name}</bdi>, {formatEstimatedTokens(heaviest().tokens)} of{" "}
          {formatTokens(props.details.total)}
        </h2>
        <p class="muted">{props.session.changedBy === "rewind" ? "As it was before the rewind." : pace()}</p>
      </header>
      <Index each={props.details.findings}>
        {(finding) => (
          <p>
            <span title={CARRY.hint}>
              <strong>{formatShortCost(finding().carry)}</strong> <span class="muted small">so far</span>
            </span>{" "}
            <span>
              {finding().advice} <span class="muted">{finding().text}</span>
            </span>
          </p>
        )}
      </Index>
    </section>
  );
}

function Categories(props: { details: ContextDetails | null; empty: string }): JSX.Element {
  const all = (): CategoryTotal[] => props.details?.categories ?? [];
  const total = (): number => props.details?.total ?? 0;
  const rows = createMemo((): (CategoryTotal & { isRest?: boolean })[] => {
    const small = all().filter(({ tokens }) => tokens < total() * LEAST_SHARE);
    if (small.length < 2 || route().query.has("small")) return all();
    const rest = {
      name: `${small.length} under 1% each`,
      tokens: sum(small, ({ tokens }) => tokens),
      carry: carryOfAll(small),
    };
    return [...all().slice(0, -small.length), { ...small[0]!, ...rest, isRest: true }];
  });
  const columns: Column<ReturnType<typeof rows>[number]>[] = [
    {
      id: "category",
      label: "Category",
      narrowWidth: 5,
      cell: (row) => (
        <Rank
          name={row.name}
          share={row.tokens / all()[0]!.tokens}
          isChosen={row.name === chosenGroup()}
          onClick={() =>
            changeQuery(row.isRest ? { small: "shown" } : { group: row.name === chosenGroup() ? "" : row.name })
          }
        />
      ),
      title: ({ name }) => name,
      footer: () => "Measured",
    },
    { id: "share", label: "Share", numeric: true, width: 4, cell: ({ tokens }) => formatPercent(tokens / total()) },
    { ...TOKENS, width: 6.2, footer: () => formatCount(total()) },
    { ...CARRY, footer: () => formatShortCost(carryOfAll(all())) },
  ];
  return (
    <DataTable
      label="Context by category"
      rows={rows()}
      columns={columns}
      rowAttributes={({ tokens }) => ({ "data-tokens": tokens })}
      empty={props.empty}
      actions={<h2>By category</h2>}
    />
  );
}

function Items(props: { session: SessionSummary; query: ContextQuery }): JSX.Element {
  const columns: FrameColumn<ContextItem>[] = [
    {
      id: "item",
      label: "Item",
      cell: (item) => (
        <>
          {flagOf(item) && <span class="badge">{flagOf(item)}</span>} <bdi>{item.name}</bdi>
        </>
      ),
      href: ({ row }) => (row === null ? undefined : sessionHref(props.session.id, "transcript", { row: String(row) })),
      title: ({ name, group, tokens }) => `${name}\n${group}, ~${formatCount(tokens)} tokens`,
    },
    TOKENS,
    CARRY,
  ];
  const paging = createPaging({ column: "tokens", descending: true }, "item");
  const page = createDetails(
    () => props.session,
    "contextItems",
    () => ({ ...paging.query(), ...props.query, group: chosenGroup() }),
  );
  return (
    <PagedTable
      label="Context items"
      columns={columns}
      paging={paging}
      page={page.value()}
      actions={
        <Show when={chosenGroup()}>
          <Button label={`${chosenGroup()} ×`} title="Show every category" onClick={() => changeQuery({ group: "" })} />
        </Show>
      }
    />
  );
}

export default function ContextTab(props: { session: SessionSummary }): JSX.Element {
  const isRead = createDetails(() => props.session, "isRead");
  const query = (): ContextQuery => ({ cwd: props.session.cwd, withSubagents: isRead.value() === true });
  const details = createDetails(() => props.session, "contextDetails", query);
  const current = createMemo(() => (props.session.changedBy === "compaction" ? null : (details.value() ?? null)));
  return (
    <Show when={!details.problem()} fallback={<ReadProblem problem={details.problem()!} />}>
      <Show when={current()}>{(known) => <Answer session={props.session} details={known()} />}</Show>
      <Show when={details.value() !== undefined}>
        <section class="card ranked-and-listed" aria-label="What fills the context">
          <Categories details={current()} empty={whyEmpty(props.session)} />
          <Show when={current()}>
            <Items session={props.session} query={query()} />
          </Show>
        </section>
        <Show when={props.session.compactions.length > 0}>
          <Compactions session={props.session} />
        </Show>
      </Show>
    </Show>
  );
}
