import { sum } from "d3-array";
import { type Bytes, MIB, type Milliseconds, SECOND } from "../basics/units.ts";
import { scanFile, type ScanJob, type ScanResult, type ScanRunner } from "./scan-file.ts";
import { type StartWorker, WorkerBridge } from "./worker-bridge.ts";

const STOPPED = "The reader stopped unexpectedly.";
const IDLE_LIFE: Milliseconds = 10 * SECOND;
/** Files are scanned in runs, since each message to a thread and each stream in a browser has a fixed cost. */
const RUN_FILES = 20;
const RUN_BYTES: Bytes = 32 * MIB;
/** While one run waits for its bytes or its answer, another is scanned. */
const USUAL_RUNS = { thread: 2, here: 2 };
/** A reader takes this many more runs for a single file and for an append, so the meter never waits behind a sweep. */
const [MORE_FOR_SINGLES, MORE_FOR_APPENDS] = [1, 2];

/** Scans files one after the other. Each is given as its snapshot's `portable`. */
export type ScanRun = (portables: never[], jobs: ScanJob[]) => Promise<ScanResult[]>;

export interface PoolOptions {
  /** The most threads to start. */
  threads: number;
  /** Scans in the calling thread, which spares a thread's start and memory. */
  here?: ScanRun;
  start: StartWorker<ScanRun>;
  /** How many of a sweep's runs each reader is given at a time. */
  mostRuns?: typeof USUAL_RUNS;
}

interface Task {
  portable: never;
  size: Bytes;
  job: ScanJob;
  resolve(result: ScanResult): void;
  reject(error: unknown): void;
}

interface Reader {
  /** Absent for the calling thread. */
  thread?: WorkerBridge<ScanRun>;
  runs: number;
  mostRuns: number;
}

/** The least busy reader goes first. On a tie: a running thread, then the calling thread, then a thread to be started. */
const rankOf = ({ thread, runs }: Reader): number => 3 * runs + (thread ? (thread.isRunning ? 0 : 2) : 1);

function takeRun(queue: Task[]): Task[] {
  let [count, bytes] = [1, queue[0]!.size];
  while (count < Math.min(RUN_FILES, queue.length) && (bytes += queue[count]!.size) <= RUN_BYTES) count += 1;
  return queue.splice(0, count);
}

/** Starts threads as work needs them, and ends them when it stops. A thread that dies fails its scans, which are retried. */
export function threadPool({ threads, here, start, mostRuns = USUAL_RUNS }: PoolOptions): ScanRunner & { end(): void } {
  // If the calling thread can scan, a crashed thread is not replaced: its script may be what failed to load.
  const options = { start, message: STOPPED, stopWhenIdleFor: IDLE_LIFE, restartsAMinute: here ? 0 : Infinity };
  const readers: Reader[] = Array.from({ length: threads }, () => ({
    thread: new WorkerBridge(options),
    runs: 0,
    mostRuns: mostRuns.thread,
  }));
  if (here) readers.push({ runs: 0, mostRuns: mostRuns.here });
  const [appends, singles, swept]: [Task[], Task[], Task[]] = [[], [], []];
  let hasEnded = false;

  const readerWithRoom = (more: number): Reader | undefined =>
    readers
      .filter((reader) => reader.runs < reader.mostRuns + more && !reader.thread?.hasGivenUp)
      .toSorted((a, b) => rankOf(a) - rankOf(b))[0];
  const give = async (reader: Reader, run: Task[]): Promise<void> => {
    const scanWith = (scan: ScanRun): Promise<ScanResult[]> =>
      scan(
        run.map(({ portable }) => portable),
        run.map(({ job }) => job),
      );
    reader.runs += 1;
    try {
      const results = await (reader.thread?.call(scanWith) ?? scanWith(here!));
      run.forEach((task, place) => task.resolve(results[place]!));
    } catch (error) {
      for (const task of run) task.reject(error);
    }
    reader.runs -= 1;
    handOut();
  };
  const handOut = (): void => {
    let reader: Reader | undefined;
    while (appends.length > 0 && (reader = readerWithRoom(MORE_FOR_APPENDS))) void give(reader, appends.splice(0, 1));
    while (singles.length > 0 && (reader = readerWithRoom(MORE_FOR_SINGLES))) void give(reader, singles.splice(0, 1));
    while (swept.length > 0 && (reader = readerWithRoom(0))) void give(reader, takeRun(swept));
  };

  return {
    width: sum(readers, (reader) => reader.mostRuns) * RUN_FILES,
    scan(file, job, isSwept) {
      if (file.portable === undefined) return scanFile(file, job);
      return new Promise((resolve, reject) => {
        const task = { portable: file.portable as never, size: file.size, job, resolve, reject };
        if (hasEnded) return reject(new Error(STOPPED));
        // A large file queues with the sweep, so that it can't delay the small files that the meter needs.
        const queue = job.cursor ? appends : isSwept || file.size > RUN_BYTES ? swept : singles;
        // A moment later, so that files asked for together form a run.
        if (queue.push(task) === 1) void Promise.resolve().then(handOut);
      });
    },
    end() {
      hasEnded = true;
      for (const task of [appends, singles, swept].flatMap((queue) => queue.splice(0))) task.reject(new Error(STOPPED));
      for (const { thread } of readers) thread?.stop();
    },
  };
}
