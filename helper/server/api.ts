import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { wrap } from "comlink";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import { version } from "../../package.json" with { type: "json" };
import type { Searcher } from "../../src/basics/search.ts";
import { type SessionSummary, workingFolderOf } from "../../src/basics/session.ts";
import { type FileSnapshot, type FileSource, readBytes } from "../../src/basics/storage.ts";
import { SECOND } from "../../src/basics/units.ts";
import type { Engine } from "../../src/engine/engine.ts";
import {
  type HandoffLocation,
  HELPER_FOLDER,
  type InputOf,
  LARGEST_RANGE,
  type OutputOf,
  type RequestName,
} from "../../src/engine/helper-api.ts";
import type { ContentReading } from "../../src/engine/ledger/content-record.ts";
import { sessionsIn } from "../../src/engine/locate.ts";
import { WorkerBridge } from "../../src/engine/worker-bridge.ts";
import { classifyPath, type KnownFile } from "../../src/transcript/paths.ts";
import { findClaude } from "../claude/run.ts";
import { editConfigFile, readConfig } from "../config.ts";
import { nodeSource } from "../engine/node-source.ts";
import { editHandoff, listHandoffs, readHandoff, saveHandoff } from "../handoff/files.ts";
import { gitStatusOf } from "../handoff/git-status.ts";
import { HandoffJobs } from "../handoff/jobs.ts";
import { writeHandoff } from "../handoff/write.ts";
import { ownCommand } from "../own-command.ts";
import { planWarm, startWarm, stopWarm } from "../warm/control.ts";
import { forget, forgetEverything, forgetProject } from "./forget.ts";
import { Refusal } from "./guards.ts";
import type { SharedEngine } from "./shared-engine.ts";

// The page gets figures from the feed. It reads files only to show or digest one session's conversation.

const SERVED: (KnownFile["role"] | undefined)[] = ["session", "agent", "model-calls"];

/** Reads block, so each job that reads whole sessions has its own thread and the feed stays live. */
function readingThread<Api>(job: "search" | "content", configDir: string, stopping: AbortSignal): WorkerBridge<Api> {
  const thread = new WorkerBridge<Api>({
    start(onCrash) {
      const script = join(import.meta.dirname, `${job}-thread.js`);
      const worker = new Worker(script, { workerData: configDir }).on("error", onCrash);
      return { api: wrap(nodeEndpoint(worker)) as Api, end: () => void worker.terminate() };
    },
    message: `The helper's ${job === "search" ? "search" : "reader of contents"} stopped unexpectedly.`,
    stopWhenIdleFor: 10 * SECOND,
  });
  stopping.addEventListener("abort", () => thread.stop());
  return thread;
}

async function openSessionFile(source: FileSource, path: string): Promise<FileSnapshot | null> {
  if (!SERVED.includes(classifyPath(path)?.role)) throw new Refusal(403, "The helper serves only transcripts.");
  return source.open(path);
}

async function readSessionFile(source: FileSource, { path, start, end }: InputOf<"read">): Promise<Uint8Array> {
  if (end < start || end - start > LARGEST_RANGE) throw new Refusal(416, "That range is empty or too long.");
  const file = await openSessionFile(source, path);
  if (!file) throw new Refusal(404, "The file is gone.");
  return readBytes(file, start, end);
}

export type Handlers = { [Name in RequestName]: (input: InputOf<Name>) => OutputOf<Name> | Promise<OutputOf<Name>> };

const projectsOf = (engine: Engine): Set<string> =>
  new Set(
    [...engine.ledger.sessions.values()].flatMap(({ facts }) =>
      facts ? [facts.cwd, workingFolderOf(facts)].filter(Boolean) : [],
    ),
  );

function claudeOf(configDir: string): string | null {
  try {
    return findClaude(readConfig(configDir).claudePath);
  } catch {
    // Whatever needs the broken config file reports it. The page must still be able to connect.
    return findClaude();
  }
}

export function createHandlers(
  configDir: string,
  secret: string,
  shared: SharedEngine,
  stopping: AbortSignal,
): Handlers {
  const source = nodeSource(configDir);
  const searching = readingThread<Searcher>("search", configDir, stopping);
  const tallying = readingThread<ContentReading>("content", configDir, stopping);
  const command = ownCommand(configDir);
  const handoffs = new HandoffJobs();
  /** The folders that this run has saved a handoff in. The user may have chosen one where no session has run. */
  const savedIn = new Set<string>();
  const noted = <T extends HandoffLocation>(place: T): T => {
    if (place.fileName) savedIn.add(place.project);
    return place;
  };

  const sessionOf = (id: string): Promise<SessionSummary> =>
    shared.useSettled(async (engine) => {
      if (!engine.summaryOf(id)) await engine.refresh();
      const session = engine.summaryOf(id);
      if (session) return session;
      throw new Refusal(404, `This session is not in the helper's folder, ${configDir}. Start it with --config-dir.`);
    });
  const known = <T extends HandoffLocation>(place: T): Promise<T> =>
    shared.useSettled((engine) => {
      if (savedIn.has(place.project) || projectsOf(engine).has(place.project)) return place;
      throw new Refusal(403, "No session has run in that folder.");
    });

  return {
    hello: () => ({ version, configDir, command, claude: claudeOf(configDir), secret }),
    refresh: ({ thorough }) => shared.use((engine) => engine.refresh(thorough).then(() => null)),
    report: () => shared.use((engine) => engine.folders.get(HELPER_FOLDER)!.feed!.report()),
    async stat({ path }) {
      const file = await openSessionFile(source, path);
      return file && { size: file.size, modifiedAt: file.modifiedAt };
    },
    read: (range) => readSessionFile(source, range),
    search: ({ query, jobs }) => searching.call((search) => search(query, jobs)),
    contents: (job) => tallying.call((read) => read(job)),
    editConfig({ set, remove }) {
      editConfigFile(configDir, { ...set, ...Object.fromEntries(remove.map((key) => [key, undefined])) });
      return null;
    },
    sessions: () => sessionsIn(source),
    forget: (record) => forget(configDir, shared, record).then(() => null),
    forgetProject: (input) => forgetProject(configDir, shared, input).then(() => null),
    forgetEverything: ({ age }) => forgetEverything(configDir, shared, age).then(() => null),

    gitStatus: async ({ session }) => gitStatusOf(await sessionOf(session)),
    writeHandoff: ({ session, ...order }) =>
      handoffs
        .run(session, async (signal) =>
          writeHandoff(configDir, await sessionOf(session), order, AbortSignal.any([signal, stopping])),
        )
        .then(noted),
    handoffJob: ({ session }) => handoffs.of(session),
    cancelHandoff({ session }) {
      handoffs.cancel(session);
      return null;
    },
    saveHandoff: async ({ session, text, project }) =>
      noted(await saveHandoff(project ?? (await sessionOf(session)), text)),
    listHandoffs: () => shared.useSettled((engine) => listHandoffs([...projectsOf(engine), ...savedIn])),
    readHandoff: async (place) => readHandoff(await known(place)),
    editHandoff: async (file) => editHandoff(await known(file)),

    async startWarm({ session, duration }) {
      const facts = await sessionOf(session);
      await startWarm(configDir, session, planWarm(configDir, facts, duration).until);
      return null;
    },
    stopWarm({ session }) {
      stopWarm(configDir, session);
      return null;
    },
  };
}
