// What a handoff of one session takes beside the model's time: in the plugin's process, the helper and the page.
// Usage: tsx bench/handoff.ts [CONFIG_DIR]. Given a folder, it takes its largest session, then 50 MB of them joined.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { App } from "../e2e/support/app.ts";
import { writeFolder } from "./support/folders.ts";
import { folderFor, joinedFolder, machineReading } from "./support/given-folder.ts";
import { formatMegabytes, medianMs, medianOf, printFigure, printHeading, runLoadline } from "./support/measure.ts";

const RUNS = 5;
/** The job must get by with this much heap, however large the session. */
const CAPPED_HEAP = "--max-old-space-size=128";
const PRINT_PEAK = "--import=data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";
const OPEN_DIGEST = `new Promise((done) => {
  const start = performance.now();
  const look = () => (document.querySelector("article[aria-label=Handoff]") ? done(performance.now() - start) : setTimeout(look, 10));
  location.hash += "/handoff";
  look();
})`;

async function timeInNode(folder) {
  using machine = machineReading(folder);
  const [{ id, file }] = folder.sessions;
  const input = JSON.stringify({
    name: "handoff",
    input: { words: "--instant", held: "" },
    snapshot: { status: { transcriptPath: file, projectDir: machine.project } },
  });
  const runJob = (...flags) => {
    const args = [...flags, join(dirname(machine.cli), "plugin-jobs.cjs"), machine.configDir];
    const { stdout, stderr } = spawnSync(process.execPath, args, { input, env: machine.env, encoding: "utf8" });
    if (!stdout.includes("Saved")) throw new Error(`The job failed: ${stdout}${stderr}`);
    return stderr;
  };
  const peak = `peak memory ${formatMegabytes(1024 * runJob(CAPPED_HEAP, PRINT_PEAK))}`;
  printFigure("The plugin's /handoff --instant", await medianMs(runJob, { runs: RUNS, warmUps: 0 }), peak);
  const digest = () => runLoadline(machine, "digest", id);
  printFigure("loadline digest, with an index", await medianMs(digest, { runs: RUNS }));
}

async function timeInPage({ root, sessions: [{ id }] }) {
  await using app = await App.open();
  await app.grant(root);
  const ms = await medianOf(RUNS, async () => {
    await app.goTo(`#/session/${id}/tools`);
    // The session's own reading is over by then.
    await app.page.locator('table[aria-label="Tool calls"] td + td').first().waitFor();
    await app.goTo(`#/session/${id}`);
    return app.page.evaluate(OPEN_DIGEST);
  });
  printFigure("The page's Handoff tab", ms);
}

const [given] = process.argv.slice(2);
const folders = given
  ? [
      ["The largest session", () => folderFor(given)],
      ["Sessions joined into one", () => joinedFolder(given, 50)],
    ]
  : [5, 50, 200].map((megabytes) => ["A generated session", () => writeFolder({ megabytes })]);
for (const [title, make] of folders) {
  using folder = make();
  printHeading(`${title}: ${formatMegabytes(statSync(folder.sessions[0].file).size)}`);
  await timeInNode(folder);
  await timeInPage(folder);
}
