import fc from "fast-check";
import { expect, it } from "vitest";
import {
  formatAmount,
  formatCost,
  formatDuration,
  formatPercent,
  formatTokens,
  formatUsd,
  parseAmount,
} from "../../src/text/format.ts";
import { forAll } from "../support/runs.ts";

it("never shows something as nothing, or unpriced as free", () => {
  expect([formatUsd(0.0001), formatUsd(0.042), formatUsd(1204.5), formatPercent(0.001)]).toEqual([
    "<$0.001",
    "$0.042",
    "$1,204.50",
    "<1%",
  ]);
  expect([0, 1, 2].map((unpricedRequests) => formatCost({ requests: 2, costUsd: 4.2, unpricedRequests }))).toEqual([
    "~$4.20",
    "~$4.20 + 1 unpriced",
    "unpriced",
  ]);
});

it("changes unit where rounding would overflow the old one", () => {
  expect([999, 1240, 9960, 148_000, 999_600, 2_350_000_000].map(formatTokens)).toEqual([
    "999",
    "1.2k",
    "10k",
    "148k",
    "1M",
    "2.35B",
  ]);
  expect([59_999, 60_000, 7_800_000].map(formatDuration)).toEqual(["59s", "1m", "2h 10m"]);
});

it.each(Object.entries({ "150,000": 15e4, "150 k": 15e4, "1.5M": 15e5, $200: 200, "1,000.50": 1000.5, "$ .5": 0.5 }))(
  "reads %s",
  (typed, amount) => expect(parseAmount(typed)).toBe(amount),
);

it.each(["", "$", "k", "0,500", "1,5", "1.000,50", "-3", "€200", "1e3"])("refuses %j", (typed) => {
  expect(parseAmount(typed)).toBeNaN();
});

it("reads back what it shows", () => {
  forAll(fc.nat(), (mills) => parseAmount(formatAmount(mills / 1000)) === mills / 1000);
});
