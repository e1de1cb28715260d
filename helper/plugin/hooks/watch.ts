// What goes on behind the session: measurements, and keep-warm. None of it is waited for, and no failure is shown.
import { type Milliseconds, SECOND } from "../../../src/basics/units.ts";
import { WARM_ENDINGS } from "../../../src/meter/cache/keep-warm.ts";
import { readPluginUsage } from "../../../src/transcript/client/payloads.ts";
import { isFileSafeId, warmNotePath, warmOrderPath } from "../../../src/transcript/notes/helper-files.ts";
import type { Client } from "./client.ts";
import { helperPath, readAhead, readJson } from "./files.ts";
import { known, memoryOf } from "./memory.ts";
import { runJob } from "./run-job.ts";

export const TICK: Milliseconds = 2 * SECOND;
/** Under the 45 seconds in which a ping is due, and the minute after which the page doubts a note. */
const RECHECK: Milliseconds = 20 * SECOND;

let measuredUsage = "";
let warming = { orderedAt: 0, checkedAt: 0, isChecking: false };

export async function measure($: Client, { mayAdvise = false } = {}): Promise<void> {
  const memory = memoryOf(await $.session.id());
  memory.checkedAt = Date.now();
  await memory
    .inTurn(async () => {
      if ((await $.session.id()) !== memory.session) return;
      measuredUsage = JSON.stringify(await $.session.usage());
      const isWatched = (await $.session.surfaces()).length > 0;
      const { last, advice, settings } = await runJob($, "measure", {
        sentNote: memory.sentNote,
        mayAdvise: mayAdvise && isWatched,
      });
      [memory.last, known.settings] = [last, settings];
      if (advice) $.ui.log(advice);
      await readAhead($, memory);
    })
    .catch(() => {});
}

/** `loadline warm` and the page leave an order, since nothing else reaches a running client. */
async function followWarmOrder($: Client): Promise<void> {
  const session = await $.session.id();
  const order = helperPath($.plugin.root, warmOrderPath(session));
  if (!isFileSafeId(session) || !(await $.fs.exists(order))) return;
  const orderedAt = (await $.fs.stat(order)).mtimeMs;
  const isDue = orderedAt !== warming.orderedAt || Date.now() - warming.checkedAt >= RECHECK;
  if (warming.isChecking || !isDue) return;
  warming = { orderedAt, checkedAt: Date.now(), isChecking: true };
  await runJob($, "warm", {}).finally(() => (warming.isChecking = false));
}

/** Done without a job's process, since a client that is exiting may not wait for one. */
export async function endWarmRun($: Client, session: string): Promise<void> {
  const [order, note] = [warmOrderPath(session), warmNotePath(session)].map((path) => helperPath($.plugin.root, path));
  const [ordered, run] = await Promise.all([readJson($, order!), readJson($, note!)]);
  if (!run || run.until !== ordered?.until) return;
  await $.fs.remove(order!);
  await $.fs.write(note!, JSON.stringify({ ...run, ended: WARM_ENDINGS.closed }));
}

/** A turn can run for hours, and no event marks the cache's expiry. */
export async function tick($: Client): Promise<void> {
  const [session, usage] = await Promise.all([$.session.id(), $.session.usage()]);
  const memory = memoryOf(session);
  memory.figures = readPluginUsage(usage);
  if (Date.now() - memory.checkedAt >= RECHECK) {
    memory.checkedAt = Date.now();
    await (JSON.stringify(usage) === measuredUsage ? readAhead($, memory) : measure($));
  }
  await followWarmOrder($);
}
