import type { HandoffJob, WrittenHandoff } from "../../src/engine/helper-api.ts";
import { messageOf } from "../../src/text/format.ts";
import { Refusal } from "../server/guards.ts";

/** Each running handoff holds one of the browser's six connections, and a cancellation needs one too. */
const MOST_AT_ONCE = 3;
const MOST_KEPT = 20;

/** The latest handoff that each session was asked for, so that a page finds it again after a reload. */
export class HandoffJobs {
  readonly #jobs = new Map<string, HandoffJob>();
  readonly #running = new Map<string, AbortController>();

  of(session: string): HandoffJob | null {
    return this.#jobs.get(session) ?? null;
  }

  /** It goes on if the page is closed, since the request is paid for by then. */
  async run(session: string, write: (signal: AbortSignal) => Promise<WrittenHandoff>): Promise<WrittenHandoff> {
    if (this.#running.has(session)) throw new Refusal(409, "A handoff of this session is being written.");
    if (this.#running.size >= MOST_AT_ONCE) throw new Refusal(429, "Wait for one of the other handoffs to finish.");
    const control = new AbortController();
    this.#running.set(session, control);
    this.#keep(session, { state: "running", startedAt: Date.now() });
    try {
      const written = await write(control.signal);
      this.#keep(session, { state: "written", written });
      return written;
    } catch (error) {
      const problem = messageOf(error);
      this.#keep(session, control.signal.aborted ? { state: "cancelled" } : { state: "failed", problem });
      throw error;
    } finally {
      this.#running.delete(session);
    }
  }

  cancel(session: string): void {
    this.#running.get(session)?.abort();
  }

  #keep(session: string, job: HandoffJob): void {
    this.#jobs.delete(session);
    this.#jobs.set(session, job);
    const oldest = [...this.#jobs.keys()].find((id) => !this.#running.has(id));
    if (oldest && this.#jobs.size > MOST_KEPT) this.#jobs.delete(oldest);
  }
}
