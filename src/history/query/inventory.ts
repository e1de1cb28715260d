import { MEASURE } from "../measures.ts";
import type { Snapshot } from "../rollup/history-index.ts";
import { select, withIdleSessions } from "./selection.ts";
import { type GroupRow, groupRowsOf, type SessionRow, sessionRowOf } from "./tables.ts";

/** What history holds, for the data settings. */
export interface Inventory {
  requests: number;
  /** Every session, even one that paid for nothing, since its title is stored too. */
  sessions: (SessionRow & { project: string })[];
  projects: { key: string; name: string; sessions: number }[];
  models: GroupRow[];
  machines: GroupRow[];
}

export function inventoryOf(snapshot: Snapshot, labels: Record<string, string>): Inventory {
  const all = select(snapshot, { filter: { range: "all" }, now: 0, labels });
  const sessions = withIdleSessions(all).map((session) =>
    Object.assign(sessionRowOf(all, session), { project: session.rollup.project }),
  );
  const counts = new Map<string, number>();
  for (const { project } of sessions) counts.set(project, (counts.get(project) ?? 0) + 1);
  return {
    requests: all.sums[MEASURE.requests]!,
    sessions,
    projects: [...counts].map(([key, count]) => ({ key, name: all.nameOf("project", key), sessions: count })),
    models: groupRowsOf(all, "model"),
    machines: groupRowsOf(all, "machine"),
  };
}
