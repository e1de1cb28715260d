// The page's line to the session worker. It starts with the first question, and ends when the user leaves the session.
import { transfer } from "comlink";
import { type Accessor, createComputed, createMemo, createRoot, on, onCleanup, untrack } from "solid-js";
import type { SessionSummary } from "../basics/session.ts";
import { type SessionApi, webWorker } from "../browser/web-worker.ts";
import { WorkerBridge, WorkerStopped } from "../engine/worker-bridge.ts";
import type { SessionQuestions } from "../session/questions.ts";
import { engine } from "./engine.ts";
import { sourceOf } from "./folders.ts";
import { createLatest, type Latest, sharedMemo } from "./reactive.ts";
import { route } from "./route.ts";
import { isInReach } from "./session.ts";
import { priceOverrides, prices } from "./settings.ts";

type Name = keyof SessionQuestions;
type ArgumentOf<N extends Name> = Parameters<SessionQuestions[N]>[1];
type AnswerTo<N extends Name> = Awaited<ReturnType<SessionQuestions[N]>>;

/** Null if the folder is out of reach. The answers then come from history alone. */
const sourceFor = (session: SessionSummary) => (isInReach(session) && sourceOf(session.folder)) || null;

/** A change in any of these asks again, and in the first two it also starts a new worker. Reactive. */
const causesOf = (of: SessionSummary): unknown[] => [of.id, sourceFor(of), of, prices()];
const areSame = (a: unknown[], b: unknown[]): boolean => a.length === b.length && a.every((each, at) => each === b[at]);

type Ask = <N extends Name>(session: SessionSummary, name: N, argument?: ArgumentOf<N>) => Promise<AnswerTo<N>>;

/** Its worker holds one session, until the reactive scope ends. The scope must end if the engine is restarted. */
function createReader(): Ask {
  const bridge = new WorkerBridge({
    start: webWorker<SessionApi>(
      () => new Worker(new URL("../../workers/session.worker.ts", import.meta.url), { type: "module" }),
    ),
    message: "The session's reader stopped.",
  });
  onCleanup(() => bridge.stop());
  let causes: unknown[] = [];
  return (session, name, argument) => {
    const before = causes;
    causes = causesOf(session);
    if (!areSame(before.slice(0, 2), causes.slice(0, 2))) bridge.stop();
    const isNew = !bridge.isRunning;
    return bridge.call((api) => {
      if (isNew) {
        const { port1, port2 } = new MessageChannel();
        void engine().serveSession(transfer(port1, [port1]));
        void api.open(session.id, sourceFor(session), transfer(port2, [port2]));
      }
      return api.ask(name, argument, isNew || !areSame(before, causes) ? priceOverrides() : null) as never;
    });
  };
}

const openedId = sharedMemo(() => route().path[1]);
const readerOnScreen = sharedMemo(on([openedId, engine], createReader));

/** Asks once. If the worker crashes meanwhile, a new one is asked once more. */
export const askSession: Ask = (...question) => {
  const ask = untrack(readerOnScreen);
  return ask(...question).catch((error: unknown) =>
    error instanceof WorkerStopped && ask === readerOnScreen() ? ask(...question) : Promise.reject(error),
  );
};

/** The report reads the session for itself, so it has its own worker, and goes on if the user leaves. */
export const writeReport = (request: ArgumentOf<"sessionReport">): Promise<string> =>
  createRoot((dispose) => {
    createComputed(on(engine, dispose, { defer: true }));
    return createReader()(request.session, "sessionReport", request).finally(dispose);
  }, null);

/** Asks again whenever the session, a price or the argument changes. The argument must be plain data. */
export function createDetails<N extends Name>(
  session: Accessor<SessionSummary>,
  name: N,
  argument?: Accessor<ArgumentOf<N>>,
): Latest<AnswerTo<N>> {
  const argumentText = createMemo(() => JSON.stringify(argument?.()));
  const input = createMemo(() => [...causesOf(session()), argumentText()], [], { equals: areSame });
  return createLatest(
    input,
    () => askSession(session(), name, argument?.()),
    ([id]) => id,
  );
}
