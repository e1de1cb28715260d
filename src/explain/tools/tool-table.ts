import { pagerOf, type TablePage, type TableQuery, type TableRules } from "../../display/table-page.ts";
import type { EpochMs, Milliseconds } from "../../model/units.ts";
import { oncePerContext } from "../session-context.ts";
import type { ConversationContext } from "../turns/conversation.ts";
import { type Subagent, subagentsIn } from "./subagents.ts";
import { durationOfTool, type Liveness, type LoggedTool, statusOf, type ToolStatus } from "./tool-log.ts";
import { TOOL_STATUS_NAMES } from "./tool-status.ts";

export interface ToolRow {
  id: string;
  name: string;
  target: string;
  /** The type of the subagent that made the call, or "" on the main thread. */
  subagent: string;
  at: EpochMs;
  status: ToolStatus;
  duration: Milliseconds | null;
  /** The size of what the model was given. Null without a result. */
  characters: number | null;
  images: number;
}

export interface ToolTotal {
  name: string;
  calls: number;
  failures: number;
  /** Both are null if no call of the tool has one. */
  duration: Milliseconds | null;
  characters: number | null;
}

const RULES: TableRules<ToolRow> = {
  sortKeys: {
    time: (row) => row.at || null,
    tool: (row) => row.name,
    target: (row) => row.target,
    status: (row) => (row.status === "done" ? null : TOOL_STATUS_NAMES[row.status]),
    duration: (row) => row.duration,
    size: (row) => row.characters,
  },
  textOf: (row) =>
    `${row.name} ${row.target} ${TOOL_STATUS_NAMES[row.status]} ${row.subagent && `↳ subagent ${row.subagent}`}`,
  isPinned: (row) => row.status === "running",
};

export function toolRowOf(call: LoggedTool, subagents: Map<string, Subagent>, liveness: Liveness): ToolRow {
  const subagent = subagents.get(call.agent);
  return {
    id: call.id,
    name: call.name,
    target: call.target,
    subagent: subagent?.type ?? "",
    at: call.at,
    status: statusOf(call, subagent?.launcher, liveness),
    duration: durationOfTool(call),
    characters: call.result?.characters ?? null,
    images: call.result?.images ?? 0,
  };
}

type Pager = (query: TableQuery) => TablePage<ToolRow>;
const lastPagerIn = oncePerContext<ConversationContext, { running?: string; pager?: Pager }>(() => ({}));

export async function toolCalls(
  context: ConversationContext,
  query: TableQuery & Liveness,
): Promise<TablePage<ToolRow>> {
  const [subagents, { conversation }] = await Promise.all([subagentsIn(context), context.folds()]);
  const { calls } = conversation.tools;
  const rowOf = (call: LoggedTool): ToolRow => toolRowOf(call, subagents, query);
  // As time passes, only what is running can change.
  const running = calls.flatMap((call) => (!call.result && rowOf(call).status === "running" ? call.id : [])).join();
  const last = lastPagerIn(context);
  if (!last.pager || last.running !== running) last.pager = pagerOf(calls.map(rowOf), RULES);
  last.running = running;
  return last.pager(query);
}

const plus = (sum: number | null, value: number | null): number | null => (value === null ? sum : (sum ?? 0) + value);

export async function toolTotals(context: ConversationContext): Promise<ToolTotal[]> {
  const totals = new Map<string, ToolTotal>();
  for (const call of (await context.folds()).conversation.tools.calls) {
    const { name, result } = call;
    const total = totals.get(name) ?? { name, calls: 0, failures: 0, duration: null, characters: null };
    totals.set(name, total);
    total.calls += 1;
    if (result?.status === "failed") total.failures += 1;
    total.duration = plus(total.duration, durationOfTool(call));
    total.characters = plus(total.characters, result?.characters ?? null);
  }
  return [...totals.values()];
}
