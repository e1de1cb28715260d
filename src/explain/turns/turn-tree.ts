import type { TranscriptEvent } from "../../model/events.ts";
import { LiveBranch, opensTurn } from "../../transcript/live-branch.ts";

/**
 * Files each line of the main thread under a head: the prompt or compaction that it descends from, or "" before the
 * first. A rewind abandons whole turns, so telling what is live takes a step per head, not one per line.
 */
export class TurnTree {
  readonly #heads = new Map<string, string>();
  readonly #parents = new Map<string, string>();
  readonly #branch = new LiveBranch();
  #uncommitted: TranscriptEvent[] = [];
  #rewound: Set<string> | undefined;
  #lastHead = "";

  has(uuid: string): boolean {
    return this.#heads.has(uuid);
  }

  /** Returns the line's head, which may be the line itself. */
  add(event: TranscriptEvent): string {
    const isRoot = event.parent === "" && event.kind !== "compaction";
    const parent = isRoot ? "" : (this.#heads.get(event.parent) ?? this.#lastHead);
    const isHead = event.kind === "compaction" || opensTurn(event);
    if (isHead) {
      const preserved = event.kind === "compaction" ? event.preserved.map((uuid) => this.#heads.get(uuid) ?? "") : [];
      this.#uncommitted.push(event.kind === "compaction" ? { ...event, parent, preserved } : { ...event, parent });
      this.#parents.set(event.uuid, parent);
    }
    this.#lastHead = isHead ? event.uuid : parent;
    this.#heads.set(event.uuid, this.#lastHead);
    return this.#lastHead;
  }

  /** Lets the lines added so far count in `rewound`. */
  commit(): void {
    if (this.#uncommitted.length === 0) return;
    for (const event of this.#uncommitted) this.#branch.add(event);
    this.#uncommitted = [];
    this.#rewound = undefined;
  }

  /** The heads that the user abandoned. */
  rewound(): Set<string> {
    if (this.#rewound) return this.#rewound;
    const live = this.#branch.live();
    this.#rewound = new Set([...this.#parents.keys()].filter((head) => this.#branch.has(head) && !live.has(head)));
    return this.#rewound;
  }

  /** Every head but this one and those above it. */
  besideLineOf(head: string): Set<string> {
    const line = new Set(this.lineageOf(head));
    return new Set([...this.#parents.keys()].filter((other) => !line.has(other)));
  }

  /** A head, then each one above it. */
  *lineageOf(head: string): Generator<string> {
    for (let at = head; at; at = this.#parents.get(at) ?? "") yield at;
    yield "";
  }
}
