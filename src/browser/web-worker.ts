// Starting a worker, and what the small ones answer. The engine's answers are in `engine-api.ts`.
import { type Remote, wrap } from "comlink";
import type { SessionFiles } from "../basics/folder.ts";
import type { PriceOverrides } from "../basics/pricing.ts";
import type { SessionFacts } from "../basics/session.ts";
import type { EpochMs } from "../basics/units.ts";
import type { StartWorker } from "../engine/worker-bridge.ts";
import type { Digest, DigestOptions } from "../handoff/digest-types.ts";
import type { Findings, SearchJob } from "../basics/search.ts";
import type { SessionQuestions } from "../session/questions.ts";
import type { SourceRef } from "./open-source.ts";

/** Resolves to true at `at`, or to false if a later call replaces this alarm. */
export type Alarm = (at: EpochMs) => Promise<boolean>;

export type DigestApi = (
  source: SourceRef,
  files: SessionFiles,
  facts: SessionFacts,
  options: DigestOptions,
) => Promise<Digest>;

export type SearchApi = (folder: string, source: SourceRef, query: string, jobs: SearchJob[]) => Promise<Findings[]>;

export interface SessionApi {
  /** `engine` leads straight to the engine's worker, so that a session's calls never cross the main thread. */
  open(id: string, source: SourceRef | null, engine: MessagePort): void;
  /** `prices` comes with the first question after the session or a price has changed. */
  ask(name: keyof SessionQuestions, argument: unknown, prices: PriceOverrides | null): unknown;
}

/** For a `WorkerBridge`. Vite bundles a worker only where it sees `new Worker(new URL(…))`, so the caller writes that. */
export function webWorker<Api>(create: () => Worker): StartWorker<Remote<Api>> {
  return (onCrash) => {
    const worker = create();
    worker.addEventListener("error", (event) => {
      // Without `preventDefault`, the error would count as a crash of whoever started the worker too.
      event.preventDefault();
      onCrash();
    });
    return { api: wrap<Api>(worker), end: () => worker.terminate() };
  };
}
