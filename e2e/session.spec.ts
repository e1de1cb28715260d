import { readFileSync, rmSync } from "node:fs";
import { posix } from "node:path";
import { HOUR, MINUTE } from "../src/basics/units.ts";
import { warmNotePath } from "../src/transcript/notes/helper-files.ts";
import { Transcript } from "../test/support/transcript.ts";
import { expectAccessible } from "./support/axe.ts";
import { expect, test } from "./support/test.ts";

const TURNS = 150;
const SPIKE = 40;
/** For `toBeCloseTo`: within 1.6 px, as a browser scrolls by whole pixels. */
const NEAR = -0.5;

/** Each turn has a prompt, a tool call and a reply. One call gives far more than the others. */
function longSession() {
  const main = new Transcript({ at: Date.now() - TURNS * 4000 - 60_000 });
  for (let turn = 1, read = 10_000; turn <= TURNS; turn += 1) {
    const write = turn === SPIKE ? 50_000 : 100;
    const result = `output of ${turn}.${turn === SPIKE ? " x".repeat(75_000) : ""}`;
    main.prompt(`Question ${turn}.`);
    main.tool("Bash", { command: `step ${turn}.` }, { result, counts: { input: 3, read, output: 9 } });
    main.reply(`**Answer** ${turn}.`, { input: 3, read, write, output: turn });
    read += write;
  }
  return main;
}

/** 120k of context, with one file read twice and one rebuild after a pause. Its last request was a minute ago. */
function heavySession(at = Date.now() - HOUR - MINUTE) {
  const read = ["Read", { file_path: "/home/dev/shop/src/cart.js" }];
  const transcript = new Transcript({ at })
    .prompt("Fix the cart")
    .tool(...read, { result: "x".repeat(180_000), counts: { write: 20_000 } })
    .tool(...read, { result: "x".repeat(120_000), counts: { read: 20_000, write: 60_000 } })
    .wait(HOUR - 6000);
  // The pause is before the result, which starts the last request.
  transcript.lines.at(-1).timestamp = new Date(transcript.at).toISOString();
  return transcript.reply("Done", { write: 120_000 });
}

async function open(app, machine, tab, ...transcripts) {
  await app.read(machine, ...transcripts);
  await app.goTo(`#/session/${transcripts[0].id}/${tab}`);
}
const tokensIn = (app, name) =>
  app.rowsOf(name).evaluateAll((rows) => rows.reduce((sum, row) => sum + Number(row.dataset.tokens), 0));
const conversationOf = (app) => app.page.getByRole("region", { name: "Conversation" });
const entryWith = (app, text) => conversationOf(app).locator(".entry", { hasText: text });
const focusedEntry = (app) => conversationOf(app).locator("[aria-current]");
const timelineOf = (app) => app.page.getByRole("slider", { name: "Timeline" });
const figure = (app, name) =>
  app.page.getByRole("navigation", { name: "Details" }).getByRole("link", { name: new RegExp(`^${name}`) });
/** The text that the search has stepped to, with its place in its own text node, if it is in view. */
const currentMatch = (app) =>
  app.page.evaluate(() => {
    const [range] = CSS.highlights.get("current-match") ?? [];
    const [box, frame] = [range, document.querySelector(".transcript")].map((each) => each?.getBoundingClientRect());
    return box?.top > frame?.top && box.bottom < frame.bottom ? `${range} at ${range.startOffset}` : null;
  });

test("the latest jump is labelled when it ends just under the warning level", async ({ app, machine }) => {
  const main = new Transcript({ at: Date.now() - 10 * MINUTE }).prompt("Fix the cart");
  for (let step = 0; step < 40; step += 1)
    main.tool("Bash", { command: "ls" }, { result: "cart.js", counts: { read: 90_000 + step * 100, write: 100 } });
  main.tool("Bash", { command: "dump" }, { result: " x".repeat(75_000), counts: { read: 94_000, write: 100 } });
  await open(app, machine, "", main.reply("Done", { read: 94_100, write: 50_000 }));
  await expect(timelineOf(app).getByText("warning 150k")).toBeVisible();
  await expect(timelineOf(app).locator(".spike")).toHaveText("+50k Bash dump");
});

