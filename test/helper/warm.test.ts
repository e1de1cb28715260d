import { existsSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { machine } from "../support/each-machine.ts";
import { savedSession } from "../support/helper-client.ts";
import { pluginIn } from "../support/plugin-client.ts";

const NOTE = "loadline/notes/warm-abc-123.json";
const ORDER = "loadline/warm/abc-123.json";
const DUE = 240_000;
const note = () => JSON.parse(machine.read(NOTE));
const until = (wanted) => expect.poll(note).toMatchObject(wanted);
const hasOrder = () => existsSync(join(machine.configDir, ORDER));
const paused = (age, more) =>
  pluginIn(machine, savedSession(machine, { age }), { figures: { requestedAt: Date.now() - age }, ...more });

test("the plugin pings when due, and stops when told", async () => {
  const client = await paused(DUE);
  const { code, stdout } = await machine.run(["warm", "abc", "30m"]);
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/Up to 8 pings for ~\$0\.4\d, against ~\$0\.5\d[^]*Experimental/),
  ]);
  await until({ pings: 1, spentUsd: expect.closeTo(0.0501015, 6), ended: "" });
  expect((await machine.run(["doctor"])).stdout).toMatch(/1 ping sent.* To stop: node .* warm abc-123 off/);

  expect((await machine.run(["warm", "abc", "off"])).stdout).toBe(
    "Stopped. You turned it off. 1 ping sent, for ~$0.050.\n",
  );
  expect([hasOrder(), client.modelCalls]).toMatchObject([false, [{ method: "fork" }]]);
});

test.each([
  [{ usage: { cache_read_input_tokens: 14_000, output_tokens: 4 } }, "missed the cache: it read 14,000"],
  [{ text: undefined, reason: "api-error", status: 401, usage: {} }, "A ping failed. The API answered 401"],
])("it stops at the first miss or failure: %j", async (reply, message) => {
  const client = await paused(DUE, { replies: [reply] });
  await machine.run(["warm", "abc", "30m"]);
  await until({ pings: 1, failed: true, refreshedAt: 0, ended: expect.stringContaining(message) });
  await expect.poll(hasOrder).toBe(false);
  expect(client.modelCalls).toHaveLength(1);
});

test("a ping that is under way is counted after off, and a new order doesn't repeat it", async () => {
  const turnOff = () => machine.run(["warm", "abc", "off"]).then(() => ({}));
  const client = await paused(DUE, { replies: [turnOff], state: "busy" });
  await machine.run(["warm", "abc", "30m"]);
  await until({ pings: 1, ended: "You turned it off." });
  expect((await machine.run(["warm", "abc", "1h"])).code).toBe(0);
  await until({ pings: 0, ended: "" });
  expect(client.modelCalls).toHaveLength(1);
});

test("it ends with the plugin", async () => {
  await paused(0);
  await machine.run(["warm", "abc", "30m"]);
  expect(hasOrder()).toBe(true);
  await machine.run(["plugin", "off"]);
  expect(hasOrder()).toBe(false);
});

test("it ends with the session", async () => {
  const client = await paused(0);
  for (const name of ["warm-old", "sent-old"]) utimesSync(machine.write(`loadline/notes/${name}.json`, {}), 1, 1);
  await machine.run(["warm", "abc", "30m"]);
  await client.fire("session.end", { sessionId: "abc-123" });
  expect([note(), hasOrder()]).toMatchObject([{ pings: 0, ended: "The session was closed." }, false]);
  const notes = readdirSync(join(machine.configDir, "loadline/notes"));
  expect(notes.filter((name) => name.includes("old"))).toEqual(["sent-old.json"]);
});

test("nothing starts on an expired cache, a dry run, a bad time or without the plugin", async () => {
  savedSession(machine, { age: 301_000 });
  savedSession(machine, { id: "fresh" });
  expect((await machine.run(["warm", "abc", "30m"])).stderr).toContain("has expired");
  expect((await machine.run(["warm", "fresh", "2h", "--dry-run"])).stdout).toContain(
    "Letting the cache expire is cheaper",
  );
  for (const time of ["30", "9h", "0m", ""]) expect((await machine.run(["warm", "fresh", time])).code).toBe(2);
  expect((await machine.run(["warm", "fresh", "30m"])).stderr).toMatch(/is off.* plugin on/);
  expect(existsSync(join(machine.configDir, "loadline/warm"))).toBe(false);
});

test("nothing starts after a switch of model, or in a session that is not open", async () => {
  const client = await paused(DUE);
  await client.fire("classic.PostModelSwitch");
  expect((await machine.run(["warm", "abc", "30m"])).stderr).toContain("no cached request to repeat");
  client.stop();
  expect((await machine.run(["warm", "abc", "30m"])).stderr).toContain("It must be open in Claude Code");
  expect([hasOrder(), client.modelCalls]).toEqual([false, []]);
});

test("a run of the first release is left to its own process, is listed, and can be stopped", async () => {
  const old = JSON.parse(readFileSync("test/fixtures/helper-v1/warm-note.json", "utf8"));
  machine.write(NOTE, { ...old, until: Date.now() + 600_000, aliveAt: Date.now(), ended: "" });
  machine.write(ORDER, { version: 1, run: "a-run", transcript: "projects/a/abc-123.jsonl" });
  const client = await paused(DUE, { surfaces: [] });
  await expect.poll(() => client.processes).toBe(1);
  expect((await machine.run(["doctor"])).stdout).toMatch(/2 pings sent.* warm abc-123 off/);
  await machine.run(["warm", "abc", "off"]);
  expect([hasOrder(), client.modelCalls]).toEqual([false, []]);
});

test("a version 1 note is read", async () => {
  savedSession(machine);
  machine.write(NOTE, readFileSync("test/fixtures/helper-v1/warm-note.json"));
  expect((await machine.run(["warm", "abc"])).stdout).toBe("Stopped. The time is up. 2 pings sent, for ~$0.11.\n");
});
