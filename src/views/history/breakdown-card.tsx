import { createMemo, type JSX, Match, Show, Switch } from "solid-js";
import { formatCost, formatCount, formatShortCost, formatTokens, UNKNOWN } from "../../display/format.ts";
import { KIND_NAMES, type Measure, TOKEN_KINDS } from "../../history/measures.ts";
import type { Dimension } from "../../history/query/filter.ts";
import type { Period } from "../../history/query/periods.ts";
import type { GroupRow, SessionRow } from "../../history/query/tables.ts";
import type { HistoryView, TableName } from "../../history/query/view.ts";
import { formatShare, pricedOr } from "../../history/wording.ts";
import type { Totals } from "../../model/call.ts";
import { changeQuery, sessionHref } from "../../state/page/route.ts";
import { Card } from "../ui/card.tsx";
import { type Column, DataTable } from "../ui/data-table.tsx";
import { Segmented } from "../ui/segmented.tsx";
import { drillHref, FOCUSES, periodHref, TABLES } from "./address.ts";
import { narrowingsOf } from "./filters.tsx";
import { periodName, plainDay } from "./labels.ts";

const BY_COST = { column: "cost", descending: true };
const HEADINGS: Record<Dimension, string> = {
  project: "Project",
  branch: "Branch",
  model: "Model",
  agent: "Subagent type",
  machine: "Machine",
};

const countColumn = <Key extends string>(
  id: Key,
  label: string,
  format = formatCount,
): Column<Record<Key, number>> => ({
  id,
  label,
  numeric: true,
  wideOnly: true,
  cell: (row) => format(row[id]),
  title: (row) => formatCount(row[id]),
  sortKey: (row) => row[id],
});

const SESSIONS = { ...countColumn("sessions", "Sessions"), width: 5.5 };

function figureColumns(totals: () => Totals): Column<Totals>[] {
  const cost: Column<Totals> = {
    id: "cost",
    label: "Cost",
    numeric: true,
    width: 7.5,
    cell: formatShortCost,
    title: formatCost,
    sortKey: (row) => row.costUsd,
  };
  return [
    countColumn("requests", "Requests"),
    ...TOKEN_KINDS.map((kind) =>
      Object.assign(countColumn(kind, KIND_NAMES[kind], formatTokens), { widestOnly: true }),
    ),
    cost,
    {
      id: "share",
      label: "Share",
      numeric: true,
      width: 4,
      wideOnly: true,
      cell: (row) => (row.unpricedRequests === row.requests ? UNKNOWN : formatShare(row.costUsd, totals().costUsd)),
    },
  ];
}

const PROJECT: Column<{ projectName?: string }> = {
  id: "project",
  label: "Project",
  width: 9,
  cell: (row) => row.projectName,
  title: (row) => row.projectName,
  sortKey: (row) => row.projectName ?? "",
};

function Groups(props: { view: HistoryView; dimension: Dimension }): JSX.Element {
  const dimension = props.dimension;
  const name: Column<GroupRow> = {
    id: "name",
    label: HEADINGS[dimension],
    cell: (row) => row.name,
    title: (row) => (dimension === "project" ? row.key : row.name),
    href: (row) => drillHref({ ...(row.project && { project: row.project }), [dimension]: row.key }),
    sortKey: (row) => row.name,
  };
  const columns: Column<GroupRow>[] = [
    name,
    ...(dimension === "branch" ? [{ ...PROJECT, width: undefined }] : []),
    SESSIONS,
    ...figureColumns(() => props.view.totals),
  ];
  return <DataTable label={TABLES[dimension]} rows={props.view.groups} columns={columns} initialSort={BY_COST} />;
}

function Periods(props: { view: HistoryView }): JSX.Element {
  const name: Column<Period> = {
    id: "period",
    label: "Period",
    cell: (row) => periodName(row, props.view.look.unit),
    title: (row) => periodName(row, props.view.look.unit),
    href: (row) => periodHref(row, props.view.look.unit, props.view.span),
    sortKey: (row) => row.start,
  };
  const columns: Column<Period>[] = [name, SESSIONS, ...figureColumns(() => props.view.totals)];
  return (
    <DataTable
      label="Periods"
      rows={props.view.series.periods}
      columns={columns}
      initialSort={{ column: "period", descending: true }}
    />
  );
}

function Sessions(props: { view: HistoryView; focus: Measure | undefined }): JSX.Element {
  const tab = props.focus?.match(/rebuild|cacheSaving|breakSaving/i) ? "cache" : "";
  const part: Column<SessionRow> = {
    id: "focus",
    label: props.focus?.endsWith("Saving") ? "Saving" : "This part",
    numeric: true,
    width: 7,
    cell: (row) => pricedOr(row)(row.focusUsd ?? 0),
    sortKey: (row) => row.focusUsd ?? 0,
  };
  const columns: Column<SessionRow>[] = [
    {
      id: "title",
      label: "Session",
      cell: (row) => row.title,
      title: (row) => (row.hasPage ? row.title : `${row.title}: only its subagents' files were found`),
      href: (row) => (row.hasPage ? sessionHref(row.id, tab) : undefined),
      sortKey: (row) => row.title,
    },
    { ...PROJECT, wideOnly: true, width: 8 },
    {
      id: "last",
      label: "Last used",
      width: 7.5,
      wideOnly: true,
      cell: (row) => (row.lastHour ? plainDay(row.lastHour) : UNKNOWN),
      sortKey: (row) => row.lastHour,
    },
    ...figureColumns(() => props.view.totals)
      .filter(({ id }) => id !== "share")
      .map((column) => Object.assign(column, props.focus && { wideOnly: true })),
    ...(props.focus ? [part] : []),
  ];
  return (
    <DataTable
      label="Sessions"
      rows={props.view.sessions}
      columns={columns}
      initialSort={props.focus ? { column: "focus", descending: true } : BY_COST}
      filterText={(row) => `${row.title} ${row.projectName} ${row.id}`}
      empty="No session in this range has a share in that figure."
      actions={
        <Show when={props.focus}>
          {(focus) => (
            <>
              <strong>{FOCUSES[focus()]}</strong>
              <button type="button" class="button quiet" onClick={() => changeQuery({ focus: undefined })}>
                Show all sessions
              </button>
            </>
          )}
        </Show>
      }
    />
  );
}

export function BreakdownCard(props: { view: HistoryView }): JSX.Element {
  const table = createMemo(() => props.view.look.table);
  const focus = createMemo(() => props.view.look.focus ?? "none");
  const scope = (): string =>
    [props.view.span.name, ...narrowingsOf(props.view).map(([, name]) => name), formatCost(props.view.totals)].join(
      " · ",
    );
  const choose = (next: TableName): void => changeQuery({ table: next, focus: undefined });
  return (
    <Card
      title="Breakdown"
      note={scope()}
      actions={<Segmented label="Table" options={TABLES} value={table()} onChange={choose} />}
    >
      <Switch>
        <Match when={table() === "session" && focus()} keyed>
          {(shown) => <Sessions view={props.view} focus={shown === "none" ? undefined : shown} />}
        </Match>
        <Match when={table() === "period"}>
          <Periods view={props.view} />
        </Match>
        <Match when={table()} keyed>
          {(dimension) => <Groups view={props.view} dimension={dimension as Dimension} />}
        </Match>
      </Switch>
    </Card>
  );
}
