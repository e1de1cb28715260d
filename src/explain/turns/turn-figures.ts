import { addToTotals, emptyTotals, type Totals } from "../../model/call.ts";
import type { Tokens } from "../../model/units.ts";
import type { LoggedRequest } from "../requests/request-log.ts";
import { oncePerContext } from "../session-context.ts";
import type { ConversationContext } from "./conversation.ts";

export interface TurnFigures {
  /** The turn's own requests, without its subagents'. A fork's copies cost nothing. */
  totals: Totals;
  copies: number;
  /** The context at its last request, and the change since the turn before. */
  context: Tokens;
  growth: Tokens | null;
}

export interface RequestFigures {
  /** The ledger's key for it. */
  key: number;
  context: Tokens;
  output: Tokens;
  /** The output is a lower bound. */
  unfinished: boolean;
}

interface Figures {
  /** By thread, then by turn. A turn with no request has none. */
  turns: Map<string, Map<number, TurnFigures>>;
  requests: Map<LoggedRequest, RequestFigures>;
}

/** Joins the ledger's figures to the transcript, so that they are the same as everywhere else. */
export const figuresIn = oncePerContext(async (context: ConversationContext): Promise<Figures> => {
  const [calls, { conversation }] = await Promise.all([context.calls(), context.folds()]);
  const figures: Figures = { turns: new Map(), requests: new Map() };
  for (const call of calls) {
    const request = conversation.requests.find(call.inputKey);
    if (!request) continue;
    const turns = figures.turns.get(request.agent) ?? new Map<number, TurnFigures>();
    const turn = turns.get(request.turn) ?? { totals: emptyTotals(), copies: 0, context: 0, growth: null };
    figures.turns.set(request.agent, turns.set(request.turn, turn));
    addToTotals(turn.totals, call, call.billed ? context.prices.costOf(call) : 0);
    if (!call.billed) turn.copies += 1;
    if (call.label.kind === "advisor") continue;
    turn.context = call.context;
    const { inputKey: key, output, label } = call;
    figures.requests.set(request, { key, context: call.context, output, unfinished: label.unfinished });
  }
  for (const turns of figures.turns.values()) {
    let before: Tokens | null = null;
    for (const turn of turns.values()) {
      turn.growth = before === null ? null : turn.context - before;
      before = turn.context;
    }
  }
  return figures;
});
