import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { wrap } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { Engine } from "../../src/engine/engine.ts";
import { type ScanThread, threadPool } from "../../src/engine/thread-pool.ts";
import type { Store } from "../../src/model/store.ts";
import { HELPER_FOLDER } from "../../src/protocol/helper-api.ts";
import { HELPER_FILES } from "../../src/transcript/paths.ts";
import { fileStore } from "./file-store.ts";
import { nodeSource } from "./node-source.ts";

const MOST_THREADS = 8;
const READS_PER_THREAD = 32;

export const indexStore = (configDir: string): Store => fileStore(join(configDir, HELPER_FILES, "index"));

/** Starts an engine on a config folder, with its index in `loadline/index`. It needs the built `scan-thread.js` beside it. */
export function openEngine(
  configDir: string,
  { keepWatching }: { keepWatching: boolean },
): { engine: Engine; close(): void } {
  const runner = threadPool({
    // Reads block, so a helper that stays up keeps its own thread free to answer.
    threads: Math.min(MOST_THREADS, availableParallelism()) - (keepWatching ? 0 : 1),
    readsPerThread: READS_PER_THREAD,
    readsHere: keepWatching ? 0 : 1,
    start(onDeath) {
      const worker = new Worker(join(import.meta.dirname, "scan-thread.js")).on("error", onDeath);
      const scan = wrap<ScanThread["scan"]>(nodeEndpoint(worker));
      return { scan: (file, job) => scan(file, job), end: () => void worker.terminate() };
    },
  });
  // Blocking reads never return to the event loop, and the threads' answers would wait there until the end.
  const scan: typeof runner.scan = (file, job) => runner.scan(file, job).then((result) => setImmediate(result));
  const engine = new Engine(indexStore(configDir), { width: runner.width, scan });
  engine.addFolder(HELPER_FOLDER, nodeSource(configDir), { keepWatching });
  return {
    engine,
    close() {
      engine.stop();
      runner.end();
    },
  };
}
