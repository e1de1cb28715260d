import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, it, vi } from "vitest";
import { fileStore } from "../../helper/engine/file-store.ts";
import { nodeSource } from "../../helper/engine/node-source.ts";
import { indexStore } from "../../helper/engine/open-engine.ts";
import { forget as forgetInHelper, forgetEverything, forgetProject } from "../../helper/server/forget.ts";
import { SharedEngine } from "../../helper/server/shared-engine.ts";
import { hashText } from "../../src/basics/hash.ts";
import { DAY, MINUTE } from "../../src/basics/units.ts";
import { engineApi } from "../../src/browser/engine-api.ts";
import { historyApi } from "../../src/browser/history-api.ts";
import { addPendingEverything, addPendingProject, sendPending } from "../../src/browser/pending-forgets.ts";
import { Engine } from "../../src/engine/engine.ts";
import { HISTORY_VERSION } from "../../src/engine/ledger/segment.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { unpack } from "../../src/history/content/sums.ts";
import { readAllContents } from "../support/contents.ts";
import { billOf, caughtUp, indexed, storedBill } from "../support/engine.ts";
import { Machine } from "../support/machine.ts";
import { MemorySource } from "../support/memory-source.ts";
import { forAllAsync, moreRuns } from "../support/runs.ts";
import { scratchFolder } from "../support/scratch.ts";
import { filesOf, START, Transcript } from "../support/transcript.ts";

const pending = vi.hoisted(() => new Map());
vi.mock("idb-keyval", () => ({
  createStore() {},
  get: async (key) => pending.get(key),
  set: async (key, value) => pending.set(key, value),
  del: async (key) => pending.delete(key),
  delMany: async (keys) => keys.forEach((key) => pending.delete(key)),
  entries: async () => [...pending],
}));
vi.stubGlobal("navigator", { locks: { request: (_name, _options, hold) => hold() } });

afterEach(() => vi.useRealTimers());

const ORIGIN = "aaaaaaaa-aaaa-4aaa-8aaa-aaaaaaaaaaaa";
const backUp = (engine) => historyApi(engine).backUp(new Map(), ORIGIN);
const restore = (engine, file) => historyApi(engine).restore(file, new Map(), ORIGIN);
const forget = (engine, session) => historyApi(engine).forget({ session });
const textOf = (store) => JSON.stringify([...store.entries]);

function secretSession() {
  const session = new Transcript({ id: "secret-id", cwd: "/home/dev/secret-project" });
  session.prompt("A secret title").reply("One", { input: 1000 });
  const agent = new Transcript({ id: session.id, cwd: session.cwd, agent: "a1" }).reply("Two", { input: 50 });
  const meta = { [agent.path.replace(".jsonl", ".meta.json")]: '{"description":"A secret task"}' };
  const other = new Transcript({ id: "other" }).reply("Three", { input: 7 });
  return { session, source: new MemorySource({ ...filesOf(session, agent, other), ...meta }) };
}

