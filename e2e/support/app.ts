import { EventEmitter, once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, expect } from "@playwright/test";
import sirv from "sirv";
import { CHROMIUM_FLAGS, chromiumPath } from "./chromium.ts";

/** The built app in a real browser with a profile of its own. Tests and benchmarks both drive it. */
export class App {
  /** Page errors, and requests to any other origin. */
  problems = [];
  profile = mkdtempSync(join(tmpdir(), "loadline-profile-"));

  #gate = new EventEmitter();
  #allowed = once(this.#gate, "open");

  /**
   * Serves `dist` as a plain static host would, unless given the `url` of another server. With `holdsServiceWorker`
   * the host keeps that script back until `install` or `storeOffline`, which spares storing a hundred files.
   */
  static async open({ url, dist = "dist", holdsServiceWorker = false, ...browserOptions } = {}) {
    const app = new App();
    app.browserOptions = browserOptions;
    if (!url) {
      const serve = sirv(dist, { dev: true });
      app.server = createServer(async (request, response) => {
        if (holdsServiceWorker && request.url === "/service-worker.js") await app.#allowed;
        serve(request, response);
      }).listen(0, "127.0.0.1");
      await once(app.server, "listening");
    }
    app.url = url ?? `http://localhost:${app.server.address().port}/`;
    await app.#launch();
    return app;
  }

  async #launch() {
    const options = {
      executablePath: chromiumPath(),
      args: CHROMIUM_FLAGS,
      viewport: { width: 1280, height: 900 },
      locale: "en-US",
      timezoneId: "UTC",
    };
    this.context = await chromium.launchPersistentContext(this.profile, { ...options, ...this.browserOptions });
    this.context.on("weberror", (failure) => this.problems.push(failure.error().stack ?? failure.error().message));
    this.context.on("request", (request) => {
      if (/^(http|ws)/.test(request.url()) && new URL(request.url()).origin !== new URL(this.url).origin)
        this.problems.push(`request to ${request.url()}`);
    });
    // Chromium offers to install at a time of its own, also after `install`. A test that wants the offer makes one.
    await this.context.addInitScript(() =>
      addEventListener("beforeinstallprompt", (event) => event.isTrusted && event.stopImmediatePropagation()),
    );
    [this.page] = this.context.pages();
    this.cdp = await this.context.newCDPSession(this.page);
    await this.page.goto(this.url);
  }

  /** An installed app keeps its folders across a restart or a reload. A test that does either installs, then grants. */
  async install() {
    this.#gate.emit("open");
    const { manifest } = await this.cdp.send("Page.getAppManifest");
    await this.cdp.send("PWA.install", { manifestId: manifest.id, installUrlOrBundleUrl: this.url });
  }

  /** Waits until the service worker has stored the app and serves the page. */
  async storeOffline() {
    this.#gate.emit("open");
    await this.page.waitForFunction(() => navigator.serviceWorker.controller);
  }

  /** Puts these values into localStorage, and loads the page again. */
  async reloadWith(stored) {
    await this.page.evaluate((all) => {
      for (const [key, value] of Object.entries(all)) localStorage.setItem(key, JSON.stringify(value));
    }, stored);
    await this.page.reload();
  }

  async restart(meanwhile = () => {}) {
    await this.context.close();
    await meanwhile();
    await this.#launch();
  }

  /** Drops a real folder or file on the page. */
  async drop(path, { x = 200, y = 300 } = {}) {
    await this.page.getByRole("main").waitFor();
    for (const type of ["dragEnter", "dragOver", "drop"])
      await this.cdp.send("Input.dispatchDragEvent", {
        type,
        x,
        y,
        data: { items: [], files: [path], dragOperationsMask: 1 },
      });
  }

  async grant(path) {
    await this.drop(path);
    await this.upToDate();
  }

  /** Saves these transcripts on the machine, and grants its folder. */
  read(machine, ...transcripts) {
    machine.save(...transcripts);
    return this.grant(machine.configDir);
  }

  async readThroughHelper() {
    // Until then the helper serves the screens too, and stopping it would take those away.
    await this.storeOffline();
    await this.button("Read through the helper").click();
    await this.upToDate();
  }

  get index() {
    return this.page.getByRole("status", { name: "Index", exact: true });
  }

  get meter() {
    return this.page.getByRole("meter", { name: "Context", exact: true });
  }

  /** A locator would look only twice a second, which is too coarse for a benchmark. */
  upToDate(timeout = 60_000) {
    const isUpToDate = () =>
      document.querySelector('[role=status][aria-label="Index"]')?.textContent.includes("Up to date");
    return this.page.waitForFunction(isUpToDate, null, { polling: 20, timeout });
  }

  goTo(hash) {
    return this.page.evaluate((wanted) => void (location.hash = wanted), hash);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  rowsOf(table) {
    return this.page.getByRole("table", { name: table, exact: true }).locator("tbody tr");
  }

  async openTab(url = this.url) {
    const tab = await this.context.newPage();
    await tab.goto(url);
    return tab;
  }

  /** Goes through Settings as far as the question, and returns its dialog. */
  async askToForget(kind, button = "Forget everything") {
    await this.goTo("#/settings/data");
    await this.button(kind).click();
    await this.button(button).click();
    return this.page.getByRole("dialog");
  }

  async forget(...what) {
    await (await this.askToForget(...what)).getByRole("button", { name: "Forget" }).click();
  }

  /** Presses one of the app's own keys. They are loaded after the first screen, and an earlier press would be lost. */
  async shortcut(key) {
    const hearsKeys = { expression: '"keydown" in getEventListeners(window)', includeCommandLineAPI: true };
    await expect.poll(async () => (await this.cdp.send("Runtime.evaluate", hearsKeys)).result.value).toBe(true);
    await this.page.keyboard.press(key);
  }

  /** Clicks a button, and returns the file that it downloads. */
  async download(buttonName) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(buttonName).click()]);
    const path = await download.path();
    return { name: download.suggestedFilename(), path, text: readFileSync(path, "utf8") };
  }

  /** The totals of all history, as exported. Leaves the page on History. */
  async totals() {
    await this.goTo("#/history?range=all");
    return JSON.parse((await this.download("Export JSON")).text).totals;
  }

  /** Calls a method of an IndexedDB object store, as in `inStore("loadline-history", "entries", "getAll")`. */
  inStore(...call) {
    return this.page.evaluate(async ([name, store, method, ...given]) => {
      const resultOf = (request) =>
        new Promise((resolve, reject) => {
          request.addEventListener("success", () => resolve(request.result));
          request.addEventListener("error", () => reject(request.error));
        });
      const database = await resultOf(indexedDB.open(name));
      const mode = /^(get|count)/.test(method) ? "readonly" : "readwrite";
      const entries = database.transaction(store, mode).objectStore(store);
      return resultOf(entries[method](...given)).finally(() => database.close());
    }, call);
  }

  stopServer() {
    this.server?.close();
    this.server?.closeAllConnections();
  }

  async close() {
    await this.context.close();
    this.stopServer();
    rmSync(this.profile, { recursive: true, force: true, maxRetries: 3 });
  }

  [Symbol.asyncDispose] = () => this.close();
}
