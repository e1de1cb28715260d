import { describe, expect, test } from "vitest";
import { PriceList } from "../../src/basics/pricing.ts";
import { emptyFacts, titleOf } from "../../src/basics/session.ts";
import { MINUTE } from "../../src/basics/units.ts";
import { continuePrompt } from "../../src/handoff/continue.ts";
import { linksAmong } from "../../src/handoff/link.ts";
import { contextBefore, savingsOf } from "../../src/handoff/savings.ts";
import { titleOfPrompt } from "../../src/transcript/titles.ts";

const OLD = "1a2b3c4d-0000-4000-8000-000000000000";
const session = (id, startedAt, prompt, more) => ({
  ...emptyFacts(id, "folder", ""),
  cwd: "/dev/shop",
  startedAt,
  opening: titleOfPrompt(prompt),
  ...more,
});
const old = session(OLD, 1, "Fix the cart");
const LINK = [{ source: OLD, next: "new" }];

describe("linking", () => {
  test.for([
    continuePrompt({ project: "", fileName: "renamed by the user.md", sessionId: OLD }),
    "@.loadline/handoffs/2027-01-02-fix-the-cart.md",
    // As the first release wrote it.
    "Pick up from session 1a2b3c4d: read the handoff @.loadline/handoffs/2027-01-02-fix-the-cart.md and keep to my",
    "Go on from .loadline/handoffs/2027-01-02-fix-the-cart-2.md please",
    "Please carry on with the work set out in .loadline\\handoffs\\2027-01-02-fix-the-cart.md",
  ])("finds the source from: %s", (prompt) => {
    expect(linksAmong([session("new", 2, prompt), old, session("other", 1, "Tidy up")])).toEqual(LINK);
  });

  test.for([
    ["2027-01-02-fix-the-cart.md", "Fix the cart (continued)"],
    ["2027-01-02-fix-issue-63-143205.md", "Fix issue 63 (continued)"],
    ["2027-01-02-fix-the-cart-continued-2.md", "Fix the cart (continued)"],
    ["2027-01-02-fix-the-cart-continued-143205.md", "Fix the cart (continued)"],
    ["2027-01-02-カートを直す.md", "カートを直す (continued)"],
    [`2027-01-02-${"long-".repeat(9)}143205.md`, `Long${" long".repeat(8)} (continued)`],
    [`2027-01-02-${"long-".repeat(12)}143205.md`, `Long${" long".repeat(8)} lon… (continued)`],
    ["renamed.md", "Continues 1a2b3c4d"],
  ])("a session that continues %s is called %s", ([fileName, title]) => {
    expect(titleOf(session("new", 2, continuePrompt({ project: "", fileName, sessionId: OLD })))).toBe(title);
  });

  test("a handoff names the session though its source is unknown, or it is only attached", () => {
    const fileName = "2027-01-02-fix-the-cart.md";
    for (const prompt of [continuePrompt({ project: "", fileName, sessionId: "" }), `@.loadline/handoffs/${fileName}`])
      expect(titleOf(session("new", 2, prompt))).toBe("Fix the cart (continued)");
  });

  test("makes no guess", () => {
    const byName = "Read .loadline/handoffs/2027-01-02-fix-the-cart.md";
    expect(linksAmong([old, session("twin", 1, "Fix the cart"), session("new", 2, byName)])).toEqual([]);
    expect(linksAmong([old, session("new", 2, byName, { cwd: "/dev/blog" })])).toEqual([]);
    expect(linksAmong([old, session("new", 0, "Pick up from session 1a2b3c4d: read")])).toEqual([]);
    expect(linksAmong([old, session("new", 2, "Pick up from session 1a2b: read")])).toEqual([]);
  });

  test("follows a chain, newest first", () => {
    const chain = [
      old,
      session("new", 2, "Pick up from session 1a2b3c4d:"),
      session("last", 3, "Pick up from session new:"),
    ];
    expect(linksAmong(chain)).toEqual([{ source: "new", next: "last" }, ...LINK]);
  });
});

describe("savings", () => {
  // Sonnet 4.6, per million: read $0.30, write $3.75. A request is [minute, context, read from cache].
  function measured(requests, { model = "claude-sonnet-4-6", ...more } = {}) {
    const column = (index, unit = 1) => Float64Array.from(requests, (request) => (request[index] ?? 0) * unit);
    const lastRequest = { at: 1, model, cacheRead: 1, cacheWrite5m: 0, cacheWrite1h: 0 };
    const facts = session("s", requests[0][0] * MINUTE, "", { lastRequest, cacheLifetime: "5m", ...more });
    const series = {
      at: column(0, MINUTE),
      context: column(1),
      cacheRead: column(2),
      model: requests.map(() => 0),
      models: [model],
    };
    return { facts, series: { ...series, length: requests.length } };
  }
  const source = measured([
    [1, 50_000],
    [10, 120_000],
    [90, 125_000],
  ]);
  const requestsFrom = (minute) => [
    [minute, 20_000, 10_000],
    [minute + 1, 30_000],
    [minute + 2, 60_000],
  ];
  const savings = (next, ceiling = 1e6) => savingsOf(source, next, { handoffUsd: 0.01, ceiling }, new PriceList());
  const FRESH_START = 0.01 + 0.003 + 0.0375;

  test("count the context shed on each request, less the handoff and the fresh start", () => {
    expect(contextBefore(source, measured(requestsFrom(11)).facts)).toBe(120_000);
    const usd = expect.closeTo(0.036 - FRESH_START + 2 * 0.03, 9);
    expect(savings(measured(requestsFrom(11)))).toEqual({ usd, requests: 3, isFinal: false });
    expect(savings(measured(requestsFrom(11).slice(0, 1))).usd).toBeCloseTo(0.036 - FRESH_START, 9);
  });

  test("include the rebuild that a cold cache would have needed", () => {
    expect(savings(measured(requestsFrom(30))).usd).toBeCloseTo(0.45 - FRESH_START + 2 * 0.03, 9);
  });

  test("end where either session would have compacted", () => {
    expect(savings(measured(requestsFrom(11)), 150_000)).toMatchObject({ requests: 2, isFinal: true });
    const compactions = [{ at: 11.5 * MINUTE }];
    expect(savings(measured(requestsFrom(11), { compactions }))).toMatchObject({ requests: 1, isFinal: true });
  });

  test("are unknown for an unpriced model, and after a compaction that no request measured", () => {
    expect(savings(measured(requestsFrom(11), { model: "local" })).usd).toBeNull();
    const compacted = { ...source, facts: { ...source.facts, compactions: [{ at: 10.5 * MINUTE }] } };
    expect(contextBefore(compacted, measured(requestsFrom(11)).facts)).toBeNull();
  });
});
