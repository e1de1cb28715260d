import { max } from "d3-array";
import { createEffect, createMemo, createSignal, For, Index, type JSX, on, Show } from "solid-js";
import { modelName } from "../../../basics/models.ts";
import { modelAt, type RequestSeries, type SessionSummary } from "../../../basics/session.ts";
import { ZONES } from "../../../meter/context/zones.ts";
import type { RebuildRow } from "../../../session/cache-details.ts";
import type { Spender } from "../../../session/spending.ts";
import { createDetails } from "../../../state/details.ts";
import { createSteady } from "../../../state/reactive.ts";
import { changeQuery, navigate, route, sessionHref } from "../../../state/route.ts";
import { readingOf, scaleOf } from "../../../state/session.ts";
import { formatCount, formatGrowth, formatInstant } from "../../../text/format.ts";
import { Graph } from "../../charts/graph.tsx";
import { contextLayer, type Layer, type Scale } from "../../charts/plot.ts";
import type { Interval } from "../../charts/time-axis.ts";
import { type Frame, TimeChart } from "../../charts/time-chart.tsx";
import { Gestures } from "./gestures.tsx";
import { growthIn, LAYER_NAMES, type LayerId, LAYERS } from "./layers.ts";
import {
  type Box,
  briefNameOf,
  causeText,
  LABEL,
  placeSpikes,
  type Spike,
  compactionMarks,
  type Mark,
  placeMarks,
  promptMarks,
  rebuildMarks,
  spikesIn,
  subagentMarks,
} from "./marks.ts";
import type { Viewport } from "./viewport.ts";

/** In pixels. */
const GUTTER = 72;
const HEIGHTS = { context: 190, layer: 44 };

type OnHover = (mark: Mark | null) => void;

function MarkTrack(props: { frame: Frame; name: string; noun: string; marks: Mark[]; onHover: OnHover }): JSX.Element {
  const { x, axis, left, right } = props.frame;
  const placed = createMemo(() =>
    placeMarks(props.marks, props.noun, (at) => x()(axis().positionOf(at)), [left, right()]),
  );
  // Once it is there it stays, so that selecting a stretch moves nothing.
  const isShown = createMemo((was) => was || props.marks.length > 0 || props.noun === "prompt");
  return (
    <Show when={isShown()}>
      <div class="track mark-track" data-noun={props.noun}>
        <span class="track-name">{props.name}</span>
        <Index each={placed()}>
          {(mark) => (
            <div
              class="mark"
              classList={{ wide: mark().textLeft === mark().left, before: mark().textLeft < mark().left }}
              style={{
                left: `${mark().left}px`,
                width: `${mark().right - mark().left - 1}px`,
                "--room": `${mark().room}px`,
              }}
              onPointerEnter={() => props.onHover(mark())}
              onPointerLeave={() => props.onHover(null)}
            >
              <bdi>{mark().text}</bdi>
            </div>
          )}
        </Index>
      </div>
    </Show>
  );
}

function SpikeLabels(props: { frame: Frame; y: Scale; layer: Layer; spikes: Spike[]; onHover: OnHover }): JSX.Element {
  const { x, axis, left, right } = props.frame;
  const pointOf = (index: number): Interval => [x()(axis().positions[index]!), props.y(props.layer.steps![index]!)];
  const isFree = (box: Box): boolean => {
    const [end, bottom] = [box.left + box.width, box.top + LABEL.height];
    const [first, last] = [box.left, end].map((pixel) => axis().requestsIn([0, x().invert(pixel)])[1]);
    const under = props.layer.steps!.subarray(first, last! + 1);
    const [floor, ceiling] = [props.y.invert(bottom - 2), props.y.invert(box.top + 2)];
    const missesLine = under.every((size) => size <= floor) || under.every((size) => size >= ceiling);
    return box.left >= left && end <= right() && bottom <= HEIGHTS.context && missesLine;
  };
  const hover = ({ cause }: Spike): void =>
    props.onHover({
      from: 0,
      to: 0,
      label: causeText(cause),
      note: "",
      usd: null,
      link: { growth: `${cause.request}` },
    });
  return (
    <Index each={placeSpikes(props.spikes, pointOf, isFree, right() - left)}>
      {(spike) => (
        <div
          class="spike"
          classList={{ after: spike().box.left > spike().x }}
          style={{ left: `${spike().x}px`, top: `${spike().y}px`, "--room": `${spike().box.width}px` }}
          onPointerEnter={() => hover(spike())}
          onPointerLeave={() => props.onHover(null)}
        >
          <span>
            <strong>{formatGrowth(spike().cause.growth)}</strong> <bdi>{briefNameOf(spike().cause)}</bdi>
            {spike().cause.others > 0 && ` and ${spike().cause.others} more`}
          </span>
        </div>
      )}
    </Index>
  );
}