it("holds through any order of forget, append, fork, backup, restore, re-read and clock change", () => {
  const verbs = "forget, append, fork, back up, restore, re-read, restart, new browser, clock, contents".split(", ");
  const steps = fc.array(fc.tuple(fc.constantFrom(...verbs), fc.nat(9), fc.nat(1)), { maxLength: 14, size: "max" });
  return forAllAsync(moreRuns(1), steps, async (actions) => {
    vi.useFakeTimers({ toFake: ["Date"], now: START });
    const source = new MemorySource();
    const [sessions, backups] = [[new Transcript({ id: "name-0" })], []];
    /** Each call has its own bit of the input total. */
    const payers = [];
    let [store, forgotten] = [new MemoryStore(), new Set()];
    const counted = () => [...payers.keys()].filter((call) => !forgotten.has(call));
    const append = (session) => {
      session.at = Date.now();
      session.prompt("Go").reply("Done", { input: 2 ** (payers.push(session.id) - 1) });
      source.write(session.path, session.text);
    };
    append(sessions[0]);
    let tabs = [await indexed(source, store), await indexed(source, store)];
    for (const [verb, pick, tab] of actions) {
      const [engine, session, backup] = [tabs[tab], sessions[pick % sessions.length], backups[pick % backups.length]];
      if (verb === "append") append(session);
      if (verb === "fork") append(sessions[sessions.push(session.fork(`name-${sessions.length}`)) - 1]);
      if (verb === "clock") vi.setSystemTime(Date.now() + (pick - 5) * DAY);
      if (verb === "re-read") await engine.refresh(true);
      if (verb === "contents") await readAllContents(engine, source);
      if (verb === "back up") backups.push({ file: await backUp(engine), holds: counted() });
      if (verb === "restore" && backup) {
        await restore(engine, backup.file);
        for (const call of backup.holds) forgotten.delete(call);
      }
      if (verb === "forget") {
        await forget(engine, session.id);
        for (const [call, payer] of payers.entries()) if (payer === session.id) forgotten.add(call);
        expect(textOf(store)).not.toContain(`${session.id}`);
      }
      if (verb === "restart") {
        engine.stop();
        tabs[tab] = await indexed(source, store);
      }
      if (verb === "new browser") {
        const file = await backUp(engine);
        for (const each of tabs) each.stop();
        store = new MemoryStore();
        tabs = [await indexed(pick % 2 ? source : {}, store)];
        await restore(tabs[0], file);
        tabs = [await indexed(source, store), await indexed(source, store)];
      }
      for (const each of tabs) await caughtUp(each);
      const expected = counted().reduce((total, call) => total + 2 ** call, 0);
      expect((await storedBill(store)).input).toBe(expected);
      expect(billOf(await indexed(source, store)).input).toBe(expected);
    }
    for (const each of tabs) each.stop();
  });
});

it("has a stopped helper catch up through any order of work, forget, restore, reload and clock change", () => {
  const verbs = ["work", "delete", "report", "grant", "reload", "back up", "restore", "clock", "connect"];
  const step = fc.tuple(fc.constantFrom(...verbs, "work", "project", "project", "everything"), fc.nat(9));
  const aheadThenRight = [["clock", 6], ["project", 0], ["clock", 4], ["work", 0], ["report"], ["clock", 9]];
  return forAllAsync(
    { examples: [[aheadThenRight]] },
    fc.array(step, { maxLength: 12, size: "max" }),
    async (actions) => {
      vi.useFakeTimers({ toFake: ["Date"], now: START });
      pending.clear();
      using machine = new Machine();
      const { configDir } = machine;
      const [source, shared, sessions, backups] = [nodeSource(configDir), new SharedEngine(configDir), [], []];
      let [store, isGranted, isClockRight] = [new MemoryStore(), false, true];
      let page = await indexed({}, store);
      const has = (engine, { id }) => engine.ledger.sessions.has(id);
      const ask = (name, input) =>
        name === "forgetProject"
          ? forgetProject(configDir, shared, input)
          : forgetEverything(configDir, shared, input.age);
      const reload = async () => {
        page.stop();
        page = await indexed(isGranted ? source : {}, store);
      };
      const report = async () => {
        const engine = await indexed(source, indexStore(configDir));
        for (const session of sessions) session.isIndexed ||= has(engine, session);
        engine.stop();
        return engine;
      };
      const act = {
        report,
        reload,
        work(pick) {
          const id = `secret-${sessions.length}`;
          const one = new Transcript({ id, cwd: `/secret/${pick % 2}`, at: Date.now() }).prompt("Go").reply("Done");
          // Once forgotten, it was "seen" by the page, "unseen" but in the index, or "unknown" to both. A restore makes it "undone".
          sessions.push({ id, project: one.cwd, file: machine.write(one.path, one.text), forgotten: null });
        },
        delete(pick) {
          const session = sessions[pick % sessions.length];
          rmSync(session.file, { force: true });
          session.isDeleted = true;
        },
        grant: () => ((isGranted = true), reload()),
        clock(pick) {
          vi.setSystemTime(Date.now() + (pick - 5) * DAY);
          isClockRight = false;
        },
        "back up": async () => backups.push([await backUp(page), sessions.filter((one) => has(page, one))]),
        async restore(pick) {
          const [file, held = []] = backups[pick % backups.length] ?? [];
          if (file) await restore(page, file);
          for (const session of held) if (session.forgotten) session.forgotten = "undone";
        },
        async project(pick) {
          const project = `/secret/${pick % 2}`;
          const seen = await historyApi(page).forget({ project });
          await addPendingProject(project);
          for (const session of sessions.filter((one) => one.project === project))
            if (seen.includes(session.id)) session.forgotten = "seen";
            else if (session.forgotten === "undone" || !session.forgotten)
              session.forgotten = session.isIndexed ? "unseen" : "unknown";
        },
        async everything() {
          await page.erase();
          await addPendingEverything("key");
          for (const session of sessions) session.forgotten = session.isDeleted ? "unseen" : "unknown";
          [store, isGranted] = [new MemoryStore(), false];
          await reload();
        },
        async connect() {
          expect(JSON.stringify([...pending])).not.toContain("secret");
          const tab = () => sendPending("key", ask, engineApi(page).heldSessions);
          await Promise.all([tab(), tab()]);
          await forgetInHelper(configDir, shared, page.ledger.forgotten.toRecord());
          const engine = await report();
          const index = JSON.stringify(await indexStore(configDir).load());
          for (const session of sessions) {
            // No clock can be trusted to tell it from later work.
            if (session.forgotten === "unseen" && !session.isDeleted) session.forgotten = "unknown";
            const { id, forgotten, isDeleted, isIndexed } = session;
            const isGone = forgotten === "seen" || (forgotten === "unseen" && isClockRight && !has(page, session));
            const counts =
              forgotten === null
                ? !isDeleted || (isClockRight && isIndexed)
                : forgotten === "undone" && has(page, session) && !isDeleted;
            if (isGone) expect(index.includes(`"${id}"`), id).toBe(false);
            if (counts) expect(has(engine, session), id).toBe(true);
          }
          expect(pending.size).toBe(0);
        },
      };
      for (const [verb, pick] of [["work", 0], ["work", 1], ["report"], ...actions, ["connect"]]) {
        await act[verb](pick);
        vi.setSystemTime(Date.now() + MINUTE);
      }
      page.stop();
    },
  );
});

