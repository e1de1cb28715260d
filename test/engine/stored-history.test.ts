import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { fileStore } from "../../helper/engine/file-store.ts";
import { Engine } from "../../src/engine/engine.ts";
import { HISTORY_VERSION } from "../../src/engine/ledger/segment.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { billOf, caughtUp, indexed, readInto, storedBill } from "../support/engine.ts";
import { MemorySource } from "../support/memory-source.ts";
import { forAllAsync } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { filesOf, Transcript } from "../support/transcript.ts";

function oneSession() {
  const session = new Transcript().prompt("A private title").reply("One", { input: 1000 });
  const source = new MemorySource(filesOf(session));
  let requests = 1;
  const grow = () => source.append(session.path, session.reply("More", { input: 1000 + (requests += 1) }).takeNew());
  return { session, source, grow, store: new MemoryStore(), requests: () => requests };
}

/** A view of `store` that stops after some steps, as a killed process does. */
function dyingAfter(steps, store) {
  const step = () => {
    if ((steps -= 1) < 0) throw new Error("Killed.");
  };
  return {
    keys: () => store.keys(),
    get: (key) => store.get(key),
    load: () => store.load(),
    put: async (key, value) => store.put((step(), key), value),
    async remove(keys) {
      for (const key of keys) await store.remove([(step(), key)]);
    },
  };
}

