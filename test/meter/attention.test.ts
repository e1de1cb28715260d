import { describe, expect, it } from "vitest";
import { emptyFacts } from "../../src/basics/session.ts";
import { MINUTE } from "../../src/basics/units.ts";
import { activityOf, lastTypedIn } from "../../src/meter/attention/activity.ts";
import { snoozeEndOf } from "../../src/meter/context/verdict.ts";

const NOW = 1000 * MINUTE;
const ago = (minutes) => NOW - minutes * MINUTE;
const session = (id, more = {}) => ({
  ...emptyFacts(id, "home", ""),
  lastRequest: {},
  lastAt: ago(1),
  activeAt: ago(1),
  ...more,
});

it.each([
  ["an open turn", { turnOpen: true }, undefined, "working"],
  ["an open turn, silent for long", { turnOpen: true, activeAt: ago(30) }, undefined, "idle"],
  ["a crashed client's last word", { activeAt: ago(30) }, { status: "busy", statusAt: ago(31) }, "idle"],
  ["a permission prompt", { turnOpen: true, activeAt: ago(30) }, { status: "waiting", statusAt: ago(30) }, "waiting"],
  ["a dialog that the user opened", {}, { status: "dialog", statusAt: NOW }, "idle"],
  ["a dialog that holds up a turn", { turnOpen: true }, { status: "dialog", statusAt: NOW }, "waiting"],
  ["a fresh answer", {}, undefined, "waiting"],
  ["a session that was cleared or left", { clientCostUsd: 1.5 }, undefined, "idle"],
  ["one that was then resumed", { clientCostUsd: 1.5 }, { status: "idle", statusAt: NOW }, "waiting"],
  ["a finished headless run", { headless: true }, undefined, "idle"],
  ["a background subagent", { activeAt: ago(0.5), lastAt: ago(5) }, undefined, "working"],
])("tells activity from %s", (_, facts, live, expected) => {
  expect(activityOf(session("s", facts), live, NOW)).toBe(expected);
});

describe("following", () => {
  const typed = session("typed", { promptedAt: ago(2), lastAt: ago(2) });
  const unanswered = { promptedAt: NOW, lastRequest: null, opening: "Go" };
  it.each([
    ["an answer elsewhere", { promptedAt: ago(9), lastAt: NOW }, "typed"],
    ["a script", { promptedAt: NOW, headless: true }, "typed"],
    ["a teammate's session, which nobody typed in", { startedAt: NOW }, "typed"],
    ["a new session's first prompt", unanswered, "other"],
    ["one that was left before any answer", { ...unanswered, clientCostUsd: 0 }, "typed"],
    ["one that has only run a command", { ...unanswered, opening: "" }, "typed"],
  ])("after %s", (_, other, expected) => {
    expect(lastTypedIn([typed, session("other", other)]).id).toBe(expected);
    expect(lastTypedIn([session("other", other), typed]).id).toBe(expected);
  });
});

it("holds a snooze to its level and the ones below, until a compaction", () => {
  const answer = { level: "warn", compactions: 0, until: NOW, muted: false, at: 0 };
  const ends = [
    ["warn", 0],
    ["critical", 0],
    ["warn", 1],
  ].map((state) => snoozeEndOf(...state, answer));
  expect([...ends, snoozeEndOf("warn", 0, { ...answer, until: null })]).toEqual([NOW, 0, 0, 0]);
});
