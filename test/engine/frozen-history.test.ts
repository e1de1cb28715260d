// Frozen: never make these files again. A new version gets folders of its own.
import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { fileStore } from "../../helper/engine/file-store.ts";
import { historyApi } from "../../src/browser/history-api.ts";
import { Engine } from "../../src/engine/engine.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { limitWindowsOf } from "../../src/history/limit-windows.ts";
import { contentViewIn } from "../support/contents.ts";
import { billOf, readInto } from "../support/engine.ts";
import { MemorySource } from "../support/memory-source.ts";
import { scratchFolder } from "../support/scratch.ts";

const ORIGIN = "aaaaaaaa-aaaa-4aaa-8aaa-aaaaaaaaaaaa";

const OPENERS = {
  store() {
    return new Engine(fileStore(scratchFolder("store-v2")));
  },
  async backup() {
    const engine = new Engine(new MemoryStore());
    const file = new Blob([readFileSync("test/fixtures/backup-v2/history.loadline")]);
    const { settings } = await historyApi(engine).restore(file, new Map(), ORIGIN);
    expect(settings.get("budget").value).toEqual({ monthlyBudgetUsd: 200 });
    return engine;
  },
};

it.each(Object.keys(OPENERS))("opens a %s of version 2 whole, with what it forgot still forgotten", async (kind) => {
  const engine = await OPENERS[kind]();
  await engine.settled();
  const bill = { requests: 6, input: 57, cacheWrite: 31_000, cacheRead: 100_000, output: 100 };
  expect(billOf(engine)).toMatchObject(bill);
  expect(engine.summaryOf("kept")).toMatchObject({
    opening: "Fix the café's checkout",
    cwd: "/home/dev/shop",
    compactions: [{ before: 150_000 }],
  });
  expect(engine.callsOf("fork")).toHaveLength(4);
  expect(engine.ledger.sessions.get("kept").agents.get("a1").description).toBe("Find the cart");
  expect(limitWindowsOf(engine.ledger)).toMatchObject([{ percent: 42 }]);
  const { rows } = (await contentViewIn(engine)).bill;
  expect(rows.find(({ name }) => name === "src/cart.ts")).toMatchObject({ costUsd: expect.closeTo(0.0725, 5) });

  const source = new MemorySource({
    "projects/-a/gone.jsonl": readFileSync("test/fixtures/forgotten-in-v2.jsonl", "utf8"),
  });
  await readInto(engine, source);
  expect(billOf(engine)).toMatchObject(bill);
  expect(engine.ledger.sessions.has("gone")).toBe(false);
});
