import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/basics/units.ts";
import { limitsAt, paceOf, paceText } from "../../src/meter/limits.ts";
import { MOST_SAMPLES, withReport } from "../../src/meter/status-line/limit-series.ts";
import { MOST_NOTICES_KEPT, noticesDue } from "../../src/meter/status-line/notices.ts";
import { limitReportsOf, nextSessionNote } from "../../src/meter/status-line/session-note.ts";
import { readStatusInput } from "../../src/transcript/client/payloads.ts";
import { statusPayload } from "../support/payloads.ts";
import { forAll } from "../support/runs.ts";
import { START } from "../support/transcript.ts";

const RESET = START + 4 * HOUR;
const at = (minutes) => START + minutes * MINUTE;
const seriesOf = (...samples) => ({
  resetsAt: RESET,
  measuredAt: at(samples.at(-1)[0]),
  samples: samples.map(([minutes, percent]) => [at(minutes), percent]),
});

describe("pace", () => {
  it("needs ten minutes of history", () => {
    expect(paceOf(seriesOf([0, 10], [5, 30]), at(9.9))).toEqual({ outlook: "unknown" });
    expect(paceText(paceOf(seriesOf([0, 10], [5, 30]), at(10)))).toBe("full in ~35m");
  });

  it("counts idle time", () => {
    const series = seriesOf([0, 10], [10, 30]);
    expect(paceOf(series, at(40))).toEqual({ outlook: "fills", fullIn: 140 * MINUTE });
    expect(paceOf(series, at(120)).percentAtReset).toBeCloseTo(50);
    expect(paceText(paceOf(series, at(120)))).toBe("lasts until the reset");
  });

  it("lasts when nothing is used, and is full at 100%", () => {
    expect(paceOf(seriesOf([0, 10]), at(20))).toEqual({ outlook: "lasts", percentAtReset: 10 });
    expect(paceOf(seriesOf([0, 100]), at(1))).toEqual({ outlook: "full" });
  });
});

describe("limits on show", () => {
  it("leave out what has reset or gone stale", () => {
    const known = { fiveHour: seriesOf([0, 10]), sevenDay: { ...seriesOf([0, 20]), resetsAt: START + 3 * DAY } };
    const kindsAt = (time, series = known) => limitsAt(series, time).map(({ kind }) => kind);
    expect(kindsAt(at(119))).toEqual(["fiveHour", "sevenDay"]);
    expect(kindsAt(at(121))).toEqual(["sevenDay"]);
    expect(kindsAt(at(25 * 60))).toEqual([]);
    expect(kindsAt(RESET, { fiveHour: seriesOf([239, 95]) })).toEqual([]);
  });

  it("keep a full one until its reset, though no response confirms it", () => {
    const known = { fiveHour: seriesOf([0, 100]) };
    expect([limitsAt(known, RESET - 1).length, limitsAt(known, RESET).length]).toEqual([1, 0]);
  });

  it("start a spend limit, whose period is not known, at its first sample", () => {
    const [limit] = limitsAt({ spend: seriesOf([10, 20], [30, 60]) }, at(30));
    expect(limit).toMatchObject({ startsAt: at(10), pace: { fullIn: 20 * MINUTE }, level: "warn" });
  });

  it("don't warn of a week from a busy hour", () => {
    const sevenDay = { ...seriesOf([0, 55], [60, 58]), resetsAt: START + 3 * DAY };
    expect(limitsAt({ sevenDay }, at(60))[0]).toMatchObject({ pace: { outlook: "fills" }, level: "ok" });
  });

  it.each([
    [79, 79, "ok"],
    [80, 80, "warn"],
    [90, 90, "critical"],
    [5, 30, "ok"],
    [30, 55, "warn"],
  ])("from %i to %i per cent in 20 minutes is %s", (from, to, level) => {
    expect(limitsAt({ fiveHour: seriesOf([0, from], [20, to]) }, at(20))[0].level).toBe(level);
  });
});

/** Several sessions' status lines, and the series that they share. */
class Account {
  notes = {};

  render(session, now, percent, { respondedAt, requestedAt = respondedAt, resetsAt = RESET, ...more }) {
    const limits = { five_hour: [percent, resetsAt] };
    const input = readStatusInput(statusPayload({ session, limits, apiTime: respondedAt, requestedAt, ...more }));
    const previous = this.notes[session] ?? null;
    this.notes[session] = nextSessionNote(input, { client: {}, previous, now, transcriptChangedAt: () => 0 });
    const report = limitReportsOf(this.notes[session], previous).fiveHour;
    if (report) this.series = withReport(this.series, report);
    return this.series?.samples.at(-1)[1];
  }

  respond(session, now, percent, more) {
    return this.render(session, now, percent, { respondedAt: now, ...more });
  }
}

