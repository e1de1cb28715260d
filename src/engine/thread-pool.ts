import { type Bytes, MIB, type Milliseconds, SECOND, type Timer } from "../model/units.ts";
import { scanFile, type ScanJob, type ScanResult, type ScanRunner } from "./scan-file.ts";

const IDLE_LIFE: Milliseconds = 10 * SECOND;
/** Files are scanned in runs, since each message to a thread and each stream in a browser has a fixed cost. */
const RUN_FILES = 32;
const RUN_BYTES: Bytes = 16 * MIB;
/** While one run waits for its bytes or its answer, another is scanned. */
const RUNS_PER_READER = 2;
/** Room that only an append may take, so that the meter never waits for a long read. */
const RUNS_FOR_APPENDS = 2;

/** Scans files one after the other. Each is given as its snapshot's `portable`. */
export type ScanRun = (portables: never[], jobs: ScanJob[]) => Promise<ScanResult[]>;

export interface PoolOptions {
  /** At most. */
  threads: number;
  /** Scans in the calling thread, which spares a thread's start and memory. */
  here?: ScanRun;
  start(onDeath: () => void): { scan: ScanRun; end(): void };
}

interface Task {
  portable: never;
  size: Bytes;
  job: ScanJob;
  resolve(result: ScanResult): void;
  reject(error: unknown): void;
}

interface Reader {
  scan: ScanRun;
  end?(): void;
  runs: Set<Task[]>;
}

function takeRun(queue: Task[]): Task[] {
  let [count, bytes] = [1, queue[0]!.size];
  while (count < Math.min(RUN_FILES, queue.length) && (bytes += queue[count]!.size) <= RUN_BYTES) count += 1;
  return queue.splice(0, count);
}

function fail(tasks: Task[], error: unknown = new Error("The reader stopped unexpectedly.")): void {
  for (const task of tasks) task.reject(error);
}

/** Starts threads as work needs them, and ends them when it stops. A thread that dies fails its scans, which are retried. */
export function threadPool({ threads, here, start }: PoolOptions): ScanRunner & { end(): void } {
  const own: Reader[] = here ? [{ scan: here, runs: new Set() }] : [];
  const started = new Set<Reader>();
  const [appends, wholeFiles]: [Task[], Task[]] = [[], []];
  let idle: Timer;

  const dismiss = (thread: Reader): void => {
    started.delete(thread);
    thread.end?.();
    fail([...thread.runs].flat());
  };
  const startThread = (): Reader => {
    const onDeath = (): void => {
      dismiss(thread);
      handOut();
    };
    const thread: Reader = { ...start(onDeath), runs: new Set() };
    started.add(thread);
    return thread;
  };
  /** Threads come first among equals, since they would otherwise wait while this one scans. */
  const readerWithRoom = (room: number): Reader | undefined => {
    const [leastBusy] = [...started, ...own].toSorted((a, b) => a.runs.size - b.runs.size);
    if (leastBusy?.runs.size !== 0 && started.size < threads) return startThread();
    return leastBusy!.runs.size < room ? leastBusy : undefined;
  };
  const give = async (reader: Reader, run: Task[]): Promise<void> => {
    reader.runs.add(run);
    try {
      const results = await reader.scan(
        run.map(({ portable }) => portable),
        run.map(({ job }) => job),
      );
      run.forEach((task, place) => task.resolve(results[place]!));
    } catch (error) {
      fail(run, error);
    }
    reader.runs.delete(run);
    handOut();
  };
  const handOut = (): void => {
    clearTimeout(idle);
    let reader: Reader | undefined;
    while (appends.length > 0 && (reader = readerWithRoom(RUNS_PER_READER + RUNS_FOR_APPENDS)))
      void give(reader, appends.splice(0, 1));
    while (wholeFiles.length > 0 && (reader = readerWithRoom(RUNS_PER_READER))) void give(reader, takeRun(wholeFiles));
    if (started.size > 0 && [...started].every(({ runs }) => runs.size === 0))
      idle = setTimeout(() => started.forEach(dismiss), IDLE_LIFE);
  };

  return {
    width: (threads + own.length) * RUNS_PER_READER * RUN_FILES,
    scan(file, job) {
      if (file.portable === undefined) return scanFile(file, job);
      return new Promise((resolve, reject) => {
        const task = { portable: file.portable as never, size: file.size, job, resolve, reject };
        // A moment later, so that files asked for together form a run.
        if ((job.cursor ? appends : wholeFiles).push(task) === 1) void Promise.resolve().then(handOut);
      });
    },
    end() {
      clearTimeout(idle);
      fail([...appends.splice(0), ...wholeFiles.splice(0)]);
      started.forEach(dismiss);
    },
  };
}
