import { renameSync, rmSync } from "node:fs";
import { Transcript } from "../test/support/transcript.ts";
import { expectAccessible } from "./support/axe.ts";
import { expect, expectContext, test } from "./support/test.ts";

function started(machine, id = "session-1") {
  const session = new Transcript({ id, at: Date.now() - 60_000 }).prompt("Go").reply("Done", { input: 10_000 });
  machine.save(session);
  return session;
}

/** Enough to keep the reader busy for a moment. Returns the number of requests. */
function crowd(machine, sessions = 300, requests = 20) {
  for (let number = 0; number < sessions; number += 1) {
    const session = new Transcript({ id: `old-${number}` }).prompt("Go");
    for (let turn = 0; turn < requests; turn += 1)
      session.tool("Read", { file_path: "/a" }, { result: "x".repeat(4000), counts: { input: 1 + turn } });
    machine.save(session);
  }
  return sessions * requests;
}

const requestsIn = async (app) => (await app.totals()).requests;

/** In those that read the folder. The service worker must be blocked, or it would serve their scripts. */
async function runFirstInWorkers(app, prepare) {
  await app.context.route(/(engine|scan)\.worker-/, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: `(${prepare})();${await response.text()}` });
  });
  await app.page.reload();
}

const workerNamed = (app, name) => app.page.workers().findLast((worker) => worker.url().includes(name));
const crash = (worker) => worker.evaluate(() => void setTimeout(() => reportError(new Error("Crashed on purpose."))));

test("when permission lapses, stored figures show as not live until the folder is granted again", async ({
  app,
  machine,
}) => {
  const session = started(machine);
  await app.read(machine);
  await app.restart(() => machine.save(session.reply("More", { input: 12_000 })));
  await expect(app.button("Reconnect")).toBeVisible();
  await expect(app.index).toHaveText("Not live");
  await expectContext(app.page, 10_000);
  await expect(app.meter).toContainText("Not live");

  await app.read(machine);
  await expectContext(app.page, 12_000);
  await expect(app.button("Reconnect")).toHaveCount(0);
  expect(await requestsIn(app)).toBe(2);
});

test("permission withdrawn while the page is open stops the figures looking live", async ({ app, machine }) => {
  const session = started(machine);
  await app.read(machine);
  // What the button in the browser's site settings does.
  const settings = await app.openTab("chrome://settings/content/filesystem");
  await settings.evaluate((origin) => chrome.send("revokeFileSystemGrants", [origin]), new URL(app.url).origin);
  await settings.close();
  await expect(app.button("Reconnect")).toBeVisible();
  await expect(app.meter).toContainText("Not live");
  await expect(app.page).toHaveTitle(/^Not live/);

  await app.read(machine, session.reply("More", { input: 12_000 }));
  await expectContext(app.page, 12_000);
  expect(await requestsIn(app)).toBe(2);
});

test("a page that isn't installed keeps its folder over a slow reload", async ({ app, machine }) => {
  const session = started(machine);
  await app.storeOffline();
  await app.read(machine);
  // Long enough for the old page's handles to go before the new page has read its own.
  await app.page.addInitScript(() => {
    const open = indexedDB.open.bind(indexedDB);
    indexedDB.open = (...given) => {
      const request = open(...given);
      const set = (handler) => request.addEventListener("success", () => setTimeout(handler, 4000));
      return Object.defineProperty(request, "onsuccess", { set });
    };
  });
  await app.page.reload();
  machine.save(session.reply("More", { input: 12_000 }));
  await expectContext(app.page, 12_000);
});

test("a folder that is renamed or removed is said to be gone, and is picked up when it returns", async ({
  app,
  machine,
}) => {
  const session = started(machine);
  await app.read(machine);
  renameSync(machine.configDir, `${machine.configDir}-away`);
  await expect(app.page.getByRole("alert")).toContainText("The folder is gone");
  await expect(app.meter).toContainText("Not live");

  renameSync(`${machine.configDir}-away`, machine.configDir);
  machine.save(session.reply("More", { input: 12_000 }));
  await expectContext(app.page, 12_000);
  await app.upToDate();
  rmSync(machine.configDir, { recursive: true });
  await expect(app.index).toHaveText("Not live");
  expect(await requestsIn(app)).toBe(2);
});

