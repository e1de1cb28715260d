import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { wrap } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import type { Store } from "../../src/basics/storage.ts";
import { Engine } from "../../src/engine/engine.ts";
import { HELPER_FOLDER } from "../../src/engine/helper-api.ts";
import { type ScanRun, threadPool } from "../../src/engine/thread-pool.ts";
import { HELPER_FILES } from "../../src/transcript/paths.ts";
import { fileStore } from "./file-store.ts";
import { nodeSource, scanPaths } from "./node-source.ts";
import { tuneV8 } from "./tune-v8.ts";

const MOST_THREADS = 8;

export const indexStore = (configDir: string): Store => fileStore(join(configDir, HELPER_FILES, "index"));

/** Starts an engine on a config folder, with its index in `loadline/index`. It needs the built `scan-thread.js` beside it. */
export function openEngine(
  configDir: string,
  { keepWatching }: { keepWatching: boolean },
): { engine: Engine; close(): void } {
  tuneV8();
  const runner = threadPool({
    // Reads block, so a helper that stays up keeps its own thread free to answer.
    threads: Math.min(MOST_THREADS, availableParallelism()) - (keepWatching ? 0 : 1),
    // Yields first, so that the other threads get their batches and their answers are read before this one blocks.
    here: keepWatching ? undefined : (files, jobs) => setImmediate().then(() => scanPaths(files, jobs)),
    // The other threads get no work while this one is blocked, so they need plenty in hand.
    mostRuns: keepWatching ? undefined : { thread: 4, here: 1 },
    start(onCrash) {
      const worker = new Worker(join(import.meta.dirname, "scan-thread.js")).on("error", onCrash);
      return { api: wrap<ScanRun>(nodeEndpoint(worker)), end: () => void worker.terminate() };
    },
  });
  const engine = new Engine(indexStore(configDir), runner);
  engine.addFolder(HELPER_FOLDER, nodeSource(configDir), { keepWatching });
  return {
    engine,
    close() {
      engine.stop();
      runner.end();
    },
  };
}
