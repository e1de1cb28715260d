// The page's one line to the engine, which runs in a worker.
import { proxy, type Remote } from "comlink";
import { type Accessor, batch, createEffect, createMemo, createSignal } from "solid-js";
import { type EngineUpdate, type IndexStatus, isBeingRead } from "../basics/folder.ts";
import { type LiveState, noLiveState } from "../basics/live-state.ts";
import type { SessionSummary } from "../basics/session.ts";
import type { EngineApi } from "../browser/engine-api.ts";
import type { HistoryApi } from "../browser/history-api.ts";
import { webWorker } from "../browser/web-worker.ts";
import { WorkerBridge } from "../engine/worker-bridge.ts";
import { isDemo } from "./route.ts";
import { priceOverrides, settings } from "./settings.ts";

const STARTING: IndexStatus = {
  loaded: false,
  saving: false,
  storeProblem: null,
  damagedSegments: 0,
  revision: 0,
  sessions: 0,
  paused: false,
  folders: {},
};
const NO_LIVE_STATE = noLiveState();

const [summaries, setSummaries] = createSignal(new Map<string, SessionSummary>(), { equals: false });
/** The ids that a screen has asked for, and whether the engine has answered. */
const asked = new Set<string>();
const [answered, setAnswered] = createSignal(new Set<string>());
let unsent: string[] = [];
const [liveState, setLiveState] = createSignal<Record<string, LiveState>>({});
const [status, setStatus] = createSignal(STARTING);
const [failed, setFailed] = createSignal(false);
export const [paused, setPaused] = createSignal(false);

function apply(update: EngineUpdate): void {
  batch(() => {
    if (update.reset || update.sessions?.length) {
      setSummaries((known) => {
        if (update.reset) known.clear();
        for (const session of update.sessions ?? []) known.set(session.id, session);
        return known;
      });
    }
    if (update.liveState) setLiveState(update.liveState);
    if (update.status) setStatus(update.status);
  });
}

function startWorker(): Worker {
  if (isDemo)
    return new Worker(new URL("../../workers/engine.worker.ts", import.meta.url), { type: "module", name: "demo" });
  const early = window.earlyEngine;
  delete window.earlyEngine;
  return early ?? new Worker(new URL("../../workers/engine.worker.ts", import.meta.url), { type: "module" });
}

const bridge = new WorkerBridge({
  start: webWorker<EngineApi>(startWorker),
  message: "Loadline's reader stopped before it had finished. Try again, or reload the page.",
  restartsAMinute: 3,
  // What it stored is whole at any moment, so a new one carries on from there.
  onCrash(): void {
    setStatus(STARTING);
    if (bridge.hasGivenUp) setFailed(true);
    else setRemote(newRemote());
  },
});

/** The worker's methods, each called through the bridge. */
const newRemote = (): Remote<EngineApi> =>
  new Proxy({} as Remote<EngineApi>, {
    get:
      (_, name) =>
      (...given: unknown[]) =>
        bridge.call((api) => Reflect.get(api, name)(...given)),
  });
const [remote, setRemote] = createSignal(newRemote());

/** Reactive: it is another object after a restart, so an effect that sends the engine something runs again. */
export const engine: Accessor<Remote<EngineApi>> = remote;

export const askHistory = <Name extends keyof HistoryApi>(
  name: Name,
  ...given: Parameters<HistoryApi[Name]>
): ReturnType<HistoryApi[Name]> => engine().askHistory(name, given) as ReturnType<HistoryApi[Name]>;

function fetchSessions(ids: string[]): void {
  const send = async (): Promise<void> => {
    const sent = unsent;
    unsent = [];
    await engine().showSessions(sent);
    setAnswered((known) => new Set([...known, ...sent]));
  };
  // A failure is ignored, since a restarted engine is asked again.
  if (unsent.length === 0 && ids.length > 0) queueMicrotask(() => void send().catch(() => undefined));
  for (const id of ids) asked.add(id);
  unsent.push(...ids);
}

export function startEngine(): void {
  const pollSeconds = createMemo(() => settings().pollSeconds);
  createEffect(() => void engine().setPace({ paused: paused(), pollSeconds: pollSeconds() }));
  createEffect(() => void engine().setPrices(priceOverrides()));
  // After the prices, since the engine may have sessions to send already.
  createEffect(() => {
    void engine().subscribe(proxy(apply));
    fetchSessions([...asked]);
  });
}

export const engineFailed: Accessor<boolean> = failed;
export const indexStatus: Accessor<IndexStatus> = status;
/** Whether a folder is still being read for the first time, so that history may be incomplete. */
export const isReading = (): boolean => Object.values(indexStatus().folders).some(isBeingRead);
export const liveStateByFolder: Accessor<Record<string, LiveState>> = liveState;
export const liveStateOf = (folder: string): LiveState => liveState()[folder] ?? NO_LIVE_STATE;

/** Those that may be live, the one last typed in, and those asked for by id. A session that changes is a new object. */
export const heldSessions = (): SessionSummary[] => [...summaries().values()];

/** One that the page doesn't hold is fetched, and kept current. It runs again on any session's change, so wrap it in a memo. */
export function sessionById(id: string): SessionSummary | undefined {
  const session = summaries().get(id);
  if (!session && id && !asked.has(id)) fetchSessions([id]);
  return session;
}

/** Whether the engine has yet to say if it has such a session. */
export const isFetching = (id: string): boolean =>
  id !== "" && !sessionById(id) && !(answered().has(id) && indexStatus().loaded);
