import fc from "fast-check";
import stringWidth from "string-width";
import { describe, expect, it } from "vitest";
import { HOUR, MINUTE } from "../../../src/basics/units.ts";
import { limitsAt } from "../../../src/meter/limits.ts";
import { measuredWindowIn, measureWindow, windowOfNote } from "../../../src/meter/status-line/measure-window.ts";
import { coloredLine, fitSegments, plainLine, statusSegments } from "../../../src/meter/status-line/status-line.ts";
import { checkSettings } from "../../../src/settings/check.ts";
import { NAMED_COLORS } from "../../../src/settings/status-line-parts.ts";
import { DEFAULT_SETTINGS } from "../../../src/settings/table.ts";
import { readStatusInput } from "../../../src/transcript/client/payloads.ts";
import { statusPayload } from "../../support/payloads.ts";
import { forAll } from "../../support/runs.ts";

const limit = (percent) => ({ resetsAt: 2 * HOUR, measuredAt: 0, samples: [[0, percent]] });
const FACTS = {
  project: "my-project",
  git: { branch: "main", changes: 3 },
  context: 64_000,
  window: { tokens: 200_000, assumed: false, model: { tokens: 200_000 } },
  growth: 2500,
  model: "claude-opus-4-6",
  modelLabel: "Opus 4.6",
  session: "abc-123",
  limits: limitsAt({ fiveHour: limit(42), sevenDay: limit(18.5) }, 0),
  cacheExpiresAt: 4.5 * MINUTE,
  now: 0,
};
const segmentsOf = (facts, config = {}) => statusSegments({ ...FACTS, ...facts }, checkSettings(config).values);
const lineOf = (facts, config, columns = Infinity) => plainLine(fitSegments(segmentsOf(facts, config), columns));

describe("the line", () => {
  it("has every part", () => {
    expect(lineOf()).toBe(
      "my-project | main [3] | 136,000 free (68.0%) | Code | MI:0.871 | +2,500 | Opus 4.6 | abc-123 | 5h 42% | 7d 18% | cache 4m",
    );
  });

  it("marks what is assumed, and never shows the unknown as 0", () => {
    expect(lineOf({ window: { ...FACTS.window, assumed: true } })).toContain("~136,000 free (~68.0%)");
    expect(lineOf({ context: null, limits: [], git: { branch: "main", changes: null } })).toBe(
      "my-project | main [?] | – free | Opus 4.6 | abc-123",
    );
  });

  it("follows config.json", () => {
    const statusLineHide = ["branch", "model", "session", "fiveHour", "sevenDay", "cache"];
    expect(lineOf({}, { statusLineHide, statusLineTokens: "short", zoneDumpPercent: 30, miBeta: 1 })).toBe(
      "my-project | 136k free (68.0%) | Dump | MI:0.680 | +2.5k",
    );
    const colored = coloredLine(
      segmentsOf({}, { warnTokens: 50_000, statusLineColors: { project: "#FF8000", model: "bold_white" } }),
    );
    for (const part of ["[38;2;255;128;0mmy-project", "[1;97mOpus 4.6", "[33m136,000 free"])
      expect(colored).toContain(part);
    expect(Object.keys(NAMED_COLORS)).toHaveLength(18);
  });

  it("drops the less important parts first, and a pressing limit late", () => {
    expect(lineOf({}, {}, 62)).toBe("my-project | main [3] | 136,000 free (68.0%) | Code | 5h 42%");
    expect(lineOf({ limits: limitsAt({ sevenDay: limit(93) }, 0) }, {}, 62)).toBe(
      "my-project | 136,000 free (68.0%) | 7d 93% (resets in 2h)",
    );
  });

  it("fits any width in any script, and keeps the project", () => {
    const name = fc.string({ unit: fc.constantFrom(..."aé日本ｗ한🚀✅"), minLength: 1, maxLength: 20 });
    forAll(name, name, fc.nat(150), (project, branch, columns) => {
      const line = lineOf({ project, git: { branch, changes: 0 } }, {}, columns);
      expect(line.startsWith(project)).toBe(true);
      expect(stringWidth(line)).toBeLessThanOrEqual(Math.max(columns, stringWidth(project)));
    });
  });

  it("passes no control character on", () => {
    const text = "a\u001b]0;b\u0007\n\u009b\u202ec";
    const line = lineOf({ project: text, modelLabel: text, session: text, git: { branch: text, changes: 0 } });
    expect(line).toMatch(/^a\]0;bc \| [ -~]+$/);
  });
});

