import { readFileSync } from "node:fs";
import { DAY } from "../src/basics/units.ts";
import { Transcript } from "../test/support/transcript.ts";
import { expectAccessible } from "./support/axe.ts";
import { expect, expectContext, test } from "./support/test.ts";

const liveSession = (options = {}) => new Transcript({ at: Date.now() - 60_000, ...options });
const liveRows = (app) => app.page.getByRole("region", { name: "Live sessions" }).getByRole("listitem");

test("the meter follows a session, through appends and a compaction", async ({ app, machine }) => {
  const session = liveSession({ model: "claude-sonnet-4-5" })
    .prompt("Add a cart total")
    .reply("Done", { input: 11, write: 400, read: 69_000, output: 1200 });
  await app.read(machine, session);
  await expect(app.meter).toContainText("69k/200k · ~35% Sonnet 4.5");
  await expect(liveRows(app)).toContainText(/shop Add a cart total.*done: “Done” · (<1m|\dm).*69k/);

  await app.meter.focus();
  const details = app.page.getByRole("tooltip");
  await expect(details.getByRole("row", { name: "Cache read" })).toContainText("69,000");
  await expect(details).toContainText("200,000, assumed from the model's default");

  machine.save(session.compact());
  await expect(app.meter).toContainText("waiting for the next request");
  await expect(app.meter).not.toHaveAttribute("aria-valuenow");
  machine.save(session.reply("Again", { input: 21_000 }));
  await expectContext(app.page, 21_000);
  await expect(app.page.getByRole("slider", { name: "Context over time" })).toHaveAttribute("aria-valuemax", "2");
});

test("settings are checked, applied at once and reset", async ({ app, machine }) => {
  await app.install();
  await app.read(machine, liveSession({ model: "claude-sonnet-4-5" }).prompt("Go").reply("Done", { input: 69_411 }));
  const enter = async (label, text) => {
    await app.goTo("#/settings");
    await app.page.getByLabel(label, { exact: true }).fill(text);
    await app.page.keyboard.press("Enter");
  };
  await enter("Warn at (tokens)", "400k");
  await expect(app.page.getByRole("alert")).toHaveText("The warning must come before the critical level.");
  await enter("Critical at (tokens)", "500k");
  await expect(app.page.getByRole("alert")).toHaveCount(0);
  await expect(app.page.getByLabel("Warn at (tokens)")).toHaveValue("400,000");
  await enter("Warn at (tokens)", "600k");
  await app.button("Reset Thresholds").click();
  await expect(app.page.getByLabel("Warn at (tokens)")).toHaveValue("150,000");

  await enter("Context window", "1M");
  await app.goTo("#/");
  await expect(app.meter).toContainText("69k/1M · 7%");
  await app.page.reload();
  await expect(app.meter).toContainText("69k/1M · 7%");
  await app.goTo("#/settings");
  await app.button("Reset Thresholds").click();
  await app.goTo("#/");
  await expect(app.meter).toContainText("~35%");
});

test("the page stays with the session last typed in, or the pinned one", async ({ app, machine }) => {
  const shop = liveSession({ id: "shop" }).prompt("Shop work").reply("Done", { input: 10_000 });
  const blog = liveSession({ id: "blog", cwd: "/home/dev/blog" })
    .wait(5000)
    .prompt("Blog work")
    .reply("Done", { input: 20_000 });
  const script = liveSession({ id: "script" }).wait(9000).prompt("Scripted work", { entrypoint: "sdk-cli" });
  script.reply("Done", { input: 5 }).lines.at(-1).entrypoint = "sdk-cli";
  const old = new Transcript({ id: "old", cwd: "/home/dev/at\u202etic", at: Date.now() - 30 * DAY })
    .prompt("Old")
    .reply("Ok");
  await app.read(machine, shop, blog, script, old);
  const rows = liveRows(app);
  await expect(app.page.getByText("1 headless run")).toBeVisible();
  await expect(app.page.getByRole("listitem")).toHaveCount(2);

  machine.save(shop.wait(20_000).reply("More", { input: 11_000 }));
  await expect(rows.filter({ hasText: "Shop work" })).toContainText("11k");
  await expectContext(app.page, 20_000);

  await app.button("Actions for Shop work").click();
  await rows.getByRole("button", { name: "Pin" }).click();
  await expectContext(app.page, 11_000);
  await app.goTo("#/?project=/home/dev/at\u202etic");
  await expect(app.page.locator("option:checked")).toHaveText("attic (/home/dev/attic)");
  await expect(app.page.getByRole("region", { name: "Earlier sessions" }).getByRole("listitem")).toHaveText([/Old/]);
});

