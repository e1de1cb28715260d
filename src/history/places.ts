import { group } from "d3-array";
import { canonicalModelId, modelName } from "../catalog/models.ts";
import type { LedgerSession } from "../ledger/ledger.ts";
import { type CallLabel, isHelperCall } from "../model/call.ts";
import { projectNameOf, projectPathOf } from "../model/project.ts";
import { emptyFacts, titleOf } from "../model/session.ts";
import type { Dimension, Place } from "./query/filter.ts";

/** Stands for a missing project, branch, model or subagent type, since an address has no empty value. */
export const NONE = "(none)";
const [MAIN, COMPACTION, HELPER] = ["(main)", "(compaction)", "(helper)"];
const AGENT_NAMES = new Map([
  [MAIN, "Main thread"],
  [COMPACTION, "Compaction"],
  [HELPER, "Handoffs and keep-warm"],
  [NONE, "Subagent of unknown type"],
]);

export function projectOf({ facts, agents }: LedgerSession): string {
  return projectPathOf(facts?.cwd || ([...agents.values()].find(({ cwd }) => cwd)?.cwd ?? "")) || NONE;
}

export const sessionTitleOf = ({ id, facts }: LedgerSession): string => titleOf(facts ?? emptyFacts(id, "", ""));

function agentTypeOf({ kind, agent }: CallLabel, session: LedgerSession): string {
  if (kind === "compaction") return COMPACTION;
  if (isHelperCall({ kind })) return HELPER;
  return agent === "" ? MAIN : session.agents.get(agent)?.type || NONE;
}

export function placeOf(label: CallLabel, session: LedgerSession, project: string): Place {
  const branch = label.branch || NONE;
  return {
    project,
    branch,
    projectBranch: `${project}\0${branch}`,
    model: canonicalModelId(label.model) || NONE,
    machine: label.folder,
    agent: agentTypeOf(label, session),
  };
}

/** Within one project. */
export const isSamePlace = (a: Place, b: Place): boolean =>
  a.agent === b.agent && a.model === b.model && a.branch === b.branch && a.machine === b.machine;

/** What to call each value of a dimension. */
export type Namer = (dimension: Dimension, key: string) => string;

/** Projects that share a name get as many of their parent folders as tell them apart: `shop (work)`. */
function projectNamesOf(paths: string[], depth = 0): [path: string, name: string][] {
  const parentsOf = (path: string): string[] => path.split(/[\\/]/).filter(Boolean).slice(0, -1);
  const nameOf = (path: string): string => {
    const name = projectNameOf(path === NONE ? "" : path);
    if (depth === 0) return name;
    return depth > parentsOf(path).length ? path : `${name} (${parentsOf(path).slice(-depth).join("/")})`;
  };
  return [...group(paths, nameOf)].flatMap(([name, namesakes]) =>
    namesakes.length === 1 ? [[namesakes[0]!, name]] : projectNamesOf(namesakes, depth + 1),
  );
}

/** Folders that share a label are numbered. */
export function namerOf(projects: Iterable<string>, machines: Iterable<string>, labels: Record<string, string>): Namer {
  const projectNames = new Map(projectNamesOf([...projects]));
  const labelOf = (id: string): string => (Object.hasOwn(labels, id) ? labels[id]! : "Unnamed folder");
  const machineNames = new Map<string, string>();
  const seen = new Map<string, number>();
  for (const id of [...machines].toSorted()) {
    const count = (seen.get(labelOf(id)) ?? 0) + 1;
    seen.set(labelOf(id), count);
    machineNames.set(id, count === 1 ? labelOf(id) : `${labelOf(id)} (${count})`);
  }

  return (dimension, key) => {
    switch (dimension) {
      case "project":
        return projectNames.get(key) ?? key;
      case "branch":
        return key === NONE ? "No branch" : key;
      case "model":
        return modelName(key === NONE ? "" : key);
      case "machine":
        return machineNames.get(key) ?? labelOf(key);
      case "agent":
        return AGENT_NAMES.get(key) ?? key;
    }
  };
}
