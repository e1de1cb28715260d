// What a running browser uses, and when its page changes. Memory is read from /proc, so it needs Linux.
import { on } from "node:events";
import { readFileSync } from "node:fs";

export const clock = () => performance.timeOrigin + performance.now();

async function processesOf(app) {
  app.browserCdp ??= await app.context.browser().newBrowserCDPSession();
  return (await app.browserCdp.send("SystemInfo.getProcessInfo")).processInfo;
}

/** In bytes, of the largest page process, workers included. `field` is VmHWM for the peak, or VmRSS for now. */
export async function pageMemory(app, field = "VmHWM") {
  const sizeOf = ({ id }) =>
    1024 * new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${id}/status`, "utf8"))[1];
  return Math.max(...(await processesOf(app)).filter(({ type }) => type === "renderer").map(sizeOf));
}

/** A worker's heap in bytes after a collection, or 0 if it has ended. */
export async function workerHeap(app, name) {
  const { targetInfos } = await app.cdp.send("Target.getTargets");
  const { targetId } = targetInfos.find(({ url }) => url.includes(`${name}.worker`)) ?? {};
  if (!targetId) return 0;
  const { sessionId } = await app.cdp.send("Target.attachToTarget", { targetId });
  const send = async (method) => {
    const messages = on(app.cdp, "Target.receivedMessageFromTarget");
    await app.cdp.send("Target.sendMessageToTarget", { sessionId, message: JSON.stringify({ id: 1, method }) });
    for await (const [{ message }] of messages) if (JSON.parse(message).id) return JSON.parse(message).result;
  };
  await send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await send("Runtime.getHeapUsage");
  await app.cdp.send("Target.detachFromTarget", { sessionId });
  return usedSize + backingStorageSize;
}

/** Makes the page note when its meter shows each value. */
export const stampMeter = (app) =>
  app.page.evaluate(`{
    window.stamps = new Map();
    new MutationObserver(() => {
      const tokens = Number(document.querySelector('[role=meter][aria-label="Context"]')?.getAttribute("aria-valuenow"));
      if (!stamps.has(tokens)) stamps.set(tokens, performance.timeOrigin + performance.now());
    }).observe(document, { subtree: true, childList: true, attributes: true });
  }`);

export async function meterShownAt(app, tokens) {
  return (
    await app.page.waitForFunction((wanted) => window.stamps.get(wanted), tokens, { polling: 20, timeout: 120_000 })
  ).jsonValue();
}

/** The main thread's tasks during `job`. With few cores, much of a task's length is waiting for one. */
export async function mainThreadTasks(app, job) {
  const browser = app.context.browser();
  await browser.startTracing(app.page, { categories: ["devtools.timeline", "disabled-by-default-devtools.timeline"] });
  await job();
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const mains = traceEvents.filter(({ name, args }) => name === "thread_name" && args.name === "CrRendererMain");
  const events = traceEvents.filter(({ pid, tid }) => mains.some((main) => main.pid === pid && main.tid === tid));
  return events
    .filter(({ name, dur }) => name === "RunTask" && dur)
    .map(({ dur, tdur = 0 }) => ({ ms: dur / 1000, processorMs: tdur / 1000 }));
}

/** An expression for the page: every file of the granted folder. */
const GRANTED_FILES = `(async () => {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await done(indexedDB.open("loadline-folders"));
  const [store] = database.objectStoreNames;
  const [{ source }] = await done(database.transaction(store).objectStore(store).getAll());
  const list = async (folder) =>
    (await Promise.all((await Array.fromAsync(folder.values())).map((entry) => entry.getFile?.() ?? list(entry)))).flat();
  return list(source.handle);
})()`;

/** Restarts the browser on a page of the app's origin that has no script, and does nothing there but list the granted folder. */
export async function bareReopening(app) {
  const { url } = app;
  app.url = `${url}service-worker.js`;
  await app.restart();
  app.url = url;
  return app.page.evaluate(`${GRANTED_FILES}.then(() => performance.now())`);
}

/** The time that such a page takes to list the folder, and to read every byte in two workers and do nothing with it. */
export async function bareRead(app) {
  const page = await app.context.newPage();
  await page.goto(`${app.url}service-worker.js`);
  const ms = await page.evaluate(`(async () => {
    const start = performance.now();
    const files = await ${GRANTED_FILES};
    const drain = async (some) => { while (some.length > 0) await some.pop().stream().pipeTo(new WritableStream()); };
    const script = new Blob(["onmessage = ({ data }) => Promise.all(Array(4).fill(data).map(" + drain + ")).then(() => postMessage(0))"]);
    await Promise.all([0, 1].map((half) => new Promise((onmessage) =>
      Object.assign(new Worker(URL.createObjectURL(script)), { onmessage }).postMessage(files.filter((_, at) => at % 2 === half)))));
    return performance.now() - start;
  })()`);
  await page.close();
  return ms;
}

/** Of all the browser's processes so far. `cdp` is a session with the browser itself. */
export const cpuSecondsOf = async (cdp) =>
  (await cdp.send("SystemInfo.getProcessInfo")).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