it("leaves no title, id or path, and doesn't read the files again", async () => {
  const [{ session, source }, store] = [secretSession(), new MemoryStore()];
  await forget(await readAllContents(await indexed(source, store), source), session.id);
  const opened = [];
  const open = async (path) => {
    const file = await source.open(path);
    return file && { ...file, read: (...range) => (opened.push(path), file.read(...range)) };
  };
  expect(billOf(await indexed({ list: (path) => source.list(path), open }, store)).input).toBe(7);
  expect(opened).toEqual([]);
  expect(textOf(store)).not.toContain("secret");
});

it("is not undone by a tab that hasn't heard of it", async () => {
  const [{ session, source }, store] = [secretSession(), new MemoryStore()];
  const [deaf, engine] = [await indexed(source, store), await indexed(source, store)];
  await forget(engine, session.id);
  source.append(session.path, session.bookkeeping({ type: "ai-title", aiTitle: "More secrets" }).takeNew());
  await caughtUp(deaf);
  expect([billOf(deaf).input, textOf(store).includes("secret")]).toEqual([7, false]);
});

it("takes a session's contents too, whoever stores them late, and reads only its later work again", async () => {
  const [{ session, source }, store] = [secretSession(), new MemoryStore()];
  const [deaf, engine] = [await indexed(source, store), await indexed(source, store)];
  const storedOf = () =>
    [...store.entries.values()].flatMap(({ contents = [] }) => contents.filter((one) => one.session === session.id));
  await readAllContents(engine, source);
  const [[old], file] = [storedOf(), await backUp(engine)];
  await forget(engine, session.id);
  await readAllContents(deaf, source);
  expect([storedOf(), textOf(store).includes(old.packed)]).toEqual([[], false]);

  source.append(session.path, session.reply("Four", { input: 3 }).takeNew());
  await engine.refresh();
  await readAllContents(engine, source);
  const tokensRead = () => unpack(engine.ledger.sessions.get(session.id).contents).mixes.map(({ tokens }) => tokens);
  expect(tokensRead()).toEqual([3]);
  await restore(engine, file);
  await engine.refresh(true);
  await readAllContents(engine, source);
  expect(tokensRead()).toEqual([1003, 50]);
});

