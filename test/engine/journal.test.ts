import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { fileStore } from "../../helper/engine/file-store.ts";
import { Engine } from "../../src/engine/engine.ts";
import { MemorySource } from "../support/memory-source.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { billOf, indexed, storedBill } from "../support/engine.ts";
import { filesOf, Transcript } from "../support/transcript.ts";

function oneSession() {
  const session = new Transcript().prompt("A private title").reply("One", { input: 1000 });
  const source = new MemorySource(filesOf(session));
  let requests = 1;
  const grow = () => source.append(session.path, session.reply("More", { input: 1000 + (requests += 1) }).takeNew());
  return { session, source, grow, store: new MemoryStore(), requests: () => requests };
}

/** A view of `store` that stops after some steps, as a killed process does, even between two entries of one write. */
function dyingAfter(steps, store) {
  const step = () => {
    if ((steps -= 1) < 0) throw new Error("Killed.");
  };
  return {
    load: () => store.load(),
    async put(entries) {
      for (const entry of entries) await store.put([(step(), entry)]);
    },
    async remove(keys) {
      for (const key of keys) await store.remove([(step(), key)]);
    },
  };
}

describe("stored history", () => {
  it("neither loses nor doubles a request, however tabs overlap and whenever they are killed", () => {
    const action = fc.oneof(fc.constant("append"), fc.constant("refresh"), fc.constant("rewrite store"), fc.nat(12));
    return fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(fc.nat(1), action), { maxLength: 25 }), async (actions) => {
        const { source, grow, store, requests } = oneSession();
        const tabs = [await indexed(source, store), await indexed(source, store)];
        let mostStored = 1;
        for (const [tab, what] of actions) {
          if (what === "append") grow();
          else if (what === "refresh") await tabs[tab].refresh();
          else if (what === "rewrite store") await tabs[tab].forget([]);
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
      }),
    );
  });

  it("says when the disk is full, and stores everything once there is room", async () => {
    const { source, grow, store } = oneSession();
    const engine = await indexed(source, store);
    const { put } = store;
    store.put = () => Promise.reject(new Error("Quota exceeded."));
    grow();
    await engine.refresh();
    await engine.settled();
    expect(engine.status()).toMatchObject({ saving: true, storeProblem: expect.stringContaining("Quota exceeded") });
    store.put = put;
    await engine.settled();
    expect(engine.status()).toMatchObject({ saving: false, storeProblem: "" });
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
    await engine.refresh();
    await engine.settled();
    expect(vi.getTimerCount()).toBe(0);
  });

  it("stores what was read of a folder that is removed halfway, and lets go of those who wait", async () => {
    const { source, store } = oneSession();
    const segment = (await indexed(source)).ledger.toSegment();
    const engine = new Engine(store);
    await engine.load();
    engine.addFeed("slow", (tell) => (tell({ kind: "history", segment }), { stop() {} }));
    const settled = engine.settled().then(() => "settled");
    await setImmediate();
    engine.removeFolder("slow");
    await setImmediate();
    expect([engine.status().saving, (await storedBill(store)).requests]).toEqual([false, 1]);
    expect(await settled).toBe("settled");
  });

  it("is never said to be saving when it is left alone", async () => {
    const { source, store } = oneSession();
    store.entries.set("ledger-future", { version: 2 });
    const engine = await indexed(source, store);
    engine.addFeed("more", (tell) => (tell({ kind: "history", segment: engine.ledger.toSegment() }), { stop() {} }));
    expect(engine.status().saving).toBe(false);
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
    for (const [key, value] of store.entries) if (key.startsWith("ledger")) value.segment.calls.words = "garbage";
    const engine = await indexed(source, store);
    expect([billOf(engine).requests, (await engine.diagnostics()).damagedSegments]).toEqual([1, 1]);
    expect((await storedBill(store)).requests).toBe(1);
  });

  it("is left alone when a newer release wrote it", async () => {
    const { source, store } = oneSession();
    store.entries.set("ledger-future", { version: 2, anything: true });
    const engine = await indexed(source, store);
    expect(engine.status().storeProblem).toContain("newer");
    expect([...store.entries.keys()]).toEqual(["ledger-future"]);
    expect(billOf(engine).requests).toBe(1);
  });

  it("forgets a session for good, title included, until it does more or a backup brings it back", async () => {
    const { session, source, grow, store } = oneSession();
    const engine = await indexed(source, store);
    const backup = engine.ledger.toSegment();
    await engine.forget([session.id]);
    expect(JSON.stringify([...store.entries])).not.toContain("A private title");
    const reopened = await indexed(source, store);
    await reopened.refresh(true);
    expect(billOf(reopened).requests).toBe(0);

    session.at = Date.now();
    grow();
    await reopened.refresh();
    expect(billOf(reopened).requests).toBe(1);
    await reopened.restore(backup);
    expect((await storedBill(store)).requests).toBe(2);
  });

  it("opens whole in format 1", async () => {
    const copy = mkdtempSync(join(tmpdir(), "loadline-store-"));
    onTestFinished(() => rmSync(copy, { recursive: true }));
    cpSync("test/fixtures/store-v1", copy, { recursive: true });
    const engine = new Engine(fileStore(copy));
    await engine.settled();
    expect(billOf(engine)).toMatchObject({ requests: 3, input: 111, cacheWrite: 2200, cacheRead: 30_000, output: 45 });
    expect(engine.summaryOf("kept")).toMatchObject({
      opening: "Add a cart total",
      cwd: "/home/dev/shop",
      compactions: [{ before: 150_000 }],
    });
    expect(engine.usageOf("kept").agents).toMatchObject([{ agent: { id: "a1", type: "Explore" } }]);

    // The same call, read again today, must get the key that it got then.
    const line = {
      type: "assistant",
      requestId: "req_2",
      message: { id: "msg_2", model: "claude-opus-5", usage: { input_tokens: 1, output_tokens: 1 } },
    };
    engine.addFolder("again", new MemorySource({ "projects/-a/copy.jsonl": JSON.stringify(line) }), {
      keepWatching: false,
    });
    await engine.settled();
    expect(billOf(engine).requests).toBe(3);
  });
});
