// What an open page costs while nothing happens, in all of the browser's processes. Usage: tsx bench/idle.ts [SECONDS]
// Playwright keeps every page visible and attaches to its workers, so this runs Chromium without it.
import { spawn } from "node:child_process";
import { on, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { App } from "../e2e/support/app.ts";
import { CHROMIUM_FLAGS, chromiumPath } from "../e2e/support/chromium.ts";
import { cpuSecondsOf } from "./support/browser.ts";
import { writeFolder } from "./support/folders.ts";
import { printFigure, printHeading } from "./support/measure.ts";

/** Long enough to take in a sweep. */
const SECONDS = Number(process.argv[2] ?? 360);
/** The browser spends most of a minute clearing up after it starts. */
const SETTLING = 60_000;

async function launch(profile, url) {
  const flags = [
    "--headless",
    "--no-first-run",
    "--no-sandbox",
    "--remote-debugging-port=0",
    `--user-data-dir=${profile}`,
  ];
  const browser = spawn(chromiumPath(), [...CHROMIUM_FLAGS, ...flags, url], { stdio: ["ignore", "ignore", "pipe"] });
  let address;
  for await (const [text] of on(browser.stderr, "data")) if ((address = /ws:\S+/.exec(text)?.[0])) break;
  const socket = new WebSocket(address);
  await once(socket, "open");
  let sent = 0;
  async function send(method, params = {}, sessionId = undefined) {
    socket.send(JSON.stringify({ id: (sent += 1), method, params, sessionId }));
    for await (const [data] of on(socket, "message")) if (JSON.parse(data).id === sent) return JSON.parse(data).result;
  }
  return { send, [Symbol.asyncDispose]: () => Promise.all([once(browser, "exit"), send("Browser.close")]) };
}

async function shareOfCore(browser) {
  await sleep(SETTLING);
  const before = await cpuSecondsOf(browser);
  await sleep(SECONDS * 1000);
  return (100 * ((await cpuSecondsOf(browser)) - before)) / SECONDS;
}

async function expectState({ send }, url, wanted) {
  const { targetId } = (await send("Target.getTargets")).targetInfos.find((target) => target.url === url);
  const { sessionId } = await send("Target.attachToTarget", { targetId, flatten: true });
  const expression = `document.visibilityState + ", " + document.querySelector('[aria-label="Index"]').textContent`;
  const { value } = (await send("Runtime.evaluate", { expression }, sessionId)).result;
  if (value !== wanted) throw new Error(`The page is "${value}", not "${wanted}".`);
}

async function idleShare(profile, url, visibility) {
  await using browser = await launch(profile, url);
  await sleep(5000);
  if (visibility === "hidden") await browser.send("Target.createTarget", { url: "about:blank" });
  const share = await shareOfCore(browser);
  if (visibility) await expectState(browser, url, `${visibility}, Up to date`);
  return share;
}

using folder = writeFolder("many small files");
await using app = await App.open();
await app.install();
await app.grant(folder.root);
await app.context.close();
printHeading(`Idle for ${SECONDS} s with ${folder.files} files, as a share of one core over a blank page`);
const blank = await idleShare(app.profile, "about:blank");
for (const visibility of ["visible", "hidden"]) {
  const share = (await idleShare(app.profile, app.url, visibility)) - blank;
  printFigure(visibility, `${share.toFixed(2)}%`, `blank ${blank.toFixed(2)}%`);
}
