import fc from "fast-check";

// Seeded, so that a run can be repeated. Set SEED to explore.
fc.configureGlobal({ seed: Number(process.env.SEED ?? 20_270_102), numRuns: Number(process.env.RUNS ?? 100) });
