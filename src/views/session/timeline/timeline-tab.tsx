import { sum } from "d3-array";
import Layers from "lucide-solid/icons/layers";
import X from "lucide-solid/icons/x";
import {
  type Accessor,
  createEffect,
  createMemo,
  createSignal,
  For,
  type JSX,
  Match,
  on,
  onCleanup,
  Show,
  Switch,
} from "solid-js";
import type { Totals } from "../../../basics/call.ts";
import type { RequestSeries, SessionSummary } from "../../../basics/session.ts";
import type { Milliseconds } from "../../../basics/units.ts";
import { hitRateOfTotals } from "../../../meter/cache/expiry.ts";
import type { Loss } from "../../../session/cache-details.ts";
import type { ToolTotal } from "../../../session/tool-list.ts";
import { createDetails } from "../../../state/details.ts";
import { createSteady } from "../../../state/reactive.ts";
import { changeQuery, route, sessionHref } from "../../../state/route.ts";
import { createSessionUsage } from "../../../state/session.ts";
import { changeSettings, settings } from "../../../state/settings.ts";
import {
  formatClock,
  formatCost,
  formatCount,
  formatCounted,
  formatDay,
  formatKnownCost,
  UNKNOWN,
} from "../../../text/format.ts";
import { outputText, unrecordedText } from "../../meter/meter-text.ts";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/card.tsx";
import { ReadProblem } from "../availability.tsx";
import { Menu } from "../menu.tsx";
import { CachePanel } from "./cache-panel.tsx";
import { CostPanel } from "./cost-panel.tsx";
import { LAYER_IDS, LAYER_NAMES, type LayerId, layersIn } from "./layers.ts";
import { hitRateText, RequestsPanel } from "./requests-panel.tsx";
import { ToolsPanel } from "./tools-panel.tsx";
import { Tracks } from "./tracks.tsx";
import { createViewport, type Viewport } from "./viewport.ts";
import "./timeline.css";

const LAG_PER_REQUEST: Milliseconds = 0.05;
const LONGEST_LAG: Milliseconds = 1000;
const PANELS = ["requests", "tools", "cache"];

function LayerMenu(props: { layers: LayerId[] }): JSX.Element {
  const toggle = (id: LayerId, isOn: boolean): void => {
    if (id === "mi") changeSettings({ showZones: isOn });
    const layers = LAYER_IDS.filter((each) => each !== "mi" && (each === id ? isOn : props.layers.includes(each)));
    changeQuery({ layers: layers.join(" ") || "none" });
  };
  return (
    <Menu label="Layers" icon={Layers} showsLabel>
      <For each={LAYER_IDS}>
        {(id) => (
          <label class="check">
            <input
              type="checkbox"
              checked={props.layers.includes(id)}
              onChange={({ target }) => toggle(id, target.checked)}
            />
            {id === "mi" ? "Zones and MI" : LAYER_NAMES[id]}
          </label>
        )}
      </For>
      <label class="check">
        <input
          type="checkbox"
          checked={route().query.get("by") === "time"}
          onChange={({ target }) => changeQuery({ by: target.checked ? "time" : "" })}
        />
        Pauses at full length
      </label>
    </Menu>
  );
}

/** One button, so that the focus stays on it when it lets go of the stretch. */
function Selection(props: { series: RequestSeries; viewport: Viewport }): JSX.Element {
  const text = (): string => {
    const [from = 0, to = 0] = (props.viewport.selected() ?? []).map((index) => props.series.at[index]!);
    const day = formatDay(to) === formatDay(from) ? "" : `${formatDay(to)}, `;
    return `${formatDay(from)}, ${formatClock(from).slice(0, -3)} to ${day}${formatClock(to).slice(0, -3)}`;
  };
  return (
    <Button
      class="timeline-stretch"
      aria-disabled={!props.viewport.selected()}
      title={props.viewport.selected() ? "Show the whole session" : undefined}
      onClick={() => props.viewport.select(null)}
    >
      <Show when={props.viewport.selected()} fallback="Drag to select a stretch">
        {text()}
        <X aria-label="Show the whole session" role="img" />
      </Show>
    </Button>
  );
}