test("six sessions fit a narrow window, and none moves under the pointer or the focus", async ({ app, machine }) => {
  const pending = { result: null, counts: { write1h: 160_000 } };
  const live = [..."abcdef"].map((id, index) =>
    liveSession({ id, cwd: `/home/dev/project-${id}` })
      .wait(index * 1000)
      .prompt(index === 0 ? "תיקון 2 העגלה" : `A task with a title that is too long for its row, ${id}`)
      .tool(index < 2 ? "AskUserQuestion" : "Bash", { command: "npm test" }, pending),
  );
  machine.save(...live.slice(0, 5), live[5].reply("Done", { input: 310_000 }));
  await app.page.setViewportSize({ width: 400, height: 800 });
  await app.read(machine);
  const board = app.page.getByRole("region", { name: "Live sessions" });
  await expect(board.getByRole("heading")).toHaveText(["Needs you", "Done", "Working"]);
  await expect(board).toBeInViewport({ ratio: 1 });
  const rowOf = (id) => board.getByRole("listitem").filter({ hasText: `project-${id}` });
  const places = () => Promise.all([..."abcdef"].map((id) => rowOf(id).boundingBox()));
  const before = await places();

  await rowOf("c").hover();
  machine.save(live[3].reply("Over", { input: 20_000 }), liveSession({ id: "g", cwd: "/project-g" }).prompt("New"));
  for (const [id, words] of Object.entries({ d: "done: “Over”", g: "thinking" }))
    await expect(rowOf(id)).toContainText(words);
  expect(await places()).toEqual(before);
  await rowOf("b").getByRole("button").first().click();
  await app.button("Mute").dblclick();
  await expect(board.getByText("Muted")).toHaveCount(1);
  await expect(rowOf("b")).toContainText("Muted");
  await app.page.keyboard.press("Escape");
  await app.page.mouse.move(0, 0);
  await expect(rowOf("b").getByRole("button").first()).toBeFocused();
  expect(await places()).toEqual(before);
  await app.button("Commands").focus();
  await expect(board.getByRole("list", { name: "Done" })).toContainText("project-d");

  await app.goTo("#/session/b/transcript");
  await expect(app.page.locator("summary", { hasText: "AskUserQuestion" })).toContainText("Needs you");
  await app.goTo("#/session/c/tools");
  await expect(app.page.getByRole("table", { name: "Tool calls" })).toContainText("Running");
});

test("the keyboard alone gets from Now to a handoff's command", async ({ app, machine }) => {
  await app.read(machine, liveSession().prompt("Go").reply("Done", { input: 10_000 }));
  const tabTo = async (target) => {
    await target.waitFor();
    for (let presses = 0; presses < 30; presses++) {
      if (await target.evaluate((element) => element.matches(":focus"))) break;
      await app.page.keyboard.press("Tab");
    }
    await expect(target).toBeFocused();
  };
  await tabTo(app.button("Hand off"));
  await app.page.keyboard.press("Enter");
  await expect(app.page.getByRole("main")).toBeFocused();
  await tabTo(app.button("Copy command"));
  await app.page.keyboard.press("Enter");
  await expect(app.page.getByText("Now paste it into a terminal.")).toBeVisible();
});

