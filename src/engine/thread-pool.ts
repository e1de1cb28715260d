import { type Milliseconds, SECOND, type Timer } from "../model/units.ts";
import { scanFile, type ScanJob, type ScanResult, type ScanRunner } from "./scan-file.ts";

const IDLE_LIFE: Milliseconds = 10 * SECOND;

export interface ScanThread {
  scan(portable: unknown, job: ScanJob): Promise<ScanResult>;
  end(): void;
}

export interface PoolOptions {
  /** At most. With none, every read is done here. */
  threads: number;
  readsPerThread: number;
  /** How many reads the calling thread takes itself. That spares a thread's start and memory. */
  readsHere: number;
  start(onDeath: () => void): ScanThread;
}

interface Member {
  thread: ScanThread;
  jobs: Set<(error: Error) => void>;
}

/** Starts threads as work needs them, and ends them when it stops. A thread that dies fails its scans, which are retried. */
export function threadPool({ threads, readsPerThread, readsHere, start }: PoolOptions): ScanRunner & { end(): void } {
  const members = new Set<Member>();
  let readingHere = 0;
  let idle: Timer;
  const dismiss = (member: Member): void => {
    members.delete(member);
    member.thread.end();
    for (const fail of member.jobs) fail(new Error("The reader stopped unexpectedly."));
  };
  const end = (): void => {
    clearTimeout(idle);
    members.forEach(dismiss);
  };
  const leastBusy = (): Member => {
    const [first] = [...members].toSorted((a, b) => a.jobs.size - b.jobs.size);
    if (first && (first.jobs.size === 0 || members.size === threads)) return first;
    const member: Member = { thread: start(() => dismiss(member)), jobs: new Set() };
    members.add(member);
    return member;
  };
  const scanElsewhere = (portable: unknown, job: ScanJob): Promise<ScanResult> => {
    clearTimeout(idle);
    const { thread, jobs } = leastBusy();
    return new Promise((resolve, reject) => {
      jobs.add(reject);
      const done = (): void => {
        jobs.delete(reject);
        clearTimeout(idle);
        if (members.size > 0 && [...members].every((member) => member.jobs.size === 0))
          idle = setTimeout(end, IDLE_LIFE);
      };
      thread.scan(portable, job).finally(done).then(resolve, reject);
    });
  };
  return {
    width: threads * readsPerThread + readsHere,
    end,
    scan(file, job) {
      // A running thread is kept supplied first, since it would otherwise wait while this one reads.
      const isWanted = readingHere >= readsHere || [...members].some(({ jobs }) => jobs.size < readsPerThread);
      if (file.portable !== undefined && threads > 0 && isWanted) return scanElsewhere(file.portable, job);
      readingHere += 1;
      return scanFile(file, job).finally(() => (readingHere -= 1));
    },
  };
}