test("a spike leads to its cause, and a stretch narrows what is under it", async ({ app, machine }) => {
  await open(app, machine, "", longSession());
  const [{ page }, timeline] = [app, timelineOf(app)];
  const spike = timeline.getByText(`+50k Bash step ${SPIKE}.`);
  await spike.click();
  await expect(focusedEntry(app)).toContainText(`output of ${SPIKE}.`);
  await page.goBack();
  await expect(timeline).toHaveAttribute(
    "aria-valuetext",
    /^Request 80: 63,903 tokens. \+50k Bash step 40.. Cost ~\$0.32/,
  );

  const { x, y } = await page.locator(".spike").boundingBox();
  await page.mouse.move(x - 20, y + 30);
  await page.mouse.down();
  await page.mouse.move(x + 20, y + 30, { steps: 3 });
  await page.mouse.up();
  await expect(figure(app, "Requests")).toContainText(/Requests 1\d /);
  await timeline.getByText(`Question ${SPIKE}.`).click();
  await expect(page).toHaveURL(/zoom=79-80/);
  await expect(figure(app, "Cost")).toContainText("~$0.33");
  await expect(app.rowsOf("Cost by turn and subagent")).toHaveText([/Turn 40.*~\$0.33/]);
  await figure(app, "Tool calls").click();
  await expect(app.rowsOf("Tool calls")).toHaveText([/step 40/]);
  await figure(app, "Requests").click();
  await expect(app.rowsOf("Requests")).toHaveText([/63,903/, /13,903/]);

  await test.step("the keys do the same", async () => {
    await timeline.press("Home");
    await expect(page).toHaveURL(/zoom=1-2/);
    await timeline.press("-");
    await expect(app.rowsOf("Requests")).toHaveCount(4);
    await timeline.press("0");
    await expect(figure(app, "Requests")).toContainText("300");
    for (let step = 0; step < 8; step += 1) await timeline.press("PageUp");
    await timeline.press("ArrowLeft");
    await timeline.press("Enter");
    await expect(focusedEntry(app)).toContainText(`step ${SPIKE}.`);
  });
});

test("zones and MI are a layer, and follow their settings", async ({ app, machine }) => {
  await app.reloadWith({ "loadline:zones": JSON.parse(readFileSync("test/fixtures/zones-v1.json", "utf8")) });
  await open(app, machine, "", heavySession());
  await expect(timelineOf(app)).toHaveAttribute("aria-valuetext", /120,000 tokens. Cost ~\$0.75. \w+ \d/);
  await app.button("Layers").click();
  await app.page.getByLabel("Zones and MI").check();
  await app.page.getByRole("checkbox", { name: "Cost" }).uncheck();
  await expect(timelineOf(app)).toHaveAttribute("aria-valuetext", /tokens. MI ~0.880, Planning zone/);
});

test("a long table holds few rows, and its order and place survive Back", async ({ app, machine }) => {
  await open(app, machine, "requests", longSession());
  const rows = app.rowsOf("Requests");
  await expect(rows.first()).toContainText("74,903");
  expect(await rows.count()).toBeLessThan(50);
  await app.button("Output").click();
  await app.button("Output").click();
  await app.page.getByRole("group", { name: "Scrolling table" }).press("End");
  await rows.filter({ hasText: "74,903" }).getByRole("link").click();
  await expect(focusedEntry(app)).toContainText(`Answer ${TURNS}.`);
  await app.page.goBack();
  await expect(rows.last()).toHaveAttribute("aria-current", "true");
  await expect(rows.last()).toBeInViewport();

  await figure(app, "Tool calls").click();
  await app.button("Skip tool calls").press("Enter");
  await expect(app.page.locator(":focus")).toHaveText("End of tool calls");
  await app.page.getByLabel("Filter tool calls").fill("STEP 77.");
  await expect(app.rowsOf("Tool calls")).toHaveCount(1);
  await app.rowsOf("Tool calls").getByRole("link").click();
  await expect(focusedEntry(app)).toContainText("output of 77.");
  await app.page.goBack();
  await expect(app.rowsOf("Tool calls")).toHaveCount(1);
});

