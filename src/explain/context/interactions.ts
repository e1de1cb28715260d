import { mean } from "d3-array";
import type { ContextWindow } from "../../analysis/context/window.ts";
import type { Call } from "../../model/call.ts";
import type { EpochMs, Tokens } from "../../model/units.ts";
import type { LogEntry } from "./log-entry.ts";

const TURNS_IN_PACE = 5;

/** One prompt and the requests that answered it. */
export interface Interaction {
  at: EpochMs;
  prompt: string;
  calls: Call[];
  /** What it added to the context. A session's start-up and a compaction are neither growth nor loss. */
  growth: Tokens;
  compacted: boolean;
  rewound: boolean;
}

export interface Pace {
  lastTurn: Tokens;
  /** The mean growth of the last few turns. */
  perTurn: Tokens;
  turns: number;
}

export function interactionsOf(entries: LogEntry[], rewound: Set<string>): Interaction[] {
  const interactions: Interaction[] = [];
  let opening: Pick<Interaction, "at" | "prompt"> | null = { at: 0, prompt: "" };
  let [liveContext, latestContext, compacted] = [0, 0, false];
  for (const entry of entries) {
    const isLive = !rewound.has(entry.head);
    if (entry.kind === "turn") opening = entry;
    if (entry.kind === "compaction") [liveContext, latestContext, compacted] = [isLive ? 0 : liveContext, 0, true];
    if (entry.kind !== "request") continue;
    const { call } = entry;
    if (opening) {
      const { at, prompt } = opening;
      interactions.push({ at: at || call.at, prompt, calls: [], growth: 0, compacted: false, rewound: !isLive });
    }
    const interaction = interactions.at(-1)!;
    const before = isLive ? liveContext : latestContext;
    interaction.calls.push(call);
    interaction.growth += before > 0 ? call.context - before : 0;
    interaction.compacted ||= compacted;
    [opening, compacted, latestContext] = [null, false, call.context];
    if (isLive) liveContext = call.context;
  }
  return interactions;
}

/** Null until some growth has been measured. */
export function paceOf(interactions: Interaction[]): Pace | null {
  const measured = interactions.filter(
    ({ rewound, compacted, calls }, index) => !rewound && (calls.length > 1 || (index > 0 && !compacted)),
  );
  const recent = measured.slice(-TURNS_IN_PACE).map(({ growth }) => growth);
  return recent.length > 0 ? { lastTurn: recent.at(-1)!, perTurn: mean(recent)!, turns: recent.length } : null;
}

/** Whole turns until the client compacts or the window is full, or null if the context isn't growing. */
export function turnsLeft(context: Tokens, window: ContextWindow, { perTurn }: Pace): number | null {
  const limit = window.compactsAt ?? window.tokens;
  return perTurn > 0 ? Math.max(0, Math.floor((limit - context) / perTurn)) : null;
}
