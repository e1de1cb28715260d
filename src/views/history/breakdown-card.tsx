import { createMemo, type JSX, Match, Show, Switch } from "solid-js";
import type { Totals } from "../../basics/call.ts";
import type { ContentBill } from "../../history/content/bill.ts";
import { DIMENSION, type Dimension, searchedTextOf } from "../../history/dimensions.ts";
import { KIND_NAMES, TOKEN_KINDS, type TokenKind } from "../../history/measures.ts";
import type { ContentView } from "../../history/query/content-view.ts";
import type { Period } from "../../history/query/periods.ts";
import type { GroupRow, SessionRow } from "../../history/query/tables.ts";
import type { HistoryView, TableName } from "../../history/query/view.ts";
import { formatShare, pricedOr } from "../../history/wording.ts";
import { changeQuery, sessionHref } from "../../state/route.ts";
import { formatCost, formatCount, formatSome, formatTokens, UNKNOWN } from "../../text/format.ts";
import { filterRows } from "../../text/tables.ts";
import { Button } from "../ui/button.tsx";
import { Card, Empty } from "../ui/card.tsx";
import { BY_COST, costColumn, countColumn, figureColumn, textColumn } from "../ui/columns.ts";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Segmented } from "../ui/field.tsx";
import { currentContentLook, currentSearch, drillHref, FOCUSES, NO_DRILL, periodHref, TABLES } from "./address.ts";
import { CauseTable, TokenTable } from "./cause-table.tsx";
import { ContentTable, Coverage } from "./content-table.tsx";
import { narrowingsOf } from "./filters.tsx";
import { CalendarGrid, HoursGrid } from "./heat-grids.tsx";
import { LAST_USED, periodName, PROJECT } from "./labels.ts";

const SESSIONS: Column<{ sessions: number }> = countColumn("Sessions", (row) => row.sessions, {
  wideOnly: true,
  width: 5.5,
});

const tokensColumn = (kind: TokenKind): Column<Totals> =>
  countColumn(KIND_NAMES[kind], (row) => row[kind], {
    widestOnly: true,
    cell: (row) => formatTokens(row[kind]),
    title: (row) => formatCount(row[kind]),
  });

function figureColumns(totals: () => Totals): Column<Totals>[] {
  return [
    countColumn("Requests", (row) => row.requests, { wideOnly: true }),
    ...TOKEN_KINDS.map(tokensColumn),
    costColumn({ width: 7.5 }),
    figureColumn(
      "share",
      "Share",
      (row) => (row.unpricedRequests === row.requests ? UNKNOWN : formatShare(row.costUsd, totals().costUsd)),
      { width: 4, wideOnly: true },
    ),
  ];
}

function Groups(props: { view: HistoryView; dimension: Dimension }): JSX.Element {
  const dimension = props.dimension;
  const name: Column<GroupRow> = textColumn(DIMENSION[dimension].singular, (row) => row.name, {
    narrowWidth: 4,
    title: (row) => (dimension === "project" ? row.key : row.name),
    href: (row) => drillHref({ ...(row.project && { project: row.project }), [dimension]: row.key }),
  });
  const columns: Column<GroupRow>[] = [
    name,
    ...(DIMENSION[dimension].isPerProject ? [{ ...PROJECT, narrowWidth: 4 }] : []),
    SESSIONS,
    ...figureColumns(() => props.view.totals),
  ];
  return (
    <DataTable label={TABLES[dimension]} rows={props.view.groups} columns={columns} initialSort={BY_COST} address="" />
  );
}

function Periods(props: { view: HistoryView }): JSX.Element {
  const name: Column<Period> = textColumn("Period", (row) => periodName(row, props.view.look.unit), {
    href: (row) => periodHref(row, props.view.look.unit, props.view.span),
    cell: (row) => <span class="history-period">{periodName(row, props.view.look.unit)}</span>,
    sortKey: (row) => row.start,
  });
  const columns: Column<Period>[] = [name, SESSIONS, ...figureColumns(() => props.view.totals)];
  return (
    <DataTable
      label="Periods"
      address=""
      rows={props.view.series.periods}
      columns={columns}
      initialSort={{ column: "Period", descending: true }}
    />
  );
}

type Carrier = SessionRow & { isUsed?: boolean | null };

const USED: Column<Carrier> = {
  id: "Used",
  label: "Used",
  width: 4,
  wideOnly: true,
  cell: ({ isUsed }) => (isUsed ? "Yes" : "No"),
  sortKey: ({ isUsed }) => Number(isUsed),
};

