import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { contextOf } from "../../src/basics/session.ts";
import { Engine } from "../../src/engine/engine.ts";
import { FileIndex } from "../../src/engine/file-index.ts";
import { locate, mounted } from "../../src/engine/locate.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { inThisThread } from "../../src/engine/scan-file.ts";
import { billOf, indexed, readInto } from "../support/engine.ts";
import { MemorySource } from "../support/memory-source.ts";
import { filesOf, Transcript } from "../support/transcript.ts";

const started = (options) => new Transcript(options).prompt("Go").reply("One", { input: 1000 });
const contextIn = (engine, { id }) => contextOf(engine.summaryOf(id));

/** A source with no change hints, whose reads go through `read`. */
function spied(source, read = (file, start, end) => file.read(start, end)) {
  const spy = { opened: [], bytes: 0, list: (path) => source.list(path) };
  spy.open = async (path) => {
    spy.opened.push(path);
    const file = await source.open(path);
    return file && { ...file, read: (start, end) => ((spy.bytes += end - start), read(file, start, end, path)) };
  };
  return spy;
}

describe("a file that changes", () => {
  it("is read from where it was left, even after a restart", async () => {
    const session = started().prompt("x".repeat(100_000));
    const [source, store] = [new MemorySource(filesOf(session)), new MemoryStore()];
    await indexed(source, store);
    source.append(session.path, session.reply("Two", { input: 2000 }).takeNew());
    const spy = spied(source);
    const engine = await indexed(spy, store);
    expect([contextIn(engine, session), billOf(engine).requests]).toEqual([2000, 2]);
    expect(spy.bytes).toBeLessThan(3000);
  });

  it.each([
    ["the same size", (text) => text.replace('"input_tokens":1000', '"input_tokens":7000')],
    ["longer", (text) => `{"type":"mode"}\n${text.replace('"input_tokens":1000', '"input_tokens":7000')}`],
    ["shorter", (text) => text.replace('"input_tokens":1000', '"input_tokens":7000').replace(/^.*\n/, "")],
  ])("is read again when replaced by one that is %s", async (_, rewrite) => {
    const session = started();
    const source = new MemorySource(filesOf(session));
    const engine = await indexed(source);
    source.write(session.path, rewrite(session.text));
    await engine.refresh();
    expect([contextIn(engine, session), billOf(engine).requests]).toEqual([7000, 1]);
  });

  it("never goes back to what a sweep saw before its latest append", async () => {
    const session = started();
    const source = new MemorySource(filesOf(session));
    const listed = await source.open(session.path);
    source.append(session.path, session.reply("Two", { input: 2000 }).takeNew());
    const index = new FileIndex({ folder: "home", source, runner: inThisThread, emit() {} });
    await index.check(session.path);
    await index.check(session.path, listed);
    expect(index.cursors.get(session.path).facts.lastRequest.context).toBe(2000);
  });

  it("stays counted when it is moved or deleted", async () => {
    const session = started();
    const source = new MemorySource(filesOf(session));
    const engine = await indexed(source);
    source.remove(session.path);
    const moved = `projects/-elsewhere/${session.id}.jsonl`;
    source.write(moved, session.reply("Two", { input: 2000 }).text);
    await engine.refresh();
    expect(engine.summaryOf(session.id)).toMatchObject({ path: moved, transcriptGone: false, totals: { requests: 2 } });
    source.remove(moved);
    await engine.refresh();
    expect(engine.summaryOf(session.id)).toMatchObject({ transcriptGone: true, totals: { requests: 2 } });
  });

  it("is not called deleted just because its folder is no longer connected", async () => {
    const session = started();
    const engine = await indexed(filesOf(session));
    engine.removeFolder("home");
    expect(engine.summaryOf(session.id).transcriptGone).toBe(false);
  });

  it("counts a tool's result as activity", async () => {
    const session = started({ at: Date.now() - 900_000 }).tool("Bash", { command: "make" });
    const result = JSON.stringify(session.lines.pop());
    const source = new MemorySource(filesOf(session));
    const engine = await indexed(source);
    source.append(session.path, `${result}\n`, session.at + 600_000);
    await engine.refresh();
    expect(engine.summaryOf(session.id).activeAt).toBe(session.at + 600_000);
  });

  it("gives a session that is new since the last run no totals until all its files are read", async () => {
    const [source, store] = [new MemorySource(filesOf(started({ id: "old" }))), new MemoryStore()];
    await indexed(source, store);
    for (const part of [started(), started({ agent: "a" })]) source.write(part.path, part.text, part.agent ? 1 : 2);
    const slow = spied(source, async function* (file, start, end, path) {
      if (path.includes("agent-")) await new Promise((resolve) => setTimeout(resolve, 300));
      yield* file.read(start, end);
    });
    const [engine, counts] = [new Engine(store), new Set()];
    engine.subscribe(({ sessions }) =>
      sessions.forEach(({ id, totals }) => id !== "old" && totals && counts.add(totals.requests)),
    );
    await readInto(engine, slow);
    expect([...counts]).toEqual([2]);
  });

  it("is read to its end although every read is cut short", async () => {
    const session = started();
    for (let turn = 0; turn < 40; turn += 1) session.reply("More", { input: 2000 + turn });
    const source = spied(new MemorySource(filesOf(session)), async function* (file, start, end) {
      yield* file.read(start, Math.min(end, start + 2500));
      if (start + 2500 < end) throw new Error("The file changed.");
    });
    const engine = await indexed(source);
    expect([billOf(engine).requests, engine.status().folders.home.filesFailed]).toEqual([41, 0]);
  });

  it("doesn't stop the others when it can't be read, and is tried again", async () => {
    const [bad, good] = [started({ id: "bad" }), started({ id: "good" })];
    let isLocked = true;
    const source = spied(new MemorySource(filesOf(bad, good)), (file, start, end, path) => {
      if (isLocked && path === bad.path) throw new Error("Access is denied.");
      return file.read(start, end);
    });
    const engine = await indexed(source);
    expect(billOf(engine).requests).toBe(1);
    expect((await engine.diagnostics()).folders.home.problems).toMatchObject([
      { path: bad.path, message: expect.stringContaining("Access is denied.") },
    ]);
    isLocked = false;
    await engine.refresh();
    expect([billOf(engine).requests, engine.status().folders.home.filesFailed]).toEqual([2, 0]);
  });
});

