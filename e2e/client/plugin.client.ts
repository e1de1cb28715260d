import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { HOUR, MINUTE } from "../../src/basics/units.ts";
import { SUMMARY_INSTRUCTIONS } from "../../src/handoff/claude-call.ts";
import { resumeCommand } from "../../src/handoff/continue.ts";
import { expect, expectContext, test as base } from "../support/test.ts";
import { MockApi, prefixOf } from "./mock-api.ts";
import { RealClient } from "./real-client.ts";

const RULE = "Never edit the files in vendor/, not even to fix a typo.";
const SECRET = "hunter2-Xk9qLm27";
const NARRATIVE = { text: `# Mend the cart\n\nThe total ignored quantity. Staging took ${SECRET} when we tried.` };

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads the fixtures wanted from this pattern.
  api: async ({}, use) => {
    const api = await new MockApi().listen();
    await use(api);
    api.close();
  },
  client: async ({ machine, api }, use, info) => {
    const client = new RealClient(machine, api);
    expect(await machine.run(["plugin", "on"])).toMatchObject({ code: 0, stderr: "" });
    await use(client);
    if (info.status !== info.expectedStatus) console.log(client.lastScreen);
    await client.close();
  },
});

/** The kind of each call in History. */
async function kindsCounted(machine) {
  const { stdout } = await machine.run(["report", "--format", "csv"]);
  return stdout.match(/(?<=,)(?:response|compaction|handoff|keep-warm)(?=,)/g).toSorted();
}

const noteOf = (machine, name) => {
  const path = join(machine.configDir, `loadline/notes/${name}.json`);
  return existsSync(path) ? machine.readJson(path) : null;
};

const expectSamePrefix = (later, earlier) =>
  expect(prefixOf(later).slice(0, prefixOf(earlier).length)).toEqual(prefixOf(earlier));

