import type { SetupPart } from "../../analysis/cache/rebuilds.ts";
import type { SetupPiece, SetupSnapshot } from "../../transcript/context-pieces.ts";

const versionsOf = (pieces: SetupPiece[]): string => pieces.map(({ version }) => version).join();

/** Undefined if the two are the same, as far as they are recorded. */
export function changeBetween(before: SetupSnapshot | null, after: SetupSnapshot | null): SetupPart | undefined {
  if (!before || !after || before === after) return undefined;
  if (before.tools && after.tools && versionsOf(before.tools) !== versionsOf(after.tools)) return "tools";
  return versionsOf(before.system) === versionsOf(after.system) ? undefined : "system prompt";
}

/** The system prompt and tools that requests are sent with. */
export class SetupLog {
  current: SetupSnapshot | null = null;
  #awaitsTools: SetupSnapshot | null = null;

  /**
   * The client writes a snapshot without tools before a request, and completes it after the response.
   * Returns whether this one did that, and so changed what an earlier request is known to have been sent.
   */
  add({ system, tools }: SetupSnapshot): boolean {
    const completed = tools && this.#awaitsTools;
    if (completed) completed.tools = tools;
    const isSame = completed && versionsOf(system) === versionsOf(completed.system);
    this.current = isSame ? completed : { system, tools: tools ?? this.current?.tools ?? null };
    this.#awaitsTools = tools ? null : this.current;
    return completed !== null;
  }
}
