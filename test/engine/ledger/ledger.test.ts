import fc from "fast-check";
import * as v from "valibot";
import { expect, it } from "vitest";
import { CallLabel } from "../../../src/basics/call.ts";
import { hashText } from "../../../src/basics/hash.ts";
import { unpackCall } from "../../../src/engine/ledger/call-table.ts";
import { Ledger } from "../../../src/engine/ledger/ledger.ts";
import { packCalls } from "../../support/calls.ts";
import { forAll, moreRuns } from "../../support/runs.ts";

const LABEL = v.parse(CallLabel, { session: "a" });
const record = fc.record({
  id: fc.nat(3),
  request: fc.nat(2),
  input: fc.nat(2),
  output: fc.nat(50),
  session: fc.constantFrom("a", "b", "c"),
});

const NO_TOKENS = { cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0, webSearches: 0 };

function callOf({ id, request, input, output, session }) {
  const keys = { requestKey: request && hashText(`${id} r${request}`), inputKey: hashText(`${id} ${input}`) };
  return { ...keys, ...NO_TOKENS, at: 1, input, output, context: input, label: { ...LABEL, session } };
}

function billedOf(records) {
  const ledger = new Ledger();
  for (const one of records) ledger.add({ sessions: [], agents: [], calls: packCalls([callOf(one)]) });
  const rows = Array.from({ length: ledger.table.length }, (_, row) => row).filter((row) => ledger.isBilled(row));
  return rows
    .map((row) => ledger.callAt(row))
    .map(({ input, output, label }) => `${input + output} ${label.session}`)
    .toSorted();
}

/** The rule, done the slow way: records are one call when they share an id, and a request id or their input. */
function largestOfEachCall(records) {
  let groups = [];
  for (const one of records) {
    const isSame = (other) =>
      other.id === one.id && (other.input === one.input || (one.request > 0 && other.request === one.request));
    groups = [
      ...groups.filter((group) => !group.some(isSame)),
      [one, ...groups.filter((group) => group.some(isSame)).flat()],
    ];
  }
  return groups.map((group) => Math.max(...group.map(({ input, output }) => input + output)));
}

it("bills the largest record of each call", () => {
  forAll(moreRuns(5), fc.array(record, { maxLength: 30, size: "max" }), (records) => {
    const sizes = billedOf(records).map((text) => Number.parseInt(text));
    expect(sizes.toSorted()).toEqual(largestOfEachCall(records).toSorted());
  });
});

it("bills the same sessions whatever the order, and however often it hears a record", () => {
  const twoOrders = fc
    .array(record, { maxLength: 20, size: "max" })
    .chain((records) =>
      fc.tuple(fc.constant(records), fc.shuffledSubarray([...records, ...records], { minLength: 2 * records.length })),
    );
  forAll(moreRuns(5), twoOrders, ([first, second]) => void expect(billedOf(second)).toEqual(billedOf(first)));
});

it("packs a call without loss", () => {
  const keys = ["requestKey", "inputKey", "at"].map((name) => [name, fc.maxSafeNat()]);
  const counts = [...Object.keys(NO_TOKENS), "input", "output", "context"].map((name) => [name, fc.nat(2 ** 32 - 1)]);
  forAll(fc.record(Object.fromEntries([...keys, ...counts])), (fields) => {
    const call = { ...fields, label: LABEL };
    expect(unpackCall(packCalls([call]), 0)).toEqual(call);
  });
});
