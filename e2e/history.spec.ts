import { readFileSync, rmSync } from "node:fs";
import { csvParse } from "d3-dsv";
import { DAY, MINUTE } from "../src/basics/units.ts";
import { Transcript } from "../test/support/transcript.ts";
import { App } from "./support/app.ts";
import { expectAccessible } from "./support/axe.ts";
import { expect, test } from "./support/test.ts";

// The browser is in a zone where it is now noon, so that neither a session nor a test runs into another day.
const NOW = new Date();
const HOURS_PAST_NOON = NOW.getUTCHours() - 12;
test.use({ appOptions: { timezoneId: `Etc/GMT${HOURS_PAST_NOON < 0 ? "" : "+"}${HOURS_PAST_NOON}` } });
const daysAgo = (days) => NOW.getTime() - days * DAY;

function sessions() {
  const shop = new Transcript({ id: "shop", at: daysAgo(2) })
    .prompt("Fix the checkout")
    .reply("a", { write: 160_000, output: 40_000 });
  shop
    .wait(20 * MINUTE)
    .reply("b", { write: 160_000 })
    .bookkeeping({ type: "cost-state", totalCostUSD: 3.05 });
  const blog = new Transcript({ id: "blog", cwd: "/home/dev/blog", at: daysAgo(10) })
    .prompt("Secret plan")
    .reply("a", { output: 80_000 });
  const odd = new Transcript({ id: "odd", model: "mystery", at: daysAgo(50) })
    .prompt("Try a gateway")
    .reply("a", { output: 1e6 });
  return { shop, blog, odd };
}

async function grantSessions(app, machine) {
  const made = sessions();
  await app.read(machine, ...Object.values(made));
  return made;
}

const costIn = (page) => page.getByRole("region", { name: "Totals" }).getByRole("link").first();
const restore = (app, name, buffer) =>
  app.page.locator("input[type=file]").setInputFiles({ name, mimeType: "application/octet-stream", buffer });

async function expectAllTime(app, cost) {
  await app.goTo("#/history?range=all");
  await expect(costIn(app.page)).toHaveText(cost);
}

/** Everything in the history store, as text. */
const storedText = async (app) => JSON.stringify(await app.inStore("loadline-history", "entries", "getAll"));

test("filters, drills down and exports by the address, and keeps up with new requests", async ({ app, machine }) => {
  await app.install();
  const { shop } = await grantSessions(app, machine);
  const { page } = app;
  await app.goTo("#/history");
  await expect(costIn(page)).toHaveText("~$5.00");
  await app.button("7 days").click();
  await expect(page.getByText("+50% from ~$2.00 in the 7 days before")).toBeVisible();

  await app.button("Causes").click();
  await page.getByRole("link", { name: "Cache rebuild: idle past expiry" }).click();
  await expect(app.rowsOf("Sessions")).toHaveText([/Fix the checkout.*~\$0\.92$/]);
  await expect(app.rowsOf("Sessions")).toBeInViewport();
  await page.goBack();

  await app.button("All").click();
  await page.getByRole("combobox", { name: "Project" }).selectOption({ label: "blog" });
  await expect(costIn(page)).toHaveText("~$2.00");
  expect(csvParse((await app.download("Export CSV")).text).map((row) => row.session_title)).toEqual(["Secret plan"]);
  expect((await app.download("Export Markdown")).text).toContain("Only project blog.");
  await page.reload();
  await expect(page.getByRole("combobox", { name: "Project" })).toHaveValue("/home/dev/blog");
  expect(JSON.parse((await app.download("Export JSON")).text).totals.costUsd).toBe(2);

  await app.read(machine);
  await app.goTo("#/history?range=7d");
  const chart = page.getByRole("slider", { name: /^Cost by day/ });
  await expect(costIn(page)).toHaveText("~$3.00");
  for (const key of ["ArrowLeft", "ArrowLeft"]) await chart.press(key);
  await expect(chart).toHaveAttribute("aria-valuetext", /~\$3\.00.*2 requests in 1 session/);
  await chart.press("Enter");
  await expect(page.getByLabel("From", { exact: true })).toHaveValue(new Date(daysAgo(2)).toISOString().slice(0, 10));
  machine.save(shop.reply("c", { output: 40_000 }));
  await expect(app.rowsOf("Sessions")).toHaveText([/Fix the checkout.*~\$4\.00$/]);

  await app.goTo("#/history?range=custom&from=2026-02-30");
  await expect(page.getByRole("alert")).toContainText("is not a date");
});

