import type { ShownSession } from "../basics/folder.ts";
import type { SessionFacts } from "../basics/session.ts";
import type { Tokens } from "../basics/units.ts";
import { lastTypedIn, LIVE_UNREPORTED } from "../meter/attention/activity.ts";
import { freshStartOf } from "../meter/payoff.ts";
import { type EngineState, everySession, factsOf, filesOfSession, summarize } from "./summaries.ts";

/** Picks the few sessions that the page holds: any that may be live, the one last typed in, and those that it asks for. */
export class ShownSessions {
  readonly #state: EngineState;
  /** By session: the context that a new session in its project starts with, or undefined until that is worked out. */
  readonly #shown = new Map<string, Tokens | null | undefined>();
  /** Sessions whose first request is known. Starting contexts are worked out again only when this grows. */
  readonly #begun = new Set<string>();
  #lastTyped = "";
  #revision = 0;

  constructor(state: EngineState) {
    this.#state = state;
  }

  ask(ids: string[]): void {
    for (const id of ids) if (!this.#shown.has(id)) this.#shown.set(id, undefined);
  }

  /** Those that are new to the page, or differ from what it holds. */
  toSend(changedIds: Set<string>): ShownSession[] {
    const changed = [...changedIds].flatMap((id) => factsOf(this.#state, id) ?? []);
    const reported = [...this.#state.folders.values()].flatMap(({ liveState }) => liveState.live);
    const mayBeLive = [
      ...changed.filter((facts) => this.#isRecent(facts)),
      ...reported.flatMap(({ sessionId }) =>
        this.#shown.has(sessionId) ? [] : (factsOf(this.#state, sessionId) ?? []),
      ),
    ];
    this.#lastTyped = lastTypedIn([...changed, ...[factsOf(this.#state, this.#lastTyped) ?? []].flat()])?.id ?? "";
    this.ask([this.#lastTyped, ...mayBeLive.filter(({ headless }) => !headless).map(({ id }) => id)]);

    const begunBefore = this.#begun.size;
    for (const { id, startContext } of changed) if (startContext !== null) this.#begun.add(id);
    let all: SessionFacts[] | undefined;
    return [...this.#shown].flatMap(([id, known]) => {
      const isDue = known === undefined || this.#begun.size > begunBefore;
      const facts = isDue ? factsOf(this.#state, id) : undefined;
      const freshStart = facts ? freshStartOf(facts, (all ??= everySession(this.#state))) : known;
      if (freshStart === known && !changedIds.has(id)) return [];
      this.#shown.set(id, freshStart);
      const summary = summarize(this.#state, id, (this.#revision += 1));
      return summary ? [{ ...summary, freshStart, step: filesOfSession(this.#state, id)?.step }] : [];
    });
  }

  #isRecent({ id, folder, lastAt }: SessionFacts): boolean {
    const grewAt = this.#state.folders.get(folder)?.files.get(id)?.grewAt ?? 0;
    return Date.now() - Math.max(lastAt, grewAt) < LIVE_UNREPORTED;
  }
}
