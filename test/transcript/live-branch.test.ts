import { expect, test } from "vitest";
import { eventOf } from "../../src/transcript/events.ts";
import { LiveBranch } from "../../src/transcript/live-branch.ts";
import { Transcript } from "../support/transcript.ts";

/** The lines that are not in the set, by their place in the file. */
function outside(lines, ask = "live") {
  const branch = new LiveBranch();
  for (const line of lines) branch.add(eventOf(line, { folder: "f", file: { role: "session", session: "s" } }));
  const inside = branch[ask]();
  return lines.flatMap((line, index) => (inside.has(line.uuid) ? [] : index));
}

test("a rewound turn is dead, with all that followed it", () => {
  const session = new Transcript().prompt("a").reply("b");
  const fork = session.leaf;
  session.prompt("c").tool("Bash", {}).prompt("d").leaf = fork;
  expect(outside(session.prompt("e").lines)).toEqual([2, 3, 4, 5]);
});

test("rewinding the first prompt starts a new root", () => {
  const session = new Transcript().prompt("a").reply("b");
  session.leaf = null;
  expect(outside(session.prompt("c").lines)).toEqual([0, 1]);
});

test("the result of a parallel call is live, though no later line hangs from it", () => {
  const session = new Transcript().prompt("a").tool("Read", {});
  session.leaf = session.lines[1].uuid;
  expect(outside(session.tool("Grep", {}).prompt("b").lines)).toEqual([]);
});

test("a late line that hangs from an old one kills nothing", () => {
  const session = new Transcript().prompt("a").reply("b").prompt("c").reply("d");
  session.leaf = session.lines[0].uuid;
  expect(outside(session.line({ type: "progress" }).lines)).toEqual([]);
});

test.each([undefined, "never-written"])("the branch crosses a compaction whose parent is %s", (parent) => {
  const session = new Transcript().prompt("a").reply("b").compact().prompt("c");
  session.lines[2].logicalParentUuid = parent;
  expect(outside(session.lines)).toEqual([]);
});

test("the context holds what follows the last compaction, and what that preserved", () => {
  const { lines } = new Transcript().prompt("a").reply("b").prompt("c").compact().reply("d");
  lines[3].logicalParentUuid = lines[1].uuid;
  lines[3].compactMetadata.preservedMessages = { uuids: [lines[2].uuid] };
  expect(outside(lines, "inContext")).toEqual([0, 1]);
});

test("parents that form a loop end the walk", () => {
  const { lines } = new Transcript().reply("a").reply("b").prompt("c");
  lines[0].parentUuid = lines[1].uuid;
  expect(outside(lines)).toEqual([]);
});