test("while its folder is away, a session says so, counts nothing down, and then carries on", async ({
  app,
  machine,
}) => {
  const { page } = app;
  await app.read(
    machine,
    new Transcript({ at: Date.now() - 60_000 }).prompt("Go").reply("All done.", { write1h: 100_000 }),
  );
  await expect(page.getByText(/^cache 5\dm$/)).toBeVisible();
  renameSync(machine.configDir, `${machine.configDir}-away`);
  await expect(app.meter).toContainText("Not live");
  await expect(page.getByText(/^cache /)).toBeHidden();
  for (const tab of ["handoff", "context", "tools", "transcript"]) {
    await app.goTo(`#/session/session-1/${tab}`);
    await expect(page.locator(`[aria-current][href$="/${tab}"]`)).toBeVisible();
    await expect(page.getByText("transcript is out of reach")).toBeVisible();
  }
  renameSync(`${machine.configDir}-away`, machine.configDir);
  await expect(page.getByText("All done.")).toBeVisible();
});

test.describe(() => {
  test.use({ appOptions: { serviceWorkers: "block" } });

  test("files that vanish in mid-read stop nothing, and cost their neighbours nothing", async ({ app, machine }) => {
    crowd(machine, 100);
    await app.context.route("**/opened/*", (route) => {
      rmSync(machine.pathOf(`projects/-home-dev-shop/${route.request().url().split("/").at(-1)}`), { force: true });
      return route.fulfill({ body: "" });
    });
    // Every tenth file goes between being opened and being read.
    await runFirstInWorkers(app, () => {
      const { getFile } = FileSystemFileHandle.prototype;
      FileSystemFileHandle.prototype.getFile = async function () {
        const file = await getFile.call(this);
        if (file.name.endsWith("7.jsonl")) await fetch(`/opened/${file.name}`);
        return file;
      };
    });
    await app.read(machine);
    expect(await requestsIn(app)).toBe(90 * 20);
  });

  test("a read carries on through garbage collection", async ({ app, machine }) => {
    const requests = crowd(machine, 20, 200);
    await runFirstInWorkers(app, () => {
      const { read } = ReadableStreamBYOBReader.prototype;
      ReadableStreamBYOBReader.prototype.read = function (view) {
        // Memory outside the heap sets off a full collection.
        setTimeout(() => new ArrayBuffer(2 ** 28));
        return read.call(this, view);
      };
    });
    await app.read(machine);
    expect(await requestsIn(app)).toBe(requests);
  });

  test("a backup that the engine crashes in says so, and can be made again", async ({ app, machine }) => {
    started(machine);
    await app.read(machine);
    await app.goTo("#/settings/data");
    await workerNamed(app, "engine").evaluate(() => {
      IDBDatabase.prototype.transaction = () => reportError(new Error("Crashed on purpose.")) ?? close();
    });
    await app.button("Back up").click();
    await expect(app.page.getByRole("alert")).toContainText("reader stopped before it had finished");
    expect((await app.download("Back up")).name).toMatch(/\.loadline$/);
    app.problems = app.problems.filter((problem) => !problem.includes("on purpose"));
  });

  test("scripts that can't be fetched are left out, and the meter stays live", async ({ app, machine }) => {
    const session = started(machine);
    const parts = /(context-chart|top-line|header-buttons|timeline-tab)-[^/]*\.js/;
    await app.context.route(parts, (route) => route.abort());
    await app.page.reload();
    await app.read(machine);
    const banner = app.page.getByRole("alert").filter({ hasText: "Part of Loadline could not be loaded" });
    await expect(banner).toBeVisible();
    machine.save(session.reply("More", { input: 12_000 }));
    await expectContext(app.page, 12_000);
    await app.goTo("#/session/session-1/requests");
    await expect(app.page.getByRole("navigation", { name: "Session" })).toBeVisible();
    await expect(app.meter).toBeVisible();
    await expectAccessible(app.page);

    await app.context.unroute(parts);
    await banner.getByRole("button", { name: "Reload" }).click();
    await expect(app.page.getByRole("table", { name: "Requests" })).toBeVisible();
    await expect(banner).toBeHidden();
  });

  test("the page takes over the worker that its first script started, or replaces one that failed", async ({
    app,
    machine,
  }) => {
    const engines = () => app.page.workers().filter((worker) => worker.url().includes("engine"));
    await app.page.getByRole("button", { name: "Choose folder" }).waitFor();
    await expect.poll(engines).toHaveLength(1);
    await app.context.route(/engine\.worker-/, (route) => route.abort(), { times: 1 });
    await app.context.route(/index-.*\.js/, async (route) => {
      await app.page.waitForFunction(() => !window.earlyEngine, null, { polling: 10 });
      await route.continue();
    });
    await app.page.reload();
    machine.save(new Transcript().prompt("Fix the cart").reply("Done", { input: 10_000 }));
    await app.read(machine);
    await expectContext(app.page, 10_000);
    expect(engines()).toHaveLength(1);
  });

  test("a crashed worker is replaced, and history is whole", async ({ app, machine }) => {
    // With two cores, the engine would start no scan workers.
    await runFirstInWorkers(app, () => Object.defineProperty(navigator, "hardwareConcurrency", { value: 8 }));
    const requests = crowd(machine);
    const session = started(machine);
    const scanning = app.page.waitForEvent("worker", (worker) => worker.url().includes("scan"));
    await app.drop(machine.configDir);
    await crash(await scanning);
    await app.upToDate();

    const restarted = app.page.waitForEvent("worker", (worker) => worker.url().includes("engine"));
    await crash(workerNamed(app, "engine"));
    await restarted;
    machine.save(session.reply("More", { input: 12_000 }));
    await expectContext(app.page, 12_000);
    await app.upToDate();
    expect(await requestsIn(app)).toBe(requests + 2);
    app.problems = app.problems.filter((problem) => !problem.includes("on purpose"));
  });
});

