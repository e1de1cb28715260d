import fc from "fast-check";
import { expect, test } from "vitest";
import { longHistory } from "../../bench/support/long-history.ts";
import { decodeEvents, encodeEvents } from "../../src/engine/event-frames.ts";
import { emptySegment, HISTORY_VERSION } from "../../src/engine/ledger/segment.ts";
import { forAll } from "../support/runs.ts";

const history = fc.tuple(fc.string({ unit: "binary" }), fc.nat(5)).map(([aiTitle, more]) => {
  const segment = longHistory(1 + more, 1).toSegment();
  segment.sessions[0].aiTitle = aiTitle;
  return { kind: "history", segment };
});
const status = fc.string().map((problem) => ({ kind: "status", status: { problem } }));

test("events arrive as they were sent, without their cursors", () => {
  forAll(fc.array(fc.oneof(history, status)), (batch) => {
    const sent = batch.map((event) => (event.kind === "history" ? { ...event, cursor: { offset: 1 } } : event));
    expect(decodeEvents(encodeEvents(sent).buffer)).toEqual(batch);
  });
});

test("history from a newer helper is refused", () => {
  const frame = encodeEvents([{ kind: "history", segment: { ...emptySegment(), version: HISTORY_VERSION + 1 } }]);
  expect(() => decodeEvents(frame.buffer)).toThrow("newer");
});
