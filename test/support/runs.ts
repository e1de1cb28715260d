import fc from "fast-check";

/** Options for a property that needs this many times the usual runs, so that `RUNS` still varies it. */
export const moreRuns = (times) => ({ numRuns: times * fc.readConfigureGlobal().numRuns });
