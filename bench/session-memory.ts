// What an open session keeps in Chromium, without compiled code: the heap's growth for each further copy of it.
// Usage: npx tsx bench/session-memory.ts TRANSCRIPT... Subagents' files are left out.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { chromium } from "@playwright/test";
import { mean, sum } from "d3-array";
import { build } from "vite";
import { CHROMIUM_FLAGS, chromiumPath } from "../e2e/support/chromium.ts";
import { printFigure, printHeading } from "./support/measure.ts";

const COPIES = 32;
const lib = { entry: "bench/support/held-sessions.ts", name: "sessions", formats: ["iife"] };
const [{ output }] = await build({ configFile: false, logLevel: "error", build: { write: false, lib } });
const browser = await chromium.launch({ executablePath: chromiumPath(), args: CHROMIUM_FLAGS });
const page = await browser.newPage();
const cdp = await page.context().newCDPSession(page);
await page.addScriptTag({ content: output[0].code });

async function heapAfterHolding() {
  await page.evaluate(`sessions.hold(${COPIES})`);
  // The second collection frees the buffers that the first let go of.
  for (let pass = 0; pass < 2; pass += 1) await cdp.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await cdp.send("Runtime.getHeapUsage");
  return usedSize + backingStorageSize;
}

printHeading("Memory of an open session");
const points = [];
for (const path of process.argv.slice(2)) {
  const id = basename(path, ".jsonl");
  const files = { [`projects/-any/${id}.jsonl`]: readFileSync(path, "utf8") };
  const requests = await page.evaluate((given) => globalThis.sessions.load(...given), [id, files]);
  if (requests === 0) continue;
  const before = await heapAfterHolding();
  const bytes = ((await heapAfterHolding()) - before) / COPIES;
  points.push([requests, bytes]);
  printFigure(`${requests} requests`, `${Math.round(bytes)} bytes`, `${Math.round(bytes / requests)} for each`);
}
await browser.close();

const [meanX, meanY] = [mean(points, ([x]) => x), mean(points, ([, y]) => y)];
const slope = sum(points, ([x, y]) => (x - meanX) * (y - meanY)) / sum(points, ([x]) => (x - meanX) ** 2);
if (points.length > 1)
  printFigure("Least squares", `${Math.round(slope)} bytes`, `a request, plus ${Math.round(meanY - slope * meanX)}`);
