import { Index, type JSX, Show } from "solid-js";
import { type ContextItem, namedItems } from "../../../explain/context/breakdown.ts";
import { type Finding, formatShare } from "../../../explain/context/findings.ts";
import { formatCost, formatCount, formatCounted, formatPercent } from "../../../model/format.ts";
import type { Tokens } from "../../../model/units.ts";
import { sessionHref } from "../../../state/route.ts";
import { Card } from "../../ui/card.tsx";
import { type Column, DataTable } from "../../ui/data-table.tsx";
import { carriedText, CARRY_COLUMN } from "./carry.ts";
import { Named, Swatch } from "./context-bar.tsx";

const HEAVIEST_SHOWN = 3;

const flagOf = ({ neverUsed, reads }: ContextItem): string =>
  neverUsed ? "Never used" : reads > 1 ? `One of ${reads} reads` : "";
const hrefOf = (session: string, { link }: ContextItem): string | undefined =>
  link && sessionHref(session, "transcript", link);

function Flag(props: { item: ContextItem }): JSX.Element {
  return <Show when={flagOf(props.item)}>{(flag) => <span class="badge">{flag()}</span>}</Show>;
}

export function HeaviestItems(props: {
  session: string;
  items: ContextItem[];
  total: Tokens;
  findings: Finding[];
}): JSX.Element {
  return (
    <Card
      title="Heaviest items"
      note="Every request sends the whole context again, so an item costs for as long as it stays."
    >
      <ol class="context-heaviest">
        <Index each={namedItems(props.items).slice(0, HEAVIEST_SHOWN)}>
          {(item) => (
            <li>
              <span class="row">
                <strong>{formatShare(item().tokens)}</strong>
                <span class="muted">{formatPercent(item().tokens / props.total)}</span>
                <Flag item={item()} />
              </span>
              <span class="truncate" title={item().name}>
                <Swatch category={item().category} />
                <Show when={hrefOf(props.session, item())} fallback={item().name}>
                  {(href) => <a href={href()}>{item().name}</a>}
                </Show>
              </span>
              <span class="muted small">
                {formatCost(item().carry)} to carry: {carriedText(item().carry)}
              </span>
            </li>
          )}
        </Index>
      </ol>
      <Show when={props.findings.length > 0}>
        <ul class="context-findings">
          <Index each={props.findings}>
            {(finding) => (
              <li>
                {finding().text} <span class="muted">{finding().advice}</span>
              </li>
            )}
          </Index>
        </ul>
      </Show>
    </Card>
  );
}

export function AllItems(props: { session: string; items: ContextItem[]; itemCount: number }): JSX.Element {
  const columns: Column<ContextItem>[] = [
    {
      id: "item",
      label: "Item",
      cell: (row) => <Named category={row.category} name={row.name} />,
      href: (item) => hrefOf(props.session, item),
      title: ({ name }) => name,
      sortKey: ({ name }) => name,
    },
    { id: "flag", label: "Note", width: 9.5, wideOnly: true, cell: (item) => <Flag item={item} />, sortKey: flagOf },
    {
      id: "part",
      label: "Category",
      width: 12,
      wideOnly: true,
      cell: ({ part }) => part,
      title: ({ part }) => part,
      sortKey: ({ part }) => part,
    },
    {
      id: "tokens",
      label: "Tokens",
      numeric: true,
      cell: ({ tokens }) => `~${formatCount(tokens)}`,
      sortKey: ({ tokens }) => tokens,
    },
    {
      id: "requests",
      label: "Requests",
      hint: "The requests since it came into the context",
      numeric: true,
      wideOnly: true,
      cell: ({ carry }) => formatCount(carry.requests),
      sortKey: ({ carry }) => carry.requests,
    },
    CARRY_COLUMN,
  ];
  const note = (): string =>
    props.itemCount > props.items.length
      ? `The heaviest ${formatCount(props.items.length)} of ${formatCounted(props.itemCount, "item")}`
      : formatCounted(props.itemCount, "item");
  return (
    <Card title="Everything in the context" note={note()}>
      <DataTable
        label="Context items"
        rows={props.items}
        columns={columns}
        initialSort={{ column: "tokens", descending: true }}
        filterText={(item) => `${item.name} ${item.part} ${flagOf(item)}`}
      />
    </Card>
  );
}
