import { readFileSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { writeFolder } from "../../bench/support/folders.ts";
import { nodeSource } from "../../helper/engine/node-source.ts";
import { contextOf } from "../../src/basics/session.ts";
import { indexed } from "../support/engine.ts";

const now = Date.parse("2026-12-01T09:00:00Z");

function written(shape, seed = "test") {
  const folder = writeFolder(shape, { seed, now });
  onTestFinished(folder[Symbol.dispose]);
  return folder;
}

describe("a generated folder", () => {
  it.each([
    [{ sessions: 14, requests: 25, days: 5 }],
    [{ sessions: 40, requests: 2, days: 5 }],
    [{ requests: 700, subagents: true }],
  ])("is counted by the engine as its generator billed it: %j", async (shape) => {
    const folder = written(shape);
    const engine = await indexed(nodeSource(folder.root));
    for (const { id, totals, context, compactions } of folder.sessions) {
      const summary = engine.summaryOf(id);
      expect(summary.totals).toEqual({ ...totals, costUsd: expect.closeTo(totals.costUsd, 6) });
      expect([contextOf(summary), summary.compactions.length]).toEqual([context, compactions]);
      expect(summary.activeAt).toBeLessThanOrEqual(now);
    }
    expect((await engine.diagnostics()).folders.home).toMatchObject({ problems: [], unknownLineTypes: [] });
  });

  it("has the requests or the size asked for, and compacts when full", () => {
    const [long] = written({ requests: 700 }).sessions;
    expect(long.totals.requests).toBe(700);
    expect(long.compactions).toBeGreaterThan(0);
    expect(written({ megabytes: 3 }).bytes / 1e6).toBeCloseTo(3, 0);
  });

  it("depends on its seed alone", () => {
    const [first, again, other] = ["a", "a", "b"].map((seed) =>
      readFileSync(written({ requests: 20 }, seed).sessions[0].file, "utf8"),
    );
    expect(again).toBe(first);
    expect(other).not.toBe(first);
  });
});