test("a request costs what the user's own prices say", async ({ app, machine }) => {
  const rates = { input: 1000, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0, output: 0 };
  machine.write("loadline/config.json", { prices: { "claude-opus-5": rates } });
  await open(app, machine, "requests", new Transcript().prompt("Go").reply("Done", { input: 7000 }));
  await expect(app.rowsOf("Requests")).toContainText("~$7.00");
});

test("a running call is on top until its result is written, and a subagent has a track", async ({ app, machine }) => {
  const main = new Transcript({ at: Date.now() - 20_000 })
    .prompt("Go")
    .tool("Agent", { description: "Look" }, { result: null });
  const id = main.lines[1].message.content[0].id;
  const agent = new Transcript({ agent: "a1", at: main.at })
    .prompt("Look about")
    .tool("Read", { file_path: "/home/dev/shop/a.ts" });
  machine.write(agent.path.replace(".jsonl", ".meta.json"), { agentType: "Explore", toolUseId: id });
  await open(app, machine, "tools", main, agent);
  await expect(app.rowsOf("Tool calls")).toHaveText([/Running Agent Look/, /↳ Read a\.ts/]);

  const content = [{ type: "tool_result", tool_use_id: id, content: "It broke", is_error: true }];
  machine.save(main.wait(5000).line({ type: "user", message: { role: "user", content } }));
  await expect(app.rowsOf("Tool calls")).toHaveText([/↳ Read/, /Failed Agent Look6\.0s8 chars/]);
  await timelineOf(app).getByText("Look").click();
  await expect(conversationOf(app)).toContainText("Look about");
  await app.page.getByRole("link", { name: "Back to the call that started it" }).click();
  await expect(conversationOf(app)).toContainText("It broke");
});

test("the transcript opens on the latest turn, follows, holds still for a reader, and links", async ({
  app,
  machine,
}) => {
  const main = longSession();
  await open(app, machine, "transcript", main);
  const { page } = app;
  const said = (text) => entryWith(app, text);
  await expect(said(`Answer ${TURNS}.`)).toBeInViewport();
  machine.save(main.prompt("A later question").reply("A later answer", { input: 50_000 }));
  await expect(said("A later answer")).toBeInViewport();

  await said(`step ${TURNS}.`).locator("summary").click();
  await expect(said(`output of ${TURNS}.`)).toBeVisible();
  const { y } = await said(`Question ${TURNS}.`).boundingBox();
  machine.save(main.reply("Unread", { input: 60_000 }));
  await expect(said("Unread")).toBeAttached();
  expect((await said(`Question ${TURNS}.`).boundingBox()).y).toBeCloseTo(y, NEAR);

  await conversationOf(app).press("Home");
  await expect(said("Question 1.")).toBeInViewport();
  await app.button("Next turn").first().click();
  await expect(said("Answer 1.")).not.toBeInViewport();
  await app.context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  const copied = (name) => app.button(name).click().then(clipboard);
  const link = await copied("Copy a link to turn 3");
  await app.button("Latest").click();
  await expect(said("Unread")).toBeInViewport();
  await page.goto(link);
  await expect(said("Question 3.")).toBeInViewport();
  expect(readFileSync((await copied("Copy file path")).replace("~", machine.home), "utf8")).toBe(main.text);
});

