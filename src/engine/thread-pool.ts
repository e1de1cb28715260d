import { type Milliseconds, SECOND, type Timer } from "../model/units.ts";
import { scanFile, type ScanJob, type ScanResult, type ScanRunner } from "./scan-file.ts";

const IDLE_LIFE: Milliseconds = 10 * SECOND;

export interface ScanThread {
  scan(portable: unknown, job: ScanJob): Promise<ScanResult>;
  end(): void;
}

interface Member {
  thread: ScanThread;
  jobs: Set<(error: Error) => void>;
}

/** Starts threads as work needs them, and ends them when it stops. A thread that dies fails its scans, which are retried. */
export function threadPool(
  size: number,
  jobsPerThread: number,
  start: (onDeath: () => void) => ScanThread,
): ScanRunner & { end(): void } {
  const members = new Set<Member>();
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
    if (first && (first.jobs.size === 0 || members.size === size)) return first;
    const member: Member = { thread: start(() => dismiss(member)), jobs: new Set() };
    members.add(member);
    return member;
  };
  return {
    width: size * jobsPerThread,
    end,
    scan(file, job) {
      if (file.portable === undefined) return scanFile(file, job);
      clearTimeout(idle);
      const { thread, jobs } = leastBusy();
      return new Promise((resolve, reject) => {
        jobs.add(reject);
        void thread
          .scan(file.portable, job)
          .then(resolve, reject)
          .finally(() => {
            jobs.delete(reject);
            clearTimeout(idle);
            if (members.size > 0 && [...members].every((member) => member.jobs.size === 0))
              idle = setTimeout(end, IDLE_LIFE);
          });
      });
    },
  };
}