it("never shows the title of a forgotten session that is still open", async () => {
  const [{ session, source }, store] = [secretSession(), new MemoryStore()];
  source.write("sessions/1.json", JSON.stringify({ pid: 1, sessionId: session.id, cwd: session.cwd }));
  const titlesShown = async () => {
    const [engine, titles] = [new Engine(store), []];
    engine.subscribe(({ sessions = [] }) => titles.push(...sessions.map(({ opening }) => opening)));
    engine.addFolder("home", source);
    await engine.settled();
    await forget(engine, session.id);
    engine.stop();
    return titles;
  };
  expect(await titlesShown()).toContain("A secret title");
  expect(await titlesShown()).not.toContain("A secret title");
});

it("clears damaged entries and temporary files, and outlives damage to its own record", async () => {
  const folder = scratchFolder();
  for (const name of ["ledger-damaged.v8", "ledger-killed.v8.12345"])
    writeFileSync(join(folder, name), "A secret title");
  const { session, source } = secretSession();
  await forget(await indexed(source, fileStore(folder)), session.id);
  expect(
    readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), "latin1"))
      .join(""),
  ).not.toContain("secret");

  writeFileSync(join(folder, "forgotten.v8"), "damaged");
  const engine = await indexed(source, fileStore(folder));
  await engine.refresh(true);
  expect([billOf(engine).input, engine.status().damagedSegments]).toEqual([7, 1]);
});

it("backs up what another tab has restored", async () => {
  const file = await backUp(await indexed(secretSession().source));
  const [store, fresh] = [new MemoryStore(), new Engine(new MemoryStore())];
  const tabs = [await indexed({}, store), await indexed({}, store)];
  await restore(tabs[0], file);
  await restore(fresh, await backUp(tabs[1]));
  expect(billOf(fresh).input).toBe(1057);
});

it("makes no backup that would lack what a newer release stored", async () => {
  const store = new MemoryStore();
  await store.put("ledger-future", { version: HISTORY_VERSION + 1 });
  await expect(backUp(await indexed(secretSession().source, store))).rejects.toThrow("newer Loadline");
});

it("leaves nothing when two processes forget at once, however their steps interleave", () =>
  forAllAsync(fc.scheduler(), async (scheduler) => {
    const ids = ["secret-1", "secret-2"];
    const sessions = [...ids, "kept"].map((id) => new Transcript({ id }).reply("Done", { input: 7 }));
    const [source, store] = [new MemorySource(filesOf(...sessions)), new MemoryStore()];
    await indexed(source, store);
    const inAnyOrder = new Proxy(store, {
      get:
        (_, name) =>
        (...given) =>
          scheduler.schedule(Promise.resolve()).then(() => store[name](...given)),
    });
    const engines = ids.map(() => new Engine(inAnyOrder));
    await scheduler.waitFor(Promise.all(engines.map((engine, place) => engine.forget([ids[place]]))));
    expect(textOf(store)).not.toContain("secret");
    expect((await storedBill(store)).input).toBe(7);
  }));

it("clears a killed save's temporary file from an index that has nothing else", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "ledger-killed.v8.12345.tmp"), "A secret title");
  await new Engine(fileStore(folder)).mergeForgotten({ counts: [[1, 1]], before: [] });
  expect(readdirSync(folder)).not.toContain("ledger-killed.v8.12345.tmp");
});

it("sends the pending records of version 1", async () => {
  vi.useFakeTimers({ toFake: ["Date"], now: 1_798_950_000_000 + DAY });
  for (const [key, value] of JSON.parse(readFileSync("test/fixtures/pending-forgets-v1.json", "utf8")))
    pending.set(key, value);
  const ask = vi.fn();
  await sendPending("key", ask, async () => [7]);
  expect(ask.mock.calls).toEqual([
    ["forgetEverything", { age: null }],
    ["forgetProject", { project: hashText("/home/dev/attic"), age: DAY, keep: [7] }],
  ]);
});
