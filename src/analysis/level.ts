import type { Tokens } from "../model/units.ts";
import type { Thresholds } from "../settings/fields.ts";

export const LEVELS = ["ok", "warn", "critical"] as const;
export type Level = (typeof LEVELS)[number];

/** The context sizes at which the two levels begin. */
export interface LevelMarks {
  warn: Tokens;
  critical: Tokens;
}

export const rankOf = (level: Level): number => LEVELS.indexOf(level);

/** Each level begins at its token count or its share of the window, whichever comes first. */
export function levelMarks(window: Tokens, thresholds: Thresholds): LevelMarks {
  return {
    warn: Math.min(thresholds.warnTokens, Math.ceil((window * thresholds.warnPercent) / 100)),
    critical: Math.min(thresholds.criticalTokens, Math.ceil((window * thresholds.criticalPercent) / 100)),
  };
}

export function levelOf(context: Tokens | null, marks: LevelMarks): Level {
  if (context === null || context < marks.warn) return "ok";
  return context < marks.critical ? "warn" : "critical";
}

/** What to do about a session that is past a threshold. */
export const adviceAt = (level: Level): string =>
  level === "critical" ? "Time to start afresh" : "Hand off at the next break";
