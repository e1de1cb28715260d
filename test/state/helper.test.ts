import { expect, it, vi } from "vitest";
import { startingStatus } from "../../src/basics/folder.ts";
import { encodeEvents } from "../../src/engine/event-frames.ts";
import { API_PATH, API_VERSION } from "../../src/engine/helper-api.ts";
import { Transcript } from "../support/transcript.ts";
import { Handle, newBrowser, poll, until } from "./page.ts";

/** A stand-in for the helper. `forgotten` is what it has been asked to forget. */
function newHelper() {
  const helper = {
    secret: "first",
    isUp: true,
    version: API_VERSION,
    failure: null,
    forgotten: [],
    sockets: [],
    log: [],
  };
  const fetch = async (url, { headers, body }) => {
    if (!helper.isUp) throw new TypeError("Failed to fetch");
    const answer = (text, status) => new Response(text, { status, headers: { "loadline-api": helper.version } });
    if (headers.authorization !== `Bearer ${helper.secret}`) return answer("", 401);
    const name = url.slice(API_PATH.length);
    helper.log.push(name);
    if (name.startsWith("forget") && helper.failure) return answer(helper.failure, 500);
    if (name === "forget") helper.forgotten.push(...JSON.parse(body).counts);
    return answer(
      JSON.stringify({ hello: { secret: helper.secret, command: "loadline" }, sessions: [] }[name] ?? null),
    );
  };
  class WebSocket extends EventTarget {
    constructor() {
      super();
      helper.sockets.push(this);
      helper.log.push("feed");
      const data = new Uint8Array(
        encodeEvents([{ kind: "status", status: { ...startingStatus(), phase: "current" } }]),
      );
      setTimeout(() => this.dispatchEvent(new MessageEvent("message", { data: data.buffer })));
    }
    close() {}
  }
  return Object.assign(helper, {
    globals: { fetch, WebSocket },
    stop() {
      helper.isUp = false;
      for (const socket of helper.sockets) socket.dispatchEvent(new Event("close"));
    },
  });
}

async function linked(more = {}) {
  const [browser, helper] = [newBrowser(), newHelper()];
  const page = await browser.open("#connect=first", { ...helper.globals, ...more });
  await poll(page.helperState).toBe("connected");
  return { browser, helper, page };
}

const comeBack = () => dispatchEvent(new Event("focus"));
const withSession = () => new Handle().save(new Transcript({ id: "a" }).prompt("Go").reply("Done"));

it("asks nothing until a link has opened the page, and says what is needed", async () => {
  const fetch = vi.fn();
  const page = await newBrowser().open("", { fetch });
  await expect(page.askHelper("report", {})).rejects.toThrow("This needs the helper.");
  expect([page.helperState(), fetch.mock.calls]).toEqual(["absent", []]);
});

it("takes the key out of the address, keeps it over a reload, and keeps it out of a backup's settings", async () => {
  const { browser, helper } = await linked();
  expect([location.hash, Object.keys(browser.storage)]).toEqual(["#/", ["loadline-helper-secret"]]);
  await poll((await browser.open("", helper.globals)).helperState).toBe("connected");
});

it.each([
  [{ isUp: false }, "unreachable", "does not answer"],
  [{ secret: "second" }, "refused", "doesn't know this page's secret"],
  [{ version: API_VERSION + 1 }, "mismatched", "different releases"],
])("says what is wrong with %j, still knows its command, and recovers", async (fault, state, words) => {
  const { page, helper } = await linked();
  const before = { ...helper };
  Object.assign(helper, fault);
  comeBack();
  await poll(page.helperState).toBe(state);
  expect(page.helperProblem()).toContain(words);
  expect([page.helperInfo(), page.helperCommand()]).toEqual([undefined, "loadline"]);
  Object.assign(helper, before);
  comeBack();
  await poll(page.helperProblem).toBeNull();
});

it("keeps its secret against a wrong link, and gives a new one to the folder that the helper reads", async () => {
  const { page, helper } = await linked();
  await page.readThroughHelper();
  const [{ id }] = page.folders();
  await expect(page.connectHelper("wrong")).rejects.toThrow("doesn't know");
  expect([page.helperSecret(), page.helperState()]).toEqual(["first", "connected"]);
  helper.secret = "second";
  location.hash = "#connect=second";
  dispatchEvent(new Event("hashchange"));
  await poll(page.folders).toMatchObject([{ id, source: { secret: "second" } }]);
});

it("reads through the helper at once only where there is no folder picker", async () => {
  const { browser, helper, page } = await linked();
  await page.upToDate();
  expect(page.isHelperSource()).toBe(false);
  await until(
    (await browser.open("#connect=first", { ...helper.globals, showDirectoryPicker: undefined })).isHelperSource,
  );
});

