// The one judgement of a session's context. Every screen, notification and command words it from here.
import type { EpochMs, Tokens } from "../../basics/units.ts";
import type { SettingsIn } from "../../settings/table.ts";
import { formatPercent, formatTokens } from "../../text/format.ts";
import { type NoPayoff, type Payoff, payoffText, wouldNotPay } from "../payoff.ts";
import { type Level, levelMarks, levelOf, rankOf } from "./level.ts";
import type { ContextWindow } from "./window.ts";

export interface Verdict {
  level: Level;
  /** The figure that reached its threshold first, which alone takes the level's colour. */
  crossed: "tokens" | "percent" | null;
  /** False past a threshold too, where a fresh session would be about as heavy. */
  urgesHandoff: boolean;
  /** `Hand off at the next break` */
  headline: string;
  /** `182k tokens is past your 150k warning.` */
  reason: string;
  /** `Past your 150k warning.`, for beside the figure. */
  briefReason: string;
  /** `A handoff pays off in ~9 requests.`, or "" where there is nothing to say. */
  detail: string;
}

export interface VerdictSubject {
  context: Tokens | null;
  window: Pick<ContextWindow, "tokens" | "assumed">;
}

export function verdictOf(
  { context, window }: VerdictSubject,
  thresholds: SettingsIn<"thresholds">,
  payoff: Payoff | NoPayoff = "no fresh size",
): Verdict {
  const marks = levelMarks(window.tokens, thresholds);
  const level = levelOf(context, marks);
  if (context === null || level === "ok") {
    const [headline, reason] =
      context === null
        ? ["Not measured", "The next request measures the context."]
        : ["Room to work", `${formatTokens(marks.warn - context)} to go to your warning.`];
    return { level, crossed: null, urgesHandoff: false, headline, reason, briefReason: reason, detail: "" };
  }

  const crossed = marks[level] === thresholds[`${level}Tokens`] ? "tokens" : "percent";
  const share = `${window.assumed ? "~" : ""}${formatPercent(context / window.tokens)}`;
  const [figure, mark] =
    crossed === "tokens"
      ? [`${formatTokens(context)} tokens`, formatTokens(marks[level])]
      : [`${share} of the window`, `${thresholds[`${level}Percent`]}%`];
  const threshold = `your ${mark} ${level === "warn" ? "warning" : "critical level"}.`;
  const past = { level, crossed, reason: `${figure} is past ${threshold}`, briefReason: `Past ${threshold}` } as const;
  if (wouldNotPay(payoff)) {
    const detail = "A fresh session would start about as heavy, so trim what it loads.";
    return { ...past, urgesHandoff: false, headline: "Heavy from the start", detail };
  }
  const headline = level === "warn" ? "Hand off at the next break" : "Hand off now";
  return { ...past, urgesHandoff: true, headline, detail: payoffText(payoff) };
}

/** The user's snooze or mute of one session's advice. */
export interface AdviceAnswer {
  /** The level that was snoozed. A higher one speaks at once. */
  level: Level;
  /** The session's count of compactions then. After another, the levels start over. */
  compactions: number;
  /** When the snooze ends. */
  until: EpochMs | null;
  muted: boolean;
  at: EpochMs;
}

/** When the snooze of this level ends or ended, or 0 if there is none. */
export const snoozeEndOf = (level: Level, compactions: number, answer: AdviceAnswer | undefined): EpochMs =>
  answer && compactions <= answer.compactions && rankOf(level) <= rankOf(answer.level) ? (answer.until ?? 0) : 0;
