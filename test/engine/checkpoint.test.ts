import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, describe, expect, it, onTestFinished, vi } from "vitest";
import { fileStore } from "../../helper/engine/file-store.ts";
import { Engine } from "../../src/engine/engine.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { SessionCosting } from "../../src/history/rollup/costing.ts";
import { HistoryIndex } from "../../src/history/rollup/history-index.ts";
import { DEFAULT_SETTINGS } from "../../src/settings/table.ts";
import { billOf, caughtUp, indexed, readInto, storedBill } from "../support/engine.ts";
import { MemorySource } from "../support/memory-source.ts";
import { forAllAsync } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { filesOf, Transcript } from "../support/transcript.ts";

const MANY = 5000;
const ONES = { input: 1, cacheWrite5m: 1, cacheWrite1h: 1, cacheRead: 1, output: 1 };
const STEPS = ["grow", "fork", "copy", "price", "threshold", "zone", "forget"];
const long = new Transcript({ id: "long" });
for (let count = 0; count < MANY; count += 1) long.reply("", { input: 1 + count });

function largeFolder() {
  const session = new Transcript({ id: "small" }).prompt("A private title").reply("One", { input: 70_000 });
  const source = new MemorySource({ [long.path]: long.text, ...filesOf(session, session.fork("fork")) });
  const grow = () => source.append(session.path, session.reply("More", { input: 80_000 }).takeNew());
  return { session, source, grow, store: new MemoryStore() };
}

/** What `loadline report` does. */
async function report(source, store, { prices = {}, settings = DEFAULT_SETTINGS } = {}) {
  const engine = new Engine(store);
  engine.setPrices(prices);
  engine.addFolder("home", source, { keepWatching: false });
  await engine.read();
  const index = new HistoryIndex(engine);
  const { rollups } = await index.snapshot(settings);
  index.keepSums();
  await engine.settled();
  engine.stop();
  const cellsOf = ({ slices }) =>
    slices.map(({ place, cells }) => [place, cells.map(({ slot, sums }) => [slot, sums])]);
  return Object.fromEntries(rollups.map((one) => [one.session.id, [one.lastSlot, cellsOf(one)]]));
}

const checkpointsIn = (store) => [...store.entries.values()].flatMap(({ checkpoint }) => checkpoint ?? []);

async function withoutCheckpoints(store) {
  const copy = new MemoryStore();
  for (const [key, entry] of await store.load()) await copy.put(key, { ...entry, checkpoint: undefined });
  return copy;
}

describe("a checkpoint", () => {
  afterEach(() => vi.unstubAllEnvs());

  it("spares the next report all but the sessions that changed", async () => {
    const { source, grow, store } = largeFolder();
    await report(source, store);
    expect([store.entries.size, checkpointsIn(store).length]).toEqual([1, 1]);
    grow();
    const costing = vi.spyOn(SessionCosting.prototype, "add");
    onTestFinished(() => costing.mockRestore());
    await report(source, store);
    expect(costing).toHaveBeenCalledTimes(2);
  });

  it("knows its calls again in a later fork, also once as many new ones have come", async () => {
    const { session, source, store } = largeFolder();
    await report(source, store);
    const later = new Transcript({ id: "later" });
    for (let count = 0; count < MANY; count += 1) later.reply("", { input: MANY + count });
    for (const added of [session.fork("second"), later, long.fork("third")]) {
      source.write(added.path, added.text);
      expect(billOf(await indexed(source, store))).toEqual(billOf(await indexed(source)));
    }
  });

  it("changes no sum, whatever happens after it", () =>
    forAllAsync({ numRuns: 3 }, fc.shuffledSubarray(STEPS, { minLength: STEPS.length }), async (steps) => {
      const { session, source, grow, store } = largeFolder();
      const options = {};
      vi.stubEnv("TZ", "UTC");
      await report(source, store);
      for (const step of steps) {
        if (step === "grow") grow();
        if (step === "fork") source.write(session.path.replace("small", "later"), session.fork("later").text);
        // It comes first by name, and so takes the calls over.
        if (step === "copy") source.write(session.path.replace("small", "a"), session.text.replaceAll("small", "a"));
        if (step === "price") options.prices = { [session.model]: ONES };
        if (step === "threshold") options.settings = { ...DEFAULT_SETTINGS, warnTokens: 2000 };
        if (step === "zone") vi.stubEnv("TZ", "Asia/Kathmandu");
        if (step === "forget") await (await indexed(source, store)).forget(["small"]);
        const afresh = await report(source, await withoutCheckpoints(store), options);
        expect(await report(source, store, options)).toEqual(afresh);
        expect(checkpointsIn(store)).toHaveLength(1);
      }
    }));

  it("keeps nothing of a forgotten session, even when a tab that hasn't heard writes it", async () => {
    const { source, store } = largeFolder();
    const deaf = new Engine(store);
    await store.put("first", { ...(await indexed(source)).ledger.toSegment(), isClosed: true });
    await deaf.load();
    const { put } = store;
    store.put = async (key, value) => {
      store.put = put;
      await new Engine(store).forget(["small", "fork"]);
      return store.put(key, value);
    };
    await deaf.settled();
    expect(store.put).toBe(put);
    expect(JSON.stringify([...store.entries])).not.toMatch(/private|small/);
    expect((await storedBill(store)).requests).toBe(MANY);
  });

  it("leaves an entry that another tab has added to", async () => {
    const { session, source, grow, store } = largeFolder();
    const alone = new MemorySource(filesOf(session));
    const [other, writer] = [await indexed(alone, store), new Engine(store)];
    await writer.load();
    alone.append(session.path, session.reply("Only here", { input: 9 }).takeNew());
    await caughtUp(other);
    grow();
    source.remove(session.path);
    await readInto(writer, source);
    expect(checkpointsIn(store)).toHaveLength(1);
    expect((await storedBill(store)).requests).toBe(MANY + 2);
  });

  it("is not used by another build", async () => {
    const { source, store } = largeFolder();
    const right = await report(source, store);
    const [checkpoint] = checkpointsIn(store);
    Object.assign(checkpoint, { build: "another", copies: [] });
    expect(await report(source, store)).toEqual(right);
    expect(checkpointsIn(store)).toMatchObject([{ copies: [expect.anything()] }]);
  });

  it("is found damaged on disk by any changed byte", async () => {
    const folder = scratchFolder();
    const { source } = largeFolder();
    const right = billOf(await indexed(source, fileStore(folder)));
    const path = join(folder, readdirSync(folder)[0]);
    const bytes = readFileSync(path);
    bytes[bytes.length >> 1] ^= 1;
    writeFileSync(path, bytes);
    const engine = await indexed(source, fileStore(folder));
    expect([engine.status().damagedSegments, billOf(engine)]).toEqual([1, right]);
  });
});
