// A long history, in a real browser and in `loadline report`. Usage: tsx bench/history.ts [REQUESTS...]
import { mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { median } from "d3-array";
import { App } from "../e2e/support/app.ts";
import { indexStore } from "../helper/engine/open-engine.ts";
import { packBackup } from "../src/browser/backup-file.ts";
import { Engine } from "../src/engine/engine.ts";
import { backupLines } from "../src/history/backup/write.ts";
import { noPause } from "../src/history/steps.ts";
import { formatCount } from "../src/text/format.ts";
import { Machine } from "../test/support/machine.ts";
import { longHistory, MACHINES } from "./support/long-history.ts";
import { formatMegabytes, medianMs, printFigure, printHeading, runLoadline, timed } from "./support/measure.ts";

const SIZES = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100_000, 1_000_000];
const REQUESTS_PER_SESSION = 100;
const TOTALS = '[aria-label="Totals"]';
const ALL = "#/history?range=all";
/** Each changes the text of the element named. */
const FILTERS = [
  ["Range: 7 days", "#/history?range=7d", TOTALS],
  ["Range: 30 days", "#/history?range=30d", TOTALS],
  ["Project", `${ALL}&project=/home/dev/project-0`, TOTALS],
  ["Branch", `${ALL}&branch=main`, TOTALS],
  ["Model", `${ALL}&model=claude-opus-5`, TOTALS],
  ["Machine", `${ALL}&machine=${Object.keys(MACHINES)[0]}`, TOTALS],
  ["Five-hour blocks, stacked by project", `${ALL}&by=block&stack=project`, ".history-legend"],
  ["Table of branches", `${ALL}&table=branch`, ".history-breakdown thead"],
  ["Table of every session", `${ALL}&table=session`, ".history-breakdown thead"],
];

/** From a change of address until the page holds the answer, timed inside the page. */
const timeTo = (page, hash, selector) =>
  page.evaluate(`new Promise((resolve) => {
    const text = () => document.querySelector(${JSON.stringify(selector)})?.textContent;
    const [before, start] = [text(), performance.now()];
    const observer = new MutationObserver(() => {
      if (text() === before || text() === undefined) return;
      observer.disconnect();
      resolve(performance.now() - start);
    });
    observer.observe(document.body, { subtree: true, childList: true, characterData: true });
    location.hash = ${JSON.stringify(hash)};
  })`);

async function timeDownload(app, button) {
  const { ms, result } = await timed(async () => {
    const [download] = await Promise.all([app.page.waitForEvent("download"), app.button(button).click()]);
    return download.path();
  });
  printFigure(button, ms, formatMegabytes(statSync(result).size));
}

async function timePage(ledger) {
  using machine = new Machine();
  await using app = await App.open();
  const { page } = app;
  page.setDefaultTimeout(300_000);
  const settings = new Map([["folder-labels", { version: 1, value: MACHINES }]]);
  const backup = await packBackup(backupLines(ledger, settings, { createdAt: Date.now(), origin: "bench" }), noPause);
  const file = machine.write("backup", Buffer.from(await backup.arrayBuffer()));
  await app.goTo("#/settings/data");
  await app.button("Restore").waitFor();
  const restoring = await timed(async () => {
    await page.locator("input[type=file]").setInputFiles(file);
    await page.getByText(`added ${formatCount(ledger.table.length)} requests`).waitFor();
  });
  printFigure("Restore", restoring.ms);
  await timeDownload(app, "Back up");

  await app.goTo("#/");
  await page.reload();
  await page.getByText("Task number").first().waitFor();
  await page.waitForTimeout(3000);
  printFigure("Open History, all time, in a running app", await timeTo(page, ALL, TOTALS), "goal: 1 s");
  const backToAll = [];
  for (const [name, hash, selector] of FILTERS) {
    const times = [];
    for (let turn = 0; turn < 5; turn += 1) {
      times.push(await timeTo(page, hash, selector));
      await page.waitForTimeout(100);
      backToAll.push(await timeTo(page, ALL, selector));
      await page.waitForTimeout(100);
    }
    printFigure(name, median(times), "goal: 100 ms");
  }
  printFigure("Range: all", median(backToAll), "goal: 100 ms");
  for (const format of ["Markdown", "JSON", "CSV"]) await timeDownload(app, `Export ${format}`);
  await page.reload();
  await page.locator(TOTALS).waitFor();
  printFigure("Start the app on History, loading the store", await page.evaluate("performance.now()"));
}

async function timeStoredReport(ledger) {
  using machine = new Machine();
  mkdirSync(join(machine.configDir, "projects"));
  await new Engine(indexStore(machine.configDir)).merge([ledger.toSegment()]);
  const report = () => runLoadline(machine, "report");
  printFigure("report, from the index alone", await medianMs(report, { runs: 3, warmUps: 0 }));
}

for (const requests of SIZES) {
  const sessions = Math.ceil(requests / REQUESTS_PER_SESSION);
  printHeading(`History of ${formatCount(requests)} requests in ${formatCount(sessions)} sessions`);
  const ledger = longHistory(requests, sessions);
  await timePage(ledger);
  await timeStoredReport(ledger);
}
