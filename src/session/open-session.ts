// The session on screen: its table, kept up to date, and what history knows of it.
import pLimit from "p-limit";
import type { PriceList } from "../basics/pricing.ts";
import type { FileSource } from "../basics/storage.ts";
import { CallLog } from "./call-log.ts";
import type { SessionHistory } from "./history.ts";
import { filesOfAgent, SessionReader } from "./reader.ts";
import type { SessionTable, TableListener } from "./table.ts";
import { isAbandoned } from "./tool-calls.ts";

/** The subagents of this many latest calls are looked at again, since a line may follow the one with the call. */
const RECENT_CALLS = 16;
const NO_FILES: FileSource = { list: async () => null, open: async () => null };

export interface Outline {
  /** The transcripts that can be read now, the session's own first. */
  paths: string[];
  log: CallLog;
  /** The log's length then. A table that is read afterwards has all of these calls, but maybe no later one. */
  entries: number;
}

export class OpenSession {
  readonly id: string;
  readonly source: FileSource;
  readonly history: SessionHistory;
  readonly reader: SessionReader;
  prices: PriceList;
  /** Up to this many log entries, the context split is redone in milliseconds. Not keeping it saves a third of the memory. */
  longestSplitAgain = 3000;
  /** What has been asked since the last refresh. */
  readonly #answers = new Map<string, Promise<unknown>>();
  readonly #kept = new Map<string, { basis: unknown[]; value: unknown }>();
  readonly #inTurn = pLimit(1);
  #log = new CallLog();
  /** The log's length when all subagents were last brought up to date. */
  #entriesRead: number | null = null;

  /** `source` is null if the folder is out of reach. */
  constructor(
    id: string,
    source: FileSource | null,
    history: SessionHistory,
    prices: PriceList,
    listener?: TableListener,
  ) {
    this.id = id;
    this.source = source ?? NO_FILES;
    this.history = history;
    this.prices = prices;
    this.reader = new SessionReader(this.source, () => listener);
  }

  /** Call it when the session or a price has changed. The next question then reads what is new. */
  refresh(prices: PriceList = this.prices): void {
    this.prices = prices;
    this.#answers.clear();
  }

  outline(): Promise<Outline> {
    const update = async (): Promise<Outline> => {
      const changes = await this.history.changesOf(this.id, this.#log.cursor);
      if (changes.cursor.generation !== this.#log.cursor?.generation)
        [this.#log, this.#entriesRead] = [new CallLog(), null];
      this.#log.take(changes);
      return { paths: this.source === NO_FILES ? [] : changes.paths, log: this.#log, entries: this.#log.length };
    };
    return this.#once("outline", () => this.#inTurn(update));
  }

  /** The table with the main thread up to date, and one subagent's if it is named. It waits for no other file. */
  table(agent = ""): Promise<SessionTable> {
    return this.#once(`thread ${agent}`, async () => {
      const { paths } = await this.outline();
      await this.reader.keepOnly(paths);
      return this.reader.read([...paths.slice(0, 1), ...filesOfAgent(paths, agent)]);
    });
  }

  /** The table with every thread up to date. Only the files of subagents that are at work are opened again. */
  wholeTable(): Promise<SessionTable> {
    return this.#once("all threads", async () => {
      const [{ paths, log }, { threads, tools }] = await Promise.all([this.outline(), this.table()]);
      const [from, { length }] = [this.#entriesRead, log];
      const agents = new Set<string>();
      for (let entry = Math.max(0, (from ?? length) - RECENT_CALLS); entry < length; entry += 1)
        agents.add(log.callAt(entry)?.label.agent ?? "");
      const active = new Set([...agents].flatMap((agent) => threads.get(agent)?.path ?? filesOfAgent(paths, agent)));
      for (const call of [...tools.unanswered.values()].flat()) if (!isAbandoned(call, threads)) active.add(call.path);
      const table = await this.reader.read(paths, (path) => path !== paths[0] && (from === null || active.has(path)));
      this.#entriesRead = length;
      return table;
    });
  }

  /** Work that outlasts an append. It starts again if anything in `basis` is not what it was. */
  keep<T>(name: string, basis: unknown[], start: () => T): T {
    if (!this.#kept.get(name)?.basis.every((each, index) => each === basis[index]))
      this.#kept.set(name, { basis, value: start() });
    return this.#kept.get(name)!.value as T;
  }

  #once<T>(key: string, work: () => Promise<T>): Promise<T> {
    const answer = (this.#answers.get(key) as Promise<T> | undefined) ?? work();
    this.#answers.set(key, answer);
    // After a failure, the next question tries again.
    answer.catch(() => this.#answers.delete(key));
    return answer;
  }
}
