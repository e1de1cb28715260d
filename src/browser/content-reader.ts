// When the page reads sessions' contents: at full speed while History asks for them, and otherwise a little now and then.
import { type Milliseconds, MINUTE, SECOND } from "../basics/units.ts";
import type { Engine } from "../engine/engine.ts";
import type { ContentJob, ContentRecord } from "../engine/ledger/content-record.ts";
import type { LedgerSession } from "../engine/ledger/ledger.ts";
import { WorkerBridge } from "../engine/worker-bridge.ts";
import { ContentBacklog } from "../history/content/backlog.ts";
import { request } from "./helper-client.ts";
import type { SourceRef } from "./open-source.ts";
import { webWorker } from "./web-worker.ts";

export type ContentWorker = (source: SourceRef, job: ContentJob) => Promise<ContentRecord>;

/** Work goes on for this long after History's last question. */
const HURRY: Milliseconds = 5 * SECOND;
/** Each answer adds up every session again, so History asks less often while many sessions are unread. */
const ASK_AGAIN = { least: 500, perSession: 25, most: 3 * SECOND, resting: 30 * SECOND };
/** Rounds are this many times their own length apart, which keeps an idle page cheap. */
const ROUND = { length: SECOND / 2, restFactor: 1000, leastRest: 3 * MINUTE };
/** Background reading skips a session that was active this recently, since it would soon need reading again. */
const QUIET: Milliseconds = 60 * MINUTE;

export class ContentReader {
  readonly backlog: ContentBacklog;
  readonly #engine: Engine;

  constructor(engine: Engine, sources: ReadonlyMap<string, SourceRef>) {
    const bridge = new WorkerBridge({
      start: webWorker<ContentWorker>(
        () => new Worker(new URL("../../workers/content.worker.ts", import.meta.url), { type: "module" }),
      ),
      message: "The reader of contents stopped.",
      stopWhenIdleFor: 2 * SECOND,
    });
    this.#engine = engine;
    this.backlog = new ContentBacklog(engine, (job) => {
      const source = sources.get(job.folder)!;
      // The helper reads its own files, which is far quicker than sending them here.
      return source.kind === "helper"
        ? request(source.secret, "contents", job)
        : bridge.call((read) => read(source, job));
    });
  }

  /** Reads these sessions, then the others. Returns how soon more of these may have been read, or null. */
  hurry(wanted: LedgerSession[]): Milliseconds | null {
    if (this.#engine.status().paused) return null;
    const { backlog } = this;
    const due = backlog.dueAmong(wanted);
    void backlog.read([...due, ...backlog.dueAmong(this.#engine.ledger.sessions.values())], HURRY);
    if (backlog.isRunning) return Math.min(ASK_AGAIN.most, ASK_AGAIN.least + ASK_AGAIN.perSession * due.length);
    return wanted.some((session) => backlog.isBehind(session)) ? ASK_AGAIN.resting : null;
  }

  /** So that the sums outlive the transcripts of someone who seldom opens History. Returns the time until the next round. */
  async readSome(): Promise<Milliseconds> {
    const began = Date.now();
    if (this.backlog.isRunning || this.#engine.status().paused) return ROUND.leastRest;
    const quiet = [...this.#engine.ledger.sessions.values()].filter(
      ({ facts }) => Math.abs(began - (facts?.lastAt ?? 0)) > QUIET,
    );
    await this.backlog.read(this.backlog.dueAmong(quiet), ROUND.length);
    // The round may have been prolonged by a question from History.
    return Math.min(QUIET, Math.max(ROUND.leastRest, ROUND.restFactor * (Date.now() - began)));
  }
}
