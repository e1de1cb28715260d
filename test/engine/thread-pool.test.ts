import { setImmediate } from "node:timers/promises";
import { expect, it } from "vitest";
import { threadPool } from "../../src/engine/thread-pool.ts";
import { MIB } from "../../src/model/units.ts";

/** A pool whose threads answer when told to. */
function poolOf(threads) {
  const [runs, deaths] = [[], []];
  const scan = (names) => new Promise((resolve) => runs.push({ names, answer: () => resolve(names) }));
  const pool = threadPool({ threads, start: (onDeath) => deaths.push(onDeath) && { scan, end() {} } });
  const ask = (name, size = 1, cursor = undefined) => pool.scan({ portable: name, size }, { cursor });
  return { pool, ask, runs, deaths };
}

it("scans small files in runs and a large one alone, and gives each its own result", async () => {
  const { pool, ask, runs } = poolOf(2);
  const results = Promise.all([ask("a"), ask("b"), ask("huge", 900 * MIB), ask("c")]);
  await setImmediate();
  expect(runs.map(({ names }) => names)).toEqual([["a", "b"], ["huge"], ["c"]]);
  for (const { answer } of runs.toReversed()) answer();
  expect(await results).toEqual(["a", "b", "huge", "c"]);
  pool.end();
});

it("lets an append pass long reads", async () => {
  const { pool, ask, runs } = poolOf(1);
  const long = Promise.allSettled(["a", "b", "c"].map((name) => ask(name, 900 * MIB)));
  await setImmediate();
  const append = ask("live", 1, { offset: 5 });
  await setImmediate();
  expect(runs.map(({ names }) => names)).toEqual([["a"], ["b"], ["live"]]);
  runs[2].answer();
  expect(await append).toBe("live");

  pool.end();
  expect((await long).map(({ status }) => status)).toEqual(["rejected", "rejected", "rejected"]);
});

it("fails the scans of a thread that dies, and gives those that waited to a new one", async () => {
  const { pool, ask, runs, deaths } = poolOf(1);
  const results = Promise.allSettled(["a", "b", "c"].map((name) => ask(name, 900 * MIB)));
  await setImmediate();
  deaths[0]();
  runs.at(-1).answer();
  expect((await results).map(({ value, reason }) => value ?? reason.message)).toEqual([
    "The reader stopped unexpectedly.",
    "The reader stopped unexpectedly.",
    "c",
  ]);
  pool.end();
});
