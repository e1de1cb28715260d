import { setImmediate } from "node:timers/promises";
import { expect, it, onTestFinished, vi } from "vitest";
import { MIB } from "../../src/basics/units.ts";
import { Engine } from "../../src/engine/engine.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { scanInTurn } from "../../src/engine/scan-file.ts";
import { threadPool } from "../../src/engine/thread-pool.ts";
import { billOf } from "../support/engine.ts";
import { MemorySource } from "../support/memory-source.ts";
import { filesOf, Transcript } from "../support/transcript.ts";

/** A pool whose threads answer when told to. */
function poolOf(threads, more = {}) {
  const [runs, deaths] = [[], []];
  const scan = (names) => new Promise((resolve) => runs.push({ names, answer: () => resolve(names) }));
  const pool = threadPool({ threads, ...more, start: (onDeath) => deaths.push(onDeath) && { api: scan, end() {} } });
  const ask = (name, size = 1, cursor = undefined) => pool.scan({ portable: name, size }, { cursor }, true);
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

it("gives a thread more runs ahead than the calling thread, if told to", async () => {
  const here = vi.fn(() => new Promise(() => undefined));
  const { pool, ask, runs } = poolOf(1, { here, mostRuns: { thread: 4, here: 1 } });
  void Promise.allSettled([..."abcdefg"].map((name) => ask(name, 900 * MIB)));
  await setImmediate();
  expect([runs.length, here.mock.calls.length]).toEqual([4, 1]);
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
  await setImmediate();
  runs.at(-1).answer();
  expect((await results).map(({ value, reason }) => value ?? reason.message)).toEqual([
    "The reader stopped unexpectedly.",
    "The reader stopped unexpectedly.",
    "c",
  ]);
  pool.end();
});

it("starts no thread for a scan that is retried after the end", async () => {
  const { pool, ask, deaths } = poolOf(1);
  pool.end();
  const late = ask("a").catch(({ message }) => message);
  await setImmediate();
  expect(deaths).toEqual([]);
  expect(await late).toBe("The reader stopped unexpectedly.");
});

const sessionsOf = (count) => Array.from({ length: count }, (_, id) => new Transcript({ id: `s${id}` }).reply("Done"));

/** An engine whose pool is given each file's snapshot, with its path. */
function engineOn(source, options, keepWatching = false) {
  const open = source.open.bind(source);
  source.open = async (path) => {
    const file = await open(path);
    return file && { ...file, portable: { ...file, path } };
  };
  const pool = threadPool(options);
  const engine = new Engine(new MemoryStore(), pool);
  engine.addFolder("home", source, { keepWatching });
  onTestFinished(() => void (engine.stop(), pool.end()));
  return engine;
}

it("blames only the file that fails its run", async () => {
  const sessions = sessionsOf(20);
  const here = async (files, jobs) => {
    if (files.some(({ path }) => path === sessions[7].path)) throw new Error("Out of memory.");
    return scanInTurn(files, jobs);
  };
  const engine = engineOn(new MemorySource(filesOf(...sessions)), { threads: 0, here });
  await engine.settled();
  expect([billOf(engine).requests, engine.status().folders.home.filesFailed]).toEqual([19, 1]);
});

it.each([
  ["die as they start", (onDeath) => (queueMicrotask(onDeath), { api: () => new Promise(() => {}), end() {} })],
  [
    "can't be started",
    () => {
      throw new Error("No threads.");
    },
  ],
])("reads everything in its own thread if others %s", async (_, start) => {
  const here = (files, jobs) => setImmediate().then(() => scanInTurn(files, jobs));
  const engine = engineOn(new MemorySource(filesOf(...sessionsOf(200))), { threads: 1, here, start });
  await engine.settled();
  expect(billOf(engine).requests).toBe(200);
});

it("reads a session that begins during a long first read, without waiting for that", async () => {
  const source = new MemorySource();
  for (const { path, text } of sessionsOf(100)) source.write(path, text, 1);
  const fresh = new Transcript({ id: "fresh" }).reply("Hello");
  const here = vi.fn((files, jobs) => (files[0].path === fresh.path ? scanInTurn(files, jobs) : new Promise(() => {})));
  const engine = engineOn(source, { threads: 0, here }, true);
  await expect.poll(() => here.mock.calls).toHaveLength(2);
  source.write(fresh.path, fresh.text);
  await expect.poll(() => billOf(engine).requests).toBe(1);
});
