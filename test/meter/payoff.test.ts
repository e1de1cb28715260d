import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { PriceList } from "../../src/basics/pricing.ts";
import { emptyFacts } from "../../src/basics/session.ts";
import { freshStartOf, handoffCostOf, payoffOf, payoffText } from "../../src/meter/payoff.ts";
import { forAll } from "../support/runs.ts";

const prices = new PriceList();
const facts = (id, more) => ({ ...emptyFacts(id, "folder", ""), cwd: "/dev/shop", ...more });

// Sonnet 4.6, per million: input $3, read $0.30, write $3.75 for five minutes or $6 for an hour.
function sessionAt(context, { model = "claude-sonnet-4-6", cached = true, ...more } = {}) {
  const counts = { input: cached ? 0 : context, cacheRead: cached ? context : 0, cacheWrite5m: 0, cacheWrite1h: 0 };
  const lastRequest = { at: 1, model, context, output: 0, fast: false, usGeo: false, ...counts };
  return facts("s", { lastRequest, cacheLifetime: "5m", ...more });
}
const payoff = (session, after = 28_000, usd = 0.024, isCold = false) =>
  payoffOf(session, after - 3000, { tokens: 3000, usd }, prices, isCold);
const requests = (session, after, usd) => ({
  warm: payoff(session, after, usd).requests,
  cold: payoff(session, after, usd, true).requests,
});

describe("when a handoff pays", () => {
  test("from 70k to 28k: ten requests with a warm cache, and the first with a cold one", () => {
    expect(payoff(sessionAt(70_000))).toEqual({ contextNow: 70_000, contextAfter: 28_000, requests: 10 });
    expect(payoffText(payoff(sessionAt(70_000)))).toBe("A handoff pays off in ~10 requests.");
    expect(payoffText(payoff(sessionAt(70_000), 28_000, 0.024, true))).toBe("A handoff pays off at once.");
  });

  test("an hour's cache costs more to write, and no cache has nothing to write", () => {
    expect(requests(sessionAt(70_000, { cacheLifetime: "1h" }))).toEqual({ warm: 15, cold: 1 });
    expect(requests(sessionAt(70_000, { cached: false }))).toEqual({ warm: 1, cold: 1 });
  });

  test("each context is priced at its own tier", () => {
    // A request costs $0.01 before and $0.0002 after, and the first write $0.0023 more.
    expect(payoff(sessionAt(200_000, { model: "claude-haiku-5-5" }), 20_000, 0.095).requests).toBe(10);
  });

  test("the count is the first request at which the two bills cross", () => {
    const sizes = [fc.integer({ min: 4000, max: 60_000 }), fc.integer({ min: 500, max: 500_000 })];
    forAll(...sizes, fc.integer({ min: 0, max: 100 }), (after, shed, cents) => {
      const breakEven = requests(sessionAt(after + shed), after, cents / 100);
      for (const [cache, firstRate] of Object.entries({ warm: 0.3, cold: 3.75 })) {
        const lead = (n) =>
          ((after + shed) * (firstRate + (n - 1) * 0.3) - after * (3.75 + (n - 1) * 0.3)) / 1e6 - cents / 100;
        expect(lead(breakEven[cache])).toBeGreaterThan(-1e-9);
        expect(breakEven[cache] === 1 || lead(breakEven[cache] - 1) < 1e-9).toBe(true);
      }
    });
  });

  test("it never pays if a fresh session is no smaller", () => {
    expect([28_000, 20_000].map((context) => payoff(sessionAt(context)).requests)).toEqual([Infinity, Infinity]);
    expect(payoffText(payoff(sessionAt(28_500)))).toBe("A handoff would not pay yet.");
  });

  test("what is unknown is named, and never taken as 0", () => {
    expect(payoff(sessionAt(70_000, { changedBy: "compaction" }))).toBe("no context");
    expect(payoff(sessionAt(70_000, { model: "local" }))).toBe("unpriced");
    expect(payoffOf(sessionAt(70_000), null, { tokens: 0, usd: 0 }, prices)).toBe("no fresh size");
    expect(payoff(sessionAt(70_000), 28_000, null)).toBe("unpriced");
    expect(payoffText("unpriced")).toBe("");
    expect(handoffCostOf(10_000, "local", prices)).toBeNull();
  });

  test("the handoff is priced at its own model, by alias, with the long-prompt tier", () => {
    expect(handoffCostOf(59_250, "haiku", prices)).toBeCloseTo(0.06 * 0.125 + 0.003 * 0.5, 9);
    expect(handoffCostOf(119_250, "haiku", prices)).toBeCloseTo(0.12 * 0.625 + 0.003 * 2.5, 9);
  });
});

test("a fresh session's size is the median of the project's own interactive sessions", () => {
  const own = facts("own", { startContext: 150_000 });
  const others = [
    facts("a", { startContext: 20_000 }),
    facts("worktree", { startContext: 22_000, cwd: "/dev/shop/.claude/worktrees/x" }),
    facts("headless", { startContext: 400, headless: true }),
    facts("neighbour", { startContext: 9000, cwd: "/dev/shop-2" }),
    facts("unanswered"),
  ];
  expect(freshStartOf(own, [own, ...others])).toBe(22_000);
  expect(freshStartOf(others[4], [others[4]])).toBeNull();
});
