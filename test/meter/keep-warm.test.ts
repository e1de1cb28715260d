import fc from "fast-check";
import { expect, test } from "vitest";
import { PriceList } from "../../src/basics/pricing.ts";
import { HOUR, MINUTE, SECOND } from "../../src/basics/units.ts";
import { cacheStateOf } from "../../src/meter/cache/expiry.ts";
import { estimateWarm, nextWarmStep } from "../../src/meter/cache/keep-warm.ts";
import { forAll } from "../support/runs.ts";

const AT = 1000 * HOUR;
const lastRequest = {
  sentAt: AT,
  // A slow response doesn't put off the expiry.
  at: AT + 80 * SECOND,
  model: "m",
  context: 100_000,
  input: 0,
  cacheRead: 100_000,
  cacheWrite5m: 0,
  cacheWrite1h: 0,
  output: 0,
};
const sessionWith = (cacheLifetime, changedBy = null) => ({ lastRequest, cacheLifetime, changedBy });
const prices = new PriceList({ m: { input: 10, cacheWrite5m: 12.5, cacheWrite1h: 20, cacheRead: 1, output: 0 } });

test.each([
  ["5m", 239, false, "wait"],
  ["5m", 240, false, "ping"],
  ["5m", 240, true, "ping"],
  ["5m", 290, false, "expired"],
  ["5m", 400, true, "wait"],
  ["1h", 3299, false, "wait"],
  ["1h", 3300, false, "ping"],
  ["1h", 7200, true, "done"],
])("a %s cache after %i s (working: %s): %s", (lifetime, seconds, isWorking, step) => {
  expect(nextWarmStep(cacheStateOf(sessionWith(lifetime)), isWorking, AT + 2 * HOUR, AT + seconds * SECOND)).toBe(step);
});

test("a compaction leaves nothing to keep warm", () => {
  expect(nextWarmStep(cacheStateOf(sessionWith("5m", "compaction")), false, AT + HOUR, AT)).toBe("uncached");
});

test("half an hour takes seven reads, against one write", () => {
  const { pings, costUsd, rebuildUsd } = estimateWarm(
    sessionWith("5m"),
    prices,
    { until: AT + 30 * MINUTE, refreshedAt: 0 },
    AT,
  );
  expect([pings, costUsd, rebuildUsd]).toEqual([7, expect.closeTo(0.7), expect.closeTo(1.15)]);
});

test("the estimate counts the pings that the schedule sends", () => {
  const seconds = (max) => fc.integer({ min: 1, max }).map((count) => count * 5 * SECOND);
  forAll(fc.constantFrom("5m", "1h"), seconds(56), seconds(2000), (lifetime, age, duration) => {
    const [session, run] = [sessionWith(lifetime), { until: AT + age + duration, refreshedAt: 0 }];
    const { pings } = estimateWarm(session, prices, run, AT + age);
    let sent = 0;
    for (let now = AT + age; now < run.until; now += 5 * SECOND)
      if (nextWarmStep(cacheStateOf(session, run.refreshedAt), false, run.until, now) === "ping")
        [sent, run.refreshedAt] = [sent + 1, now];
    expect(sent).toBe(pings);
  });
});
