// The settings that the status line shares with the page. They are plain data, since it starts without a schema library.

export type Range = readonly [min: number, max: number];

export const TOKENS_RANGE: Range = [1000, 10_000_000];
export const PERCENT_RANGE: Range = [1, 100];
export const WINDOW_RANGE: Range = [10_000, 10_000_000];

export const DEFAULT_THRESHOLDS = {
  warnTokens: 150_000,
  warnPercent: 60,
  criticalTokens: 300_000,
  criticalPercent: 80,
};

export const NO_WINDOW_OVERRIDES = { windowForAll: null, windowByModel: {}, windowBySession: {} };