test("finds an unused server, leads to its sessions, exports a search, and returns to its place", async ({
  app,
  machine,
}) => {
  const made = Array.from({ length: 8 }, (_, day) =>
    new Transcript({ id: `day-${day}`, at: daysAgo(8 - day) })
      .attachment({ type: "deferred_tools_delta", addedNames: ["WebFetch"] })
      .attachment({
        type: "mcp_instructions_delta",
        addedNames: day < 2 ? [] : ["db"],
        addedBlocks: ["abc".repeat(9000)],
      })
      .prompt(`Task ${day} of eight`)
      .reply("a", { write: day < 2 ? 11_000 : 20_000 }),
  );
  await app.install();
  await app.read(machine, ...made);
  const { page } = app;
  await app.goTo("#/history");
  await expect(page.getByRole("group", { name: "Text to copy" })).toHaveText("/mcp disable db");
  await expect(page.getByRole("list", { name: "Changes to the setup" })).toContainText(
    /Added MCP server db.*~11k.*~20k/,
  );
  await expect(page.getByRole("combobox", { name: "Project" })).toBeHidden();
  await app.button("MCP servers").click();
  await app.button("What this assumes").first().click();
  await expectAccessible(page);

  const link = page.getByRole("link", { name: "6 sessions with db" });
  await link.scrollIntoViewIfNeeded();
  const top = await page.evaluate(() => scrollY);
  await link.click();
  await expect(app.rowsOf("Sessions")).toHaveCount(6);
  await app.button("Last used").click();
  await expect(app.rowsOf("Sessions").first()).toContainText("Task 2");
  await page.getByRole("searchbox", { name: "Filter sessions" }).fill("task day-3");
  expect(JSON.parse((await app.download("Export JSON")).text)).toMatchObject({
    totals: { requests: 1 },
    sessions: [{ id: "day-3" }],
  });
  await app.rowsOf("Sessions").getByRole("link").click();
  await expect(app.meter).toBeVisible();
  await page.goBack();
  await expect(app.rowsOf("Sessions")).toHaveText([/Task 3/]);
  await expect(page.getByRole("columnheader", { name: "Last used" })).toHaveAttribute("aria-sort", "ascending");
  await expect(app.rowsOf("Sessions")).toBeInViewport();
  await page.goBack();
  await expect.poll(() => page.evaluate(() => scrollY)).toBe(top);
  await expect(link).toBeInViewport();

  await expect.poll(() => storedText(app)).toContain("unpackedSize");
  rmSync(machine.pathOf(made[7].path));
  await page.reload();
  await app.button("MCP servers").click();
  await expect(link).toBeVisible();
});

