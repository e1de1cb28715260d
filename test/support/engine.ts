import { addToTotals, emptyTotals } from "../../src/basics/call.ts";
import { Engine } from "../../src/engine/engine.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { MemorySource } from "./memory-source.ts";

/** An engine that has read a folder once. `folder` is a source, or `{ path: text }`. */
export const indexed = (folder, store = new MemoryStore()) => readInto(new Engine(store), folder);

export async function readInto(engine, folder, id = "home") {
  engine.addFolder(id, typeof folder.open === "function" ? folder : new MemorySource(folder), { keepWatching: false });
  await engine.settled();
  return engine;
}

/** Has it read and store what has changed. */
export const caughtUp = (engine) => engine.refresh().then(() => engine.settled());

export function billOf({ ledger, prices }) {
  const totals = emptyTotals();
  for (let row = 0; row < ledger.table.length; row += 1) {
    if (ledger.isBilled(row)) addToTotals(totals, ledger.callAt(row), prices.costOf(ledger.callAt(row)));
  }
  return totals;
}

/** The bill of what is in a store, as a fresh start would find it. */
export async function storedBill(store) {
  const engine = new Engine(store);
  await engine.settled();
  return billOf(engine);
}

export const jsonl = (...lines) => lines.map((line) => `${JSON.stringify(line)}\n`).join("");