test("the search steps through every occurrence, across code and bold, and survives Back", async ({ app, machine }) => {
  const main = new Transcript().prompt("Run npm test");
  main
    .tool("Bash", { command: "make" }, { result: `npm test${"\nok".repeat(3000)}\nnpm test` })
    .reply("Ran `npm` **tést**");
  await open(app, machine, "transcript", main);
  const [field, search] = [app.page.getByLabel("Search the transcript"), app.page.getByRole("search")];
  await field.fill("NPM test");
  await expect(search).toContainText("4 of 4");
  await expect.poll(() => currentMatch(app)).toBe("npm tést at 4");
  await field.press("Enter");
  await expect.poll(() => currentMatch(app)).toBe("npm test at 9009");
  await app.page.getByRole("link", { name: "Context", exact: true }).click();
  await app.page.goBack();
  await expect(search).toContainText("3 of 4");
  await expect.poll(() => currentMatch(app)).toBe("npm test at 9009");
  await app.button("Earlier match").click();
  await expect.poll(() => currentMatch(app)).toBe("npm test at 0");

  await app.goTo(`#/session/${main.id}/transcript?line=${main.lines[0].uuid}&q=npm+test`);
  await expect(search).toContainText("1 of 4");
  await expect.poll(() => currentMatch(app)).toBe("npm test at 4");
});

test("the transcript scrolls as one long page, though it holds few entries", async ({ app, machine }) => {
  const main = longSession();
  await open(app, machine, "transcript", main);
  const [{ page }, conversation] = [app, conversationOf(app)];
  const entries = conversation.locator(".entry");
  await expect(entryWith(app, `Answer ${TURNS}.`)).toBeInViewport();
  await conversation.hover();
  const frame = await conversation.boundingBox();

  await test.step("each turn of the wheel moves the text just that far, while earlier entries arrive", async () => {
    const last = entryWith(app, `Answer ${TURNS}.`);
    const { y } = await last.boundingBox();
    const first = await entries.first().getAttribute("data-entry");
    for (let turned = 400; turned <= 3200; turned += 400) {
      await page.mouse.wheel(0, -400);
      await expect.poll(async () => (await last.boundingBox()).y).toBeCloseTo(y + turned, NEAR);
    }
    await expect(entries.first()).not.toHaveAttribute("data-entry", first);
    expect((await last.boundingBox()).y).toBeCloseTo(y + 3200, NEAR);
    await expect(app.button("Latest")).toHaveAttribute("aria-pressed", "false");
  });

  await test.step("a spin past the entries at hand goes on, and leaves the page around it still", async () => {
    for (let spin = 0; spin < 3; spin += 1) await page.mouse.wheel(0, -3000);
    const turnInView = () =>
      page.evaluate(
        ({ x, y }) => Number(/\d+/.exec(document.elementFromPoint(x, y).closest(".turn")?.textContent)?.[0]),
        { x: frame.x + 50, y: frame.y + 300 },
      );
    await expect.poll(turnInView).toBeLessThan(100);
    expect(await conversation.boundingBox()).toEqual(frame);
    expect(await entries.count()).toBeLessThan(100);
  });

  await test.step("Back returns to the place", async () => {
    const placeIn = () => new URLSearchParams(page.url().split("?")[1]).get("at");
    await expect.poll(async () => Number(placeIn() ?? Infinity)).toBeLessThan(300);
    await page.getByRole("link", { name: "Context", exact: true }).click();
    await page.goBack();
    // Read only now, since the spin may have gone on until the click.
    const place = Number(placeIn() ?? Infinity);
    expect(place).toBeLessThan(300);
    await expect(conversation.locator(`[data-entry="${place}"]`)).toBeInViewport();
    await conversation.hover();
  });

  await test.step("Home and End reach the real ends, and the end is followed again", async () => {
    await conversation.press("Home");
    await expect(entryWith(app, "Question 1.")).toBeInViewport();
    await conversation.press("End");
    await expect(app.button("Latest")).toHaveAttribute("aria-pressed", "true");
    await conversation.press("Home");
    await expect(entryWith(app, "Question 1.")).toBeInViewport();
    await page.mouse.wheel(0, 100_000);
    await expect(app.button("Latest")).toHaveAttribute("aria-pressed", "true");
    machine.save(main.reply("One more\n\nwith two paragraphs"));
    await expect(conversation.getByText("with two paragraphs")).toBeInViewport();
  });
});

