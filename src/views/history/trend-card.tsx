import { group, sort } from "d3-array";
import { createMemo, For, Index, type JSX, Show } from "solid-js";
import { dateOf } from "../../history/calendar.ts";
import type { Figures, Mark } from "../../history/changes/trend.ts";
import type { ContentView, Trend } from "../../history/query/content-view.ts";
import { formatRoughly } from "../../history/wording.ts";
import { changeQuery } from "../../state/route.ts";
import { formatCounted, formatDay, formatEstimate, formatPercent, formatTokens, UNKNOWN } from "../../text/format.ts";
import type { Mark as ChartMark } from "../charts/history/cursor.tsx";
import { TrendLine } from "../charts/history/trend-line.tsx";
import { Card } from "../ui/card.tsx";
import { drillHref } from "./address.ts";
import { FoldButton, FoldedOnPhone, isUnfolded } from "./fold.tsx";
import { formatBrief, plainDay } from "./labels.ts";
import { Menu } from "./menu.tsx";

const SHOWN_AT_FIRST = 3;

interface Series {
  name: string;
  valueOf(figures: Figures): number | null;
  format(value: number): string;
  formatAxis(value: number): string;
}

const SERIES: Series[] = [
  {
    name: "Start-up tokens",
    valueOf: ({ startUp }) => startUp,
    format: (tokens) => `~${formatTokens(tokens)}`,
    formatAxis: formatTokens,
  },
  {
    name: "Cost per turn",
    valueOf: ({ usdPerTurn }) => usdPerTurn,
    format: formatEstimate,
    formatAxis: (usd) => formatBrief(usd, "cost"),
  },
  { name: "Lost to rebuilds", valueOf: ({ lostShare }) => lostShare, format: formatPercent, formatAxis: formatPercent },
];

/** A change to what is loaded is known to move start-up. Beside any other, start-up may have moved by chance. */
const weightOf = ({ before, after, movedTokens }: Mark): number =>
  movedTokens + Math.abs(after.startUp - before.startUp) / 10;

function textOf({ valueOf, format }: Series, figures: Figures): string {
  const value = valueOf(figures);
  return value === null ? UNKNOWN : format(value);
}

function Chart(props: { series: Series; trend: Trend; featured: Mark[] }): JSX.Element {
  const points = createMemo(() => props.trend.points.filter((point) => props.series.valueOf(point) !== null));
  const byPoint = createMemo(() =>
    group(props.trend.marks, (mark) => props.trend.points.findLast(({ at }) => at <= mark.at)?.at ?? mark.at),
  );
  const labelOf = (marks: Mark[]): string =>
    props.featured.flatMap((mark, place) => (marks.includes(mark) ? place + 1 : [])).join();
  const markAt = (index: number): ChartMark => {
    const point = points()[index]!;
    const changes =
      byPoint()
        .get(point.at)
        ?.flatMap((mark) => mark.changes) ?? [];
    const figure = `${textOf(props.series, point)} in ${formatCounted(point.sessions, "session")}`;
    return {
      title: plainDay(point.at),
      lines: [figure, ...changes].map((text) => ({ text })),
      href: drillHref({ project: props.trend.project, range: "custom", from: dateOf(point.at), to: dateOf(point.at) }),
    };
  };
  return (
    <div>
      <h3 class="muted small">{props.series.name}</h3>
      <Show when={points().length > 0} fallback={<p class="muted">Not known</p>}>
        <TrendLine
          label={props.series.name}
          span={[props.trend.points[0]!.at, props.trend.points.at(-1)!.at]}
          points={points().map((point) => ({ at: point.at, value: props.series.valueOf(point)! }))}
          flags={[...byPoint()].map(([at, marks]) => ({ at, label: labelOf(marks) }))}
          formatAxis={props.series.formatAxis}
          markAt={markAt}
        />
      </Show>
    </div>
  );
}

function MarkItem(props: { mark: Mark; number: number }): JSX.Element {
  return (
    <li>
      <div class="history-mark">
        <strong>{props.number || ""}</strong>
        <span class="muted">{formatDay(props.mark.at)}</span>
        <span>
          {props.mark.changes.join("; ")}
          <Show when={props.mark.saved && Math.abs(props.mark.saved.usd) >= 0.05 && props.mark.saved}>
            {(saved) => (
              <span class="muted">
                {" "}
                · {formatRoughly(Math.abs(saved().usd))} {saved().usd > 0 ? "saved" : "lost"} since
              </span>
            )}
          </Show>
        </span>
      </div>
      <dl>
        <For each={SERIES}>
          {(series) => (
            <div>
              <dt class="muted small">{series.name}</dt>
              <dd>
                <span class="muted">
                  {textOf(series, props.mark.before)} <span aria-hidden="true">→</span>
                  <span class="visually-hidden">to</span>
                </span>{" "}
                {textOf(series, props.mark.after)}
              </dd>
            </div>
          )}
        </For>
      </dl>
    </li>
  );
}

export function TrendCard(props: { trend: Trend; projects: ContentView["trendProjects"] }): JSX.Element {
  // The changes that moved start-up the most, in time order.
  const featured = createMemo(() => {
    const byWeight = sort(props.trend.marks, (mark) => -weightOf(mark));
    return sort(byWeight.slice(0, SHOWN_AT_FIRST), ({ at }) => at);
  });
  const shown = (): Mark[] => (isUnfolded("marks") ? props.trend.marks : featured());
  return (
    <Card
      title="Did it help?"
      note={props.projects.length === 1 && props.projects[0]![1]}
      actions={
        <Show when={props.projects.length > 1}>
          <Menu
            label="Project to follow"
            choices={props.projects}
            value={props.trend.project}
            onChange={(trend) => changeQuery({ trend })}
          />
        </Show>
      }
    >
      <FoldedOnPhone id="trend" label="Trends and changes">
        <div class="history-trends">
          <For each={SERIES}>{(series) => <Chart series={series} trend={props.trend} featured={featured()} />}</For>
        </div>
        <Show
          when={shown().length > 0}
          fallback={<p class="muted">No memory file, server, model or client changed in this range.</p>}
        >
          <ol class="history-marks" aria-label="Changes to the setup">
            <Index each={shown()}>{(mark) => <MarkItem mark={mark()} number={featured().indexOf(mark()) + 1} />}</Index>
          </ol>
        </Show>
        <div class="row spread" hidden={shown().length === 0}>
          <Show when={props.trend.marks.length > SHOWN_AT_FIRST}>
            <FoldButton id="marks" class="muted">
              All {props.trend.marks.length} changes
            </FoldButton>
          </Show>
          <p class="muted small">Up to five sessions before and after. Cost and rebuilds also vary with the work.</p>
        </div>
      </FoldedOnPhone>
    </Card>
  );
}