export function Tracks(props: {
  session: SessionSummary;
  series: RequestSeries;
  viewport: Viewport;
  layers: LayerId[];
  spenders: Spender[];
  rebuilds: RebuildRow[];
}): JSX.Element {
  const { axis, span, selected, select } = props.viewport;
  const [cursor, setCursor] = createSignal<number | null>(null);
  const [hovered, setHovered] = createSignal<Mark | null>(null);
  const focused = createMemo(() => Math.min(cursor() ?? selected()?.[1] ?? Infinity, props.series.length - 1));
  const asked = createMemo(() => route().query.get("request"));
  createEffect(
    on(asked, (key) => props.series.key.includes(Number(key)) && setCursor(props.series.key.indexOf(Number(key)))),
  );
  const moveCursor = (index: number | null, by: string): void => {
    setCursor(index);
    if (by !== "keyboard" || index === null) return;
    setHovered(null);
    const [first, last] = selected() ?? [0, Infinity];
    const beyond = Math.min(0, index - first) + Math.max(0, index - last);
    if (beyond !== 0) select([first + beyond, last + beyond], "step");
  };

  const scale = createSteady(() => scaleOf(props.session));
  const thresholds = createSteady(() => readingOf(props.session).marks);
  const context = createMemo((): Layer => ({
    ...contextLayer(props.series, thresholds()),
    zones: props.layers.includes("mi") ? ZONES.map(({ name }, at) => ({ name, from: scale().starts[at]! })) : [],
  }));
  const layers = createMemo(() =>
    props.layers.map((id): Layer => ({ name: LAYER_NAMES[id], ...LAYERS[id](props.series, scale()) })),
  );
  const candidates = createMemo(() => {
    const [first, last] = selected() ?? [0, props.series.length - 1];
    return spikesIn(growthIn(props.series), [first, last], max(props.series.context.subarray(first, last + 1)) ?? 0);
  });
  const causesOf = (indices: () => number[]): (() => Spike[]) => {
    const query = () => ({ requests: indices().map((index) => props.series.key[index]!), cwd: props.session.cwd });
    const causes = createDetails(() => props.session, "growthCauses", query);
    return () =>
      indices().flatMap((index) => {
        const cause = causes.value()?.find(({ request }) => request === props.series.key[index]);
        return cause ? { index, cause } : [];
      });
  };
  const [spikes, atCursor] = [causesOf(candidates), causesOf(() => (cursor() === null ? [] : [focused()]))];
  const linesAt = (index: number): string[] => [
    ...atCursor().map(({ cause }) => causeText(cause)),
    ...layers().map(({ name, textAt }) => `${name} ${textAt(index)}`),
    `${formatInstant(props.series.at[index]!)} · ${modelName(modelAt(props.series, index))}`,
  ];
  const tip = (): string[] =>
    hovered() ? [hovered()!.label, hovered()!.note] : [`${context().textAt(focused())} tokens`, ...linesAt(focused())];

  const open = (by: string): void => {
    const mark = by === "keyboard" ? null : hovered();
    if (mark && !mark.link) return props.viewport.selectTimes(mark.from, mark.to + 1);
    // A finger can't hover, so its tap on a graph only moves the cursor.
    if (!mark && by === "touch") return;
    const request = mark?.link?.growth ?? String(props.series.key[focused()]);
    changeQuery({ request });
    const { id, transcriptGone } = props.session;
    if (transcriptGone) navigate(sessionHref(id, "requests", Object.fromEntries(route().query)));
    else navigate(sessionHref(id, "transcript", mark?.link ?? { growth: request }));
  };
  const prompts = createMemo(() => promptMarks(props.spenders));
  const tracks = [
    { name: "Prompts", noun: "prompt", marks: prompts },
    { name: "Subagents", noun: "subagent", marks: createMemo(() => subagentMarks(props.spenders)) },
    { name: "Rebuilds", noun: "rebuild", marks: createMemo(() => rebuildMarks(props.rebuilds)) },
    { name: "Compacted", noun: "compaction", marks: () => compactionMarks(props.session.compactions, props.series) },
  ];

  return (
    <TimeChart
      label="Timeline"
      series={props.series}
      axis={axis()}
      span={span()}
      gutter={GUTTER}
      cursor={cursor()}
      onCursor={moveCursor}
      describe={(index) =>
        `Request ${formatCount(index + 1)}: ${[`${context().textAt(index)} tokens`, ...linesAt(index)].join(". ")}`
      }
      tip={<Index each={tip()}>{(line) => <p>{line()}</p>}</Index>}
    >
      {(frame) => (
        <>
          <Graph frame={frame} layer={context()} height={HEIGHTS.context} headroom={LABEL.height + 2}>
            {(y) => <SpikeLabels frame={frame} y={y()} layer={context()} spikes={spikes()} onHover={setHovered} />}
          </Graph>
          <For each={tracks.slice(props.session.transcriptGone ? 1 : 0)}>
            {(track) => (
              <MarkTrack frame={frame} name={track.name} noun={track.noun} marks={track.marks()} onHover={setHovered} />
            )}
          </For>
          <Index each={layers()}>
            {(layer) => <Graph frame={frame} layer={layer()} height={HEIGHTS.layer} headroom={5} />}
          </Index>
          <Gestures frame={frame} viewport={props.viewport} cursor={cursor()} onOpen={open} />
        </>
      )}
    </TimeChart>
  );
}