const measure = (payload, client = {}, previous = null) =>
  measureWindow(readStatusInput(statusPayload(payload)), client, previous);

describe("the window", () => {
  it("is the auto-compact one, not the size in the payload", () => {
    expect(measure({ context: 14_973 })).toMatchObject({ modelWindow: 1_000_000, window: 400_000 });
    expect(measure({ context: 90_000, window: 255_000 }, { forcedAutoCompactWindow: 255_000 }).window).toBe(255_000);
    expect(measure({ context: 90_000, window: 1_000_000 }).window).toBe(1_000_000);
  });

  it("stays assumed until the percentages leave one round window", () => {
    const first = measure({ context: 333_000, window: 600_000 });
    expect(first).toMatchObject({ window: null, estimate: 600_000 });
    expect(windowOfNote("", { ...first, context: 333_000 }, DEFAULT_SETTINGS)).toMatchObject({
      tokens: 600_000,
      assumed: true,
    });
    expect(measure({ context: 362_000, window: 600_000 }, {}, first).window).toBe(600_000);
  });

  it("stays an estimate when the client has made an odd one", () => {
    expect(measure({ context: 300_000, window: 633_000 })).toMatchObject({ window: null, estimate: 640_000 });
  });

  it("is unknown before a response, outlasts a compaction, and follows a change", () => {
    expect(measure({ context: null }).window).toBe(null);
    const measured = measure({});
    expect(measure({ context: null }, {}, measured).window).toBe(400_000);
    expect(measure({ context: null, model: "claude-haiku-4-5", size: 200_000 }, {}, measured).window).toBe(null);
    expect(measure({ window: 200_000 }, {}, measured).window).toBe(200_000);
  });

  it("is assumed once the context disproves the client's size, but not on a switch to a smaller model", () => {
    const windowOf = (payload, previous) => {
      const note = { ...measure({ context: 260_000, ...payload }, {}, previous), context: 260_000 };
      const { tokens, assumed } = windowOfNote("", note, DEFAULT_SETTINGS);
      return [tokens, assumed];
    };
    const small = { size: 200_000, window: 200_000 };
    expect(windowOf(small)).toEqual([400_000, true]);
    const before = { ...measure({ context: 260_000 }), context: 260_000 };
    expect(windowOf({ ...small, model: "claude-haiku-4-5" }, before)).toEqual([200_000, false]);
  });

  it("is no longer measured once the session has gone on without the probe", () => {
    const note = { ...measure({}), renderedAt: HOUR };
    const windowAfter = (request, now) => measuredWindowIn(note, { lastRequest: { at: request } }, () => now)?.window;
    expect(windowAfter(HOUR, 9 * HOUR)).toBe(400_000);
    expect(windowAfter(2 * HOUR, 2 * HOUR + 1000)).toBe(400_000);
    expect(windowAfter(2 * HOUR, 3 * HOUR)).toBeUndefined();
  });

  it("is called measured only if it gives the client's percentage", () => {
    const contexts = fc.array(fc.integer({ min: 10_000, max: 1_000_000 }), { minLength: 1, maxLength: 6 });
    forAll(fc.integer({ min: 100_000, max: 1_000_000 }), contexts, (window, sizes) => {
      let note = null;
      for (const context of sizes) {
        note = measure({ context, window }, {}, note);
        const percentOf = (tokens) => Math.min(100, Math.round((100 * context) / tokens));
        if (note.window) expect(percentOf(note.window)).toBe(percentOf(window));
      }
    });
  });
});