describe("samples from several sessions", () => {
  it("an idle session neither replaces a newer figure nor makes its own look fresh", () => {
    const account = new Account();
    account.respond("idle", at(0), 10);
    account.render("idle", at(30), 10, { respondedAt: at(0) });
    expect(account.series.measuredAt).toBe(at(0));
    account.respond("busy", at(40), 35);
    expect(account.render("idle", at(41), 10, { respondedAt: at(0) })).toBe(35);
    expect(account.render("seen late", at(42), 12, { respondedAt: at(5) })).toBe(35);
    expect(account.render("cleared", at(43), 10, { respondedAt: 0, context: null })).toBe(35);
    expect(account.series).toEqual(seriesOf([0, 10], [40, 35]));
  });

  it("a long response's figure, which dates from its start, doesn't lower a later one", () => {
    const account = new Account();
    account.respond("slow", at(0), 10);
    account.respond("quick", at(3), 14);
    expect(account.respond("slow", at(4), 11, { requestedAt: at(1) })).toBe(14);
  });

  it("a real fall starts the series afresh, and an idle session can't undo it", () => {
    const account = new Account();
    account.respond("idle", at(0), 70);
    account.respond("busy", at(10), 5);
    account.render("idle", at(11), 70, { respondedAt: at(0) });
    expect(account.series).toEqual(seriesOf([10, 5]));
  });

  it("a new window or another sign-in replaces the old one, for good", () => {
    for (const resetsAt of [RESET + 2 * HOUR, RESET - HOUR]) {
      const account = new Account();
      account.respond("idle", at(0), 70);
      account.respond("busy", at(100), 1, { resetsAt });
      expect(account.render("idle", at(101), 70, { respondedAt: at(0) })).toBe(1);
      expect(account.series.resetsAt).toBe(resetsAt);
    }
  });

  it("always end on the latest response's figure, in any order of renders", () => {
    const step = fc.record({ session: fc.constantFrom("a", "b", "c"), rise: fc.option(fc.nat(3)) });
    forAll(fc.array(step, { maxLength: 40 }), (steps) => {
      const [account, last] = [new Account(), {}];
      let truth = 0;
      for (const [minute, { session, rise }] of steps.entries()) {
        if (rise !== null) last[session] = [(truth += rise), at(minute)];
        if (!last[session]) continue;
        const [percent, respondedAt] = last[session];
        expect(account.render(session, at(minute), percent, { respondedAt })).toBe(truth);
      }
    });
  });

  it("stay bounded, and keep the first and the last", () => {
    const account = new Account();
    for (let step = 0; step < 1000; step += 1) account.respond("a", START + step * 10_000, step / 10);
    const { samples } = account.series;
    expect([samples.length, samples[0], samples.at(-1)]).toEqual([MOST_SAMPLES, [START, 0], [START + 9_990_000, 99.9]]);
  });
});

/** The kinds sent at each prompt, given the figure at that prompt. */
function sentAt(about, percents, resetOf = () => RESET) {
  let record = { spent: {}, sent: [] };
  return percents.map((percent, index) => {
    const known = { [about]: { ...seriesOf([0, percent]), resetsAt: resetOf(index) } };
    const limits = percent === null ? [] : limitsAt(known, START);
    const context = about === "context" ? { tokens: percent * 2000, window: 200_000, assumed: false } : null;
    const answer = noticesDue(record, { limits, context, now: START });
    ({ record } = answer);
    expect(record.sent.length).toBeLessThanOrEqual(MOST_NOTICES_KEPT);
    return answer.due.map(({ kind }) => kind).join();
  });
}

describe("notes to the model", () => {
  it("go once, and re-arm only 10 points lower", () => {
    expect(sentAt("fiveHour", [79.9, 80, 95, 71, 80, 70, 80])).toEqual([
      "",
      "fiveHour80",
      "",
      "",
      "",
      "",
      "fiveHour80",
    ]);
    expect(sentAt("context", [59, 60, 51, 60, 50, 60])).toEqual(["", "context60", "", "", "", "context60"]);
    expect(sentAt("sevenDay", [80, 89, 90, 81, 90, 80, 90]).join()).toBe("sevenDay80,,sevenDay90,,,,sevenDay90");
  });

  it("send only the higher of two marks passed at once", () => {
    expect(sentAt("sevenDay", [92, 85])).toEqual(["sevenDay90", ""]);
  });

  it("re-arm in a new window, but not while the figure is unknown", () => {
    expect(sentAt("fiveHour", [85, 85], (index) => RESET + index * 5 * HOUR)).toEqual(["fiveHour80", "fiveHour80"]);
    expect(sentAt("fiveHour", [85, null, 85])).toEqual(["fiveHour80", "", ""]);
  });

  it("keep a bounded record", () => {
    const percents = Array.from({ length: 100 }, (_, index) => (index % 2) * 90);
    expect(sentAt("context", percents).filter(Boolean)).toHaveLength(50);
  });
});
