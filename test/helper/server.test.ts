import { once } from "node:events";
import {
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { INPUTS } from "../../helper/server/inputs.ts";
import { Keys } from "../../helper/server/keys.ts";
import { hashText } from "../../src/basics/hash.ts";
import { HOUR } from "../../src/basics/units.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { unpack } from "../../src/history/content/sums.ts";
import { helperCallLine } from "../../src/transcript/notes/helper-calls.ts";
import { failure } from "../support/each-machine.ts";
import { ask, savedSession, send } from "../support/helper-client.ts";
import { nodeSource } from "../../helper/engine/node-source.ts";
import { indexStore } from "../../helper/engine/open-engine.ts";
import { indexed } from "../support/engine.ts";
import { Machine } from "../support/machine.ts";
import { Transcript } from "../support/transcript.ts";

const PRIVATE = "very-private";
const UPGRADE = {
  connection: "Upgrade",
  upgrade: "websocket",
  "sec-websocket-version": "13",
  "sec-websocket-key": "dGhlIHNhbXBsZSBub25jZQ==",
};

describe("guards", () => {
  let machine, server, session;
  const openFeed = (headers = {}) =>
    send(server, "/api/feed", {
      method: "GET",
      headers: { ...UPGRADE, "sec-websocket-protocol": `loadline, ${server.secret}`, ...headers },
    });

  beforeAll(async () => {
    machine = new Machine();
    session = savedSession(machine);
    for (const path of ["settings.json", ".credentials.json", "sessions/1.json", "../outside.jsonl"])
      machine.write(path, { env: { KEY: PRIVATE } });
    server = await machine.serve();
  });
  afterAll(() => machine.dispose());

  test("it listens on loopback, and serves the app with security headers", async () => {
    expect(server.origin).toBe(`http://127.0.0.1:${server.port}`);
    const { status, headers, text } = await send(server, "/", { method: "GET", headers: { authorization: null } });
    expect([status, headers["content-security-policy"], headers["cache-control"]]).toEqual([
      200,
      "frame-ancestors 'none'",
      "no-cache",
    ]);
    expect(headers["access-control-allow-origin"]).toBeUndefined();
    expect(text).toContain("Loadline");
    expect(text).not.toContain(server.secret);
  });

  test.each([
    "/../package.json",
    "/%2e%2e/package.json",
    "/..%2fdist-helper/loadline.js",
    "/assets/../../LICENSE",
    "/%",
  ])("%s is not part of the app", async (path) =>
    expect((await send(server, path, { method: "GET" })).status).toBe(404),
  );

  test.each(["other.test", "127.0.0.1.other.test", "localhost.other.test:80"])(
    "the Host %s is refused",
    async (host) => {
      const headers = { host, origin: `http://${host}` };
      const answers = [
        await send(server, "/", { method: "GET", headers }),
        await ask(server, "hello", {}, headers),
        await openFeed(headers),
      ];
      expect(answers.map(({ status }) => status)).toEqual([403, 403, 403]);
    },
  );

  test("a tunnel on another port is let in", async () => {
    const headers = { host: "localhost:9999", origin: "http://localhost:9999" };
    expect([(await ask(server, "hello", {}, headers)).status, (await openFeed(headers)).status]).toEqual([200, 101]);
  });

  test.each([null, "null", "https://other.test", "http://127.0.0.1:1"])("the Origin %s is refused", async (origin) => {
    expect([(await ask(server, "hello", {}, { origin })).status, (await openFeed({ origin })).status]).toEqual([
      403, 403,
    ]);
  });

  test.each([null, "", "wrong"])("every request is refused with the secret %j", async (key) => {
    for (const name of Object.keys(INPUTS))
      expect((await ask(server, name, {}, { authorization: key === null ? null : `Bearer ${key}` })).status).toBe(401);
    expect((await openFeed({ "sec-websocket-protocol": key ? `loadline, ${key}` : key })).status).toBe(401);
  });

  test("a transcript is served by range", async () => {
    expect((await ask(server, "stat", { path: session.path })).json.size).toBe(session.text.length);
    expect((await ask(server, "read", { path: session.path, start: 5, end: 40 })).text).toBe(session.text.slice(5, 40));
    for (const [start, end] of [
      [0, 2 ** 30],
      [9, 1],
    ])
      expect((await ask(server, "read", { path: session.path, start, end })).status).toBe(416);
  });

  test.each([
    "settings.json",
    ".credentials.json",
    "sessions/1.json",
    "loadline/secret.json",
    "loadline/config.json",
    "projects/../../outside.jsonl",
    "projects/x/../../../outside.jsonl",
    "projects/..\\../outside.jsonl",
    "/projects/x/a.jsonl",
  ])("%s is not served", async (path) => {
    const answers = [await ask(server, "stat", { path }), await ask(server, "read", { path, start: 0, end: 99 })];
    expect(answers.map(({ status }) => status)).toEqual([403, 403]);
  });

  test("contents are read only from the folder's own transcripts", async () => {
    machine.write("../copy.jsonl", session.text);
    const job = { coverage: { session: session.id }, folder: "", cwd: "", mixes: [], earlier: null };
    const kindsIn = async (path) => unpack((await ask(server, "contents", { ...job, paths: [path] })).json).kinds;
    expect(await kindsIn(session.path)).toContain("startup");
    expect(await kindsIn("projects/../../copy.jsonl")).toEqual([]);
  });

  test("a link can't pass a credential off as a transcript", async () => {
    const path = session.path.replace("abc-123", "link");
    symlinkSync(join(machine.configDir, ".credentials.json"), join(machine.configDir, path));
    expect((await ask(server, "read", { path, start: 0, end: 99 })).status).toBe(404);
  });

  test("the page can't name a program, an option or a relative folder", async () => {
    const order = { session: session.id, model: "haiku", digest: "x", tail: "x" };
    const answers = await Promise.all([
      ask(server, "editConfig", { set: { claudePath: "/bin/sh" }, remove: [] }),
      ask(server, "editConfig", { set: {}, remove: ["claudePath"] }),
      ask(server, "writeHandoff", { ...order, model: "--tools=Bash" }),
      ask(server, "writeHandoff", { ...order, model: "haiku; id" }),
      ask(server, "writeHandoff", { ...order, args: ["--x"] }),
      ask(server, "writeHandoff", { ...order, project: ".." }),
      ask(server, "startWarm", { session: "--help", duration: 60_000 }),
      ask(server, "stopWarm", { session: "../../settings" }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual(answers.map(() => 400));
  });

  test.each([{}, { "transfer-encoding": "chunked" }])("a body over the limit is refused (%j)", async (headers) => {
    const text = "x".repeat(8 * 2 ** 20);
    const { status } = await ask(
      server,
      "saveHandoff",
      { session: session.id, text },
      { connection: "keep-alive", ...headers },
    );
    expect(status).toBe(413);
  });

  test("a malformed request gets an answer, and the server goes on", async () => {
    expect((await send(server, "/api/hello", { body: "{" })).status).toBe(400);
    expect((await send(server, "/api/hello", { method: "GET" })).status).toBe(405);
    expect((await ask(server, "constructor")).status).toBe(404);
    expect((await ask(server, "hello")).json.configDir).toBe(machine.configDir);
  });
});

describe("starting", () => {
  let machine;
  beforeEach(() => void (machine = new Machine()));
  afterEach(() => machine.dispose());

  test("the secret is private, lasts across restarts, and a stop exits with 0", async () => {
    const first = await machine.serve();
    expect((await first.stop()).code).toBe(0);
    expect((await machine.serve()).secret).toBe(first.secret);
    expect(statSync(join(machine.configDir, "loadline/secret.json")).mode & 0o077).toBe(0);
  });

  test("a version 1 secret is used, and a newer one is left alone", async () => {
    machine.write("loadline/secret.json", readFileSync("test/fixtures/helper-v1/secret.json"));
    expect((await machine.serve()).secret).toBe("made-up-secret-for-the-version-1-fixture-00");
    machine.write("loadline/secret.json", { version: 2 });
    await expect(machine.serve()).rejects.toThrow("newer Loadline");
    expect(machine.read("loadline/secret.json")).toBe('{"version":2}');
  });

  test("the browser is opened with a key that works once, and not with the secret", async () => {
    const log = join(machine.home, "opened");
    for (const name of ["xdg-open", "open"])
      writeFileSync(join(machine.bin, name), `#!/bin/sh\necho "$1" > ${log}\n`, { mode: 0o755 });
    const { output } = machine.start(["--port", "0"]);
    await expect.poll(() => existsSync(log) && machine.read(log), { timeout: 20_000 }).toMatch(/\n$/);
    const url = new URL(machine.read(log));
    const holder = { origin: url.origin, port: url.port, secret: url.hash.split("=")[1] };
    expect((await ask(holder, "listHandoffs")).status).toBe(401);
    const { secret } = (await ask(holder, "hello")).json;
    expect(secret).not.toBe(holder.secret);
    expect(output.stdout).toContain(`#connect=${secret}`);
    expect((await ask(holder, "hello")).status).toBe(401);
  });

  test("that key is good for five minutes", () => {
    const keys = new Keys("secret");
    const ticket = keys.issueTicket();
    const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 301_000);
    const late = keys.redeemTicket(ticket);
    clock.mockRestore();
    expect([late, keys.redeemTicket(ticket)]).toEqual([false, true]);
  });

  test("with no browser to open it says so, and goes on serving", async () => {
    const { output, child } = machine.start(["--port", "0"]);
    await expect.poll(() => output.stderr, { timeout: 20_000 }).toContain("Open the link yourself");
    expect(child.exitCode).toBeNull();
  });

  test("a busy port, a missing folder and a mistyped command each say what to do", async () => {
    const { port } = await machine.serve();
    const run = (...args) => machine.run([...args, "--no-open", "--port", String(port)]);
    expect(await run()).toMatchObject(failure(/Port \d+ is in use[^]*--port/));
    expect(await run("--config-dir", "nowhere")).toMatchObject(failure("no folder"));
    expect(await run("hnadoff")).toMatchObject(failure("unknown command 'hnadoff'", 2));
  });

  test("with no Claude Code folder it still serves the app, and creates none", async () => {
    rmSync(machine.configDir, { recursive: true });
    const server = await machine.serve();
    expect((await send(server, "/", { method: "GET" })).status).toBe(200);
    expect((await ask(server, "listHandoffs")).json).toEqual([]);
    expect((await server.stop()).stderr).toContain("warning: There is no folder");
    expect(existsSync(machine.configDir)).toBe(false);
  });

  test("it indexes nothing until something needs the index", async () => {
    savedSession(machine);
    const server = await machine.serve();
    const isIndexed = () => existsSync(join(machine.configDir, "loadline/index"));
    await ask(server, "editConfig", { set: { warnTokens: 90_000, listDays: 3 }, remove: [] });
    await ask(server, "editConfig", { set: {}, remove: ["listDays"] });
    expect(machine.readJson("loadline/config.json")).toEqual({ version: 1, warnTokens: 90_000 });
    expect(isIndexed()).toBe(false);
    await ask(server, "listHandoffs");
    expect(isIndexed()).toBe(true);
  });
});

describe("forgetting", () => {
  let machine;
  const ownFiles = () =>
    readdirSync(join(machine.configDir, "loadline"), { recursive: true }).filter((name) => name.includes("."));
  const isOnDisk = (text) => ownFiles().some((name) => machine.read(`loadline/${name}`).includes(text));
  const sessions = async () =>
    JSON.parse((await machine.run(["report", "--format", "json"])).stdout).sessions.map(({ id }) => id);

  beforeEach(() => {
    machine = new Machine();
    savedSession(machine, { id: "kept", prompt: "Plain work" });
    savedSession(machine, { id: "gone", prompt: "Private work" });
    for (const name of ["notes/session-gone", "notes/sent-gone", "notes/warm-gone", "warm/gone", "notes/sent-kept"])
      machine.write(`loadline/${name}.json`, {});
  });
  afterEach(() => machine.dispose());

  test.each(["running", "stored", "never built"])(
    "a session leaves the notes, and an index that is %s",
    async (index) => {
      const server = await machine.serve();
      if (index === "running") await ask(server, "listHandoffs");
      if (index === "stored") await sessions();
      expect(isOnDisk("Private work")).toBe(index !== "never built");
      const page = await indexed(nodeSource(machine.configDir));
      await page.forget(["gone"]);
      expect((await ask(server, "forget", page.ledger.forgotten.toRecord())).status).toBe(200);
      expect(isOnDisk("Plain work")).toBe(index !== "never built");
      expect(await sessions()).toEqual(["kept"]);
      expect(isOnDisk("Private work")).toBe(false);
      expect(
        ownFiles()
          .filter((name) => name.endsWith(".json"))
          .toSorted(),
      ).toEqual(["notes/sent-kept.json", "secret.json"]);
    },
  );

  test("a session that went on after it was forgotten leaves the notes again", async () => {
    const [server, session] = [await machine.serve(), new Transcript({ id: "gone" })];
    const store = new MemoryStore();
    for (const prompt of ["First", "Second"]) {
      machine.write("loadline/notes/sent-gone.json", {});
      const page = await indexed({ [session.path]: session.prompt(prompt).reply("Done").text }, store);
      await page.forget(["gone"]);
      await ask(server, "forget", page.ledger.forgotten.toRecord());
      expect(ownFiles()).not.toContain("notes/sent-gone.json");
    }
  });

  test("a project takes with it the sessions that only the helper still has", async () => {
    const old = savedSession(machine, { id: "old", prompt: "Attic work", cwd: "/home/dev/attic" });
    savedSession(machine, { id: "on-disk", prompt: "Attic work", cwd: "/home/dev/attic" });
    expect(await sessions()).toEqual(expect.arrayContaining(["old", "on-disk"]));
    rmSync(join(machine.configDir, old.path));
    await ask(await machine.serve(), "forgetProject", { project: hashText("/home/dev/attic"), age: 0, keep: [] });
    expect([(await sessions()).toSorted(), isOnDisk("Attic work")]).toEqual([["gone", "kept"], false]);
  });

  test("Conductor's workspaces go together, and a record that names one still forgets only that", async () => {
    const folder = "/home/dev/conductor/workspaces/attic";
    for (const id of ["lima", "oslo", "riga"]) savedSession(machine, { id, prompt: "Work", cwd: `${folder}/${id}` });
    expect(await sessions()).toContain("lima");
    const leftAfter = async (path) => {
      await ask(await machine.serve(), "forgetProject", { project: hashText(path), age: 0, keep: [] });
      return (await sessions()).toSorted();
    };
    expect(await leftAfter(`${folder}/lima`)).toEqual(["gone", "kept", "oslo", "riga"]);
    expect(await leftAfter(folder)).toEqual(["gone", "kept"]);
  });

  test("everything goes but the setup, and the helper then starts afresh", async () => {
    for (const name of ["calls.jsonl", "config.json", "backups/settings.json"])
      machine.write(`loadline/${name}`, "{}\n");
    const server = await machine.serve();
    const headers = { ...UPGRADE, origin: server.origin, "sec-websocket-protocol": `loadline, ${server.secret}` };
    const [, feed] = await once(get(`${server.origin}/api/feed`, { headers }), "upgrade");
    const hungUp = once(feed.resume(), "end");
    await ask(server, "listHandoffs");
    expect((await ask(server, "forgetEverything", { age: 0 })).status).toBe(200);
    await hungUp;
    expect(ownFiles().toSorted()).toEqual(["backups/settings.json", "config.json", "secret.json"]);
    await ask(server, "listHandoffs");
    expect(isOnDisk("Plain work")).toBe(true);
  });

  test("everything that was forgotten an hour ago goes, and later sessions, calls and notes stay", async () => {
    const paths = [
      savedSession(machine, { id: "old", prompt: "Attic work", age: 2 * HOUR }).path,
      savedSession(machine, { id: "new" }).path,
    ];
    const call = (session, age) =>
      helperCallLine({ purpose: "handoff", session, id: session, at: Date.now() - age, model: "m", usage: {} });
    const later = call("new", 0);
    machine.write("loadline/calls.jsonl", call("old", 2 * HOUR) + later);
    utimesSync(machine.write("loadline/notes/sent-old.json", {}), 1, 1);
    await machine.run(["report", "--by", "content"]);
    for (const path of paths) rmSync(join(machine.configDir, path));
    await ask(await machine.serve(), "forgetEverything", { age: HOUR });
    expect([isOnDisk("Attic work"), machine.read("loadline/calls.jsonl")]).toEqual([false, later]);
    expect(ownFiles().filter((name) => name.includes("sent-"))).toEqual([
      "notes/sent-gone.json",
      "notes/sent-kept.json",
    ]);
    expect((await sessions()).toSorted()).toEqual(["gone", "kept", "new"]);
    expect((await indexed({}, indexStore(machine.configDir))).ledger.sessions.get("new").contents).not.toBeNull();
  });
});