describe("watching", () => {
  beforeEach(() => void vi.useFakeTimers());
  afterEach(() => void vi.useRealTimers());

  async function watching(source, store = new MemoryStore()) {
    const engine = new Engine(store);
    engine.addFolder("home", source);
    await vi.advanceTimersByTimeAsync(200);
    return engine;
  }

  it("finds appends and new projects by polling alone", async () => {
    const [session, other] = [started(), started({ id: "other", cwd: "/home/dev/blog" })];
    const source = new MemorySource(filesOf(session));
    const engine = await watching(spied(source));
    source.append(session.path, session.reply("Two", { input: 2000 }).takeNew());
    source.write(other.path, other.text);
    await vi.advanceTimersByTimeAsync(2100);
    expect(contextIn(engine, session)).toBe(2000);
    await vi.advanceTimersByTimeAsync(6000);
    expect(contextIn(engine, other)).toBe(1000);
  });

  it("stands still while paused, and catches up afterwards", async () => {
    const session = started();
    const source = new MemorySource(filesOf(session));
    const engine = await watching(source);
    engine.setPace({ paused: true, pollSeconds: 2 });
    source.append(session.path, session.reply("Two", { input: 2000 }).takeNew());
    await vi.advanceTimersByTimeAsync(60_000);
    expect(contextIn(engine, session)).toBe(1000);
    engine.setPace({ paused: false, pollSeconds: 2 });
    await vi.advanceTimersByTimeAsync(10);
    expect(contextIn(engine, session)).toBe(2000);
  });

  it("shows a live session's meter while history is still loading, with its totals unknown", async () => {
    const session = started().prompt("x".repeat(400_000));
    const status = JSON.stringify({ pid: 1, sessionId: session.id, cwd: session.cwd, status: "busy" });
    const stuck = Object.assign(new MemoryStore(), { load: () => new Promise(() => {}) });
    const engine = await watching(new MemorySource({ ...filesOf(session), "sessions/1.json": status }), stuck);
    expect(engine.summaryOf(session.id)).toMatchObject({ lastRequest: { context: 1000 }, totals: null });
  });

  it("stores a live session's work during a long listing, and watches only after it", async () => {
    const session = started();
    const status = JSON.stringify({ pid: 1, sessionId: session.id, cwd: session.cwd, status: "busy" });
    const files = spied(new MemorySource({ ...filesOf(session), "sessions/1.json": status }));
    let finish;
    const listing = new Promise((resolve) => (finish = resolve));
    const list = (path) => (path === "projects" ? listing.then(() => files.list(path)) : files.list(path));
    const [watch, store] = [vi.fn(), new MemoryStore()];
    await watching({ ...files, list, watch }, store);
    expect(store.entries.size).toBe(1);
    await vi.advanceTimersByTimeAsync(5000);
    expect(watch).not.toHaveBeenCalled();
    finish();
    await vi.advanceTimersByTimeAsync(10);
    expect(watch).toHaveBeenCalledWith("projects", expect.anything());
  });

  it("says when the folder is out of reach, and recovers by itself", async () => {
    const session = started();
    const source = spied(new MemorySource(filesOf(session)));
    const engine = await watching(source);
    const reachable = { ...source };
    Object.assign(source, { list: async () => null, open: async () => null });
    await vi.advanceTimersByTimeAsync(2100);
    expect(engine.status().folders.home).toMatchObject({
      phase: "unreachable",
      problem: expect.stringContaining("gone"),
    });
    expect(engine.summaryOf(session.id).transcriptGone).toBe(false);
    Object.assign(source, reachable);
    await vi.advanceTimersByTimeAsync(2100);
    expect(engine.status().folders.home.phase).toBe("current");
  });

  it("opens nothing outside the allow-list, and keeps no secret of settings.json", async () => {
    const secrets = [
      ".credentials.json",
      ".claude.json",
      "sessions/1.key",
      "backups/a.json",
      "projects/-a/memory/notes.jsonl",
      "projects/-a/s/tool-results/a.jsonl",
      "loadline/secret.json",
    ];
    const settings = JSON.stringify({ autoCompactWindow: 300_000, env: { ANTHROPIC_API_KEY: "hunter2" } });
    const source = spied(
      new MemorySource({
        ...filesOf(started()),
        ...Object.fromEntries(secrets.map((path) => [path, "{}"])),
        "settings.json": settings,
      }),
    );
    const engine = await watching(source);
    await vi.advanceTimersByTimeAsync(20_000);
    expect(source.opened.filter((path) => secrets.includes(path))).toEqual([]);
    expect(engine.folders.get("home").liveState.client.autoCompactWindow).toBe(300_000);
    expect(JSON.stringify(engine.folders.get("home").liveState)).not.toContain("hunter2");
  });
});

describe("the granted folder", () => {
  const id = "0a1b2c3d-0000-4000-8000-000000000000";
  const { text } = started({ id });

  it.each([
    [".claude", `projects/-home-dev-shop/${id}.jsonl`],
    ["backup", `projects/-home-dev-shop/${id}.jsonl`],
    ["projects", `-home-dev-shop/${id}.jsonl`],
    ["-home-dev-shop", `${id}.jsonl`],
  ])("may be %s", async (name, path) => {
    const source = new MemorySource({ [path]: text });
    const engine = await indexed(mounted(source, await locate(source, name)));
    expect(engine.summaryOf(id).path).toBe(`projects/-home-dev-shop/${id}.jsonl`);
  });

  it.each([
    [".claude", "settings.local.json"],
    ["dev", "projects/shop/package.json"],
    ["datasets", "train.jsonl"],
  ])("may not be %s holding %s", async (name, path) => {
    expect(await locate(new MemorySource({ [path]: "{}" }), name)).toBeNull();
  });
});