describe("stored history", () => {
  it("neither loses nor doubles a request, however tabs overlap and whenever they are killed", () => {
    const action = fc.oneof(fc.constant("append"), fc.constant("refresh"), fc.constant("rewrite store"), fc.nat(12));
    return forAllAsync(fc.array(fc.tuple(fc.nat(1), action), { maxLength: 25 }), async (actions) => {
      const { source, grow, store, requests } = oneSession();
      const tabs = [await indexed(source, store), await indexed(source, store)];
      let [mostStored, rewrites] = [1, 0];
      for (const [tab, what] of actions) {
        if (what === "append") grow();
        else if (what === "refresh") await tabs[tab].refresh();
        else if (what === "rewrite store")
          await tabs[tab].mergeForgotten({ counts: [[(rewrites += 1), 1]], before: [] });
        else {
          tabs[tab].stop();
          tabs[tab] = await indexed(source, dyingAfter(what, store));
        }
        await tabs[tab].settled();
        // What was once stored must still be there without the transcript.
        const stored = (await storedBill(dyingAfter(0, store))).requests;
        expect(stored).toBeGreaterThanOrEqual(mostStored);
        mostStored = stored;
      }
      for (const tab of tabs) tab.stop();
      expect(billOf(await indexed(source, store)).requests).toBe(requests());
    });
  });

  it("says when the disk is full, and stores everything once there is room", async () => {
    const { source, grow, store } = oneSession();
    const engine = await indexed(source, store);
    const { put } = store;
    store.put = () => Promise.reject(new Error("Quota exceeded."));
    grow();
    await caughtUp(engine);
    expect(engine.status()).toMatchObject({ saving: true, storeProblem: expect.stringContaining("Quota exceeded") });
    store.put = put;
    await engine.settled();
    expect(engine.status()).toMatchObject({ saving: false, storeProblem: null });
    expect((await storedBill(store)).requests).toBe(2);
  });

  it("stops trying once the engine is stopped, so that the helper can exit", async () => {
    const { source, grow, store } = oneSession();
    const engine = await indexed(source, store);
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    store.put = async () => {
      engine.stop();
      throw new Error("Quota exceeded.");
    };
    grow();
    await caughtUp(engine);
    expect(vi.getTimerCount()).toBe(0);
  });

  it("stores what was read of a folder that is removed halfway, and lets go of those who wait", async () => {
    const { source, store } = oneSession();
    const segment = (await indexed(source)).ledger.toSegment();
    const engine = new Engine(store);
    await engine.load();
    engine.addFeed("slow", (emit) => (emit({ kind: "history", segment }), { stop() {} }));
    const settled = engine.settled().then(() => "settled");
    await setImmediate();
    engine.removeFolder("slow");
    await setImmediate();
    expect([engine.status().saving, (await storedBill(store)).requests]).toEqual([false, 1]);
    expect(await settled).toBe("settled");
  });

  it("stays in a few entries through many appends and restarts", async () => {
    const { source, grow, store, requests } = oneSession();
    for (let restart = 0; restart < 60; restart += 1) {
      const engine = await indexed(source, store);
      for (let append = 0; append < 3; append += 1) {
        grow();
        await engine.refresh();
      }
      await engine.settled();
    }
    expect(store.entries.size).toBeLessThan(100);
    expect((await storedBill(store)).requests).toBe(requests());
  });

  it("lets go of the cursors of deleted files, and keeps their requests", async () => {
    const sessions = Array.from({ length: 100 }, (_, id) => new Transcript({ id: `s${id}` }).reply("Done"));
    const [source, store] = [new MemorySource(filesOf(...sessions)), new MemoryStore()];
    await indexed(source, store);
    for (const { path } of sessions.slice(1)) source.remove(path);
    await indexed(source, store);
    expect([...store.entries.values()].flatMap(({ cursors = [] }) => cursors).length).toBeLessThan(50);
    expect((await storedBill(store)).requests).toBe(100);
  });

  it("is rebuilt from the transcripts when a segment is damaged", async () => {
    const { source, store } = oneSession();
    await indexed(source, store);
    for (const [key, value] of store.entries) if (key.startsWith("ledger")) value.calls.words = "garbage";
    const engine = await indexed(source, store);
    expect([billOf(engine).requests, (await engine.diagnostics()).damagedSegments]).toEqual([1, 1]);
    expect((await storedBill(store)).requests).toBe(1);
  });

  it("is left alone when a newer release wrote it, and never said to be saving", async () => {
    const { source, store } = oneSession();
    store.entries.set("ledger-future", { version: HISTORY_VERSION + 1, anything: true });
    const engine = await indexed(source, store);
    expect(engine.status().storeProblem).toContain("newer");
    expect([...store.entries.keys()]).toEqual(["ledger-future"]);
    expect(billOf(engine).requests).toBe(1);
    engine.addFeed("more", (emit) => (emit({ kind: "history", segment: engine.ledger.toSegment() }), { stop() {} }));
    expect(engine.status().saving).toBe(false);
  });

  it.each([
    ["all of it", () => true],
    ["its oldest entry", (place) => place === 0],
  ])("is whole again when %s is deleted under a running engine", async (_, isDeleted) => {
    const { source, grow, store, requests } = oneSession();
    for (let count = 0; count < 100; count += 1) grow();
    await indexed(source, store);
    const engine = await indexed(source, store);
    await store.remove((await store.keys()).filter((_key, place) => isDeleted(place)));
    grow();
    await caughtUp(engine);
    expect((await storedBill(store)).requests).toBe(requests());
  });

  it("reads a transcript again when any entry under its cursor is gone", async () => {
    const { source, grow, store, requests } = oneSession();
    for (let restart = 0; restart < 3; restart += 1) {
      await indexed(source, store);
      grow();
    }
    for (const key of await store.keys()) {
      const copy = new MemoryStore();
      for (const entry of await store.load()) if (entry[0] !== key) await copy.put(...entry);
      expect(billOf(await indexed(source, copy)).requests).toBe(requests());
    }
  });

  it("follows a session after it was once read with the clock ahead", async () => {
    const { session, source, grow, store } = oneSession();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 1e10 });
    await indexed(source, store).finally(() => vi.useRealTimers());
    for (const entry of store.entries.values()) entry.cursors = [];
    grow();
    await indexed(source, store);
    expect((await indexed({}, store)).summaryOf(session.id).lastRequest.context).toBe(1002);
  });

  it("keeps the state of a transcript that was cut back, whichever entry is read first", async () => {
    const { session, source, grow, store } = oneSession();
    const { text } = session;
    grow();
    await indexed(source, store);
    source.write(session.path, text);
    await indexed(source, store);
    const reversed = new MemoryStore();
    for (const entry of (await store.load()).toReversed()) await reversed.put(...entry);
    for (const each of [store, reversed])
      expect((await indexed({}, each)).summaryOf(session.id).lastRequest.context).toBe(1000);
  });

  it("masks the titles that format 1 stored, and leaves no copy of them", async () => {
    const { session, source, store } = oneSession();
    const segment = (await indexed(source)).ledger.toSegment();
    const key = `ghp_${"a1B2c3".repeat(6)}`;
    Object.assign(segment.sessions[0], { opening: `Use ${key} or ${key.slice(0, 12)}…`, aiTitle: "Left\u202Eright" });
    segment.sessions[0].branch = segment.calls.labels[0].branch = "a\u202Eb";
    await store.put("ledger-old", { version: 1, segment });
    await store.put("cursors-old", { version: 2, cursors: [{ facts: segment.sessions[0] }] });
    const engine = await indexed({}, store);
    expect(engine.summaryOf(session.id)).toMatchObject({ opening: "Use [masked] or …", aiTitle: "Leftright" });
    expect(JSON.stringify([...store.entries])).not.toMatch(/ghp_|\u202E/);
  });

  it("keeps out what format 1 had forgotten, and counts what came after", async () => {
    const { session, source, grow, store } = oneSession();
    await store.put("forgotten", { version: 1, sessions: new Map([[session.id, session.at]]) });
    expect((await indexed(source, store)).summaryOf(session.id)).toBeNull();
    expect(JSON.stringify([...store.entries])).not.toContain(session.id);
    grow();
    expect((await indexed(source, store)).summaryOf(session.id).totals.requests).toBe(1);
  });

  it("keeps no path of a forgotten project, even that of a file with no session in it", async () => {
    const { session, source, store } = oneSession();
    source.write(session.path.replace(session.id, "old"), '{"type":"summary","summary":"Old"}\n');
    await (await indexed(source, store)).forget([session.id]);
    await indexed(source, store);
    expect(JSON.stringify([...store.entries])).not.toContain("shop");
  });

  it("opens whole in format 1", async () => {
    const engine = new Engine(fileStore(scratchFolder("store-v1")));
    await engine.settled();
    expect(billOf(engine)).toMatchObject({ requests: 3, input: 111, cacheWrite: 2200, cacheRead: 30_000, output: 45 });
    expect(engine.summaryOf("kept")).toMatchObject({
      opening: "Add a cart total",
      cwd: "/home/dev/shop",
      compactions: [{ before: 150_000 }],
    });
    expect(engine.ledger.sessions.get("kept").agents.get("a1").type).toBe("Explore");

    // The same call, read again today, must get the key that it got then.
    const line = {
      type: "assistant",
      requestId: "req_2",
      message: { id: "msg_2", model: "claude-opus-5", usage: { input_tokens: 1, output_tokens: 1 } },
    };
    await readInto(engine, new MemorySource({ "projects/-a/copy.jsonl": JSON.stringify(line) }), "again");
    expect(billOf(engine).requests).toBe(3);
  });
});
