// Opening the page and leaving it open: first screen, index, huge files, the main thread and a flood of appends.
// Usage: tsx bench/page.ts [WORD]. WORD picks parts by name, and `opening CONFIG_DIR` opens that folder.
import { appendFileSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { max, median, range, sum } from "d3-array";
import { App } from "../e2e/support/app.ts";
import { Machine } from "../test/support/machine.ts";
import { Transcript } from "../test/support/transcript.ts";
import {
  bareReopening,
  clock,
  mainThreadTasks,
  meterShownAt,
  pageMemory,
  stampMeter,
  workerHeap,
} from "./support/browser.ts";
import { SHAPES, writeFolder } from "./support/folders.ts";
import { formatMegabytes, formatMs, printFigure, printHeading } from "./support/measure.ts";

const PATIENCE = 300_000;

async function openApp(options) {
  const app = await App.open(options);
  await app.button("Choose folder").waitFor();
  await stampMeter(app);
  return app;
}

const peakOver = async (app, before) => `peak memory +${formatMegabytes((await pageMemory(app)) - before)}`;

async function firstScreen() {
  using folder = writeFolder("small");
  await using app = await openApp({ serviceWorkers: "block" });
  const scripts = new Set();
  app.server.on("request", ({ url }) => url.endsWith(".js") && scripts.add(url));
  const size = () =>
    `${(sum(scripts, (url) => gzipSync(readFileSync(join("dist", url))).length) / 1000).toFixed(0)} KB`;
  await app.cdp.send("Network.clearBrowserCache");
  await app.page.reload({ waitUntil: "networkidle" });
  printHeading("Script loaded, gzipped, workers included");
  printFigure("welcome screen", size());
  await app.grant(folder.root);
  await sleep(1000);
  printFigure("and on to the Now screen", size());
}

async function timeOpening(title, folder) {
  await using app = await openApp();
  printHeading(`Opening ${title}`);
  await app.install();
  await app.page.evaluate(() => navigator.serviceWorker.ready);
  const [before, droppedAt] = [await pageMemory(app), clock()];
  await app.drop(folder.root);
  await app.upToDate(PATIENCE);
  printFigure("first index", clock() - droppedAt, await peakOver(app, before));
  const [ours, bare] = [[], []];
  while (ours.length < 5) {
    await app.restart();
    await app.upToDate(PATIENCE);
    ours.push(await app.page.evaluate(() => performance.now()));
    bare.push(await bareReopening(app));
  }
  printFigure("next open, up to date", median(ours));
  printFigure("an empty page that opens and only lists", median(bare));
}

async function opening() {
  const [, , , root] = process.argv;
  if (root) return timeOpening(root, { root: resolve(root) });
  for (const shape of Object.keys(SHAPES)) {
    using folder = writeFolder(shape);
    await timeOpening(`${shape}: ${formatMegabytes(folder.bytes)} in ${folder.files} files`, folder);
  }
}

async function oneHugeSession() {
  for (const megabytes of [90, 1000]) {
    using folder = writeFolder({ megabytes });
    await using app = await openApp();
    printHeading(`One session of ${formatMegabytes(folder.bytes)}`);
    const [before, droppedAt] = [await pageMemory(app), clock()];
    await app.drop(folder.root);
    printFigure("the meter", (await meterShownAt(app, folder.sessions[0].context)) - droppedAt);
    await app.upToDate(PATIENCE);
    printFigure("read through", clock() - droppedAt, await peakOver(app, before));
  }
}

/** Reading a session that is not on screen shows what the reading costs, apart from the drawing. */
async function mainThread() {
  printHeading("The main thread's longest task, in the median of five runs");
  const cases = [
    ["reading 90 MB, with another session on screen", 90, false],
    ["reading 90 MB, and drawing its screen and chart", 90, true],
    ["reading 1 MB, and drawing its screen and chart", 1, true],
  ];
  using earlier = writeFolder({ requests: 20 }, { seed: "earlier", now: Date.now() - 86_400_000 * 30 });
  for (const [name, megabytes, isShown] of cases) {
    using folder = writeFolder({ megabytes });
    const longest = [];
    while (longest.length < 5) {
      await using app = await openApp();
      await app.grant(earlier.root);
      if (!isShown) await app.goTo(`#/session/${earlier.sessions[0].id}`);
      await sleep(2500);
      const tasks = await mainThreadTasks(app, () => app.drop(folder.root).then(() => sleep(2000)));
      await app.upToDate(1000);
      longest.push([max(tasks, ({ ms }) => ms), max(tasks, ({ processorMs }) => processorMs)]);
    }
    const processor = formatMs(median(longest, ([, processorMs]) => processorMs));
    printFigure(
      name,
      median(longest, ([ms]) => ms),
      `${processor} of processor time`,
    );
  }
}

async function flood() {
  using machine = new Machine();
  const [writers, appends] = [20, 100_000];
  const sessions = range(writers).map((id) =>
    new Transcript({ id: `writer-${id}`, at: Date.now() - 3_600_000 + id * 1000 }).prompt("Go").reply("Done"),
  );
  const append = (session, input) => {
    session.lines = [];
    session.wait(-900).reply("Working on it. ".repeat(30), { input, output: 40 });
    appendFileSync(machine.pathOf(session.path), session.text);
  };
  await using app = await openApp();
  printHeading(`${writers} sessions writing at once, ${appends} appends, 200 a second between bursts`);
  await app.read(machine, ...sessions);
  const watched = sessions.at(-1);
  let tokens = 10_000;
  const writeRound = () => sessions.slice(0, -1).forEach((session) => append(session, (tokens += 1)));
  const latency = async () => {
    const delays = [];
    const others = setInterval(writeRound, 100);
    for (let sample = 0; sample < 25; sample += 1) {
      await sleep(60 + Math.random() * 100);
      const [writtenAt, wanted] = [clock(), (tokens += 1)];
      append(watched, wanted);
      delays.push((await meterShownAt(app, wanted)) - writtenAt);
    }
    clearInterval(others);
    await app.upToDate();
    return median(delays);
  };
  const report = async (when) => {
    const [delay, inUse] = [await latency(), await pageMemory(app, "VmRSS")];
    await app.page.requestGC();
    const { usedSize, backingStorageSize } = await app.cdp.send("Runtime.getHeapUsage");
    const kept = usedSize + backingStorageSize + (await workerHeap(app, "engine"));
    printFigure(
      `append to meter, ${when}`,
      delay,
      `memory ${formatMegabytes(inUse)}, live heap ${formatMegabytes(kept)}`,
    );
  };
  await report("at first");
  for (const when of ["after half", "after all"]) {
    for (let round = 0; round < appends / 2 / writers; round += 1) {
      writeRound();
      append(watched, (tokens += 1));
      await sleep(5);
    }
    await meterShownAt(app, tokens);
    await report(when);
  }
}

for (const part of [firstScreen, opening, oneHugeSession, mainThread, flood])
  if (part.name.includes(process.argv[2] ?? "")) await part();
