import { expose } from "comlink";
import { SECOND } from "../src/basics/units.ts";
import { engineApi } from "../src/browser/engine-api.ts";
import { scanBlobs } from "../src/browser/scan-blobs.ts";
import { browserStore, loadGrantedFolders } from "../src/browser/stores.ts";
import { webWorker } from "../src/browser/web-worker.ts";
import { Engine } from "../src/engine/engine.ts";
import { MemoryStore } from "../src/engine/memory-store.ts";
import { type ScanRun, threadPool } from "../src/engine/thread-pool.ts";

const runner = threadPool({
  // One core is this thread's, and the browser needs another to hand over the bytes. It can't feed more than two
  // scanners, and each costs about 50 MB.
  threads: navigator.hardwareConcurrency > 2 ? 1 : 0,
  here: scanBlobs,
  start: webWorker<ScanRun>(() => new Worker(new URL("./scan.worker.ts", import.meta.url), { type: "module" })),
});

const isDemo = self.name === "demo";
const engine = new Engine(isDemo ? new MemoryStore() : browserStore(), runner);
expose(engineApi(engine, isDemo ? undefined : loadGrantedFolders()));

// A process's first use of `Intl` takes 15 ms. Done here, it doesn't stall the page's first chart during a long read.
setTimeout(() => new Intl.DateTimeFormat(), 2 * SECOND);
