import { expose, wrap } from "comlink";
import { PriceList, type PriceOverrides } from "../src/catalog/pricing.ts";
import { OpenSession, type SessionHistory } from "../src/engine/open-session.ts";
import type { SessionContext } from "../src/explain/session-context.ts";
import type { SourceRef } from "../src/sources/source-ref.ts";
import { openSource } from "./open-source.ts";
import { type SessionFolds, sessionFolds, type SessionQuestions, sessionQuestions } from "./session-api.ts";

export interface SessionState {
  id: string;
  folder: string;
  /** Null if the transcript is gone or out of reach. */
  source: SourceRef | null;
  paths: string[];
  prices: PriceOverrides;
}

let history: SessionHistory;
let open: { key: string; session: OpenSession<SessionFolds> } | undefined;
/** The same object for as long as the prices are the same, so that work done at them can be kept. */
let priced: { key: string; prices: PriceList } | undefined;
let context: SessionContext<SessionFolds>;

const api = {
  /** A line straight to the engine, so that a session's calls never cross the main thread. */
  connect(engine: MessagePort): void {
    history = wrap<SessionHistory>(engine) as SessionHistory;
  },
  /** Says what the questions that follow are about. */
  show({ id, folder, source, paths, prices }: SessionState): void {
    const key = JSON.stringify([id, folder, source]);
    if (open?.key !== key) {
      open?.session.close();
      open = { key, session: new OpenSession(id, folder, source && openSource(source), sessionFolds) };
    }
    const priceKey = JSON.stringify(prices);
    if (priced?.key !== priceKey) priced = { key: priceKey, prices: new PriceList(prices) };
    context = open.session.contextFor(paths, priced.prices, history);
  },
  ask(id: string, name: keyof SessionQuestions, argument: unknown): unknown {
    if (context.id !== id) throw new Error("Another session was opened.");
    const question = sessionQuestions[name] as (about: typeof context, argument: unknown) => unknown;
    return question(context, argument);
  },
};

export type SessionApi = typeof api;
expose(api);