test("a transcript's text stays text", async ({ app, machine }) => {
  const text = `<img src="/seen"><b>bold</b> ![a](${app.url}seen) [b](javascript:void(0)) [c](#/settings) *fine*`;
  const asked = [];
  app.page.on("request", (request) => asked.push(request.url()));
  await open(app, machine, "transcript", new Transcript().prompt(text).reply(text));
  await expect(conversationOf(app).locator("em")).toHaveText("fine");
  await expect(conversationOf(app).locator("img, b")).toHaveCount(0);
  await expect(conversationOf(app).locator(".markdown-view a")).toHaveAttribute("href", `${app.url}seen`);
  expect(asked.filter((url) => url.endsWith("/seen"))).toEqual([]);
});

test("the details come back after their worker crashes", async ({ app, machine }) => {
  const main = new Transcript().prompt("Go").tool("Read", { file_path: "a" });
  await open(app, machine, "tools", main);
  await expect(app.rowsOf("Tool calls")).toHaveCount(1);
  const worker = app.page.workers().find((each) => each.url().includes("session.worker"));
  const closed = worker.waitForEvent("close");
  await worker.evaluate(() => void setTimeout(() => reportError(new Error("Planned crash"))));
  await closed;
  machine.save(main.tool("Read", { file_path: "b" }));
  await expect(app.rowsOf("Tool calls")).toHaveCount(2);
  app.problems = app.problems.filter((problem) => !problem.includes("Planned crash"));
});

test("the context leads with its answer, and its parts sum to the meter across a compaction", async ({
  app,
  machine,
}) => {
  const transcript = heavySession();
  await open(app, machine, "context", transcript);
  await expect(app.page.getByRole("region", { name: "What to do" })).toContainText(
    /Heaviest: Read results, ~100k of 120k.*~\$1.00 so far Name the lines.*cart.js ×2/,
  );
  expect(await tokensIn(app, "Context by category")).toBe(120_000);
  await app.button("Read results").click();
  await expect(app.rowsOf("Context items")).toHaveText([/One of 2 reads Read src\/cart.js~60k~\$0.75/, /~40k/]);
  await app.rowsOf("Context items").first().getByRole("link").click();
  await expect(focusedEntry(app)).toContainText("cart.js");
  await app.page.goBack();

  for (const tool of ["Bash", "Grep"])
    transcript.tool(tool, {}, { counts: { read: 120_000, write: tool === "Bash" ? 20 : 60 } });
  machine.save(transcript.reply("Passed", { read: 120_000, write: 100 }));
  await expect(app.rowsOf("Context by category").last()).toContainText(/^\d under 1%/);
  await expect.poll(() => tokensIn(app, "Context by category")).toBe(120_100);

  machine.save(transcript.compact({ before: 124_000 }));
  await expect(app.page.getByText("Just compacted.")).toBeVisible();
  machine.save(transcript.reply("Next", { read: 19_000, write: 1010 }));
  await expect.poll(() => tokensIn(app, "Context by category")).toBe(20_010);
  await expect(app.rowsOf("Compactions")).toContainText("~124k → 20k");

  const worker = app.page.workers().find((each) => each.url().includes("session.worker"));
  await Promise.all([worker.waitForEvent("close"), app.goTo("#/settings")]);
});

