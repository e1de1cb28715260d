import fc from "fast-check";
import { expect, it } from "vitest";
import { formatAmount, parseAmount } from "../../src/text/format.ts";

it.each(Object.entries({ "150,000": 15e4, "150 k": 15e4, "1.5M": 15e5, $200: 200, "1,000.50": 1000.5, "$ .5": 0.5 }))(
  "reads %s",
  (typed, amount) => expect(parseAmount(typed)).toBe(amount),
);

it.each(["", "$", "k", "0,500", "1,5", "1.000,50", "-3", "€200", "1e3"])("refuses %j", (typed) => {
  expect(parseAmount(typed)).toBeNaN();
});

it("reads back what it shows", () => {
  fc.assert(fc.property(fc.nat(), (mills) => parseAmount(formatAmount(mills / 1000)) === mills / 1000));
});