/** `part` names the figure whose share in each session is listed, or is "". */
function Sessions(props: { rows: Carrier[]; view: HistoryView; part: string; canBeUsed: boolean }): JSX.Element {
  const { focus } = props.view.look;
  const tab = currentContentLook().item
    ? "context"
    : focus?.match(/rebuild|cacheSaving|(break|switch|setup)Saving/i)
      ? "cache"
      : "";
  const part: Column<Carrier> = figureColumn(
    "focus",
    focus?.endsWith("Saving") ? "Saving" : "This part",
    (row) => pricedOr(row)(row.focusUsd ?? 0),
    { width: 7, sortKey: (row) => row.focusUsd ?? 0 },
  );
  const columns: Column<Carrier>[] = [
    textColumn("Session", (row) => row.title, {
      title: (row) => (row.hasPage ? row.title : `${row.title}: only its subagents' files were found`),
      href: (row) => (row.hasPage ? sessionHref(row.id, tab) : undefined),
    }),
    { ...PROJECT, wideOnly: true, width: 8 },
    { ...LAST_USED, wideOnly: true },
    ...(props.canBeUsed ? [USED] : []),
    ...(props.part
      ? [{ ...costColumn<Carrier>({ width: 7.5 }), wideOnly: true }, part]
      : figureColumns(() => props.view.totals).filter(({ id }) => id !== "share")),
  ];
  const found = createMemo(() => filterRows(props.rows, searchedTextOf, currentSearch()));
  return (
    <DataTable
      label="Sessions"
      address=""
      rows={found()}
      columns={columns}
      initialSort={props.part ? { column: "focus", descending: true } : BY_COST}
      empty={
        currentSearch()
          ? "Nothing matches. Change or clear the search."
          : "No session in this range has a share in that figure."
      }
      actions={
        <>
          <input
            type="search"
            class="data-table-filter"
            placeholder="Title, project or id"
            aria-label="Filter sessions"
            value={currentSearch()}
            onInput={({ currentTarget }) => changeQuery({ q: currentTarget.value })}
          />
          <Show when={props.part}>
            <strong class="history-part">{props.part}</strong>
            <Button class="quiet" label="Show all sessions" onClick={() => changeQuery(NO_DRILL)} />
          </Show>
          <span class="muted small" aria-live="polite">
            {currentSearch() &&
              `${formatCount(found().length)} of ${formatCount(props.rows.length)}. Exports follow the search.`}
          </span>
        </>
      }
    />
  );
}

function SessionsOfItem(props: {
  view: HistoryView;
  bill: ContentBill;
  item: NonNullable<ContentView["item"]>;
}): JSX.Element {
  const rows = createMemo(() =>
    props.view.sessions.flatMap((row) => {
      const carrier = props.item.carriers.get(row.id);
      return carrier ? { ...row, focusUsd: carrier.usd, isUsed: carrier.isUsed } : [];
    }),
  );
  const { id } = props.item;
  const name = (): string =>
    [...props.bill.kinds, ...props.bill.rows].find((row) => row.id === id)?.name ??
    formatSome(
      id.split(",").map((unit) => unit.slice(unit.indexOf(":") + 1)),
      3,
    );
  return (
    <Sessions rows={rows()} view={props.view} part={name()} canBeUsed={rows().some(({ isUsed }) => isUsed !== null)} />
  );
}

const Waiting = (): JSX.Element => <Empty title="Adding up what the prompts held…" />;

export function BreakdownCard(props: { view: HistoryView; contents: ContentView | undefined }): JSX.Element {
  const table = createMemo(() => props.view.look.table);
  const focus = createMemo(() => props.view.look.focus ?? "none");
  const item = createMemo(() => currentContentLook().item);
  const scope = (): string =>
    [props.view.span.name, ...narrowingsOf(props.view).map(([, name]) => name), formatCost(props.view.totals)].join(
      " · ",
    );
  // A table of one row would only repeat the total.
  const isWorthShowing = (name: string): boolean =>
    name === table() || !(name in DIMENSION) || props.view.choices[name as Dimension].length > 1;
  const tables = (): typeof TABLES =>
    Object.fromEntries(Object.entries(TABLES).filter(([name]) => isWorthShowing(name))) as typeof TABLES;
  const choose = (next: TableName): void => changeQuery({ table: next, ...NO_DRILL });
  return (
    <Card
      title="Where it went"
      note={scope()}
      actions={<Segmented label="Table" options={tables()} value={table()} onChange={choose} />}
    >
      <Switch>
        <Match when={table() === "content"}>
          <Show when={props.contents} fallback={<Waiting />}>
            {(contents) => <ContentTable view={props.view} bill={contents().bill} />}
          </Show>
          <Coverage contents={props.contents} />
        </Match>
        <Match when={table() === "cause"}>
          <div class="columns">
            <CauseTable view={props.view} />
            <TokenTable view={props.view} />
          </div>
        </Match>
        <Match when={table() === "session" && item()} keyed>
          {(id) => (
            <Show when={props.contents?.item?.id === id && props.contents} fallback={<Waiting />}>
              {(contents) => <SessionsOfItem view={props.view} bill={contents().bill} item={contents().item!} />}
            </Show>
          )}
        </Match>
        <Match when={table() === "session" && focus()} keyed>
          {(shown) => (
            <Sessions
              rows={props.view.sessions}
              view={props.view}
              part={shown === "none" ? "" : FOCUSES[shown]}
              canBeUsed={false}
            />
          )}
        </Match>
        <Match when={table() === "period"}>
          <Show when={props.view.days.length > 0}>
            <div class="columns">
              <CalendarGrid view={props.view} />
              <HoursGrid view={props.view} />
            </div>
          </Show>
          <Periods view={props.view} />
        </Match>
        <Match when={table()} keyed>
          {(dimension) => <Groups view={props.view} dimension={dimension as Dimension} />}
        </Match>
      </Switch>
    </Card>
  );
}
