import type { PriceList } from "../catalog/pricing.ts";
import type { SessionCall } from "../ledger/session-usage.ts";
import type { EventFold, LinePlace, TranscriptEvent } from "../model/events.ts";
import type { SessionUsage } from "../model/session.ts";

/** What a question about one session is answered from. It is a new object whenever the session or a price changes. */
export interface SessionContext<Folds> {
  id: string;
  /** The transcripts that can be read now, the session's own first. None if they are gone. */
  paths: string[];
  prices: PriceList;
  /** Up to date with the files, and empty if those are gone. The first call starts the one pass over them. */
  folds(): Promise<Folds>;
  /** A pass of its own over the files, into other folds. */
  readAgain<Others extends Record<string, EventFold>>(makeFolds: () => Others): Promise<Others>;
  /** Reads a line again, for text that a fold did not keep. */
  eventAt(place: LinePlace): Promise<TranscriptEvent | null>;
  /** Reads a stretch of lines again, and parses those that `sieve` lets through. A line may be visited twice. */
  scan(stretch: LinePlace, sieve: (line: string) => boolean, visit: (event: TranscriptEvent) => void): Promise<void>;
  /** From history, so these outlive the transcript. */
  calls(): Promise<SessionCall[]>;
  usage(): Promise<SessionUsage | null>;
}

/** Works something out once for each state of a session. */
export function oncePerContext<Context extends object, T>(work: (context: Context) => T): (context: Context) => T {
  const known = new WeakMap<Context, T>();
  return (context) => {
    if (!known.has(context)) known.set(context, work(context));
    return known.get(context)!;
  };
}
