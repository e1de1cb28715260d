// The bill by content, which reads every session whole the first time. Usage: tsx bench/content.ts [SHAPE | CONFIG_DIR]
import { setTimeout as sleep } from "node:timers/promises";
import { App } from "../e2e/support/app.ts";
import { pageMemory } from "./support/browser.ts";
import { folderFor, machineReading } from "./support/given-folder.ts";
import { formatMegabytes, medianMs, printFigure, printHeading, runLoadline, timed } from "./support/measure.ts";

const PATIENCE = 600_000;

async function timeReport(read) {
  using machine = machineReading(read);
  const report = (...args) => runLoadline(machine, "report", ...args);
  report();
  printFigure("report --by content, the first time", (await timed(() => report("--by", "content"))).ms);
  printFigure("and after that", await medianMs(() => report("--by", "content"), { runs: 3, warmUps: 0 }));
}

/** The page stops saying how much it has read at 98%. */
const isRead = () =>
  document.querySelector('[aria-label="The bill by content"]') && !document.body.textContent.includes("Contents read");

async function timePage(title, app) {
  await app.upToDate(PATIENCE);
  // Indexing leaves garbage and workers behind for a while.
  await sleep(12_000);
  const before = await pageMemory(app, "VmRSS");
  let peak = before;
  const sampling = setInterval(async () => (peak = Math.max(peak, await pageMemory(app, "VmRSS"))), 50);
  const { ms } = await timed(async () => {
    await app.goTo("#/history?range=all");
    await app.page.waitForFunction(isRead, null, { polling: 50, timeout: PATIENCE });
  }).finally(() => clearInterval(sampling));
  printFigure(title, ms, `peak memory +${formatMegabytes(peak - before)}`);
}

using folder = folderFor(process.argv[2] ?? "usual");
printHeading(`The bill by content, on ${folder.title}`);
await timeReport(folder);
{
  await using granted = await App.open();
  await granted.drop(folder.root);
  await timePage("History, the first time", granted);
}
using serving = machineReading(folder);
await using served = await App.open({ url: (await serving.serve()).link });
await served.readThroughHelper();
await timePage("The same through the helper", served);
