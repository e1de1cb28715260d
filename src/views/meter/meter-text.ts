import type { Totals } from "../../basics/call.ts";
import { modelName } from "../../basics/models.ts";
import { projectNameOf } from "../../basics/project.ts";
import type { SessionFacts, SessionSummary } from "../../basics/session.ts";
import { isolated } from "../../basics/text.ts";
import type { Verdict } from "../../meter/context/verdict.ts";
import type { WindowSource } from "../../meter/context/window.ts";
import type { Reading } from "../../state/session.ts";
import { formatCount, formatEstimate, formatPercent, formatTokens, UNKNOWN } from "../../text/format.ts";

export const WINDOW_SOURCES: Record<WindowSource, string> = {
  probe: "measured by the status line",
  user: "set by you in Loadline",
  transcript: "inferred from the transcript",
  settings: "from Claude Code's settings.json",
  default: "assumed from the model's default",
};

export const modelNameOf = (session: SessionFacts): string =>
  modelName(session.lastRequest?.model ?? session.requestedModel);

/** `~46%` */
export function percentText({ context, window }: Reading): string {
  return context === null ? UNKNOWN : `${window.assumed ? "~" : ""}${formatPercent(context / window.tokens)}`;
}

export function ignoredOverrideText({ window: { ignoredOverride } }: Reading): string | null {
  if (!ignoredOverride) return null;
  const why = { outgrown: "this session has outgrown it", measured: "the status line measured another" };
  return `Your ${formatTokens(ignoredOverride.tokens)} window is ignored: ${why[ignoredOverride.because]}`;
}

export function waitingText(session: SessionFacts): string {
  return session.changedBy === "compaction"
    ? "Compacted: waiting for the next request"
    : "Waiting for the first request";
}

/** The attributes of an element with `role="meter"`. */
export function meterAttributes(
  session: SessionFacts,
  reading: Reading,
  verdict: Verdict,
): Record<string, string | number | undefined> {
  const { context, window } = reading;
  const spoken =
    context === null
      ? waitingText(session)
      : `${percentText(reading)}, ${formatCount(context)} of ${formatCount(window.tokens)} tokens. ${verdict.headline}`;
  return {
    "aria-valuemin": 0,
    "aria-valuemax": window.tokens,
    "aria-valuenow": context ?? undefined,
    "aria-valuetext": spoken,
  };
}

/** Output that was never reported in full is a lower bound. */
export const outputText = (totals: Totals): string =>
  `${totals.unfinishedRequests > 0 ? "≥" : ""}${formatTokens(totals.output)}`;

const HALF_A_CENT = 0.005;

/** What the client billed beyond the transcript's own requests, or "". */
export const unrecordedText = ({ unrecordedUsd }: SessionSummary): string =>
  unrecordedUsd < HALF_A_CENT ? "" : `+${formatEstimate(unrecordedUsd)} not in the transcript`;

/** `shop · main` */
export const projectAndBranchOf = ({ cwd, branch }: SessionFacts): string =>
  [projectNameOf(cwd), branch].filter(Boolean).map(isolated).join(" · ");
