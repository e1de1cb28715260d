import { readFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { longHistory } from "../../bench/support/long-history.ts";
import { MIB } from "../../src/basics/units.ts";
import { packBackup, unpackBackup } from "../../src/browser/backup-file.ts";
import { historyApi } from "../../src/browser/history-api.ts";
import { Engine } from "../../src/engine/engine.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { BACKUP_LIMITS, BackupRefused } from "../../src/history/backup/format.ts";
import { settingsAfterRestore } from "../../src/history/backup/settings.ts";
import { backupLines } from "../../src/history/backup/write.ts";
import { viewOf } from "../../src/history/query/view.ts";
import { noPause } from "../../src/history/steps.ts";
import { billOf, readInto, storedBill } from "../support/engine.ts";
import { csvOf, engineOf, engineOn, exported, selected } from "../support/history.ts";
import { MemorySource } from "../support/memory-source.ts";
import { forAllAsync } from "../support/runs.ts";
import { START, Transcript } from "../support/transcript.ts";

// Frozen: never make this file again. A new version gets a folder of its own.
const FROZEN = readFileSync(new URL("../fixtures/backup-v1/history.loadline", import.meta.url));
const LINES = gunzipSync(FROZEN).toString().trimEnd().split("\n");
const [THERE, HERE] = ["aaaaaaaa-aaaa-4aaa-8aaa-aaaaaaaaaaaa", "bbbbbbbb-bbbb-4bbb-8bbb-bbbbbbbbbbbb"];

const NOT_WHOLE = "not cut short, unpacked, zipped or sent as text";

const packed = (lines) => gzipSync(`${lines.join("\n")}\n`);
const edited = (from, to) => packed(LINES.map((line) => line.replace(from, to)));
const restore = (engine, bytes, origin = THERE) => historyApi(engine).restore(new Blob([bytes]), new Map(), origin);
const settingsOf = (values) => new Map(Object.entries(values).map(([name, value]) => [name, { version: 1, value }]));

it("restores a version 1 backup whole, and stores it", async () => {
  const store = new MemoryStore();
  const engine = new Engine(store);
  const { settings, newRequests, newSessions } = await restore(engine, FROZEN);
  expect([newRequests, newSessions]).toEqual([4, 2]);
  expect(await storedBill(store)).toMatchObject({
    requests: 4,
    input: 1017,
    cacheWrite: 120_000,
    cacheRead: 5000,
    output: 2503,
    costUsd: expect.closeTo(1.10155, 9),
    unpricedRequests: 1,
  });
  expect(await exported(engine)).toMatchObject({
    sessions: [
      { id: "parent", title: "Fix the café's checkout", project: "/home/dev/shop", context: 25_000, compactions: 1 },
      { id: "fork", requests: 1 },
    ],
    agents: [{ name: "Main thread" }, { name: "Explore" }],
  });
  expect(engine.callsOf("fork")).toHaveLength(2);
  expect([...settings.keys()]).toEqual(["budget", "folder-labels", "prices"]);
  expect(settings.get("budget")).toEqual({ version: 1, value: { monthlyBudgetUsd: 200 } });
});

it("brings back every figure of a history that spans many parts", async () => {
  const source = engineOn(longHistory(15_000, 300, START));
  const file = await packBackup(backupLines(source.ledger, new Map(), { createdAt: START, origin: THERE }), noPause);
  const engine = new Engine(new MemoryStore());
  await restore(engine, file);
  expect(await exported(engine)).toEqual(await exported(source));
});

it("merges, changes nothing the second time, and keeps another machine's folder apart", async () => {
  const engine = await engineOf(new Transcript({ id: "own" }).reply("a", { input: 77 }));
  const first = await restore(engine, FROZEN, HERE);
  const once = await exported(engine);
  expect(once.machines.map(({ key, requests }) => [key, requests])).toEqual([
    [`home@${THERE}`, 4],
    ["home", 1],
  ]);
  expect(first.settings.get("folder-labels").value).toEqual({ [`home@${THERE}`]: "Laptop" });

  const second = await historyApi(engine).restore(new Blob([FROZEN]), first.settings, HERE);
  expect([second.newRequests, second.newSessions, second.settings.size]).toEqual([0, 0, 0]);
  expect(await exported(engine)).toEqual(once);
});

it("takes a backup of the same folder for the same machine", async () => {
  const sessions = ["a", "b"].map((id) => new Transcript({ id }).reply("Done"));
  const file = await historyApi(await engineOf(...sessions)).backUp(new Map(), THERE);
  const engine = new Engine(new MemoryStore());
  await readInto(engine, new MemorySource({ [sessions[0].path]: sessions[0].text }), "granted");
  await restore(engine, file, HERE);
  expect((await exported(engine)).machines).toMatchObject([{ key: "granted", requests: 2 }]);
});

it("fills in settings, and keeps what is set here", () => {
  const merge = (local, restored) => settingsAfterRestore(settingsOf(local), settingsOf(restored));
  expect(
    merge(
      { settings: { listDays: 3, windowByModel: { a: 200_000 } }, list: [{ id: 1, text: "mine" }], pinned: null },
      {
        settings: { listDays: 9, listCount: 5, windowByModel: { a: 1e6, b: 1e6 } },
        list: [{ id: 1, text: "theirs" }, { id: 2 }],
        pinned: "x",
      },
    ),
  ).toEqual(
    settingsOf({
      settings: { listDays: 3, windowByModel: { a: 200_000, b: 1e6 }, listCount: 5 },
      list: [{ id: 1, text: "mine" }, { id: 2 }],
    }),
  );
  expect(merge({ settings: { warnTokens: 250_000 } }, { settings: { criticalTokens: 200_000 } }).size).toBe(0);
  expect(
    settingsAfterRestore(new Map([["budget", { version: 2, value: {} }]]), settingsOf({ budget: { a: 1 } })).size,
  ).toBe(0);
});

describe("a file that can't be trusted", () => {
  it.each([
    ["empty", new Uint8Array(), NOT_WHOLE],
    ["a JSON export", '{"version":1,"totals":{}}', NOT_WHOLE],
    ["another gzip", gzipSync("hello\n"), "not a Loadline backup"],
    ["unpacked", `${LINES.join("\n")}\n`, NOT_WHOLE],
    ["unpacked and saved by an editor", `\uFEFF${LINES.join("\r\n")}`, NOT_WHOLE],
    ["zipped", "PK\x03\x04 history.loadline", NOT_WHOLE],
    ["saved as text", Buffer.from(FROZEN).toString("utf8"), NOT_WHOLE],
    ["cut short", FROZEN.subarray(0, -4), NOT_WHOLE],
    ["without its end", packed(LINES.slice(0, -1)), "cut short"],
    ["without a line", packed(LINES.toSpliced(1, 1)), "lines are missing"],
    ["with more after its end", packed([...LINES, LINES[1]]), "damaged"],
    ["with a negative count", edited(",100000,", ",-1,"), "line 5 can't be read"],
    ["with half a request", edited('"words":[', '"words":[1,'), "line 5 can't be read"],
    ["with a time that no date holds", edited(/"lastAt":\d+/, '"lastAt":1e99'), "line 5 can't be read"],
    ["with a bad price", edited('"input":1,', '"input":"x",'), "line 4 can't be read"],
    ["from a newer app", edited('backup","version":1', 'backup","version":99'), "newer Loadline"],
    ["with newer settings", edited('"budget","version":1', '"budget","version":2'), "newer Loadline"],
  ])("is refused whole: %s", async (_name, bytes, reason) => {
    const engine = new Engine(new MemoryStore());
    await expect(restore(engine, bytes)).rejects.toThrow(reason);
    expect(engine.ledger.sessions.size).toBe(0);
  });

  it("is refused at a limit, before it is all unpacked", async () => {
    const bomb = new Blob([gzipSync(Buffer.alloc(64 * MIB, " "), { level: 1 })]);
    await expect(unpackBackup(bomb, noPause)).rejects.toThrow("at most 16 MiB on one line");
    for (const [limit, reason] of [
      [{ requests: 4 }, "4 requests"],
      [{ sessions: 1 }, "1 sessions"],
      [{ unpacked: 2000 }, "MiB unpacked"],
    ])
      await expect(unpackBackup(new Blob([FROZEN]), noPause, { ...BACKUP_LIMITS, ...limit })).rejects.toThrow(reason);
  });

  it("is never made", async () => {
    const lines = backupLines(
      longHistory(20, 2),
      new Map(),
      { createdAt: START, origin: HERE },
      { ...BACKUP_LIMITS, requests: 19 },
    );
    await expect(packBackup(lines, noPause)).rejects.toThrow("at most 19 requests");
  });

  it("is refused or unchanged after any flipped bit", async () => {
    const whole = await unpackBackup(new Blob([FROZEN]), noPause);
    await forAllAsync(fc.nat(FROZEN.length - 1), fc.nat(7), async (place, bit) => {
      const bytes = Uint8Array.from(FROZEN);
      bytes[place] ^= 1 << bit;
      const outcome = await unpackBackup(new Blob([bytes]), noPause).catch((error) => error);
      if (!(outcome instanceof BackupRefused)) expect(outcome).toEqual(whole);
    });
  });

  it("is refused or can be shown and exported, whatever value is put in it", async () => {
    const values = [...LINES.join("\n").matchAll(/(?<=[:,[])(?:[\d.]+|"[^"]*"(?!:)|true|false|null)/g)];
    const strange = fc.oneof(
      fc.jsonValue({ maxDepth: 1 }),
      fc.nat(2 ** 32 - 1),
      fc.constantFrom(0, 2_000_000, 1e300, "__proto__", "constructor"),
    );
    let accepted = 0;
    await forAllAsync(
      { numRuns: 300 },
      fc.constantFrom(...values),
      strange,
      async ({ index, input, 0: old }, value) => {
        const engine = new Engine(new MemoryStore());
        const text = input.slice(0, index) + JSON.stringify(value) + input.slice(index + old.length);
        const refusal = await restore(engine, packed([text])).then(
          () => null,
          (error) => error,
        );
        if (refusal)
          return void expect([refusal instanceof BackupRefused, engine.ledger.sessions.size]).toEqual([true, 0]);
        accepted += 1;
        const selection = await selected(engine);
        const { requests } = billOf(engine);
        expect([
          viewOf(selection, { table: "session", stacking: "model" }).totals.requests,
          csvOf(selection).length,
        ]).toEqual([requests, requests]);
      },
    );
    expect(accepted).toBeGreaterThan(20);
  });
});
