import { max, range, sum } from "d3-array";
import { scaleLinear } from "d3-scale";
import { createMemo, Index, type JSX, Show } from "solid-js";
import { createWidth, ValueGrid } from "../parts.tsx";
import { CursorFrame, type Mark } from "./cursor.tsx";
import { createPages } from "./pages.tsx";

const HEIGHT = 160;
const MARGIN = { top: 8, bottom: 20, left: 44 };
const BOTTOM = HEIGHT - MARGIN.bottom;
const [NARROWEST_STEP, WIDEST_BAR, TICK_ROOM] = [5, 56, 88];

export interface Bar {
  tick: string;
  /** From the bottom up, one for each colour. */
  values: number[];
}

export function StackedBars(props: {
  label: string;
  count: number;
  barAt(index: number): Bar;
  markAt(index: number): Mark;
  colors: string[];
  formatAxis(value: number): string;
}): JSX.Element {
  const [width, measure] = createWidth();
  const room = (): number => width() - MARGIN.left;
  const pages = createPages(
    () => props.count,
    () => room() / NARROWEST_STEP,
  );
  const bars = createMemo(() => range(pages.first(), pages.end()).map((index) => props.barAt(index)));
  const step = createMemo(() => room() / bars().length);
  const barWidth = createMemo(() => Math.min(WIDEST_BAR, step() * 0.78));
  const xOf = (index: number): number => MARGIN.left + (index + 0.5) * step();
  const y = createMemo(() =>
    scaleLinear([0, max(bars(), ({ values }) => sum(values)) || 1], [BOTTOM, MARGIN.top]).nice(4),
  );
  const ticked = createMemo(() => {
    const every = Math.ceil(TICK_ROOM / step());
    return range(Math.floor(every / 2), bars().length, every).filter(
      (index) => every === 1 || xOf(index) < width() - TICK_ROOM / 3,
    );
  });
  const pathOf = (part: number): string =>
    bars()
      .map(({ values }, index) => {
        if (!values[part]) return "";
        const below = sum(values.slice(0, part));
        return `M${xOf(index) - barWidth() / 2},${y()(below)}h${barWidth()}V${y()(below + values[part])}h${-barWidth()}z`;
      })
      .join("");

  return (
    <div>
      <CursorFrame
        label={props.label}
        ref={measure}
        width={width()}
        height={HEIGHT}
        count={bars().length}
        steps={[1, -1]}
        markAt={(index) => props.markAt(pages.first() + index)}
        indexAt={(x) => (x < MARGIN.left ? null : Math.floor((x - MARGIN.left) / step()))}
        xOf={xOf}
      >
        {(cursor) => (
          <>
            <Show when={cursor() !== null}>
              <rect class="history-band" x={xOf(cursor()!) - step() / 2} width={step()} height={BOTTOM} />
            </Show>
            <ValueGrid values={y().ticks(4)} y={y()} left={MARGIN.left} right={width()} format={props.formatAxis} />
            <Index each={props.colors}>
              {(color, part) => <path class="history-bar" d={pathOf(part)} fill={color()} />}
            </Index>
            <Index each={ticked()}>
              {(index) => (
                <text x={xOf(index())} y={HEIGHT - 4} text-anchor="middle">
                  {bars()[index()]?.tick}
                </text>
              )}
            </Index>
          </>
        )}
      </CursorFrame>
      <pages.Buttons />
    </div>
  );
}
