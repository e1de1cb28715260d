// What the plugin adds to a prompt and to /handoff, timed inside the real client. Its model is a mock.
// Usage: npm run build && CLIENT=path/to/claude tsx bench/plugin.ts [CONFIG_DIR]
// The long session is generated, or joined from the sessions of that folder.
import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { max, median } from "d3-array";
import { MockApi } from "../e2e/client/mock-api.ts";
import { RealClient } from "../e2e/client/real-client.ts";
import { Machine } from "../test/support/machine.ts";
import { Transcript } from "../test/support/transcript.ts";
import { appendJoined } from "./support/given-folder.ts";

const PROMPTS = 15;
const HANDOFFS = 3;
const RESUMES = 3;
/** On a warm cache the transcript is read while the model writes, so how long that takes matters. */
const WRITING_MS = 3000;

/** A plugin that stands outside Loadline's, and reads from the client's own trace how long each of its hooks took. */
const STOPWATCH = `const times = [];
async function timed($, event, next) {
  const result = await next(event);
  times.push(next.trace.find((link) => link.plugin === "loadline").ms);
  await $.fs.write($.plugin.root + "/../../times.json", JSON.stringify(times));
  return result;
}
export function register(on) {
  on("prompt.submit", timed);
  on("command.run", { command: "handoff" }, timed);
}`;

if (!process.env.CLIENT) {
  console.log("Set CLIENT to a Claude Code from npm to time the plugin.");
  process.exit();
}
using machine = new Machine();
const api = await new MockApi().listen();
const client = new RealClient(machine, api);
client.addPlugin("stopwatch", STOPWATCH);
machine.write("settings.json", {
  ...machine.readJson("settings.json"),
  prependPlugins: ["stopwatch@skills-dir"],
});
await machine.run(["plugin", "on"]);
const times = () =>
  existsSync(join(machine.configDir, "times.json")) ? JSON.parse(machine.read("times.json") || "[]") : [];
const report = (name, some) =>
  console.log(`  ${name.padEnd(52)}${median(some).toFixed(1).padStart(8)} ms, at most ${max(some).toFixed(1)}`);

/** Puts 50 MB of work into the transcript, and leaves it out of the client's own conversation. */
function lengthen(id) {
  const work = new Transcript({ id, cwd: machine.project, at: Date.now() });
  if (process.argv[2]) return appendJoined(process.argv[2], join(machine.configDir, work.path), 50);
  for (let [written, step] = [0, 0]; written < 50e6; [work.lines, step] = [[], step + 1]) {
    if (step % 25 === 0) work.reply(`Part ${step} is done.`).prompt(`Now mend part ${step + 25} of the cart.`);
    const result = `export const total${step} = items.reduce(sum);\n`.repeat(200);
    work.tool("Read", { file_path: `src/${step}.ts` }, { result, counts: { read: 100_000 + step, output: 50 } });
    appendFileSync(join(machine.configDir, work.path), work.text);
    written += work.text.length;
  }
}

try {
  await client.open();
  for (const state of ["off", "on"]) {
    await machine.run(["notes", state]);
    for (let count = 0; count < PROMPTS; count += 1) {
      api.replies.turn = [{ text: `Answer ${state} ${count}.` }];
      await client.ask("Go on", new RegExp(`Answer ${state} ${count}\\.`, "g"));
    }
    report(`a prompt, with notes ${state}`, times().slice(-PROMPTS));
  }
  const measured = new Set();
  for (const [name, isCold] of [
    ["warm", false],
    ["cold", true],
  ]) {
    const took = [];
    for (let count = 0; count < HANDOFFS; count += 1) {
      await client.ask("Mend the cart");
      if (isCold) await client.ask("/effort low", /effort level/gi);
      const id = client.sessions.find((each) => !measured.has(each));
      lengthen(id);
      measured.add(id);
      api.replies[`${name} handoff`] = [{ text: "Done.", delay: WRITING_MS }];
      await client.send("/handoff");
      await expect.poll(() => client.input).toContain("Pick up");
      await client.shows(isCold ? /read the digest/ : /read the warm cache/);
      took.push(times().at(-1) - WRITING_MS);
      client.press("C-c");
    }
    report(`/handoff on 50 MB, ${name}, beyond the model's ${WRITING_MS / 1000} s`, took);
  }
  // The plugin then looks through the whole context for reminders.
  const resumed = new Transcript({ id: crypto.randomUUID(), cwd: machine.project, at: Date.now() }).prompt(
    "Mend the cart",
  );
  for (let step = 0; step < 300; step += 1)
    resumed.tool("Read", { file_path: `src/${step}.ts` }, { result: "items.reduce(sum);\n".repeat(250) });
  machine.write(resumed.path, resumed.reply("All read.").text);
  const firsts = [];
  for (let count = 0; count < RESUMES; count += 1) {
    await client.close();
    await client.open(`claude --resume ${resumed.id}`);
    api.replies.turn = [{ text: `Resumed ${count}.` }];
    await client.ask("Go on", new RegExp(`Resumed ${count}\\.`, "g"));
    firsts.push(times().at(-1));
  }
  report("the first prompt after resuming 1.4 MB of context", firsts);
} catch (error) {
  console.log(client.lastScreen);
  throw error;
} finally {
  await client.close();
  api.close();
}
