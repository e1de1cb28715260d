import pLimit from "p-limit";
import { type Milliseconds, MINUTE, type Timer } from "../../src/basics/units.ts";
import { Engine } from "../../src/engine/engine.ts";
import { indexStore, openEngine } from "../engine/open-engine.ts";

/** Long enough to outlast a reload, or the steps of a handoff. */
const LINGER: Milliseconds = 2 * MINUTE;

/** One engine for all requests. A page with a folder grant seldom needs it, so it runs only while it is used. */
export class SharedEngine {
  readonly #configDir: string;
  /** Changes to the index. An engine that opened during one could write back what it removes. */
  readonly #changes = pLimit(1);
  #open: ReturnType<typeof openEngine> | null = null;
  #closing = new AbortController();
  #users = 0;
  #timer: Timer;

  constructor(configDir: string) {
    this.#configDir = configDir;
  }

  /** `closed` tells work that goes on, such as a feed, that its engine is finished. */
  async use<T>(work: (engine: Engine, closed: AbortSignal) => T | Promise<T>): Promise<T> {
    await this.#changes(() => undefined);
    return this.#use(work);
  }

  async #use<T>(work: (engine: Engine, closed: AbortSignal) => T | Promise<T>): Promise<T> {
    clearTimeout(this.#timer);
    this.#users += 1;
    try {
      this.#open ??= openEngine(this.#configDir, { keepWatching: true });
      return await work(this.#open.engine, this.#closing.signal);
    } finally {
      if ((this.#users -= 1) === 0) this.#timer = setTimeout(() => this.close(), LINGER).unref();
    }
  }

  /** For a question about every session, or about one that may be anywhere. */
  useSettled<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
    return this.use((engine) => engine.settled().then(() => work(engine)));
  }

  /** For a change to the index alone. It starts no scan, which would put every title on disk in order to remove one. */
  useIndex(work: (engine: Engine) => Promise<void>): Promise<void> {
    return this.#changes(() => {
      if (this.#open) return this.#use(work);
      const engine = new Engine(indexStore(this.#configDir));
      return work(engine).finally(() => engine.stop());
    });
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#open?.close();
    this.#closing.abort();
    [this.#open, this.#closing] = [null, new AbortController()];
  }
}
