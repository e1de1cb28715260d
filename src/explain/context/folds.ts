import { type Call, isMainResponse } from "../../model/call.ts";
import { oncePerContext, type SessionContext } from "../session-context.ts";
import { ContextLog } from "./context-log.ts";

export const explainFolds = (): { contextLog: ContextLog } => ({ contextLog: new ContextLog() });

export type ExplainContext = SessionContext<ReturnType<typeof explainFolds>>;

export interface SessionHistory {
  /** Every call that this session paid for. */
  paid: Call[];
  /** The main thread's requests in time order, a fork's copies included. */
  responses: Call[];
  /** The `inputKey`s of those copies, which another session paid for. */
  copies: Set<number>;
  isPaidElsewhere(call: Call): boolean;
}

export const historyOf = oncePerContext(async (context: ExplainContext): Promise<SessionHistory> => {
  const calls = await context.calls();
  const copies = new Set(calls.filter(({ billed }) => !billed).map(({ inputKey }) => inputKey));
  return {
    paid: calls.filter(({ billed }) => billed),
    responses: calls.filter((call) => isMainResponse(call.label) && call.context > 0),
    copies,
    isPaidElsewhere: ({ inputKey }) => copies.has(inputKey),
  };
});
