import { For, type JSX, Show } from "solid-js";
import { cacheWriteOf } from "../../basics/call.ts";
import type { LastRequest, SessionSummary } from "../../basics/session.ts";
import type { Tokens } from "../../basics/units.ts";
import type { KnownWindow } from "../../meter/context/window.ts";
import type { Reading } from "../../state/session.ts";
import { prices } from "../../state/settings.ts";
import { formatCount, formatEstimate, formatKnownCost, formatTokens, UNKNOWN } from "../../text/format.ts";
import { Headings } from "../ui/card.tsx";
import { Mark } from "./gauge.tsx";
import { unrecordedText, WINDOW_SOURCES } from "./meter-text.ts";

const KINDS = [
  ["input", "Fresh input"],
  ["cacheWrite", "Cache write"],
  ["cacheRead", "Cache read"],
  ["output", "Output"],
] as const;

const count = (tokens: number | undefined): string => (tokens === undefined ? UNKNOWN : formatCount(tokens));
const described = (window: KnownWindow): string => `${formatCount(window.tokens)}, ${WINDOW_SOURCES[window.source]}.`;

export function MeterDetails(props: { session: SessionSummary; reading: Reading }): JSX.Element {
  const last = (): (LastRequest & { cacheWrite: Tokens }) | null =>
    props.session.lastRequest && { ...props.session.lastRequest, cacheWrite: cacheWriteOf(props.session.lastRequest) };
  const lastCost = (): string => {
    const request = last();
    return request ? formatEstimate(prices().costOfUsage(request, request)) : UNKNOWN;
  };
  return (
    <>
      <p class="meter-legend muted small">
        <span>
          <Mark size={14} /> Warn {formatTokens(props.reading.marks.warn)}
        </span>
        <span>
          <i /> Critical {formatTokens(props.reading.marks.critical)}
        </span>
        <Show when={props.reading.window.compactsAt}>
          {(at) => (
            <span>
              <i class="dotted" /> Auto-compact ~{formatTokens(at())}
            </span>
          )}
        </Show>
      </p>
      <table class="table">
        <Headings name="Tokens" figures={["Last request", "Session"]} />
        <tbody>
          <For each={KINDS}>
            {([kind, label]) => (
              <tr>
                <th scope="row">{label}</th>
                <td class="number">{count(last()?.[kind])}</td>
                <td class="number">
                  {kind === "output" && props.session.totals?.unfinishedRequests ? "≥" : ""}
                  {count(props.session.totals?.[kind])}
                </td>
              </tr>
            )}
          </For>
        </tbody>
        <tfoot>
          <tr>
            <th scope="row">Cost</th>
            <td class="number">{lastCost()}</td>
            <td class="number">{formatKnownCost(props.session.totals)}</td>
          </tr>
        </tfoot>
      </table>
      <Show when={unrecordedText(props.session)}>
        {(text) => <p class="small">{text()}: web searches, /btw, /recap, prompt suggestions and the title.</p>}
      </Show>
      <p class="small">
        <strong>Model window:</strong> {described(props.reading.window.model)}
      </p>
      <p class="small">
        <strong>Auto-compact window:</strong>{" "}
        <Show when={props.reading.window.autoCompact} fallback="none, so the percentage is of the model's window.">
          {(window) => `${described(window())} The percentage is of this one, as in Claude Code.`}
        </Show>
      </p>
    </>
  );
}
