import { rmSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { HOUR } from "../../src/basics/units.ts";
import { sessionTagIn } from "../../src/basics/session.ts";
import { SUMMARY_INSTRUCTIONS } from "../../src/handoff/claude-call.ts";
import { parseHandoff } from "../../src/handoff/document.ts";
import { machine } from "../support/each-machine.ts";
import { savedSession } from "../support/helper-client.ts";
import { statusPayload } from "../support/payloads.ts";
import { pluginIn } from "../support/plugin-client.ts";

const RESET = Math.round(Date.now() / 1000) * 1000 + 3 * HOUR;
const COLD = { context: 300_000, requestedAt: Date.now() - HOUR };
const REFUSED = { text: undefined, reason: "api-error", status: 429, error: "rate_limit", usage: {} };

let session;
beforeEach(() => {
  session = savedSession(machine);
  // Its age is shown to the minute, however long the tests before took.
  COLD.requestedAt = Date.now() - HOUR;
});

const started = (settings) => pluginIn(machine, session, settings);
const note = (name) => machine.readJson(`loadline/notes/${name}.json`);
const save = () => machine.write(session.path, session.text);

describe("measurements", () => {
  it("are filed as the client states them, and outlast the status line's unless it disagrees", async () => {
    const client = await started({ surfaces: [] });
    await client.answer({ window: 533_000, limits: { five_hour: [42.5, RESET] } });
    const stated = { window: 533_000, compactsAt: 503_000 };
    expect(note("session-abc-123")).toMatchObject({ window: 533_000, stated, context: 100_003, costUsd: 0.25 });
    const { measuredAt } = note("limits").fiveHour;

    const limits = { five_hour: [42.47, RESET] };
    const draw = (window) =>
      machine.run(["statusline"], {
        stdin: JSON.stringify(statusPayload({ session: "abc-123", model: session.model, window, limits })),
      });
    expect((await draw(533_000)).stdout).toContain("433,000 free");
    expect(note("session-abc-123")).toMatchObject({ stated, limitsMeasuredAt: expect.closeTo(measuredAt) });
    expect(note("limits").fiveHour.samples).toEqual([[measuredAt, 42.5]]);
    await draw(400_000);
    expect(note("session-abc-123")).toMatchObject({ window: 400_000, stated: null });
  });

  it("don't take the window that a client states before its first response", async () => {
    const client = await started({ figures: { context: null, requestedAt: null, window: 1_000_000 } });
    expect((await client.run("loadline")).text).toContain("– of ~400k · compacts at ~367k");
    expect(note("session-abc-123")).toMatchObject({ window: null, stated: null });
  });

  it("bring advice once for each level, with the page's payoff, and again after a compaction", async () => {
    session.lines = [];
    session.prompt("Hi").reply("Hello", { write: 20_000 }).prompt("More").reply("Done", { read: 160_000 });
    save();
    const client = await started();
    for (const context of [160_000, 140_000, 170_000, 310_000]) await client.answer({ context });
    expect(client.logs).toEqual([
      "Hand off at the next break. 160k tokens is past your 150k warning. A handoff pays off in ~3 requests. Run /handoff.",
      expect.stringMatching(/^Hand off now\. 310k tokens/),
    ]);
    await client.fire("classic.SessionStart", { source: "compact" });
    await client.answer({ context: 160_000 });
    client.surfaces = [];
    await client.answer({ context: 310_000 });
    expect([client.logs.length, client.modelCalls]).toEqual([3, []]);
  });

  it("are shown by /loadline, to the user alone", async () => {
    session.tool(
      "Bash",
      { command: "cat `big` --password=Xk9qLm27Zp" },
      { result: "x ".repeat(20_000), counts: { read: 100_200, output: 20 } },
    );
    session.reply("Read", { read: 100_000, write: 12_000 });
    save();
    const client = await started({ figures: { context: 112_000, limits: { five_hour: [42, RESET] } } });
    const { text, isTextDisplayOnly } = await client.run("loadline");
    expect([isTextDisplayOnly, ...text.split("\n")]).toEqual([
      true,
      "██████░░░░░░░░░░░░░░ 112k of 400k (28%) · compacts at 370k · ~$0.25 so far",
      "Room to work. 38k to go to your warning.",
      "Heaviest:",
      expect.stringMatching(/^ {2}~1\dk ``.*cat `big` --password=(?!Xk9)/),
      expect.any(String),
      expect.any(String),
      expect.stringMatching(/^Cache: warm for [45]:\d\d\. The next request: ~\$0\.056, or ~\$0\.70 cold\.$/),
      expect.stringMatching(/^5-hour limit: 42%, resets in [23]h/),
      "http://127.0.0.1:5623/#/session/abc-123",
    ]);
  });
});

describe("a prompt", () => {
  it("goes as it is, and starts no process", async () => {
    const client = await started({ surfaces: [] });
    expect(await client.submit("Go on")).toEqual({ text: "Go on", origin: { kind: "composer" } });
    expect(client.processes).toBe(0);
  });

  it("that would rebuild the cache is held once, and only the user's own", async () => {
    const client = await started({ figures: COLD });
    const others = [
      { origin: { kind: "sdk" } },
      { origin: { kind: "task-notification" } },
      { command: {} },
      { turnId: "1" },
    ];
    for (const more of others) expect(await client.submit("Go on", more)).not.toHaveProperty("drop");
    expect((await client.submit("Go on")).drop).toMatch(
      /55m ago.*~\$1\.88 to rebuild 300k tokens.*\/handoff \(~\$0\.0\d+\)/,
    );
    expect(await client.submit("Go on")).not.toHaveProperty("drop");
    await client.answer({ requestedAt: COLD.requestedAt + 1000 });
    expect(await client.submit("Go on")).toHaveProperty("drop");
  });

  it.each([
    ["under the setting", { coldSendUsd: 2 }, COLD],
    ["with the setting off", { coldSendUsd: null }, COLD],
    ["on a warm cache", {}, { context: 300_000 }],
    ["just after a compaction", {}, { ...COLD, context: null }],
  ])("is not held %s", async (_, config, figures) => {
    machine.write("loadline/config.json", `\uFEFF${JSON.stringify(config)}`);
    expect(await (await started({ figures })).submit("Go on")).not.toHaveProperty("drop");
  });

  it("is held in a resumed session, whose cache only the transcript knows", async () => {
    session = savedSession(machine, { age: 2 * HOUR });
    const client = await started({ figures: { context: 300_000, requestedAt: null } });
    expect((await client.submit("Go on")).drop).toContain("expired 1h ago");
  });

  it("takes each note to the model once, and never beside a machine's prompt", async () => {
    const client = await started();
    await client.answer({ context: 240_000, limits: { five_hour: [81, RESET], seven_day: [91, RESET + 48 * HOUR] } });
    expect(await client.submit("Go on")).not.toHaveProperty("context");
    await machine.run(["notes", "on"]);
    await client.answer();
    expect(await client.submit("Done", { origin: { kind: "task-notification" } })).not.toHaveProperty("context");
    expect((await client.submit("Go on")).context[0].split("\n")).toEqual([
      expect.stringMatching(/5-hour limit is 81% used, and resets in [\dhm ]+\. Mention this .* one line/),
      expect.stringMatching(/7-day limit is 91% used.* ask before you start a large task/),
      expect.stringMatching(
        /context is 60% full \(240k of 400k tokens\).*suggest \/compact, a fresh session or a handoff/,
      ),
    ]);
    expect(await client.submit("Go on")).not.toHaveProperty("context");
    await client.answer({ context: null });
    expect(note("sent-abc-123").sent).toHaveLength(3);

    const resumed = await started({ figures: { ...client.figures } });
    expect(await resumed.submit("Go on")).not.toHaveProperty("context");
    await resumed.answer({ context: 280_000 });
    expect((await resumed.submit("Go on")).context).toEqual([expect.stringMatching(/^[^\n]*70% full[^\n]*$/)]);
  });
});

it("a switch of model is priced where the user is asked and the cache is warm", async () => {
  const client = await started();
  const change = {
    to_model: "claude-haiku-4-5",
    source: "command",
    context_tokens: 100_000,
    prompt_cache_warm: true,
    cache_ttl: "5m",
  };
  const reasonFor = async (more) =>
    (await client.fire("classic.PreModelSwitch", { ...change, ...more })).permissionDecisionReason;
  expect(await reasonFor()).toBe(
    "Haiku 4.5 starts a cache of its own: ~$0.13 for these 100k tokens, against ~$0.050 to go on with Opus 5.",
  );
  for (const more of [{ source: "sdk" }, { prompt_cache_warm: false }, { to_model: "mystery" }])
    expect(await reasonFor(more)).toBeUndefined();
});

describe("/handoff", () => {
  it("on a warm cache is written on the prefix, masked, and continued after what was being typed", async () => {
    const client = await started({ input: "and the taxes" });
    client.replies = [{ text: "# Cart\n\nThe database password is Xk9qLm27Zp." }];
    await client.run("handoff", "add tests");
    expect(client.modelCalls).toMatchObject([
      { method: "complete", from: {}, prompt: expect.stringContaining("add tests") },
    ]);
    expect(parseHandoff(machine.savedHandoffs[0])).toMatchObject({ title: "Cart", source: { session: "abc-123" } });
    expect(machine.savedHandoffs[0]).not.toContain("Xk9qLm27Zp");
    expect([client.isCleared, sessionTagIn(client.input), client.input.split("\n\n").at(-1)]).toEqual([
      true,
      "abc-123",
      "and the taxes",
    ]);
    expect(client.logs).toEqual([
      expect.stringMatching(/^Saved \.loadline\S+\.md\. Written by Opus 5, for ~\$0\.050\. It read the warm cache\.$/),
    ]);
  });

  it.each([
    ["a cold cache", (client) => client.answer(COLD)],
    ["a cache about to expire", (client) => client.answer({ requestedAt: Date.now() - 295_000 })],
    ["a resume", (client) => client.answer({ requestedAt: null })],
    ["a compaction", (client) => client.answer({ context: null })],
    ["a switch of model", (client) => client.fire("classic.PostModelSwitch")],
    ["a turn in fast mode", () => (session.reply("Quick", { read: 100_000, speed: "fast" }), save())],
    ["a change of effort", (client) => client.run("effort", "low")],
  ])("is written from the digest after %s", async (_, change) => {
    const client = await started({ surfaces: [] });
    await change(client);
    expect((await client.run("handoff")).text).toMatch(/It read the digest\.\nIn a new session, send: Pick up/);
    expect(client.modelCalls).toMatchObject([
      { model: "haiku", prompt: expect.stringContaining("Fix the cart total") },
    ]);
    expect(client.isCleared).toBe(false);
  });

  it("is saved where the session was resumed, since the fresh one starts there", async () => {
    session = savedSession(machine, { cwd: "/somewhere/else" });
    await (await started()).run("handoff", "--instant");
    expect(machine.savedHandoffs).toHaveLength(1);
  });

  it("carries a held prompt as it was typed", async () => {
    const client = await started({ figures: COLD });
    const prompt = "Rename @src/cart.js,\nthen stop.";
    await client.submit(prompt);
    await client.run("handoff", "--instant");
    expect([client.input.endsWith(`\n\n${prompt}`), client.modelCalls]).toEqual([true, []]);
  });

  it("clears nothing after a failure or Esc, and spends nothing if it could not save", async () => {
    const client = await started();
    const escape = new AbortController();
    client.replies = [REFUSED, REFUSED, () => (escape.abort(), { text: undefined, reason: "aborted" })];
    expect(await client.run("handoff")).toMatchObject({ text: expect.stringContaining("429"), exitCode: 1 });
    expect((await client.run("handoff", "", escape.signal)).text).toBe("Stopped. This session is as it was.");
    expect([client.modelCalls.length, machine.savedHandoffs]).toEqual([3, []]);

    rmSync(join(machine.project, ".loadline"), { recursive: true });
    machine.write(join(machine.project, ".loadline"), "");
    expect((await client.run("handoff")).text).toContain("is a link or a file");
    rmSync(join(machine.configDir, "skills/loadline/jobs.cjs"));
    expect((await client.run("handoff")).text).toContain("Run loadline doctor");
    expect([client.modelCalls.length, client.isCleared, client.input]).toEqual([3, false, ""]);
  });

  it("says so if the transcript is gone", async () => {
    const client = await started();
    rmSync(join(machine.configDir, session.path));
    expect((await client.run("handoff")).text).toContain("transcript, which was deleted");
  });

  it("only prints the prompt in an editor, and runs whatever options the project has for Node", async () => {
    const client = await started({ surfaces: ["vscode"] });
    machine.env.NODE_OPTIONS = "--require ./loader.cjs";
    expect((await client.run("handoff", "--instant")).text).toContain("In a new session, send: Pick up");
  });

  it.each([
    ["has gone on", (client) => client.submit("One more thing")],
    ["was resumed", async (client) => (client.session = { ...session, id: "other" })],
  ])("keeps a session that %s meanwhile", async (_, change) => {
    const client = await started();
    client.replies = [() => change(client).then(() => ({}))];
    await client.run("handoff");
    expect([client.isCleared, client.input, client.logs[1]]).toEqual([
      false,
      "",
      expect.stringMatching(/Nothing was cleared.*Pick up/),
    ]);
  });

  it("clears once the client has finished with the command", async () => {
    const client = await started({ state: "busy" });
    await client.run("handoff", "--instant");
    client.state = "idle";
    await expect.poll(() => client.input).toContain("Pick up");
  });

  it("gives way to a command of the user's own", async () => {
    const client = await started({ commands: [{ name: "handoff" }], figures: COLD });
    expect(await client.run("handoff")).toEqual({ command: "handoff", args: "" });
    expect((await client.submit("Go on")).drop).toContain("/loadline-handoff");
    expect([await client.run("loadline-handoff", "--instant"), client.isCleared]).toEqual([{}, true]);
  });
});

it("a compaction of the main thread gets the user's rules back", async () => {
  session.prompt("Never edit the files in vendor/.").reply("Understood.");
  save();
  const client = await started();
  const contextAfter = async (event) => (await client.fire("classic.SessionStart", event)).additionalContext;
  await client.fire("classic.SubagentStop", { agent_type: "", last_assistant_message: "<summary>The cart.</summary>" });
  expect(await contextAfter({ source: "compact" })).toEqual([
    expect.stringContaining("Never edit the files in vendor/."),
  ]);
  for (const event of [{ source: "compact", agent_id: "a" }, { source: "clear" }])
    expect(await contextAfter(event)).toBeUndefined();
});

describe("a reminder beside kept messages", () => {
  const LABEL = "SessionStart hook additional context: ";
  const [LOST, KEPT] = ["Never edit the files in vendor/.", "Always use pnpm."];
  const EARLIER = `<loadline-reminder id="1">\n> ${LOST}\n</loadline-reminder>`;
  let client, latest;
  const hold = (...texts) =>
    (client.messages = texts.map((text, index) => ({ role: index % 2 ? "assistant" : "user", content: [{ text }] })));
  const revised = async (text) =>
    (await client.fire("prompt.attachment", { type: "hook_additional_context", text: LABEL + text })).text;

  beforeEach(async () => {
    session.prompt(LOST).reply("Understood.").prompt(KEPT).reply("Understood.");
    save();
    client = await started({ surfaces: [] });
    [latest] = (await client.fire("classic.SessionStart", { source: "compact" })).additionalContext;
  });

  it("replaces the earlier one, and no other hook's output", async () => {
    hold(EARLIER, "Done.", latest);
    for (const prompt of ["Go on", "And on"]) await client.submit(prompt);
    expect(client.invalidated).toEqual(["prompt.attachment"]);
    expect([await revised(EARLIER), await revised(`Own\n${EARLIER}`)]).toEqual([null, `${LABEL}Own\n`]);
    expect(await revised(latest)).toContain(LOST);
  });

  it("leaves out what they hold, unless it has been sent", async () => {
    hold(KEPT, "Understood.", latest);
    const text = await revised(latest);
    expect([latest.includes(KEPT), text.includes(KEPT), text.includes(LOST)]).toEqual([true, false, true]);
    hold(KEPT, "Understood.", latest, "Done.", "Go on");
    expect(await revised(latest)).toBe(LABEL + latest);
  });

  it("is left as it is after a full compaction", async () => {
    hold("The cart.", "Done.", latest);
    await client.submit("Go on");
    expect([client.invalidated, await revised(latest), client.processes]).toEqual([[], LABEL + latest, 1]);
  });
});

it("a compaction is told what to keep, ahead of the user's own words, and a subagent's is left alone", async () => {
  const client = await started();
  const asked = async (event) => (await client.fire("session.compact", event)).instructions;
  expect(await asked({})).toBe(SUMMARY_INSTRUCTIONS);
  expect(await asked({ instructions: "keep the schema" })).toBe(`${SUMMARY_INSTRUCTIONS}\n\nkeep the schema`);
  expect(await asked({ agentId: "a" })).toBeUndefined();
});

it("a compaction may use the summary that the client made ahead of time", async () => {
  const client = await started();
  const asked = async (event) => (await client.fire("session.compact", event)).instructions;
  expect(await asked({ trigger: "precompute" })).toBe(SUMMARY_INSTRUCTIONS);
  for (const trigger of ["manual", "auto"]) expect(await asked({ trigger })).toBeUndefined();
  expect(await asked({ trigger: "manual", instructions: "keep the schema" })).toContain(SUMMARY_INSTRUCTIONS);
  expect(await asked({ trigger: "precompute" })).toBe(SUMMARY_INSTRUCTIONS);
  await client.fire("classic.SessionStart", { source: "clear" });
  expect(await asked({ trigger: "manual" })).toBe(SUMMARY_INSTRUCTIONS);
});

it("says so on a client that is too old, and does nothing else", async () => {
  const client = await started({ version: "2.1.300", figures: COLD });
  await client.answer();
  expect(await client.submit("Go on")).not.toHaveProperty("drop");
  expect([client.logs, client.commands, client.processes]).toEqual([[expect.stringContaining("2.1.358")], [], 0]);
});
