import { type Call, measuresContext } from "../model/call.ts";
import { oncePerContext, type SessionContext } from "./session-context.ts";

export interface BilledCalls {
  /** Every call that this session paid for. */
  paid: Call[];
  /** The main thread's requests in time order, a fork's copies included. */
  responses: Call[];
  /** The `inputKey`s of those copies, which another session paid for. */
  copies: Set<number>;
  isPaidElsewhere(call: Call): boolean;
}

export const billedCallsOf = oncePerContext(async (context: SessionContext<unknown>): Promise<BilledCalls> => {
  const calls = await context.calls();
  const copies = new Set(calls.filter(({ billed }) => !billed).map(({ inputKey }) => inputKey));
  return {
    paid: calls.filter(({ billed }) => billed),
    responses: calls.filter(measuresContext),
    copies,
    isPaidElsewhere: ({ inputKey }) => copies.has(inputKey),
  };
});
