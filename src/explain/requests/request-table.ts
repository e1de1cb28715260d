import { hitRateOf } from "../../analysis/cache/hit-rate.ts";
import { modelName } from "../../catalog/models.ts";
import { pagerOf, type TablePage, type TableQuery, type TableRules } from "../../display/table-page.ts";
import type { SessionCall } from "../../ledger/session-usage.ts";
import { cacheWriteOf, type CallKind, measuresContext, promptSizeOf } from "../../model/call.ts";
import type { EpochMs, Milliseconds, Tokens, Usd } from "../../model/units.ts";
import { oncePerContext } from "../session-context.ts";
import { subagentsOf } from "../tools/subagents.ts";
import type { ConversationContext } from "../turns/conversation.ts";
import { durationOf } from "./request-log.ts";

export interface RequestRow {
  /** The call's `inputKey`. */
  id: string;
  /** Its place in the charts, from 1. Null unless it is one of the main thread's responses. */
  number: number | null;
  at: EpochMs;
  loop: string;
  isSubagent: boolean;
  model: string;
  /** The whole prompt, of which the next two are parts. */
  input: Tokens;
  cacheRead: Tokens;
  cacheWrite: Tokens;
  output: Tokens;
  /** The output is a lower bound. */
  unfinished: boolean;
  /** False for a fork's copy, which another session paid for. */
  billed: boolean;
  cost: Usd | null;
  duration: Milliseconds | null;
  hitRate: number | null;
  inTranscript: boolean;
}

const OWN_LOOPS: Partial<Record<CallKind, string>> = {
  compaction: "compaction",
  handoff: "handoff",
  "keep-warm": "keep-warm",
};

const RULES: TableRules<RequestRow> = {
  sortKeys: {
    number: (row) => row.number,
    time: (row) => row.at || null,
    loop: (row) => row.loop,
    model: (row) => row.model,
    input: (row) => row.input,
    output: (row) => row.output,
    cost: (row) => (row.billed ? row.cost : null),
    duration: (row) => row.duration,
    hit: (row) => row.hitRate,
  },
  textOf: (row) => `${row.isSubagent ? "↳ subagent " : ""}${row.loop} ${row.model}`,
};

async function rowsOf(context: ConversationContext, isRead: boolean): Promise<RequestRow[]> {
  const [calls, usage, folds] = await Promise.all([context.calls(), context.usage(), isRead ? context.folds() : null]);
  const conversation = folds?.conversation;
  const subagents = subagentsOf(usage?.agents ?? [], conversation);
  const names = new Map([...new Set(calls.map(({ label }) => label.model))].map((id) => [id, modelName(id)]));
  let responses = 0;
  return calls.map((call: SessionCall): RequestRow => {
    const { label } = call;
    const logged = conversation?.requests.find(call.inputKey);
    const thread = label.agent ? (subagents.get(label.agent)?.type ?? "Subagent") : "Main";
    return {
      id: String(call.inputKey),
      number: measuresContext(call) ? (responses += 1) : null,
      at: call.at,
      loop: OWN_LOOPS[label.kind] ?? (label.kind === "advisor" ? `${thread} advisor` : thread),
      isSubagent: label.agent !== "" && !OWN_LOOPS[label.kind],
      model: `${names.get(label.model)}${label.fast ? " fast" : ""}`,
      input: promptSizeOf(call),
      cacheRead: call.cacheRead,
      cacheWrite: cacheWriteOf(call),
      output: call.output,
      unfinished: label.unfinished,
      billed: call.billed,
      cost: context.prices.costOf(call),
      duration: logged && label.kind !== "advisor" ? durationOf(logged) : null,
      hitRate: hitRateOf(call),
      inTranscript: logged !== undefined,
    };
  });
}

const fromHistory = oncePerContext(async (context: ConversationContext) =>
  pagerOf(await rowsOf(context, false), RULES),
);
const withTranscript = oncePerContext(async (context: ConversationContext) =>
  pagerOf(await rowsOf(context, true), RULES),
);

/** History has all but the durations, so the table needn't wait until a long transcript `isRead`. */
export async function requests(
  context: ConversationContext,
  query: TableQuery & { isRead: boolean },
): Promise<TablePage<RequestRow>> {
  return (await (query.isRead ? withTranscript : fromHistory)(context))(query);
}
