import { sum } from "d3-array";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { DAY, HOUR, MINUTE, SECOND } from "../../src/basics/units.ts";
import { Engine } from "../../src/engine/engine.ts";
import { Ledger } from "../../src/engine/ledger/ledger.ts";
import { emptySegment } from "../../src/engine/ledger/segment.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { BackupReader } from "../../src/history/backup/read.ts";
import { fittedTo } from "../../src/history/backup/restore.ts";
import { backupLines } from "../../src/history/backup/write.ts";
import { limitWindowsOf, sharesOf } from "../../src/history/limit-windows.ts";
import { neverFalling, risesOf } from "../../src/meter/limit-shares.ts";
import { allowanceText, limitsAt } from "../../src/meter/limits.ts";
import { withReport } from "../../src/meter/status-line/limit-series.ts";
import { limitLogLine, windowsInNote } from "../../src/transcript/notes/limit-log.ts";
import { indexed } from "../support/engine.ts";
import { forAll } from "../support/runs.ts";
import { filesOf, START, Transcript } from "../support/transcript.ts";

const at = (minutes) => START + minutes * MINUTE;
const seriesOf = (resetsAfter, ...samples) => ({
  resetsAt: at(resetsAfter),
  measuredAt: at(samples.at(-1)[0]),
  samples: samples.map(([minutes, percent]) => [at(minutes), percent]),
});
const noteOf = (fiveHour) => ({ "loadline/notes/limits.json": JSON.stringify({ version: 1, fiveHour }) });
/** Each request is `[minutes, dollars]`. */
function sessionOf(id, requests, more = {}) {
  const session = new Transcript({ id, ...more }).prompt(id);
  for (const [minutes, usd] of requests)
    Object.assign(session, { at: at(minutes) }).reply("a", { output: usd * 40_000 });
  return session;
}
const percentsIn = (ledger) => limitWindowsOf(ledger).map(({ percent }) => percent);
function pointsIn(engine) {
  const { sessions, opening, elsewhere } = sharesOf(engine, limitWindowsOf(engine.ledger).at(-1));
  const rounded = sessions.map(({ id, points }) => [id, points && Math.round(points)]);
  return { ...Object.fromEntries(rounded), opening, elsewhere: Math.round(elsewhere) };
}
const sharedOut = async (series, ...sessions) =>
  pointsIn(await indexed({ ...filesOf(...sessions), ...noteOf(series) }));

describe("a window's points", () => {
  it("go to those who spent during each rise, and the rest has rows of its own", async () => {
    const cart = sessionOf("cart", [
      [10, 5],
      [30, 3],
    ]);
    const others = [sessionOf("docs", [[31, 1]]), sessionOf("late", [[200, 9]]), sessionOf("before", [[-60, 9]])];
    const series = seriesOf(300, [1, 4], [20, 14], [40, 26], [90, 33]);
    expect(await sharedOut(series, cart, ...others)).toEqual({
      cart: 19,
      docs: 3,
      late: null,
      opening: 4,
      elsewhere: 7,
    });
  });

  it("don't go to the small request that reported a jump", async () => {
    const sessions = [sessionOf("cart", [[10, 10]]), sessionOf("hello", [[100, 0.05]])];
    const series = seriesOf(300, [1, 0], [20, 20], [101, 60]);
    expect(await sharedOut(series, ...sessions)).toEqual({ cart: 20, hello: 0, opening: 0, elsewhere: 40 });
  });

  it("count a new Claude model, but no other maker's and no fork's copy", async () => {
    const fresh = sessionOf("fresh", [[10, 1]], { model: "claude-next-9" });
    const sessions = [fresh, fresh.fork("fork"), sessionOf("routed", [[10, 1]], { model: "glm-5" })];
    const series = seriesOf(300, [1, 0], [20, 8]);
    expect(await sharedOut(series, ...sessions)).toEqual({ fresh: 8, routed: null, opening: 0, elsewhere: 0 });
  });

  it("always add up to the last figure", () => {
    const times = fc.integer({ min: 0, max: 5 * HOUR });
    const spend = fc.record({
      at: times,
      session: fc.constantFrom("a", "b"),
      usd: fc.nat(500).map((cents) => cents / 100),
    });
    const reports = fc.array(fc.tuple(times, fc.nat(100)), { minLength: 1 });
    forAll(reports, fc.array(spend), (reported, spending) => {
      const inOrder = reported.toSorted((a, b) => a[0] - b[0]);
      const samples = neverFalling(inOrder);
      const rises = risesOf(
        samples,
        spending.toSorted((a, b) => a.at - b.at),
      );
      const parts = rises.flatMap(({ shares, elsewhere }) => [elsewhere, ...shares.values()]);
      expect(parts.filter((points) => !(points >= 0))).toEqual([]);
      expect(samples[0][1] + sum(parts)).toBeCloseTo(inOrder.at(-1)[1]);
    });
  });
});

