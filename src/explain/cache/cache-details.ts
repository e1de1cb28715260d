import { groups, sum } from "d3-array";
import { describeRebuild, type RebuildCause, rebuildsOf } from "../../analysis/cache/rebuilds.ts";
import type { Cost } from "../../model/call.ts";
import type { EpochMs, Tokens, Usd } from "../../model/units.ts";
import { INLINE_AGENT } from "../../transcript/calls.ts";
import { billedCallsOf } from "../billed-calls.ts";
import type { ExplainContext } from "../context/folds.ts";

export interface RebuildRow {
  /** The request's `inputKey`. */
  request: number;
  at: EpochMs;
  /** The subagent's type, or "" on the main thread. */
  loop: string;
  tokens: Tokens;
  lostUsd: Usd | null;
  cause: RebuildCause;
  description: string;
}

/** Some rebuilds together. `costUsd` is what they lost against a hit. */
export interface Loss extends Cost {
  tokens: Tokens;
}

export interface CacheDetails {
  /** In time order. */
  rebuilds: RebuildRow[];
  lost: Loss;
  /** Costliest first. */
  byCause: (Loss & { cause: RebuildCause })[];
}

const lossOf = (rows: RebuildRow[]): Loss => ({
  requests: rows.length,
  costUsd: sum(rows, ({ lostUsd }) => lostUsd),
  unpricedRequests: rows.filter(({ lostUsd }) => lostUsd === null).length,
  tokens: sum(rows, ({ tokens }) => tokens),
});

/** Every rebuild that the session paid for, subagents included. The transcript, if it is there, only adds causes. */
export async function cacheDetails(context: ExplainContext, compactions: EpochMs[]): Promise<CacheDetails> {
  const [calls, usage, { contextLog }] = await Promise.all([context.calls(), context.usage(), context.folds()]);
  const types = new Map(usage?.agents.map(({ agent }) => [agent.id, agent.type]));
  const { isPaidElsewhere } = await billedCallsOf(context);
  // Old clients wrote several subagents' lines under one name, so which request followed which is not known.
  const responses = calls.filter(
    ({ label, context: size }) => label.kind === "response" && size > 0 && label.agent !== INLINE_AGENT,
  );
  const rebuilds = groups(responses, ({ label }) => label.agent)
    .flatMap(([agent, thread]) =>
      rebuildsOf(
        thread,
        context.prices,
        agent
          ? { compactions: contextLog.agentCompactions.get(agent) ?? [] }
          : { compactions, changes: contextLog.setupChanges(), rewinds: contextLog.rewinds },
      ),
    )
    .filter(({ call }) => !isPaidElsewhere(call))
    .map((rebuild): RebuildRow => {
      const { call, tokens, lostUsd, cause } = rebuild;
      const loop = call.label.agent && (types.get(call.label.agent) || "Subagent");
      return {
        request: call.inputKey,
        at: call.at,
        loop,
        tokens,
        lostUsd,
        cause,
        description: describeRebuild(rebuild),
      };
    })
    .toSorted((a, b) => a.at - b.at);
  const byCause = groups(rebuilds, ({ cause }) => cause)
    .map(([cause, rows]) => ({ cause, ...lossOf(rows) }))
    .toSorted((a, b) => b.costUsd - a.costUsd || b.tokens - a.tokens);
  return { rebuilds, lost: lossOf(rebuilds), byCause };
}
