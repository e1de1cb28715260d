import type { Engine } from "../../src/engine/engine.ts";
import { type Milliseconds, MINUTE, type Timer } from "../../src/model/units.ts";
import { openEngine } from "../engine/open-engine.ts";

/** Long enough to outlast a reload, or the steps of a handoff. */
const LINGER: Milliseconds = 2 * MINUTE;

/** One engine for all requests. A page with a folder grant seldom needs it, so it runs only while it is used. */
export class SharedEngine {
  readonly #configDir: string;
  #open: ReturnType<typeof openEngine> | null = null;
  #users = 0;
  #timer: Timer;

  constructor(configDir: string) {
    this.#configDir = configDir;
  }

  async use<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
    clearTimeout(this.#timer);
    this.#users += 1;
    try {
      return await work((this.#open ??= openEngine(this.#configDir, { keepWatching: true })).engine);
    } finally {
      if ((this.#users -= 1) === 0) this.#timer = setTimeout(() => this.close(), LINGER).unref();
    }
  }

  /** For a question about every session, or about one that may be anywhere. */
  useSettled<T>(work: (engine: Engine) => T | Promise<T>): Promise<T> {
    return this.use((engine) => engine.settled().then(() => work(engine)));
  }

  close(): void {
    clearTimeout(this.#timer);
    this.#open?.close();
    this.#open = null;
  }
}
