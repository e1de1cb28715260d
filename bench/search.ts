// Search across sessions, beside a page that only reads the same files. Usage: npx tsx bench/search.ts [SHAPE | CONFIG_DIR] [WORD]
// WORD is one that the folder holds here and there.
import { median } from "d3-array";
import { App } from "../e2e/support/app.ts";
import { bareRead, clock, meterShownAt, stampMeter } from "./support/browser.ts";
import { writeFolder } from "./support/folders.ts";
import { folderFor, machineReading } from "./support/given-folder.ts";
import { formatMegabytes, formatMs, medianOf, printFigure, printHeading, samples } from "./support/measure.ts";

const ROUNDS = 3;
/** A word that is nowhere, a phrase of common words, and a word of the transcript's own format. */
const QUERIES = ["quokka", "the error", "tool_use"];
const [given, word = "test"] = process.argv.slice(2);
using folder = given ? folderFor(given) : writeFolder({ sessions: 1200, requests: 45, days: 150 });

/** From another screen, so that each search starts its worker and its first result waits for that. */
async function search(app, query) {
  await app.goTo("#/search");
  await app.page.getByRole("searchbox").waitFor();
  await app.goTo("#/limits");
  return app.page.evaluate(`new Promise((done) => {
    const [start, times] = [performance.now(), {}];
    const watcher = new MutationObserver(() => {
      if (document.querySelector('[aria-label="Results"] a')) times.first ??= performance.now() - start;
      if (!document.querySelector('[role=status][aria-label="Search"]')?.textContent.startsWith("Found")) return;
      watcher.disconnect();
      done({ ...times, all: performance.now() - start });
    });
    watcher.observe(document, { subtree: true, childList: true, characterData: true });
    location.hash = "#/search?q=" + ${JSON.stringify(encodeURIComponent(query))};
  })`);
}

async function timeSearches(app, bare) {
  for (const query of [word, ...QUERIES]) {
    const rounds = await samples(ROUNDS, () => search(app, query));
    const [first, all] = [median(rounds, (round) => round.first), median(rounds, (round) => round.all)];
    if (query === word) printFigure(`the first result for "${word}"`, first, "goal 300 ms");
    printFigure(`"${query}"`, all, `${(all / bare).toFixed(2)}x the bare read of ${formatMs(bare)}; goal 1.5x`);
  }
}

/** A second tab searches, since the meter is not on the search screen. */
async function timeMeter(app) {
  await app.goTo(`#/session/${folder.sessions[0].id}`);
  await app.meter.waitFor();
  await stampMeter(app);
  const [first, tab] = [app.page, await app.context.newPage()];
  await tab.goto(`${app.url}#/search?q=wombat`);
  const status = tab.getByRole("status", { name: "Search" });
  await tab.getByRole("progressbar", { name: "Sessions searched" }).waitFor();
  const delays = [];
  do {
    const [writtenAt, tokens] = [clock(), folder.appendRequest()];
    delays.push((await meterShownAt(app, tokens)) - writtenAt);
    await first.waitForTimeout(100);
  } while (!(await status.textContent()).startsWith("Found"));
  printFigure(
    "a written line reaching the meter meanwhile",
    median(delays),
    `at most ${formatMs(Math.max(...delays))}`,
  );
}

let bare;
{
  await using app = await App.open();
  printHeading(`Search in a granted folder of ${formatMegabytes(folder.bytes)}`);
  await app.install();
  await app.grant(folder.root);
  bare = await medianOf(ROUNDS, () => bareRead(app));
  await timeSearches(app, bare);
  if (folder.appendRequest) await timeMeter(app);
}

printHeading("Through the helper");
using machine = machineReading(folder);
await using served = await App.open({ url: (await machine.serve()).link });
await served.readThroughHelper();
await timeSearches(served, bare);