describe("the windows in history", () => {
  const files = () => ({
    ...filesOf(sessionOf("cart", [[310, 1]])),
    ...noteOf(seriesOf(600, [301, 0], [320, 9])),
    "loadline/limits.jsonl": `{"cut\n${limitLogLine({ fiveHour: seriesOf(300, [1, 0], [200, 100]) }, {})}`,
  });

  it("outlast the notes, and go through a backup", async () => {
    const store = new MemoryStore();
    await indexed(files(), store);
    const later = await indexed({}, store);
    expect(percentsIn(later.ledger)).toEqual([100, 9]);

    const reader = new BackupReader();
    for (const line of backupLines(later.ledger, new Map(), { createdAt: START, origin: "old" })) reader.push(line);
    const [backup, restored] = [reader.finish(), new Engine(new MemoryStore())];
    for (const _ of [1, 2]) await restored.merge(fittedTo(restored.ledger, backup, "new").segments);
    expect([percentsIn(restored.ledger), pointsIn(restored)]).toEqual([
      [100, 9],
      { cart: 9, opening: 0, elsewhere: 0 },
    ]);
  });

  it("keep no trace of a forgotten session", async () => {
    const engine = await indexed(files());
    await engine.forget(["cart"]);
    expect(pointsIn(engine)).toEqual({ opening: 0, elsewhere: 9 });
  });

  it("are the same whether or not anything watched the note", () => {
    const report = fc.record({
      gap: fc.integer({ min: 1, max: 120 }),
      rise: fc.constantFrom(0, 1, 7, -30),
      jitter: fc.nat(200),
    });
    forAll(fc.array(report, { minLength: 1, maxLength: 30 }), (reports) => {
      const [watching, absent] = [new Ledger(), new Ledger()];
      const read = (ledger, note) => ledger.add({ ...emptySegment(), limits: windowsInNote(note, "home") });
      let [note, minutes, percent] = [{ version: 1 }, 0, 50];
      for (const { gap, rise, jitter } of reports) {
        [minutes, percent] = [minutes + gap, Math.max(0, percent + rise)];
        const resetsAt = at(300 * (Math.floor(minutes / 300) + 1)) + jitter * SECOND;
        const fiveHour = withReport(note.fiveHour, {
          percent,
          resetsAt,
          measuredAt: at(minutes),
          notBefore: at(minutes),
        });
        const line = limitLogLine(note, { fiveHour });
        if (line) for (const ledger of [watching, absent]) read(ledger, JSON.parse(line));
        read(watching, (note = { version: 1, fiveHour }));
      }
      read(absent, note);
      const courseOf = (ledger) => limitWindowsOf(ledger).map((one) => [one.firstAt, one.reachedAt, one.percent]);
      expect(courseOf(absent)).toEqual(courseOf(watching));
    });
  });

  it("start afresh where the figure falls ahead of its reset", async () => {
    const log = limitLogLine({ fiveHour: seriesOf(300, [1, 0], [50, 80]) }, { fiveHour: seriesOf(300, [60, 2]) });
    const { ledger } = await indexed({ ...noteOf(seriesOf(300, [60, 2], [70, 5])), "loadline/limits.jsonl": log });
    expect(limitWindowsOf(ledger)).toMatchObject([
      { percent: 80, startsAt: at(0), endsAt: at(60) },
      { percent: 5, startsAt: at(60), endsAt: at(300) },
    ]);
  });
});

it.each([
  [3 * DAY, "You can use 20 points a day. Your pace is ~30."],
  [8 * HOUR, "You can use 7.5 points an hour. Your pace is ~1.2."],
  [HOUR, "60 points left until the reset."],
])("says what lasts, with %i ms left", (left, text) => {
  const sevenDay = {
    resetsAt: START + left,
    measuredAt: START,
    samples: [
      [START - DAY, 10],
      [START, 40],
    ],
  };
  expect(allowanceText(limitsAt({ sevenDay }, START)[0], START)).toBe(text);
});
