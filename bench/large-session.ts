// The session worker's memory for each request, and the waits in a session with 5,000 subagents, in the built app.
// Usage: npx tsx bench/large-session.ts [DIST]
import { median } from "d3-array";
import { App } from "../e2e/support/app.ts";
import { Machine } from "../test/support/machine.ts";
import { Transcript } from "../test/support/transcript.ts";
import { workerHeap } from "./support/browser.ts";
import { writeFolder } from "./support/folders.ts";
import { printFigure, printHeading, timed } from "./support/measure.ts";

const SUBAGENTS = 5000;
const SHOWN = {
  context: 'table[aria-label="Context by category"] tfoot',
  transcript: ".turn:last-child",
  tools: 'table[aria-label="Tool calls"] tbody tr:has(td + td)',
  requests: 'table[aria-label="Requests"] tbody tr:has(a[href*="transcript"])',
};

using machine = new Machine();
const folder = writeFolder({ requests: 20_000 }, { root: machine.configDir });
const small = writeFolder({ requests: 20 }, { root: folder.root, seed: "other" }).sessions[0];
await using app = await App.open({ dist: process.argv[2] });
const textIn = (tab) => app.page.evaluate((selector) => document.querySelector(selector)?.textContent, SHOWN[tab]);

function untilChanged(selector, before) {
  const hasChanged = ([wanted, old]) => (document.querySelector(wanted)?.textContent ?? old) !== old;
  return app.page.waitForFunction(hasChanged, [selector, before], { polling: 5, timeout: 120_000 });
}

async function show(id, tab) {
  await app.goTo(`#/session/${id}/${tab}`);
  await untilChanged(SHOWN[tab], "");
}

async function leave() {
  await app.goTo("#/settings");
  await app.page.locator(".session-tabs").waitFor({ state: "detached" });
}

const workerBytes = () => workerHeap(app, "session");

async function measureMemory() {
  const id = folder.sessions[0].id;
  await show(id, "requests");
  const requests = Number((await app.page.locator(".figures-nav strong").nth(1).textContent()).replaceAll(",", ""));
  await leave();
  printHeading(`Session worker: ${requests} requests`);
  for (const tab of Object.keys(SHOWN)) await show(small.id, tab);
  const base = await workerBytes();
  await leave();
  for (const tab of Object.keys(SHOWN)) {
    await show(id, tab);
    printFigure(`For each request, on ${tab}`, `${Math.round(((await workerBytes()) - base) / requests)} bytes`);
  }
  await leave();
  await app.page.waitForTimeout(3000);
  printFigure("After leaving the session", `${await workerBytes()} bytes`);
}

function writeCrowdedSession() {
  const main = new Transcript({ id: "crowded" }).prompt("Go");
  for (let number = 0; number < SUBAGENTS; number += 1) {
    const agent = new Transcript({ id: main.id, agent: `a${number}`, at: main.at }).prompt("Look");
    machine.save(agent.tool("Read", { file_path: `${number}.ts` }).reply("Found"));
  }
  machine.save(main.wait(10_000).reply("Done", { input: 1000 }));
  return main;
}

async function measureSubagents(main) {
  printHeading(`Session page: ${SUBAGENTS} subagents`);
  let context = 1000;
  for (const tab of Object.keys(SHOWN)) {
    printFigure(`Open ${tab}`, (await timed(() => show(main.id, tab))).ms, "one run, in this order");
    // The subagents' files are read in the background, and an append would wait for that.
    if (tab === "context") {
      printFigure("Then all files, for tools", (await timed(() => show(main.id, "tools"))).ms);
      await show(main.id, tab);
    }
    const times = [];
    for (let run = 0; run < 5; run += 1) {
      await app.page.waitForTimeout(500);
      const before = await textIn(tab);
      main.prompt("More").tool("Bash", { command: `echo ${context}` }, { counts: { input: (context += 5000) } });
      machine.save(main);
      times.push((await timed(() => untilChanged(SHOWN[tab], before))).ms);
    }
    printFigure(`Appended request, to the ${tab}`, median(times));
  }
}

const crowded = writeCrowdedSession();
await app.drop(folder.root);
await app.upToDate(240_000);
await measureMemory();
await measureSubagents(crowded);