test("a warm /handoff is written on the session's own prefix, and the page follows", async ({
  client,
  api,
  machine,
  app,
}) => {
  await client.open();
  await client.ask(`Mend the cart. ${RULE} The staging password is ${SECRET}`);
  await app.read(machine);
  await expect(app.meter).toHaveAttribute("aria-valuetext", /^5%, 20,000 of 400,000/);
  api.context = 160_000;
  // The continuing prompt's path must hold wherever the shell has gone.
  machine.write(join(machine.project, "src/cart.js"), "");
  api.replies.turn = [{ tool: "cd src" }];
  await client.ask("Go on");
  await expectContext(app.page, 160_000);
  await client.shows(/loadline: Hand off at the next break\. 160k tokens is past .* pays off .* Run \/handoff\./);
  await client.ask("/loadline", /#\/session\//g);
  expect(client.screen).toMatch(/160k of 400k \(40%\) · compacts at 367k[^]*Cache: warm for \d:\d\d/);
  const [first] = client.sessions;

  api.replies["warm handoff"] = [NARRATIVE];
  await client.send("/handoff add the tests");
  await client.shows(
    /Saved \.loadline\/handoffs\/\S+\.md\. Written by Opus .* for ~\$0\.0\d+\. It read the warm cache\./,
  );
  expect(client.input).toMatch(/^Pick up from session .*add the tests$/);
  expectSamePrefix(api.of("warm handoff")[0], api.of("turn").at(-1));
  expect(api.of("warm handoff")[0].text).not.toMatch(/Hand off at the next break|compacts at/);
  expect(api.of("turn")).toHaveLength(3);
  const [saved] = machine.savedHandoffs;
  expect(saved).toContain("The total ignored quantity.");
  expect(saved).toContain(RULE);
  expect(saved).not.toContain(SECRET);

  api.context = 25_000;
  client.press("Enter");
  await client.shows(/Done\./);
  expect(api.of("turn")[3].text).toContain("The total ignored quantity.");
  expect(api.of("turn")[3].text).not.toContain(SECRET);
  await expectContext(app.page, 25_000);
  await app.goTo(`#/session/${client.sessions.find((id) => id !== first)}`);
  await expect(app.page.locator(`main a[href*="${first}"]`).filter({ visible: true }).first()).toBeVisible();
  expect(await kindsCounted(machine)).toEqual(["handoff", ...Array(4).fill("response")]);
});

test("a costly cold send is held once, and a cold /handoff carries it", async ({ client, api, machine }) => {
  client.allowAgeing();
  api.context = 300_000;
  await client.open();
  await client.ask(`Mend the cart. ${RULE}`);
  await client.ageCache(HOUR);
  await client.ask("Now the totals", /would pay ~\$1\.50 to rebuild 300k tokens/g);
  expect([client.input, api.of("turn").length]).toEqual(["Now the totals", 1]);
  client.press("Enter");
  await expect.poll(() => api.of("turn")).toHaveLength(2);
  expect(api.of("turn")[1].text).not.toContain("would pay");
  await client.shows(/Done\.[^]*Done\./);

  await client.ageCache(HOUR);
  await client.ask("Then rename @src/cart.js", /would pay/g);
  client.press("C-u");
  api.replies["cold handoff"] = [NARRATIVE];
  await client.send("/handoff");
  await client.shows(/Written by Haiku .* It read the digest\./);
  expect(client.input).toMatch(/^Pick up from session [^]*Then rename @src\/cart\.js$/);
  expect([api.of("warm handoff").length, api.of("turn").length]).toEqual([0, 2]);
  expect(api.of("cold handoff")).toMatchObject([{ body: { model: /haiku/ }, text: expect.stringContaining(RULE) }]);
  expect(await kindsCounted(machine)).toEqual(["handoff", "response", "response"]);
});

test("a /handoff that fails or is interrupted leaves the session as it was", async ({ client, api, machine }) => {
  await client.open();
  await client.ask("Mend the cart");
  api.replies = { "warm handoff": [{ status: 400 }, { hangs: true }], "cold handoff": [{ status: 400 }] };
  await client.ask("/handoff", /wrote no handoff\. The API answered 400.*This session is as it was/g);
  await client.send("/handoff");
  await expect.poll(() => api.of("warm handoff")).toHaveLength(2);
  client.press("Escape");
  await expect.poll(() => client.screen).not.toMatch(/esc to interrupt/);
  await client.ask("Go on");
  expectSamePrefix(api.of("turn")[1], api.of("turn")[0]);
  expect([machine.savedHandoffs, client.sessions.length, api.of("cold handoff").length]).toEqual([[], 1, 1]);

  const asked = api.requests.length;
  await client.send("/handoff --instant");
  await client.shows(/Saved .* No model was asked\./);
  expect([machine.savedHandoffs.length, api.requests.length]).toEqual([1, asked]);
});

test("a rule survives compactions whose summaries lack it, and stands once", async ({ client, api }) => {
  const timesInLastTurn = () => api.of("turn").at(-1).text.split(RULE).length - 1;
  await client.open("claude --autocompact 100k");
  for (const prompt of ["Mend the cart", RULE, "Go on"]) await client.ask(prompt);
  await client.ask("/compact keep the schema", /Compacted/g);
  await client.ask("And the totals");
  expect(timesInLastTurn()).toBe(1);

  api.replies.turn = [{ tool: "echo 1" }, { tool: "echo 2", context: 90_000 }, { text: "Finished." }];
  await client.ask("And the taxes", /Finished\./g);
  expect([api.of("compaction").length, timesInLastTurn()]).toEqual([2, 1]);

  const asked = JSON.stringify(SUMMARY_INSTRUCTIONS).slice(1, -1);
  const [manual, automatic] = api.of("compaction");
  expect(manual.text).toContain(`${asked}\\n\\nkeep the schema`);
  expect(automatic.text).toContain(asked);
  expectSamePrefix(manual, api.of("turn")[2]);
  expect(api.of("turn").filter(({ text }) => text.includes("from Loadline"))).toEqual([]);
});

/** Picks `action` in the rewind menu, at the last prompt that reads `prompt`. */
async function rewind(client, prompt, action) {
  const picked = () => client.screen.match(/^ +❯ .*/gm)?.at(-1) ?? "";
  async function pick(text, key) {
    while (!picked().includes(text)) {
      const before = picked();
      client.press(key);
      await expect.poll(picked).not.toBe(before);
    }
    client.press("Enter");
  }
  await client.send("/rewind");
  await client.shows(/enter to continue/);
  await pick(prompt, "Up");
  await client.shows(/enter to confirm/);
  await pick(action, "Down");
  await expect.poll(() => client.screen).not.toMatch(/enter to confirm|Summarizing/);
  await client.shows(/accept edits on/);
  if (action === "Summarize up to here") return;
  await expect.poll(() => client.input).toBe(prompt);
  client.press("C-u");
  await expect.poll(() => client.input).not.toContain(prompt);
}

test("the rewind menu's summaries leave one reminder, with the rules that the context lacks", async ({
  client,
  api,
  machine,
}) => {
  const rules = [RULE, "Always use pnpm in this repository.", "Never push to main.", "Never log a card number."];
  const OWN = "From another hook";
  const output = { hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: OWN } };
  const hook = { type: "command", command: `echo '${JSON.stringify(output)}'` };
  const hooks = { SessionStart: [{ matcher: "compact", hooks: [hook] }] };
  machine.write("settings.json", { ...machine.readJson("settings.json"), hooks });
  let asked = 0;
  // The screen is drawn anew after a rewind, so each answer has its own words.
  async function ask(prompt) {
    asked += 1;
    api.replies.turn = [{ text: `Answer ${asked}.` }];
    await client.ask(prompt, new RegExp(`Answer ${asked}\\.`, "g"));
  }
  const timesOf = (words) => api.of("turn").at(-1).text.split(words).length - 1;
  async function expectEachOnce(prompt, count) {
    await ask(prompt);
    expect(["From before the compaction", ...rules.slice(0, count)].map(timesOf)).toEqual(Array(count + 1).fill(1));
  }
  await client.open();
  for (const prompt of [rules[0], "Mend the cart"]) await ask(prompt);
  await client.ask("/compact", /Compacted/g);
  for (const prompt of [rules[1], "Try the totals", rules[2]]) await ask(prompt);
  await rewind(client, "Try the totals", "Summarize from here");
  await expectEachOnce("Try the taxes", 3);
  expect(timesOf(OWN)).toBe(2);
  // This undoes the change to the earlier reminder too.
  await rewind(client, "Try the taxes", "Restore conversation");
  await expectEachOnce("Try the coupons", 3);

  for (const prompt of ["Try the refunds", rules[3]]) await ask(prompt);
  await rewind(client, "Try the refunds", "Summarize from here");
  await client.exit();
  await client.open("claude --continue");
  await expectEachOnce("Try the invoices", 4);
  await client.exit();
  await client.open("claude --continue");
  await expectEachOnce("Try the receipts", 4);
  expectSamePrefix(api.of("turn").at(-1), api.of("turn").at(-2));

  await rewind(client, rules[1], "Summarize up to here");
  await expectEachOnce("Try the labels", 4);
});

