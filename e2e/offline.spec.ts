import { cpSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeFolder } from "../bench/support/folders.ts";
import { expect, test as base } from "./support/test.ts";

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads the fixtures wanted from this pattern.
  appOptions: async ({}, use) => {
    const dist = mkdtempSync(join(tmpdir(), "loadline-dist-"));
    cpSync("dist", dist, { recursive: true });
    await use({ dist });
    rmSync(dist, { recursive: true });
  },
});

/** Turns the served files into another release: every asset gets a new name, and the old ones are gone. */
function release(dist) {
  const names = readdirSync(join(dist, "assets"));
  const pattern = new RegExp(names.map((name) => name.replaceAll(".", "\\.")).join("|"), "g");
  for (const path of ["index.html", "service-worker.js", ...names.map((name) => `assets/${name}`)])
    writeFileSync(join(dist, path), readFileSync(join(dist, path), "utf8").replace(pattern, "next-$&"));
  for (const name of names) renameSync(join(dist, "assets", name), join(dist, "assets", `next-${name}`));
}

const lookForUpdate = (page) => page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
const entryOf = (page) => page.locator("script[type=module]").getAttribute("src");
const cacheNames = (page) => page.evaluate(() => caches.keys());
const promptIn = (page) => page.getByRole("button", { name: "Reload to update" });

test("is installable at the root, and stores every file of its own", async ({ app, appOptions }) => {
  await app.storeOffline();
  const { manifest, errors } = await app.cdp.send("Page.getAppManifest");
  expect([manifest.id, manifest.scope, errors]).toEqual([app.url, app.url, []]);
  expect((await app.cdp.send("Page.getInstallabilityErrors")).installabilityErrors).toEqual([]);
  const assets = readdirSync(join(appOptions.dist, "assets")).map((name) => `/assets/${name}`);
  const missing = await app.page.evaluate(
    async (paths) => (await Promise.all(paths.map(async (path) => ((await caches.match(path)) ? [] : [path])))).flat(),
    assets,
  );
  expect(missing).toEqual([]);
});

test("opens with no server, and leaves the helper's API to the network", async ({ app }) => {
  await app.storeOffline();
  const [answer] = await Promise.all([
    app.page.waitForResponse(/\/api\/status/),
    app.page.evaluate(() => void fetch("/api/status")),
  ]);
  expect(answer.fromServiceWorker()).toBe(false);
  app.stopServer();
  await app.page.goto(`${app.url}?demo`);
  await app.upToDate();
  await app.shortcut("t");
  await expect(app.page.getByRole("link", { name: "Transcript", exact: true })).toHaveAttribute("aria-current", "page");
  await expect(app.page.getByText("could not be shown")).toHaveCount(0);
});

test("an update reloads only the tab that asks, and an older tab keeps its screens", async ({ app, appOptions }) => {
  await app.storeOffline();
  await expect(promptIn(app.page)).toHaveCount(0);
  const older = await app.openTab();
  await older.getByRole("button", { name: "Choose folder" }).waitFor();
  const entry = await entryOf(older);

  release(appOptions.dist);
  await lookForUpdate(app.page);
  await expect(promptIn(app.page)).toBeVisible();
  expect(await entryOf(app.page)).toBe(entry);
  await Promise.all([app.page.waitForEvent("load"), promptIn(app.page).click()]);
  expect(await entryOf(app.page)).toContain("next-");

  await older.getByRole("link", { name: "Settings" }).click();
  await expect(older.getByRole("heading", { name: "Thresholds" })).toBeVisible();
  expect([await entryOf(older), (await cacheNames(older)).length]).toEqual([entry, 2]);
  await Promise.all([older.waitForEvent("load"), promptIn(older).click()]);
  expect(await entryOf(older)).toContain("next-");

  await older.close();
  await app.page.reload();
  await expect.poll(() => cacheNames(app.page)).toHaveLength(1);
  await expect(promptIn(app.page)).toHaveCount(0);
});

test("history is whole after an update in the middle of indexing", async ({ app, appOptions, machine }) => {
  // Large enough that reading outlasts the gap between two updates of the status.
  const { totals } = writeFolder({ sessions: 3000, requests: 3, days: 20 }, { root: machine.configDir });
  await app.storeOffline();
  await app.install();
  release(appOptions.dist);
  await lookForUpdate(app.page);
  // From inside the page, so that the click lands while files are being read however fast they are.
  await promptIn(app.page).evaluate((button) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector('[aria-label="Index"]')?.textContent.includes("Reading")) return;
      observer.disconnect();
      button.click();
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  await Promise.all([app.page.waitForEvent("load"), app.drop(machine.configDir)]);
  expect(await entryOf(app.page)).toContain("next-");
  await app.upToDate();
  const { requests, input, cacheWrite, cacheRead, output } = totals;
  expect(await app.totals()).toMatchObject({ requests, input, cacheWrite, cacheRead, output });
});
