// The life of a worker, in the page and in Node: started by a call, and ended by a crash, by `stop` or by idleness.
import { type EpochMs, type Milliseconds, MINUTE, type Timer } from "../basics/units.ts";

export interface RunningWorker<Api> {
  api: Api;
  end(): void;
}

export type StartWorker<Api> = (onCrash: () => void) => RunningWorker<Api>;

export interface BridgeOptions<Api> {
  start: StartWorker<Api>;
  /** What a call rejects with if its worker ends first. */
  message: string;
  /** Without it, the worker stays up. */
  stopWhenIdleFor?: Milliseconds;
  /** After more crashes than this in a minute, no worker is started again. */
  restartsAMinute?: number;
  onCrash?(): void;
}

export class WorkerStopped extends Error {}

export class WorkerBridge<Api> {
  hasGivenUp = false;
  readonly #options: BridgeOptions<Api>;
  readonly #calls = new Map<Promise<unknown>, (error: Error) => void>();
  #worker: RunningWorker<Api> | undefined;
  #crashes: EpochMs[] = [];
  #idle: Timer;

  constructor(options: BridgeOptions<Api>) {
    this.#options = options;
  }

  get isRunning(): boolean {
    return this.#worker !== undefined;
  }

  /** Settles as `work` does, or rejects with `WorkerStopped`. Comlink alone would wait for a dead worker forever. */
  call<T>(work: (api: Api) => Promise<T>): Promise<T> {
    clearTimeout(this.#idle);
    let settle!: [(value: T) => void, (error: unknown) => void];
    const call = new Promise<T>((...both) => (settle = both));
    this.#calls.set(call, settle[1]);
    const worker = this.#worker ?? this.#start();
    if (!worker) this.stop();
    else
      void (async () => work(worker.api))()
        .finally(() => this.#finish(call))
        .then(...settle);
    return call;
  }

  /** Ends the worker, and so aborts every call. The next call starts another. */
  stop(): void {
    clearTimeout(this.#idle);
    this.#worker?.end();
    this.#worker = undefined;
    for (const [call, reject] of this.#calls) {
      // Keeps a call that nobody awaits from being reported as an unhandled rejection.
      call.catch(() => undefined);
      reject(new WorkerStopped(this.#options.message));
    }
    this.#calls.clear();
  }

  #start(): RunningWorker<Api> | undefined {
    if (this.hasGivenUp) return undefined;
    try {
      const worker = this.#options.start(() => this.#worker === worker && this.#crashed());
      return (this.#worker = worker);
    } catch {
      return void this.#crashed();
    }
  }

  #crashed(): void {
    this.#crashes = [...this.#crashes.filter((at) => Date.now() - at < MINUTE), Date.now()];
    this.hasGivenUp = this.#crashes.length > (this.#options.restartsAMinute ?? Infinity);
    this.stop();
    this.#options.onCrash?.();
  }

  #finish(call: Promise<unknown>): void {
    const { stopWhenIdleFor } = this.#options;
    if (this.#calls.delete(call) && this.#calls.size === 0 && stopWhenIdleFor !== undefined)
      this.#idle = setTimeout(() => this.stop(), stopWhenIdleFor);
  }
}
