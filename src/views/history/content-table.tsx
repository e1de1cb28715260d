import { group, sort, sum } from "d3-array";
import { createMemo, Index, type JSX, Show } from "solid-js";
import { lastSegmentOf } from "../../basics/project.ts";
import type { ContentBill, ContentRow } from "../../history/content/bill.ts";
import type { ContentView } from "../../history/query/content-view.ts";
import type { HistoryView } from "../../history/query/view.ts";
import {
  coverageText,
  formatContentCost,
  formatSessions,
  formatShare,
  UNLISTED_START_UP,
} from "../../history/wording.ts";
import { formatCount, formatCounted, formatTokens } from "../../text/format.ts";
import { drillHref } from "./address.ts";
import { ShareBar } from "./cause-table.tsx";
import { firstOf, FoldButton, isUnfolded } from "./fold.tsx";

const SHOWN_AT_FIRST = { kinds: 8, items: 8 };
const NAMES_LISTED = 3;

export const Coverage = (props: { contents: ContentView | undefined }): JSX.Element => (
  <Show when={props.contents && coverageText(props.contents.bill.coverage)}>
    {(text) => <span class="muted small">{text()}</span>}
  </Show>
);

/** By cost, or by tokens where nothing has a price. */
const weightOf = (row: Pick<ContentRow, "costUsd" | "tokens">, bill: ContentBill): number =>
  bill.costUsd > 0 ? row.costUsd : row.tokens;

interface Figures {
  view: HistoryView;
  bill: ContentBill;
}

function Cells(props: Figures & { row: ContentRow }): JSX.Element {
  return (
    <>
      <td class="number history-count">
        <a
          href={drillHref({ item: props.row.id })}
          aria-label={`${props.row.isAtLeast ? "At least " : ""}${formatCounted(props.row.sessions, "session")} with ${props.row.name}`}
        >
          {formatSessions(props.row)}
        </a>
      </td>
      <td class="number muted history-count">{props.row.usedIn === null ? "" : formatCount(props.row.usedIn)}</td>
      <td class="number muted wide-only">
        {formatShare(weightOf(props.row, props.bill), weightOf(props.bill, props.bill))}
      </td>
      <td class="number" title={`~${formatTokens(props.row.tokens)} tokens sent in all`}>
        {formatContentCost(props.row.costUsd, props.view.totals)}
      </td>
    </>
  );
}

const NoCounts = (): JSX.Element => (
  <>
    <td class="history-count" colSpan={2} />
    <td class="wide-only" />
  </>
);

/** While it is closed it has the cost of what it hides, so that the rows on show add up. */
function MoreRow(props: Figures & { id: string; rows: ContentRow[]; shown: number; class?: string }): JSX.Element {
  const hiddenUsd = (): number => sum(props.rows.slice(props.shown), ({ costUsd }) => costUsd);
  return (
    <Show when={props.rows.length > props.shown + 1}>
      <tr class={props.class}>
        <th scope="row">
          <FoldButton id={props.id} class="muted">
            {props.rows.length - props.shown} smaller
          </FoldButton>
        </th>
        <NoCounts />
        <td class="number muted">{isUnfolded(props.id) ? "" : formatContentCost(hiddenUsd(), props.view.totals)}</td>
      </tr>
    </Show>
  );
}

/** A path begins with its file's name, since its end is cut where room is short. */
function ItemName(props: { item: ContentRow }): JSX.Element {
  const isPath = (): boolean => props.item.kind === "file" || props.item.kind === "memory";
  const name = (): string => (isPath() ? lastSegmentOf(props.item.name) : props.item.name);
  return (
    <div class="history-kind" title={props.item.name}>
      <a href={drillHref({ item: props.item.id })}>{name()}</a>
      <span class="muted small truncate">{props.item.name.slice(0, -name().length)}</span>
    </div>
  );
}

function Kind(props: Figures & { kind: ContentRow; items: ContentRow[] }): JSX.Element {
  const [fold, more] = [(): string => `kind ${props.kind.id}`, (): string => `all ${props.kind.id}`];
  const isUnlisted = (): boolean => props.kind.kind === "startup";
  // Two projects may have a file of one name.
  const names = (): Set<string> =>
    new Set(
      props.items
        .filter(({ id, name }) => id !== props.kind.id && name !== props.kind.name)
        .map(({ name, kind }) => (kind === "file" ? lastSegmentOf(name) : name)),
    );
  const hint = (): string =>
    isUnlisted()
      ? `~${formatTokens(props.bill.unlistedStartUp)} tokens in a typical session`
      : [...names()].slice(0, NAMES_LISTED).join(", ");
  return (
    <tbody>
      <tr>
        <th scope="row">
          <div class="history-kind">
            <FoldButton id={fold()}>{props.kind.name}</FoldButton>
            <span class="muted small truncate wide-only">{hint()}</span>
          </div>
          <ShareBar share={weightOf(props.kind, props.bill) / weightOf(props.bill.kinds[0]!, props.bill)} />
        </th>
        <Cells {...props} row={props.kind} />
      </tr>
      <Show when={isUnfolded(fold()) && isUnlisted()}>
        <tr class="history-item">
          <td colSpan={5} class="muted">
            {hint()}. {UNLISTED_START_UP} Type <code>/context</code> in Claude Code to see today's.
          </td>
        </tr>
      </Show>
      <Show when={isUnfolded(fold()) && !isUnlisted()}>
        <Index each={firstOf(props.items, SHOWN_AT_FIRST.items, more())}>
          {(item) => (
            <tr class="history-item">
              <th scope="row">
                <ItemName item={item()} />
              </th>
              <Cells {...props} row={item()} />
            </tr>
          )}
        </Index>
        <MoreRow {...props} id={more()} class="history-item" rows={props.items} shown={SHOWN_AT_FIRST.items} />
      </Show>
    </tbody>
  );
}

export function ContentTable(props: Figures): JSX.Element {
  // The row for the rest of a kind comes last.
  const items = createMemo(() =>
    group(
      sort(props.bill.rows, ({ id, kind }) => id === kind),
      ({ kind }) => kind,
    ),
  );
  return (
    <table class="table history-bill history-content" aria-label="The bill by content">
      <thead>
        <tr>
          <th scope="col">What prompts held</th>
          <th scope="col" class="number history-count">
            Sessions
          </th>
          <th scope="col" class="number history-count" title="The sessions that called it">
            {props.bill.rows.some(({ usedIn }) => usedIn !== null) ? "Used" : <span class="visually-hidden">Used</span>}
          </th>
          <th scope="col" class="number wide-only">
            Share
          </th>
          <th scope="col" class="number">
            Cost
          </th>
        </tr>
      </thead>
      <Index each={firstOf(props.bill.kinds, SHOWN_AT_FIRST.kinds, "kinds")}>
        {(kind) => <Kind {...props} kind={kind()} items={items().get(kind().kind) ?? []} />}
      </Index>
      <tfoot>
        <MoreRow {...props} id="kinds" rows={props.bill.kinds} shown={SHOWN_AT_FIRST.kinds} />
        <tr>
          <th scope="row">
            All prompts <span class="muted small wide-only">the bill without output and searches</span>
          </th>
          <NoCounts />
          <td class="number">{formatContentCost(props.bill.costUsd, props.view.totals)}</td>
        </tr>
      </tfoot>
    </table>
  );
}
