import { type Cost, emptyTotals, type Totals } from "../../model/call.ts";
import { type AgentUsage, emptyAgent } from "../../model/session.ts";
import { oncePerContext } from "../session-context.ts";
import type { Conversation, ConversationContext } from "../turns/conversation.ts";
import type { LoggedTool } from "./tool-log.ts";

export interface Subagent {
  id: string;
  type: string;
  description: string;
  /** "" under the main thread. */
  parent: string;
  models: string[];
  totals: Totals;
  /** The call that started it. */
  launcher: LoggedTool | undefined;
}

export interface SubagentNode extends Omit<Subagent, "launcher" | "parent"> {
  depth: number;
  /** With all the subagents under it. */
  branch: Cost;
  toolCalls: number;
  hasTranscript: boolean;
}

/** What history knows, filled in from the transcript for old clients, which wrote no file about a subagent. */
export function subagentsOf(usage: AgentUsage[], conversation?: Conversation): Map<string, Subagent> {
  const known = new Map(usage.map((each) => [each.agent.id, each]));
  const ids = new Set([...known.keys(), ...(conversation?.threads.keys() ?? [])]);
  ids.delete("");
  const describe = (id: string): Subagent => {
    const { agent, models, totals } = known.get(id) ?? { agent: emptyAgent("", id), models: [], totals: emptyTotals() };
    const launcher =
      (agent.toolUseId ? conversation?.tools.find(agent.toolUseId) : undefined) ??
      conversation?.tools.launchers.get(id);
    return {
      id,
      type: agent.type || launcher?.subagentType || "Subagent",
      description: agent.description || launcher?.target || "",
      parent: agent.parentAgent || launcher?.agent || "",
      models,
      totals,
      launcher,
    };
  };
  return new Map([...ids].map((id) => [id, describe(id)]));
}

export const subagentsIn = oncePerContext(async (context: ConversationContext) => {
  const [usage, { conversation }] = await Promise.all([context.usage(), context.folds()]);
  return subagentsOf(usage?.agents ?? [], conversation);
});

/** Each subagent after the one that started it. One whose parent is unknown hangs from the main thread. */
export async function subagentTree(context: ConversationContext): Promise<SubagentNode[]> {
  const [subagents, { conversation }] = await Promise.all([subagentsIn(context), context.folds()]);
  const children = new Map<string, Subagent[]>([...subagents.keys()].map((id) => [id, []]));
  for (const subagent of subagents.values()) children.get(subagent.parent)?.push(subagent);

  const nodes = new Map<string, SubagentNode>();
  const visit = ({ id, type, description, models, totals }: Subagent, above: SubagentNode[]): void => {
    if (nodes.has(id)) return;
    const entries = conversation.threads.get(id)?.entries ?? [];
    const node: SubagentNode = {
      id,
      type,
      description,
      models,
      totals,
      depth: above.length,
      branch: { requests: 0, costUsd: 0, unpricedRequests: 0 },
      toolCalls: entries.filter(({ tool }) => tool).length,
      hasTranscript: entries.length > 0,
    };
    nodes.set(id, node);
    const line = [...above, node];
    for (const { branch } of line) {
      branch.requests += totals.requests;
      branch.costUsd += totals.costUsd;
      branch.unpricedRequests += totals.unpricedRequests;
    }
    for (const child of children.get(id) ?? []) visit(child, line);
  };
  for (const subagent of subagents.values()) if (!subagents.has(subagent.parent)) visit(subagent, []);
  // Damaged files can name each other as parents.
  for (const subagent of subagents.values()) visit(subagent, []);
  return [...nodes.values()];
}