/** The stretch in four figures, each of which opens its details. */
function Figures(props: {
  session: SessionSummary;
  panel: string;
  isWhole: boolean;
  totals: Totals | null;
  tools: ToolTotal[] | undefined;
  lost: Loss | undefined;
}): JSX.Element {
  const hrefOf = (panel: string): string => {
    const kept = ["zoom", "layers", "by", "show", "first", "second"].map((key) => [key, route().query.get(key) ?? ""]);
    return sessionHref(props.session.id, panel, {
      ...Object.fromEntries(kept),
      ...(route().path[2] === "charts" && !route().query.has("show") && { show: "all" }),
    });
  };
  const failures = (): number => sum(props.tools ?? [], (tool) => tool.failures);
  const figures = [
    {
      panel: "",
      name: "Cost",
      value: () => formatKnownCost(props.totals),
      note: () => props.isWhole && unrecordedText(props.session),
    },
    {
      panel: "requests",
      name: "Requests",
      value: () => (props.totals ? formatCount(props.totals.requests) : UNKNOWN),
      note: () =>
        props.totals && (props.session.isFork ? "without those it copied" : `${outputText(props.totals)} output`),
    },
    {
      panel: "tools",
      name: "Tool calls",
      value: () => (props.tools ? formatCount(sum(props.tools, ({ calls }) => calls)) : UNKNOWN),
      note: () => failures() > 0 && `${formatCount(failures())} failed`,
    },
    {
      panel: "cache",
      name: "Cache hits",
      value: () => hitRateText(props.totals && hitRateOfTotals(props.totals)),
      note: () =>
        !!props.lost?.requests && `${formatCost(props.lost)} lost in ${formatCounted(props.lost.requests, "rebuild")}`,
    },
  ];
  return (
    <nav class="figures-nav" aria-label="Details">
      <For each={figures}>
        {({ panel, name, value, note }) => (
          <a href={hrefOf(panel)} aria-current={panel === props.panel ? "true" : undefined}>
            <span class="muted small">{name}</span> <strong>{value()}</strong> <span class="muted small">{note()}</span>
          </a>
        )}
      </For>
    </nav>
  );
}

/** Drawing takes longer the larger the session, and one more request changes it less, so it waits that much longer. */
function createLagging(session: Accessor<SessionSummary>): Accessor<SessionSummary> {
  const [lagging, setLagging] = createSignal(session());
  let timer: number | undefined;
  const catchUp = (): void => {
    timer = undefined;
    setLagging(session());
  };
  const lag = (): Milliseconds => Math.min(LONGEST_LAG, (lagging().totals?.requests ?? 0) * LAG_PER_REQUEST);
  createEffect(on(session, () => (timer ??= window.setTimeout(catchUp, lag())), { defer: true }));
  onCleanup(() => clearTimeout(timer));
  return lagging;
}

/** The graphs come from history, so they wait for no transcript and outlive it. */
export default function TimelineTab(props: { session: SessionSummary }): JSX.Element {
  const drawn = createLagging(() => props.session);
  const usage = createSessionUsage(drawn);
  // Usage is unknown while a new subagent's file is first read, which must not cost the user their stretch.
  const series = createMemo<RequestSeries | undefined>((known) => usage()?.series ?? known);
  return (
    <Show when={series()} fallback={<Empty title="Reading the session…" />}>
      {(known) => <Timeline session={props.session} drawn={drawn()} series={known()} />}
    </Show>
  );
}

function Timeline(props: { session: SessionSummary; drawn: SessionSummary; series: RequestSeries }): JSX.Element {
  const session = (): SessionSummary => props.session;
  const viewport = createViewport(() => props.series);
  const { stretch, selected } = viewport;
  const layers = createSteady(() => layersIn(route(), settings().showZones));
  const panel = createMemo(() => PANELS.find((name) => name === route().path[2]) ?? "");
  const isRead = createDetails(session, "isRead");
  const spending = createDetails(() => props.drawn, "spending", stretch);
  const tools = createDetails(session, "toolTotals", stretch);
  const cache = createDetails(session, "cacheDetails", () => ({
    compactions: props.session.compactions,
    stretch: stretch(),
  }));
  return (
    <>
      <section class="card timeline" aria-label="Timeline">
        <Show
          when={props.series.length > 0}
          fallback={<Empty title="No requests yet">The timeline starts with the first response.</Empty>}
        >
          <div class="timeline-bar">
            <h2 class="muted small">Context</h2>
            <Selection series={props.series} viewport={viewport} />
            <LayerMenu layers={layers()} />
          </div>
          <Tracks
            session={props.drawn}
            series={props.series}
            viewport={viewport}
            layers={layers()}
            spenders={spending.value()?.spenders ?? []}
            rebuilds={cache.value()?.rebuilds ?? []}
          />
        </Show>
      </section>
      <section class="card stack details" aria-label="Details of the stretch">
        <Figures
          session={props.session}
          panel={panel()}
          isWhole={!selected()}
          totals={(selected() ? spending.value()?.totals : props.session.totals) ?? null}
          tools={isRead.value() ? tools.value() : undefined}
          lost={cache.value()?.lost}
        />
        <Switch fallback={<CostPanel session={props.session} spending={spending.value()} />}>
          <Match when={spending.problem() || cache.problem()}>{(problem) => <ReadProblem problem={problem()} />}</Match>
          <Match when={panel() === "requests"}>
            <RequestsPanel session={props.session} stretch={stretch()} isRead={isRead.value() === true} />
          </Match>
          <Match when={panel() === "tools"}>
            <ToolsPanel session={props.session} stretch={stretch()} isRead={isRead} totals={tools.value() ?? []} />
          </Match>
          <Match when={panel() === "cache"}>
            <CachePanel session={props.session} details={cache.value()} />
          </Match>
        </Switch>
      </section>
    </>
  );
}
