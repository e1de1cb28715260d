import { type Bytes, MIB, type Milliseconds, SECOND, type Timer } from "../model/units.ts";
import { scanFile, type ScanJob, type ScanResult, type ScanRunner } from "./scan-file.ts";

const IDLE_LIFE: Milliseconds = 10 * SECOND;
/** Files are scanned in runs, since each message to a thread and each stream in a browser has a fixed cost. */
const RUN_FILES = 32;
const RUN_BYTES: Bytes = 16 * MIB;
/** While one run waits for its bytes or its answer, another is scanned. */
const RUNS_PER_READER = 2;
/** Room that a sweep may not take, so that the meter never waits for it. Only an append may take the last of it. */
const ROOM_FOR_SINGLES = RUNS_PER_READER + 1;
const ROOM_FOR_APPENDS = RUNS_PER_READER + 2;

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

const neverAnswers: ScanRun = () => new Promise(() => undefined);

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
  const [appends, singles, swept]: [Task[], Task[], Task[]] = [[], [], []];
  let mostThreads = threads;
  let hasEnded = false;
  let idle: Timer;

  const dismiss = (thread: Reader): void => {
    started.delete(thread);
    thread.end?.();
    fail([...thread.runs].flat());
  };
  const startThread = (): Reader => {
    const onDeath = (): void => {
      // The next may well die too, as when its script can't be loaded, and this thread can do without it.
      if (here && started.has(thread)) mostThreads -= 1;
      dismiss(thread);
      handOut();
    };
    const thread: Reader = { scan: neverAnswers, runs: new Set() };
    started.add(thread);
    try {
      Object.assign(thread, start(onDeath));
    } catch {
      // Once it has its run, which must fail with it.
      void Promise.resolve().then(onDeath);
    }
    return thread;
  };
  /** Threads come first among equals, since they would otherwise wait while this one scans. */
  const readerWithRoom = (room: number): Reader | undefined => {
    const [leastBusy] = [...started, ...own].toSorted((a, b) => a.runs.size - b.runs.size);
    if (leastBusy?.runs.size !== 0 && started.size < mostThreads) return startThread();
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
    while (appends.length > 0 && (reader = readerWithRoom(ROOM_FOR_APPENDS))) void give(reader, appends.splice(0, 1));
    while (singles.length > 0 && (reader = readerWithRoom(ROOM_FOR_SINGLES))) void give(reader, singles.splice(0, 1));
    while (swept.length > 0 && (reader = readerWithRoom(RUNS_PER_READER))) void give(reader, takeRun(swept));
    if (started.size > 0 && [...started].every(({ runs }) => runs.size === 0))
      idle = setTimeout(() => started.forEach(dismiss), IDLE_LIFE);
  };

  return {
    width: (threads + own.length) * RUNS_PER_READER * RUN_FILES,
    scan(file, job, isSwept) {
      if (file.portable === undefined) return scanFile(file, job);
      return new Promise((resolve, reject) => {
        const task = { portable: file.portable as never, size: file.size, job, resolve, reject };
        if (hasEnded) return fail([task]);
        // A file that fills a run is scanned alone anyway, and must not hold the room of short ones.
        const queue = job.cursor ? appends : isSwept || file.size > RUN_BYTES ? swept : singles;
        // A moment later, so that files asked for together form a run.
        if (queue.push(task) === 1) void Promise.resolve().then(handOut);
      });
    },
    end() {
      hasEnded = true;
      clearTimeout(idle);
      fail([appends, singles, swept].flatMap((queue) => queue.splice(0)));
      started.forEach(dismiss);
    },
  };
}
