import { expect, it, onTestFinished, vi } from "vitest";
import { engineApi } from "../../src/browser/engine-api.ts";
import { Engine } from "../../src/engine/engine.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { MemorySource } from "../support/memory-source.ts";
import { Transcript } from "../support/transcript.ts";

vi.mock("../../src/browser/open-source.ts", () => ({ openSource: ({ handle }) => handle }));

function grantOf(id) {
  const session = new Transcript({ id }).prompt("Fix the cart").reply("Done", { input: 10_000 });
  const handle = new MemorySource({ [session.path]: session.text });
  vi.spyOn(handle, "list");
  return { id, source: { kind: "handle", handle } };
}
const listedIn = ({ source }) => source.handle.list.mock.calls.map(([path]) => path);

function started(stored) {
  const engine = new Engine(new MemoryStore());
  onTestFinished(() => engine.stop());
  return { engine, api: engineApi(engine, Promise.resolve(stored)) };
}

it("opens the stored folders before the page speaks, and then reads only those that the page names", async () => {
  const [kept, removed, added] = ["kept", "removed", "added"].map(grantOf);
  const { engine, api } = started([kept, removed]);
  await new Promise((resolve) => setTimeout(resolve));
  expect([listedIn(kept), engine.status().loaded]).toEqual([[""], false]);

  api.startWith([kept, added]);
  await engine.read();
  expect([...engine.ledger.sessions.keys()].toSorted()).toEqual(["added", "kept"]);
  expect(listedIn(kept).filter((path) => path === "")).toHaveLength(1);
});

it("ignores stored folders that load after the page has spoken", async () => {
  const { engine, api } = started([grantOf("removed")]);
  api.startWith([]);
  await engine.read();
  expect(engine.status().folders).toEqual({});
});