test("prices an unknown model, shows a budget and unrecorded calls, with no serious accessibility finding", async ({
  app,
  machine,
}) => {
  await grantSessions(app, machine);
  const { page } = app;

  await expectAllTime(app, "~$5.00");
  await page.getByRole("link", { name: "Set a price" }).click();
  await page.getByLabel("Monthly budget").fill("250");
  await app.button("Set price of mystery").click();
  for (const name of ["Input", "5-minute write", "1-hour write", "Cache read", "Output"])
    await page.getByRole("textbox", { name, exact: true }).fill("1,5");
  await app.button("Save price").click();
  await expect(page.getByRole("alert")).toContainText("numbers such as 3 or 0.25");
  await expectAccessible(page);
  for (const field of await page.getByRole("form").getByRole("textbox").all()) await field.fill("1.5");
  await app.button("Save price").click();

  await expectAllTime(app, "~$6.50");
  await expect(page.getByRole("group", { name: "Monthly budget" })).toContainText("$250.00 budget");
  await expectAccessible(page);
  await page.setViewportSize({ width: 360, height: 800 });
  await page.emulateMedia({ colorScheme: "dark" });
  await expect.poll(() => page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await expectAccessible(page);

  await page.getByRole("link", { name: /\$0\.050 in calls that transcripts don't record/ }).click();
  await expect(app.rowsOf("Sessions")).toHaveText([/Fix the checkout.*\$0\.050/]);
});

test("a backup carries history and settings to another browser, once", async ({ app, machine }) => {
  await grantSessions(app, machine);
  await app.goTo("#/settings/data");
  await app.page.getByLabel("Label for .claude").fill("Laptop");
  await app.page.getByLabel("Monthly budget").fill("250");
  const backup = readFileSync((await app.download("Back up")).path);

  await using other = await App.open({ holdsServiceWorker: true });
  await other.goTo("#/settings/data");
  await restore(other, "cut.loadline", backup.subarray(0, -20));
  await expect(other.page.getByRole("alert")).toContainText(
    "Nothing was restored from cut.loadline. It is not a whole",
  );
  await restore(other, "a.loadline", backup);
  await expect(other.page.getByRole("alert")).toContainText("added 4 requests and 3 sessions");
  await expect(other.page.getByLabel("Monthly budget")).toHaveValue("250");
  await restore(other, "a.loadline", backup);
  await expect(other.page.getByRole("alert")).toContainText(
    "holds no request, session or setting that is not here already",
  );
  await other.page.reload();
  await expectAllTime(other, "~$5.00");
  await other.goTo("#/history?range=all&table=machine");
  await expect(other.rowsOf("Machines")).toContainText("Laptop");
  expect(other.problems).toEqual([]);
});

test("what is forgotten leaves every tab and the store, and is not read in again", async ({ app, machine }) => {
  await app.install();
  const { odd } = await grantSessions(app, machine);
  const second = await app.openTab(`${app.url}#/history?range=all`);
  await expect(costIn(second)).toHaveText("~$5.00");
  expect(await storedText(app)).toContain("Secret plan");

  await app.page.bringToFront();
  await app.forget("A project", "Forget the project “blog”");
  await expect(app.page.getByRole("alert")).toContainText("Forgot the project");
  await expect(costIn(second)).toHaveText("~$3.00");
  await expect.poll(() => storedText(app)).not.toContain("Secret plan");

  await app.forget("A session", "Forget “Fix the checkout”");
  await expect(costIn(second)).toHaveText("unpriced");
  await second.close();
  rmSync(machine.pathOf(odd.path));
  await app.page.reload();
  await app.read(machine);
  await app.goTo("#/history?range=all");
  expect(JSON.parse((await app.download("Export JSON")).text).sessions).toMatchObject([{ id: "odd" }]);
});

test("forgetting everything asks first, and leaves nothing in any tab", async ({ app, machine }) => {
  const { shop } = await grantSessions(app, machine);
  const second = await app.context.newPage();
  // This tab is slow to hear of it, and goes on saving meanwhile.
  await second.addInitScript(() => {
    const listen = BroadcastChannel.prototype.addEventListener;
    BroadcastChannel.prototype.addEventListener = function (type, hear) {
      listen.call(this, type, (event) => (window.hear = () => hear(event)));
    };
  });
  await second.goto(`${app.url}#/history?range=all`);
  await expect(costIn(second)).toHaveText("~$5.00");
  await app.page.bringToFront();
  await app.page.evaluate(() => localStorage.setItem("another-app", "stays"));

  await expect(await app.askToForget("Everything")).toContainText("all history (4 requests)");
  await app.page.keyboard.press("Enter");
  await expect(app.page.getByRole("dialog")).toBeHidden();
  expect(await storedText(app)).toContain("Secret plan");

  await app.forget("Everything");
  machine.save(shop.reply("c", { output: 40_000 }));
  await expect(costIn(second)).toHaveText("~$6.00");
  await second.waitForFunction(() => window.hear);
  const settings = app.page.getByRole("heading", { name: "Settings", exact: true });
  await expect(settings).toBeVisible();
  await second.evaluate(() => window.hear());
  await expect(settings).toBeHidden();
  await expect(app.button("Choose folder").first()).toBeVisible();
  await expect(second.getByText("No history yet")).toBeVisible();
  expect(await storedText(app)).toBe("[]");
  expect(await app.page.evaluate(() => Object.keys(localStorage))).toEqual(["another-app"]);
});

test("asks for persistent storage once a folder is granted, and says what the browser answered", async ({
  app,
  machine,
}) => {
  await app.page.evaluate(() => {
    const persist = navigator.storage.persist.bind(navigator.storage);
    navigator.storage.persist = () => ((window.asked = true), persist());
  });
  await grantSessions(app, machine);
  expect(await app.page.evaluate(() => window.asked)).toBe(true);
  await app.goTo("#/settings/data");
  await app.button("Ask to keep it").click();
  await expect(app.page.getByText("The browser declined.")).toBeVisible();
  await app.cdp.send("Browser.grantPermissions", { origin: new URL(app.url).origin, permissions: ["durableStorage"] });
  await app.page.reload();
  await expect(app.page.getByText("Granted", { exact: true })).toBeVisible();
});