test("a damaged store is rebuilt from the transcripts", async ({ app, machine }) => {
  started(machine);
  await app.install();
  await app.read(machine);
  const history = ["loadline-history", "entries"];
  for (const key of await app.inStore(...history, "getAllKeys"))
    if (key.startsWith("ledger")) await app.inStore(...history, "put", "garbage", key);
  await app.page.evaluate(() => localStorage.setItem("loadline:settings", "{garbage"));
  await app.restart();
  await app.upToDate();
  expect(await requestsIn(app)).toBe(1);
  const notice = app.page.getByText("stored history was damaged");
  await expect(notice).toBeVisible();
  await app.button("Dismiss").click();
  await app.page.reload();
  await app.upToDate();
  await expect(notice).toBeHidden();
  await app.goTo("#/diagnostics");
  await expect(notice).toBeVisible();
});

test("a tab killed while it indexes loses and doubles nothing", async ({ app, machine }) => {
  const requests = crowd(machine, 600);
  await app.install();
  await app.drop(machine.configDir);
  await expect(app.meter).toBeVisible();
  const crashed = app.page.waitForEvent("crash");
  app.cdp.send("Page.crash").catch(() => {});
  await crashed;
  await app.restart();
  await app.upToDate();
  expect(await requestsIn(app)).toBe(requests);
});

test("two tabs both stay live, and store each request once", async ({ app, machine }) => {
  const session = started(machine);
  await app.install();
  await app.read(machine);
  const second = await app.openTab();
  for (const tokens of [11_000, 12_000, 13_000]) {
    machine.save(session.reply("More", { input: tokens }));
    for (const page of [app.page, second]) await expectContext(page, tokens);
  }
  await app.upToDate();
  await app.restart(() => rmSync(machine.pathOf(session.path)));
  await app.upToDate();
  expect(await requestsIn(app)).toBe(4);
});

test("a full quota is reported, and nothing is lost once there is room", async ({ app, machine }) => {
  const requests = crowd(machine, 50);
  const origin = new URL(app.url).origin;
  await app.install();
  await app.storeOffline();
  await app.cdp.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await app.drop(machine.configDir);
  await expect(app.page.getByRole("alert")).toContainText("History can't be saved");
  await expect(app.index).toHaveText("Not saved");

  await app.cdp.send("Storage.overrideQuotaForOrigin", { origin });
  await app.upToDate();
  await expect.poll(() => app.inStore("loadline-folders", "folders", "count")).toBe(1);
  await app.restart(() => rmSync(machine.pathOf("projects/-home-dev-shop"), { recursive: true }));
  await app.upToDate();
  expect(await requestsIn(app)).toBe(requests);
});
