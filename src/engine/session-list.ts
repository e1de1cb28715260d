// Lists of sessions are searched and cut here, so that the page gets only the rows that it shows.
import { isWithin, lastSegmentOf, projectGroupOf, projectPathOf } from "../basics/project.ts";
import { type SessionFacts, type SessionSummary, titleOf } from "../basics/session.ts";
import type { EpochMs } from "../basics/units.ts";
import { filterRows } from "../text/tables.ts";
import { type EngineState, everySession, summarize } from "./summaries.ts";

export interface ListQuery {
  count: number;
  /** Every word must be in the title, the project's path, the branch or the id. */
  search?: string;
  /** It includes its subfolders. */
  project?: string;
  since?: EpochMs;
  except?: string[];
  /** Only scripts' runs, or none of them. */
  headless?: boolean;
}

export interface SessionList {
  /** The latest first. */
  sessions: SessionSummary[];
  /** How many more match, of any age. */
  more: number;
  /** How many scripts' runs match. */
  headless: number;
}

const textOf = (session: SessionFacts): string => `${titleOf(session)} ${session.cwd} ${session.branch} ${session.id}`;

export function listSessions(state: EngineState, query: ListQuery): SessionList {
  const { count, search = "", project, since = 0, except = [], headless } = query;
  const matching = filterRows(everySession(state), textOf, search).filter(
    ({ id, cwd }) => !except.includes(id) && (!project || isWithin(projectPathOf(cwd), project)),
  );
  const wanted = matching.filter((session) => session.headless === (headless ?? session.headless));
  const shown = wanted
    .filter(({ lastAt }) => lastAt >= since)
    .toSorted((a, b) => b.lastAt - a.lastAt)
    .slice(0, count);
  return {
    sessions: shown.map(({ id }) => summarize(state, id, 0)!),
    more: wanted.length - shown.length,
    headless: matching.filter((session) => session.headless).length,
  };
}

/** Every project's path, by name. */
export const listProjects = (state: EngineState): string[] =>
  [...new Set(everySession(state).map(({ cwd }) => projectGroupOf(cwd)))]
    .filter(Boolean)
    .toSorted((a, b) => lastSegmentOf(a).localeCompare(lastSegmentOf(b)));