test("following advice doesn't end it, and a higher level is announced through a snooze", async ({ app, machine }) => {
  const session = liveSession().prompt("Go").reply("Hello", { input: 20_000 }).reply("Done", { input: 160_000 });
  await app.read(machine, session);
  await app.page.getByRole("link", { name: "Hand off soon" }).click();
  await expect(app.page).toHaveURL(/handoff$/);
  await app.page.goBack();
  await app.button("Actions for Go").click();
  await app.button("Snooze").press("Enter");
  await expect(app.button("End snooze")).toBeFocused();

  machine.save(session.reply("More", { input: 310_000 }));
  await expect(app.page.getByRole("alert")).toHaveText("Hand off now.");
  await expect(app.meter.locator(".toned")).toHaveText("310k");
});

test("a pause holds the figures, and says that they are not live", async ({ app, machine }) => {
  const session = liveSession().prompt("Go").reply("Done", { input: 10_000 });
  await app.read(machine, session);
  await app.button("Pause live updates").click();
  await expect(app.index).toHaveText("Paused");
  await expect(app.meter).toContainText("Not live");
  machine.save(session.reply("More", { input: 12_000 }));
  await app.button("Resume live updates").click();
  await expectContext(app.page, 12_000);
});

test("a wrong folder gets a message, and one project's folder works", async ({ app, machine }) => {
  const session = liveSession().prompt("Go").reply("Done", { input: 10_000 });
  machine.save(session);
  machine.write("../shop/package.json", {});
  await app.drop(machine.pathOf("../shop"));
  await expect(app.page.getByRole("alert")).toContainText("Pick the .claude folder");
  await app.grant(machine.pathOf("projects/-home-dev-shop"));
  machine.save(session.reply("More", { input: 12_000 }));
  await expectContext(app.page, 12_000);
  await expect(app.page.getByRole("alert")).toHaveCount(0);
});

test("diagnostics count damaged lines, and name what is unknown", async ({ app, machine }) => {
  const session = liveSession({ model: "claude-opus-9" }).prompt("Go").bookkeeping({ type: "hologram" }).reply("Done");
  machine.write(session.path, `{"cut\n${session.text}`);
  await app.read(machine);
  await app.index.getByRole("link").click();
  await expect(app.page.getByRole("table", { name: "Files with problems" })).toContainText("1 line skipped");
  await expect(app.page.locator("pre")).toContainText(/hologram[^]*claude-opus-9/);
});

test("what was stored in format 1 still holds, and a newer format is not written over", async ({ app, machine }) => {
  const stored = JSON.parse(readFileSync("test/fixtures/page-v1.json", "utf8"));
  const storedAs = (key) => app.page.evaluate((name) => JSON.parse(localStorage.getItem(name)), key);
  await app.reloadWith(stored);
  await app.install();
  await app.read(
    machine,
    liveSession({ id: "pinned-one", model: "my-model" }).prompt("Go").reply("Done", { input: 100_000 }),
    liveSession().wait(9000).prompt("Later").reply("Done"),
  );
  await expect(app.meter).toContainText("100k/500k · 20%");
  await app.meter.focus();
  await expect(app.page.getByRole("tooltip")).toContainText("Warn 50k");
  await expect(app.page.getByRole("main")).toContainText("~$1.00");
  await expect(liveRows(app).filter({ hasText: "Go" })).toContainText("Muted");
  expect((await storedAs("loadline:folder-labels")).value.elsewhere).toBe("Work laptop");

  await app.reloadWith({ "loadline:pinned": { version: 2, value: ["from", "the", "future"] } });
  await app.button("Pin").click();
  expect((await storedAs("loadline:pinned")).version).toBe(2);
});

test("the welcome screen restores a backup", async ({ app }) => {
  const [picker] = await Promise.all([app.page.waitForEvent("filechooser"), app.button("Restore a backup").click()]);
  await picker.setFiles("test/fixtures/backup-v1/history.loadline");
  await expect(app.meter).toContainText("Not live");
});

test("a browser with no folder picker is told to drop the folder", async ({ app }) => {
  await app.page.addInitScript(() => void delete window.showDirectoryPicker);
  await app.page.reload();
  await expect(app.page.getByText("Drop ~/.claude on this page")).toBeVisible();
  await expect(app.button("Choose folder")).toBeHidden();
  await expectAccessible(app.page);
});