for (const how of ["/compact", "an automatic compaction"])
  test(`${how} uses the summary that the client made in the background`, async ({ client, api, machine }) => {
    const add = (name, more) => machine.write(name, { ...machine.readJson(join(machine.configDir, name)), ...more });
    // It takes a setting and a feature flag, which the client would otherwise fetch.
    add("settings.json", { precomputeCompactionEnabled: true });
    add(".claude.json", { cachedGrowthBookFeatures: { tengu_sepia_moth: true } });
    machine.env.CLAUDE_CODE_GB_DISK_CACHE_WHEN_TELEMETRY_OFF = "1";
    api.replies.compaction = [{ text: `<summary>Mend the cart. ${RULE}</summary>` }];
    await client.open("claude --autocompact 200k");
    await client.ask(RULE);
    // The client drops a summary that frees too little, and measures that by the text.
    api.replies.turn = [1, 2, 3].map(() => ({ tool: "printf 'cart %.0s' {1..5000}" }));
    await client.ask("Mend the cart");
    api.context = 158_000;
    await client.ask("Go on");
    api.replies.turn = [{ tool: "echo 1" }];
    await client.ask("And the totals");
    await expect.poll(() => api.of("compaction").length).toBe(1);

    if (how === "/compact") await client.ask(how, /Compacted/g);
    else api.replies.turn = [{ tool: "echo 2", context: 168_000 }];
    api.replies.turn.push({ text: "Finished.", context: 20_000 });
    await client.ask("And the taxes", /Finished\./g);
    expect(api.of("compaction").map(({ text }) => text.includes("from Loadline"))).toEqual([true]);
    const { text } = api.of("turn").at(-1);
    expect(text).toContain(`Mend the cart. ${RULE}`);
    // The reminder went by that summary, and so does not repeat the rule.
    expect(text.split(RULE)).toHaveLength(2);
  });

