// What the page asks of the engine's worker.
import { expose } from "comlink";
import type { Engine } from "../engine/engine.ts";
import { eventInFolder } from "../engine/feed.ts";
import { type ForgottenRecord, sessionKeyOf } from "../engine/ledger/forgotten.ts";
import { knownFolderOf } from "../engine/ledger/same-folder.ts";
import { locate, sessionsIn } from "../engine/locate.ts";
import type { UpdateListener } from "../engine/publisher.ts";
import { type ListQuery, listProjects, listSessions, type SessionList } from "../engine/session-list.ts";
import { everySession } from "../engine/summaries.ts";
import { linksAmong, type SessionLink } from "../handoff/link.ts";
import type { LimitWindow, WindowShares } from "../history/limit-windows.ts";
import { searchTargetsOf, type Targets } from "../search/targets.ts";
import { historyOf } from "../session/history.ts";
import { request } from "./helper-client.ts";
import { HelperFeed } from "./helper-feed.ts";
import type { HistoryApi } from "./history-api.ts";
import { openSource, type SourceRef } from "./open-source.ts";
import { sendPending } from "./pending-forgets.ts";
import type { GrantedFolder } from "./stores.ts";

export type EngineApi = ReturnType<typeof engineApi>;

/** The live sessions of the `stored` folders are read while the page's own script is still loading. */
// oxlint-disable-next-line typescript/explicit-module-boundary-types -- Written out, the type would repeat the engine's.
export function engineApi(engine: Engine, stored?: Promise<GrantedFolder[]>) {
  let history: Promise<HistoryApi> | undefined;
  const limitWindows = () => engine.load().then(() => import("../history/limit-windows.ts"));
  const sources = new Map<string, SourceRef>();
  async function heldSessions(): Promise<number[]> {
    await engine.refresh();
    await engine.merge();
    return [...engine.ledger.sessions.keys()].map(sessionKeyOf);
  }
  function addFolder(id: string, ref: SourceRef): void {
    sources.set(id, ref);
    if (ref.kind !== "helper") return engine.addFolder(id, openSource(ref), { watcherReady });
    // Stored history must show even if the helper hangs and sends no event.
    void engine.load();
    const { secret } = ref;
    const catchUp = () => sendPending(secret, (name, input) => request(secret, name, input), heldSessions);
    engine.addFeed(
      id,
      (emit, pace) => new HelperFeed(secret, (event) => emit(eventInFolder(event, id)), pace, catchUp),
    );
  }

  let [hasStarted, onStarted] = [false, (): void => {}];
  const watcherReady = new Promise<void>((resolve) => (onStarted = resolve));
  void stored?.then((folders) => {
    for (const { id, source } of folders) if (!hasStarted && source.kind === "handle") addFolder(id, source);
  });

  return {
    subscribe: (listener: UpdateListener): void => void engine.subscribe((update) => listener(update)),
    locate: (ref: SourceRef, name: string): Promise<string | null> => locate(openSource(ref), name),
    /** The page's first word on folders, which overrules the stored grants. */
    startWith(folders: GrantedFolder[]): void {
      hasStarted = true;
      for (const id of sources.keys()) if (!folders.some((folder) => folder.id === id)) engine.removeFolder(id);
      for (const { id, source } of folders) if (!sources.has(id)) addFolder(id, source);
      if (folders.length === 0) void engine.load();
      onStarted();
    },
    addFolder,
    /** The id that history has for this folder, if any. */
    async recognise(ref: SourceRef): Promise<string | undefined> {
      await engine.load();
      if (engine.ledger.sessions.size === 0) return undefined;
      const listing = ref.kind === "helper" ? request(ref.secret, "sessions", {}) : sessionsIn(openSource(ref));
      return knownFolderOf(engine.ledger, await listing);
    },
    forgotten: (): Promise<ForgottenRecord> => engine.load().then(() => engine.ledger.forgotten.toRecord()),
    heldSessions,
    merge: (): Promise<void> => engine.merge(),
    /** Resolves once nothing more will be written. */
    stop(): Promise<void> {
      engine.stop();
      return engine.settled();
    },
    removeFolder: engine.removeFolder.bind(engine),
    refresh: engine.refresh.bind(engine),
    setPace: engine.setPace.bind(engine),
    setPrices: engine.setPrices.bind(engine),
    showSessions: engine.showSessions.bind(engine),
    listSessions: (query: ListQuery): SessionList => listSessions(engine, query),
    listProjects: (): string[] => listProjects(engine),
    sessionLinks: (): SessionLink[] => linksAmong(everySession(engine)),
    filesOf: engine.filesOf.bind(engine),
    usageOf: engine.usageOf.bind(engine),
    limitWindows: async (): Promise<LimitWindow[]> => (await limitWindows()).limitWindowsOf(engine.ledger),
    sharesOf: async (window: LimitWindow): Promise<WindowShares | null> =>
      (await limitWindows()).sharesOf(engine, window),
    searchTargets: (): Promise<Targets> => engine.load().then(() => searchTargetsOf(engine)),
    unknownAmong: (ids: string[]): string[] => ids.filter((id) => !engine.ledger.sessions.has(id)),
    diagnostics: engine.diagnostics.bind(engine),
    /** Answers a session's worker over this port. */
    serveSession: (port: MessagePort): void => expose(historyOf(engine), port),
    /** History's script is fetched at its first use, since the meter doesn't need it. */
    async askHistory(name: string, given: unknown[]): Promise<unknown> {
      history ??= import("./history-api.ts").then(({ historyApi }) => historyApi(engine, sources));
      return Reflect.get(await history, name)(...given);
    },
  };
}
