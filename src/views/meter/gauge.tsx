import { createUniqueId, type JSX, Show } from "solid-js";
import type { Tokens } from "../../basics/units.ts";
import type { Reading } from "../../state/session.ts";
import "./gauge.css";

const [DECK, KEEL] = [4, 100];
const HULL = `M8 ${DECK}H88V58C88 84 70 96 48 ${KEEL}C26 96 8 84 8 58Z`;

const shareOf = (tokens: Tokens | null, { window }: Reading): number => Math.min(1, (tokens ?? 0) / window.tokens);

/** A hull seen from the bow. The water is the context, and the load line is the warning threshold. */
export function Gauge(props: { reading: Reading }): JSX.Element {
  const clip = createUniqueId();
  const y = (tokens: Tokens | null): number => KEEL - shareOf(tokens, props.reading) * (KEEL - DECK);
  return (
    <svg class="gauge" viewBox="0 0 96 104" aria-hidden="true">
      <clipPath id={clip}>
        <path d={HULL} />
      </clipPath>
      <g clip-path={`url(#${clip})`}>
        <rect class="gauge-air" width="96" height="104" />
        <rect class="gauge-water" width="96" height="104" y={y(props.reading.context)} />
        <path class="gauge-critical" d={`M0 ${y(props.reading.marks.critical)}H96`} />
        <Show when={props.reading.window.compactsAt}>
          {(at) => <path class="gauge-compact" d={`M0 ${y(at())}H96`} />}
        </Show>
      </g>
      <path class="gauge-hull" d={HULL} />
      <g class="gauge-mark" transform={`translate(48 ${y(props.reading.marks.warn)})`}>
        <circle r="9" />
        <path d="M-17 0H17" />
      </g>
    </svg>
  );
}

/** Where the thresholds stand on every bar, so that sessions with different windows can be compared. */
const [WARN_AT, CRITICAL_AT] = [60, 80];

/** The context against its thresholds, for lists. */
export function GaugeBar(props: { reading: Reading }): JSX.Element {
  const filled = (): number => {
    const { context, marks, window } = props.reading;
    const part = (from: Tokens, to: Tokens): number =>
      Math.min(1, Math.max(0, ((context ?? 0) - from) / Math.max(1, to - from)));
    return (
      WARN_AT * part(0, marks.warn) +
      (CRITICAL_AT - WARN_AT) * part(marks.warn, marks.critical) +
      (100 - CRITICAL_AT) * part(marks.critical, window.tokens)
    );
  };
  return (
    <span class="gauge-bar">
      <span class="gauge-bar-water" style={{ width: `${filled()}%` }} />
      <span class="gauge-bar-mark" style={{ left: `${WARN_AT}%` }} />
      <span class="gauge-bar-mark" style={{ left: `${CRITICAL_AT}%` }} />
    </span>
  );
}

/** The load line: a ring with a bar through it. */
export function Mark(props: { size: number }): JSX.Element {
  return (
    <svg
      width={props.size}
      height={props.size}
      viewBox="0 0 24 24"
      fill="none"
      stroke="currentColor"
      stroke-width="2.4"
      aria-hidden="true"
    >
      <circle cx="12" cy="12" r="7" />
      <path d="M1 12h22" />
    </svg>
  );
}