it("passes on what is forgotten, and says so if the helper can't forget it", async () => {
  const { page, helper } = await linked();
  await page.grant(withSession());
  helper.failure = "The disk is full.";
  await expect(page.forget({ session: "a" })).rejects.toThrow("The helper still has it. The disk is full.");
  helper.failure = null;
  await page.forget({ session: "a" });
  expect(helper.forgotten).toEqual((await page.engine().forgotten()).counts);
  expect(helper.forgotten).not.toEqual([]);
});

it.each([
  ["the user comes back to the page", async () => comeBack()],
  ["the page is loaded again", ({ browser, helper }) => browser.open("", helper.globals)],
  ["its folder is live again", ({ page }) => page.engine().refresh(), true],
])("has a stopped helper catch up on forgetting once %s", async (_, occasion, isSource = false) => {
  const rig = await linked();
  const { page, helper } = rig;
  await page.grant(withSession());
  if (isSource) await page.readThroughHelper().then(page.upToDate);
  helper.stop();
  if (isSource) await until(() => page.unreachableFolders().length === 1);
  await page.forget({ session: "a" });
  const { counts } = await page.engine().forgotten();
  expect([page.helperState(), helper.forgotten, counts.length > 0]).toEqual(["unreachable", [], true]);
  helper.isUp = true;
  await occasion(rig);
  await poll(() => helper.forgotten).toEqual(counts);
});

it("has a stopped helper forget a project once, after a reload and before its feed opens", async () => {
  const { browser, helper, page } = await linked();
  await page.grant(withSession());
  await page.readThroughHelper().then(page.upToDate);
  helper.stop();
  await until(() => page.unreachableFolders().length === 1);
  await page.forget({ project: page.sessionById("a").cwd });
  Object.assign(helper, { isUp: true, log: [] });
  const asked = () => helper.log.filter((name) => ["forgetProject", "feed"].includes(name));
  for (const first of ["forgetProject", "feed"]) {
    helper.log = [];
    await browser.open("", helper.globals);
    await until(() => asked().includes("feed") && helper.log.includes("forget"));
    expect(asked()[0]).toBe(first);
  }
});

it("stays live while the helper can't store that projects are forgotten, and asks until it can", async () => {
  const { browser, helper, page } = await linked();
  await page.readThroughHelper().then(page.upToDate);
  helper.failure = "The disk is read-only.";
  for (const project of ["/one", "/two"])
    await expect(page.forget({ project })).rejects.toThrow("The helper still has it. The disk is read-only.");
  for (const failure of [helper.failure, null]) {
    Object.assign(helper, { failure, log: [] });
    await browser.open("", helper.globals);
    await until(() => helper.log.includes("feed"));
    expect(helper.log.filter((name) => name === "forgetProject").length).toBeGreaterThanOrEqual(2);
  }
});

async function erasedWhileHelperStopped() {
  const { browser, helper, page } = await linked();
  helper.stop();
  Object.assign(location, { replace() {} });
  navigator.locks.query = async () => ({});
  await page.forgetEverything();
  return { browser, helper };
}

it("takes no history from a helper that can't erase it", async () => {
  const { browser, helper } = await erasedWhileHelperStopped();
  Object.assign(helper, { isUp: true, failure: "The disk is read-only." });
  const again = await browser.open("#connect=first", helper.globals);
  await poll(again.helperState).toBe("connected");
  await again.readThroughHelper();
  await poll(() => Object.values(again.indexStatus().folders)[0]?.problem).toBe(
    "The history that you asked to forget can't be erased. The disk is read-only.",
  );
  expect(helper.log).not.toContain("feed");
});

it("leaves another helper's history alone when everything was forgotten", async () => {
  const { browser, helper } = await erasedWhileHelperStopped();
  for (const secret of ["second", "first"]) {
    Object.assign(helper, { isUp: true, secret });
    const again = await browser.open(`#connect=${secret}`, helper.globals);
    await poll(again.helperState).toBe("connected");
    await again.forget({ session: "none" });
    expect(helper.log.includes("forgetEverything")).toBe(secret === "first");
  }
});

it("shows stored figures at once while the helper hangs, and never as live, also after Reconnect", async () => {
  const { browser, helper, page } = await linked();
  await page.grant(new Handle().save(new Transcript({ id: "a", at: Date.now() }).prompt("Go").reply("Done")));
  const { folder } = page.sessionById("a");
  await page.addFolder({ id: folder, name: "Helper", source: { kind: "helper", secret: "first" } });
  const hanging = [];
  const fetch = () => new Promise((_, giveUp) => hanging.push(giveUp));
  const again = await browser.open("", { ...helper.globals, fetch });
  const state = () => [again.indexStatus().folders[folder]?.phase, again.liveSessions().length];
  await until(again.followedSession);
  expect(state()).toEqual(["connecting", 0]);
  for (const giveUp of hanging) giveUp(new Error("Timed out"));
  await poll(state).toEqual(["unreachable", 0]);
  await again.reconnect();
  await poll(state).toEqual(["connecting", 0]);
});
