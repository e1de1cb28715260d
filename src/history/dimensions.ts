// What History groups and filters by. Its filters, tables, address and JSON export all follow from `DIMENSION`.
import { group } from "d3-array";
import { type CallLabel, isHelperCall } from "../basics/call.ts";
import { canonicalModelId, modelName } from "../basics/models.ts";
import { projectGroupOf, projectNameOf, projectPathOf } from "../basics/project.ts";
import { emptyFacts, titleOf } from "../basics/session.ts";
import type { Ledger, LedgerSession } from "../engine/ledger/ledger.ts";

/** Stands for a missing project, branch, model or subagent type, since an address has no empty value. */
export const NONE = "(none)";
export const [MAIN, COMPACTION, HELPER] = ["(main)", "(compaction)", "(helper)"] as const;
const AGENT_NAMES = new Map<string, string>([
  [MAIN, "Main thread"],
  [COMPACTION, "Compaction"],
  [HELPER, "Handoffs and keep-warm"],
  [NONE, "Subagent of unknown type"],
]);

export function ungroupedProjectOf({ facts, agents }: LedgerSession): string {
  return projectPathOf(facts?.cwd || ([...agents.values()].find(({ cwd }) => cwd)?.cwd ?? "")) || NONE;
}

export const projectOf = (session: LedgerSession): string => projectGroupOf(ungroupedProjectOf(session));

export const sessionsOfProject = (ledger: Ledger, project: string): string[] =>
  [...ledger.sessions.values()].filter((session) => projectOf(session) === project).map(({ id }) => id);

export const sessionTitleOf = ({ id, facts }: LedgerSession): string => titleOf(facts ?? emptyFacts(id, "", ""));

/** What the search in the table of sessions looks at. */
export const searchedTextOf = ({ id, title, projectName }: Record<"id" | "title" | "projectName", string>): string =>
  `${title} ${projectName} ${id}`;

function agentTypeOf({ kind, agent }: CallLabel, session: LedgerSession): string {
  if (kind === "compaction") return COMPACTION;
  if (isHelperCall({ kind })) return HELPER;
  return agent === "" ? MAIN : session.agents.get(agent)?.type || NONE;
}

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
function machineNamer(ids: string[], labels: Record<string, string>): (id: string) => string {
  const labelOf = (id: string): string => (Object.hasOwn(labels, id) ? labels[id]! : "Unnamed folder");
  const namesakes = group(ids.toSorted(), labelOf);
  return (id) => {
    const number = (namesakes.get(labelOf(id))?.indexOf(id) ?? 0) + 1;
    return number > 1 ? `${labelOf(id)} (${number})` : labelOf(id);
  };
}

interface Definition {
  singular: string;
  plural: string;
  /** The name of its list in the JSON export. */
  list: string;
  /** Whether it has a menu above the charts. Any can be filtered by from its table. */
  hasMenu: boolean;
  /** Whether the same key in two projects is two things, as every project has a `main`. */
  isPerProject: boolean;
  /** A call's value, as the address and the exports have it. */
  keyOf(label: CallLabel, session: LedgerSession, project: string): string;
  /** What to call each key, given all that history has, and the user's names for folders. */
  namerOf(keys: string[], labels: Record<string, string>): (key: string) => string;
}

export const DIMENSION = {
  project: {
    singular: "Project",
    plural: "Projects",
    list: "projects",
    hasMenu: true,
    isPerProject: false,
    keyOf: (_label, _session, project) => project,
    namerOf(paths) {
      const names = new Map(projectNamesOf(paths));
      return (path) => names.get(path) ?? path;
    },
  },
  branch: {
    singular: "Branch",
    plural: "Branches",
    list: "branches",
    hasMenu: true,
    isPerProject: true,
    keyOf: ({ branch }) => branch || NONE,
    namerOf: () => (branch) => (branch === NONE ? "No branch" : branch),
  },
  model: {
    singular: "Model",
    plural: "Models",
    list: "models",
    hasMenu: true,
    isPerProject: false,
    keyOf: ({ model }) => canonicalModelId(model) || NONE,
    namerOf: () => (model) => modelName(model === NONE ? "" : model),
  },
  agent: {
    singular: "Subagent type",
    plural: "Subagent types",
    list: "agents",
    hasMenu: false,
    isPerProject: false,
    keyOf: agentTypeOf,
    namerOf: () => (type) => AGENT_NAMES.get(type) ?? type,
  },
  machine: {
    singular: "Machine",
    plural: "Machines",
    list: "machines",
    hasMenu: true,
    isPerProject: false,
    keyOf: ({ folder }) => folder,
    namerOf: machineNamer,
  },
} satisfies Record<string, Definition>;

export type Dimension = keyof typeof DIMENSION;
export const DIMENSIONS = Object.keys(DIMENSION) as Dimension[];

export function mapDimensions<T>(valueOf: (definition: Definition, dimension: Dimension) => T): Record<Dimension, T> {
  const values = {} as Record<Dimension, T>;
  for (const dimension of DIMENSIONS) values[dimension] = valueOf(DIMENSION[dimension], dimension);
  return values;
}

/** Where a request belongs: its key in each dimension. */
export type DimensionValues = Record<Dimension, string>;

export const valuesOf = (label: CallLabel, session: LedgerSession, project: string): DimensionValues =>
  mapDimensions(({ keyOf }) => keyOf(label, session, project));

export const haveSameValues = (a: DimensionValues, b: DimensionValues): boolean =>
  DIMENSIONS.every((dimension) => a[dimension] === b[dimension]);

export type Namer = (dimension: Dimension, key: string) => string;

export function namerOf(keys: Record<Dimension, Set<string>>, labels: Record<string, string>): Namer {
  const namers = mapDimensions((definition, dimension) => definition.namerOf([...keys[dimension]], labels));
  return (dimension, key) => namers[dimension](key);
}
