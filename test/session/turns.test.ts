import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { digestOf } from "../handoff/digest-support.ts";
import { explained, openSession } from "../support/open-session.ts";
import { Transcript } from "../support/transcript.ts";

const at = (context) => ({ write: context });
const turnsIn = async ({ ask }) =>
  (await ask("transcriptPage", { agent: "", from: 0, size: 900, now: 0, isActive: false })).turns;
const rewoundIn = async (transcript) =>
  (await turnsIn(await openSession([transcript]))).flatMap(({ prompt, rewound }) => (rewound ? prompt : []));

describe("a rewind", () => {
  it("abandons a turn with all that followed it", async () => {
    const session = new Transcript().prompt("a").reply("b");
    const fork = session.leaf;
    session.prompt("c").tool("Bash", {}).prompt("d").leaf = fork;
    expect(await rewoundIn(session.prompt("e"))).toEqual(["c", "d"]);
  });

  it("can abandon the first turn", async () => {
    const session = Object.assign(new Transcript().prompt("a").reply("b"), { leaf: null });
    expect(await rewoundIn(session.prompt("c"))).toEqual(["a"]);
  });

  it("is neither a parallel call nor a late line that hangs from an old one", async () => {
    const session = new Transcript().prompt("a").tool("Read", {});
    session.leaf = session.lines[1].uuid;
    session.tool("Grep", {}).prompt("b").reply("c").leaf = session.lines[0].uuid;
    expect(await rewoundIn(session.line({ type: "progress" }))).toEqual([]);
  });

  it.each([undefined, "never-written"])("is not a compaction whose parent is %s", async (parent) => {
    const session = new Transcript().prompt("a").reply("b").compact().prompt("c");
    session.lines[2].logicalParentUuid = parent;
    expect(await rewoundIn(session)).toEqual([]);
  });

  it("is not a prompt that a compaction preserved, nor a line that hangs from that", async () => {
    const session = new Transcript().prompt("a").reply("b", at(90_000)).prompt("c").compact();
    const [, reply, kept, boundary] = session.lines;
    boundary.logicalParentUuid = reply.uuid;
    boundary.compactMetadata.preservedMessages = { uuids: [kept.uuid] };
    Object.assign(session, { leaf: kept.uuid }).prompt("d").reply("e", at(20_000));
    expect(await rewoundIn(session)).toEqual([]);
    expect((await explained(session)).parts).toHaveProperty("Compaction summary");
  });

  it("is not what Summarize from here summarised", async () => {
    const session = new Transcript().prompt("a").reply("b").prompt("c").reply("d").compact().prompt("e");
    const [head, tail, , , boundary] = session.lines;
    boundary.logicalParentUuid = tail.uuid;
    boundary.compactMetadata.preservedSegment = { headUuid: head.uuid, anchorUuid: boundary.uuid, tailUuid: tail.uuid };
    expect(await rewoundIn(session)).toEqual([]);
  });

  it("is not a loop of parents", async () => {
    const session = new Transcript().reply("a").reply("b").prompt("c");
    session.lines[0].parentUuid = session.lines[1].uuid;
    expect(await rewoundIn(session)).toEqual([]);
  });
});

it("counts growth from the request that a turn goes on from, and none at a compaction", async () => {
  const session = new Transcript().prompt("a").reply("", at(20_000));
  const fork = session.leaf;
  session.prompt("b").reply("", at(60_000)).leaf = fork;
  session.prompt("c").reply("", at(20_200));
  session.prompt("d").reply("", at(90_000)).compact().reply("", at(30_000)).reply("", at(31_000));
  const turns = await turnsIn(await openSession([session]));
  expect(turns.map(({ figures }) => figures.growth)).toEqual([null, 40_000, 200, 70_800]);
});

it("gives the Transcript, the Context tab, the report and the digest the same turns and growth", () => {
  const kinds = fc.constantFrom("prompt", "command", "reply", "compact", "rewind");
  const property = fc.asyncProperty(
    fc.array(fc.tuple(kinds, fc.nat(9000)), { maxLength: 20, size: "max" }),
    async (steps) => {
      const session = new Transcript().prompt("Note", { isMeta: true }).prompt("Ask");
      for (const [index, [kind, pick]] of steps.entries()) {
        if (kind === "rewind") session.leaf = session.lines[pick % session.lines.length].uuid;
        if (kind === "rewind" || kind === "prompt") session.prompt(`Ask ${index}`);
        if (kind === "command") session.prompt("<command-name>/model</command-name>");
        if (kind === "compact") session.compact();
        if (kind === "reply") session.reply(`Reply ${index}.`, at(pick + 1));
      }
      const answers = await explained(session.reply("Last.", at(5000)));
      const turns = await turnsIn(answers);
      const measured = turns.filter(({ figures }) => figures);

      const timeline = [
        ...(await answers.report()).matchAll(/^\| (\d+) \| 20.*?\| .*? \| \d+ \| [\d,]+ \| (.+?) \|/gm),
      ];
      const numberIn = (text) => (/\d/.test(text) ? Number(text.replace("−", "-").replace(/[^\d-]/g, "")) : null);
      expect(timeline.map(([, number, growth]) => [Number(number), numberIn(growth)])).toEqual(
        measured.map(({ number, figures }) => [number, figures.growth]),
      );
      const last = measured.findLast(({ rewound, figures }) => !rewound && figures.growth !== null);
      expect(answers.details.pace?.lastTurn).toBe(last?.figures.growth);
      const { text } = await digestOf(session);
      for (const [, number, said] of text.matchAll(/^### Turn (\d+)([^#]*)/gm)) {
        const { rows, rewound } = turns[number - 1];
        expect(rewound).toBe(false);
        for (const [reply] of said.matchAll(/Reply \d+\.|Last\./g)) expect(JSON.stringify(rows)).toContain(reply);
      }
      expect(text).toContain(`- Turn ${turns.length}:`);
    },
  );
  return fc.assert(property, { seed: 4, numRuns: 60 });
});

describe("with many subagents", () => {
  async function crowded() {
    const main = new Transcript().prompt("Go").reply("Going");
    const agents = Array.from({ length: 100 }, (_, n) =>
      new Transcript({ agent: `a${n}` }).prompt("Work").reply("Done"),
    );
    return { main, agents, session: await openSession([main, ...agents]) };
  }

  it("the Context and Transcript tabs wait for none of their files", async () => {
    const { main, session } = await crowded();
    await session.ask("contextDetails", { cwd: "", withSubagents: false });
    await turnsIn(session);
    expect([...session.opened]).toEqual([main.path]);
  });

  it("an append opens only a few files, and among them that of a subagent that went back to work", async () => {
    const { agents, session } = await crowded();
    await session.ask("isRead");
    for (const agent of [agents[0], agents[50], agents[99]]) agent.prompt("More").tool("Bash", {}, { result: null });
    session.opened.clear();
    await session.save();
    expect(await session.ask("toolTotals")).toMatchObject([{ calls: 3, characters: null }]);
    expect(session.opened.size).toBeLessThan(25);
  });

  it("a subagent whose file was empty at first is read once it has made a call", async () => {
    const [main, agent] = [new Transcript().prompt("Go").reply("Going"), new Transcript({ agent: "late" })];
    const session = await openSession([main, agent]);
    await session.ask("isRead");
    agent.prompt("Work").tool("Bash", {});
    await session.save();
    expect(await session.ask("toolTotals")).toMatchObject([{ calls: 1 }]);
  });
});
