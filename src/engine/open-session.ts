import type { SessionContext } from "../explain/session-context.ts";
import type { SessionCall } from "../ledger/session-usage.ts";
import type { EventFold } from "../model/events.ts";
import type { FileSource } from "../model/file-source.ts";
import type { PriceList } from "../model/pricing.ts";
import type { SessionUsage } from "../model/session.ts";
import { SessionReader } from "./session-reader.ts";

export interface SessionHistory {
  callsOf(id: string): SessionCall[] | Promise<SessionCall[]>;
  usageOf(id: string): SessionUsage | null | Promise<SessionUsage | null>;
}

/** A failure is not kept, so that the next question tries again. */
function onDemand<T>(work: () => T | Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () =>
    (result ??= Promise.resolve(work()).catch((error: unknown) => {
      result = undefined;
      throw error;
    }));
}

/** The session on screen. Its files are read once for all questions, and after that only what is appended. */
export class OpenSession<Folds extends Record<string, EventFold>> {
  readonly #id: string;
  readonly #reader: SessionReader<Folds>;
  #isClosed = false;

  constructor(id: string, folder: string, source: FileSource | null, makeFolds: () => Folds) {
    const stopWhenClosed: EventFold = {
      add: () => {
        if (this.#isClosed) throw new Error("Another session was opened.");
      },
    };
    const files: FileSource = {
      list: async () => null,
      open: async (path) => (source && !this.#isClosed ? source.open(path) : null),
    };
    this.#id = id;
    this.#reader = new SessionReader(files, folder, () => ({ ...makeFolds(), stopWhenClosed }));
  }

  contextFor(paths: string[], prices: PriceList, history: SessionHistory): SessionContext<Folds> {
    return {
      id: this.#id,
      paths,
      prices,
      folds: onDemand(() => this.#reader.catchUp(paths)),
      eventAt: (place) => this.#reader.eventAt(place),
      calls: onDemand(() => history.callsOf(this.#id)),
      usage: onDemand(() => history.usageOf(this.#id)),
    };
  }

  /** Ends a read that is under way, so that the next session doesn't share the thread with it. */
  close(): void {
    this.#isClosed = true;
  }
}