test("keep-warm pings on the session's own prefix, and a switch of model is priced", async ({
  client,
  api,
  machine,
}) => {
  client.allowAgeing();
  api.context = 100_000;
  await client.open();
  await client.ask("Mend the cart");
  const [id] = client.sessions;
  await client.ageCache(4 * MINUTE);
  expect(await machine.run(["warm", id, "30m"])).toMatchObject({ code: 0 });
  await expect.poll(() => noteOf(machine, `warm-${id}`)).toMatchObject({ pings: 1, ended: "" });
  expectSamePrefix(api.of("ping")[0], api.of("turn")[0]);
  await client.ask("Go on");
  expect(api.of("turn")[1].text).not.toContain("keep the cache warm");

  await client.send("/model sonnet");
  await client.shows(/Sonnet \S+ starts a cache of its own: ~\$0\.\d+ for these 100k tokens/);
  client.press("Escape");
  await client.shows(/accept edits on/);
  await client.exit();
  expect(noteOf(machine, `warm-${id}`)).toMatchObject({ pings: 1, ended: "The session was closed." });
  expect(await kindsCounted(machine)).toEqual(["keep-warm", "response", "response"]);
});

test("notes are filed under -p, and an ordinary request is as it is without the plugin", async ({
  client,
  api,
  machine,
}) => {
  const run = await client.print("Mend the cart", "--autocompact", "533k");
  expect(noteOf(machine, `session-${run.session_id}`)).toMatchObject({
    window: 533_000,
    stated: { compactsAt: 500_000 },
    context: 20_000,
    costUsd: run.total_cost_usd,
    cache: { lifetime: "5m" },
  });

  const settings = machine.read("settings.json");
  await machine.run(["plugin", "off"]);
  await client.print("Mend the cart", "--autocompact", "533k");
  expect(prefixOf(api.of("turn")[1])).toEqual(prefixOf(api.of("turn")[0]));
  expect(machine.read("settings.json")).toBe(settings);
  expect(readdirSync(machine.configDir, { recursive: true }).join()).not.toMatch(/(?:^|,)(?:skills|loadline)/);
});

test("plan limits are filed, and the model is told of them once", async ({ client, api, machine }) => {
  const reset = Math.round((Date.now() + HOUR) / 1000);
  api.headers = {
    "anthropic-ratelimit-unified-status": "allowed",
    "anthropic-ratelimit-unified-5h-utilization": "0.85",
    "anthropic-ratelimit-unified-5h-reset": String(reset),
  };
  // Limits come only with a subscription.
  machine.env.CLAUDE_CODE_OAUTH_TOKEN = machine.env.ANTHROPIC_API_KEY;
  delete machine.env.ANTHROPIC_API_KEY;
  await machine.run(["notes", "on"]);
  const { session_id: id } = await client.print("Mend the cart");
  expect(noteOf(machine, "limits").fiveHour).toMatchObject({
    resetsAt: reset * 1000,
    samples: [[expect.any(Number), 85]],
  });
  for (const prompt of ["Go on", "And on"]) await client.print(prompt, "--resume", id);
  expect(api.of("turn").map(({ text }) => text.split("5-hour limit is 85% used").length - 1)).toEqual([0, 1, 1]);
});

test("the commands that resume a session and continue a handoff work as pasted", async ({ client, api, machine }) => {
  api.context = 300_000;
  const { session_id: id } = await client.print(`Mend the cart. ${RULE}`);
  const path = `projects/${readdirSync(join(machine.configDir, "projects"))[0]}/${id}.jsonl`;
  const dayBefore = (_, time) => `"timestamp":"${new Date(Date.parse(time) - 25 * HOUR).toISOString()}"`;
  machine.write(path, machine.read(path).replace(/"timestamp":"([^"]+)"/g, dayBefore));
  await client.open(resumeCommand(id, machine.project, "bash"), machine.home);
  await client.ask("Go on", /expired 1d ago/g);
  client.press("Enter");
  await expect.poll(() => api.of("turn")[1]?.text).toContain(RULE);
  await client.shows(/Done\.[^]*Done\./);
  await client.exit();

  const { stderr } = await machine.run(["handoff", id, "--instant"]);
  await client.open(stderr.trim().split("\n").at(-1), machine.home);
  await expect.poll(() => client.input).toMatch(/^Pick up from session/);
  expect(api.of("turn")).toHaveLength(2);
  client.press("Enter");
  await expect.poll(() => api.of("turn")[2]?.text).toContain(RULE);
});
