import type { EventFold, TranscriptEvent } from "../model/events.ts";

interface Line {
  parent: string;
  /** Stands in for a parent that was never written, which is common at a compaction. */
  previous: string;
  opensTurn: boolean;
  /** Only on a compaction. */
  preserved?: string[];
}

export function opensTurn(event: TranscriptEvent): boolean {
  if (event.kind === "prompt") return !event.midTurn;
  return event.kind === "injected" && (event.source === "command" || event.source === "shell");
}

/** Tells the main thread's live lines from those that the user rewound. It keeps no text. */
export class LiveBranch implements EventFold {
  readonly #lines = new Map<string, Line>();
  #previous = "";
  #newestTurn = "";

  /** A line may be written twice. Ask before `add`, to take it once. */
  has(uuid: string): boolean {
    return this.#lines.has(uuid);
  }

  add(event: TranscriptEvent): void {
    if (event.agent || this.has(event.uuid)) return;
    const line: Line = { parent: event.parent, previous: this.#previous, opensTurn: opensTurn(event) };
    if (event.kind === "compaction") line.preserved = event.preserved;
    if (line.opensTurn || line.preserved) this.#newestTurn = event.uuid;
    this.#lines.set(event.uuid, line);
    this.#previous = event.uuid;
  }

  /**
   * The uuids of all live lines, across compactions. Parallel tool calls also branch off the chain of parents,
   * so a side branch is dead only from where the user opened a turn in it.
   */
  live(): Set<string> {
    const isLive = this.#chain();
    for (const uuid of this.#lines.keys()) {
      const undecided = new Set<string>();
      let at = uuid;
      while (at && !isLive.has(at) && !undecided.has(at)) {
        undecided.add(at);
        if (this.#lines.get(at)?.opensTurn) isLive.set(at, false);
        else at = this.#parentOf(at);
      }
      for (const each of undecided) isLive.set(each, isLive.get(at) ?? true);
    }
    return new Set([...this.#lines.keys()].filter((uuid) => isLive.get(uuid)));
  }

  /** The live lines that the model still sees: from the last compaction on, and those that it preserved. */
  inContext(): Set<string> {
    const live = [...this.live()];
    const boundary = live.findLastIndex((uuid) => this.#lines.get(uuid)?.preserved);
    const preserved = new Set(this.#lines.get(live[boundary] ?? "")?.preserved);
    return new Set(live.filter((uuid, index) => index >= boundary || preserved.has(uuid)));
  }

  #chain(): Map<string, boolean> {
    const chain = new Map<string, boolean>();
    const waiting = [this.#newestTurn];
    for (let uuid = waiting.pop(); uuid !== undefined; uuid = waiting.pop()) {
      const line = this.#lines.get(uuid);
      if (!line || chain.has(uuid)) continue;
      chain.set(uuid, true);
      waiting.push(this.#parentOf(uuid));
      for (const kept of line.preserved ?? []) waiting.push(kept);
    }
    return chain;
  }

  #parentOf(uuid: string): string {
    const line = this.#lines.get(uuid);
    if (!line) return "";
    if (this.#lines.has(line.parent)) return line.parent;
    return line.parent || line.preserved ? line.previous : "";
  }
}