test("the cache counts down, goes cold, and explains each rebuild", async ({ app, machine }) => {
  const transcript = heavySession();
  await open(app, machine, "cache", transcript);
  const timer = app.page.getByRole("timer", { name: "Cache" });
  await expect(timer).toContainText(/5-minute cache has [1-4]:\d\d left/);
  await expect(timer).not.toHaveText(await timer.textContent());
  await expect(app.page.getByText("~$0.060 now, and ~$0.75 after that")).toBeVisible();
  const rebuilds = app.rowsOf("Cache rebuilds");
  await expect(rebuilds).toHaveText([/Idle for 59m, past the 5-minute expiry80,000~\$0.46/]);

  transcript.model = "claude-sonnet-5";
  machine.save(transcript.prompt("Go on").reply("Yes", { write1h: 120_010 }));
  await expect(rebuilds).toHaveText([/Model switch, Opus 5 to Sonnet 5/, /Idle/]);
  await expect(timer).toContainText(/5\d:\d\d left/);

  await app.page.clock.setFixedTime(transcript.at + HOUR + 2 * MINUTE);
  await expect(timer).toHaveText("The 1-hour cache expired 2m ago.");

  const refreshedAt = transcript.at + 50 * MINUTE;
  const note = { version: 1, until: 0, aliveAt: 0, refreshedAt, pings: 1, spentUsd: 0, ended: "Done.", failed: false };
  machine.write(`loadline/notes/${posix.basename(warmNotePath(transcript.id))}`, note);
  await expect(timer).toContainText("48:00 left");
});

test("the report downloads, and history stands in once the transcript is gone", async ({ app, machine }) => {
  const transcript = heavySession();
  await open(app, machine, "context", transcript);
  await app.button("More actions").click();
  const report = await app.download("Export report");
  expect(report.name).toBe("loadline-session-session-.md");
  expect(report.text).toContain("| Fix the cart | 3 | 120,000 | +100,000 | ~0.978 | Dump |");

  rmSync(machine.pathOf(transcript.path));
  await expect(app.page.getByText("The split needs the transcript")).toBeVisible();
  expect((await app.download("Export report")).text).toContain("this is what history kept");
  await app.page.keyboard.press("Escape");
  for (const tab of ["transcript", "tools"]) {
    await app.goTo(`#/session/${transcript.id}/${tab}`);
    await expect(app.page.getByText("The transcript is gone", { exact: true })).toBeVisible();
  }
  await figure(app, "Cache").click();
  await expect.poll(() => tokensIn(app, "Cache rebuilds")).toBe(80_000);
  await timelineOf(app).press("Enter");
  await expect(app.rowsOf("Requests").and(app.page.locator("[aria-current]"))).toContainText("120,000");
});

test("each view fits 360 px, cuts off no figure, and has no accessibility finding", async ({ app, machine }) => {
  // No date and time take more room.
  const main = heavySession(Date.parse("2026-05-20T09:30Z"))
    .compact()
    .tool("Bash", { command: "x".repeat(300) }, { failed: true, counts: { write: 990_000 } });
  await open(app, machine, "", main.reply(`| a | b |\n|-|-|\n| ${"wide".repeat(40)} | [c](https://example.com) |`));
  await app.page.setViewportSize({ width: 360, height: 800 });
  const views = {
    charts: "Cost by turn and subagent",
    requests: "Requests",
    tools: "Tool calls",
    cache: "Cache rebuilds",
    context: "Context items",
    transcript: "",
  };
  for (const [at, [tab, table]] of Object.entries(views).entries()) {
    await app.page.emulateMedia({ colorScheme: at % 2 === 0 ? "light" : "dark" });
    await app.goTo(`#/session/${main.id}/${tab}`);
    await (table ? app.rowsOf(table).first() : app.page.locator(".markdown-view table")).waitFor();
    await expectAccessible(app.page);
    const cut = app.page.locator("html, .data-table, .number, td:has(> * > .wide-only)");
    expect(
      await cut.evaluateAll((all) =>
        all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.textContent),
      ),
      tab,
    ).toEqual([]);
  }
});
