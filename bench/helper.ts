// Each helper command, and the page reading through the helper. Usage: tsx bench/helper.ts [SHAPE | CONFIG_DIR]
import { rmSync } from "node:fs";
import { join } from "node:path";
import { App } from "../e2e/support/app.ts";
import { savedSession } from "../test/support/helper-client.ts";
import { folderFor, machineReading } from "./support/given-folder.ts";
import { medianMs, medianOf, printFigure, printHeading, timed } from "./support/measure.ts";

const APPENDS = 15;
using folder = folderFor(process.argv[2] ?? "usual");
using machine = machineReading(folder);
const dropIndex = () => rmSync(join(machine.configDir, "loadline/index"), { recursive: true, force: true });

async function succeed(...args) {
  const { code, stderr } = await machine.run(args);
  if (code !== 0) throw new Error(`loadline ${args.join(" ")}: ${stderr}`);
}

async function measurePage(server) {
  await using app = await App.open({ url: server.link });
  const meterShows = (context) =>
    app.page.waitForFunction(
      (wanted) => document.querySelector(`[aria-label=Context][aria-valuenow="${wanted}"]`),
      context,
    );
  const button = app.button("Read through the helper");
  await button.waitFor();
  const start = performance.now();
  await button.click();
  if (folder.appendRequest) {
    await meterShows(folder.sessions[0].context);
    printFigure("Page: live meter, first open", performance.now() - start);
  }
  await app.upToDate(600_000);
  printFigure("Page: everything indexed, first open", performance.now() - start);
  printFigure("Page: up to date, after a reload", await medianMs(() => app.page.reload().then(() => app.upToDate())));

  const openSession = async () => {
    await app.goTo("#/limits");
    await app.page.waitForFunction(() => !document.querySelector(".entry"));
    await app.goTo(`#/session/${folder.sessions[0].id}/transcript`);
    await app.page.waitForFunction(() => document.querySelector(".entry"));
  };
  printFigure("Page: a session's transcript", await medianMs(openSession));
  if (!folder.appendRequest) return;

  await app.goTo(`#/session/${folder.sessions[0].id}`);
  const append = async () => (await timed(() => meterShows(folder.appendRequest()))).ms;
  const delay = await medianOf(APPENDS, () => app.page.waitForTimeout(200).then(append));
  printFigure("Page: a written line reaching the meter", delay, "includes the browser driver's round trip");
}

async function measureCommands() {
  const { id } = folder.sessions[0];
  machine.installClaude();
  printFigure("digest, with no index yet", await medianMs(() => (dropIndex(), succeed("digest", id)), { runs: 3 }));
  const commands = { "--version": ["--version"], digest: ["digest", id], export: ["export", id] };
  // These need a session whose project is on this machine, and a given folder is never written to.
  if (folder.appendRequest) {
    savedSession(machine, { id: "local" });
    commands["handoff, with a claude that answers at once"] = ["handoff", "local"];
    commands["warm --dry-run"] = ["warm", "local", "30m", "--dry-run"];
  }
  for (const [name, args] of Object.entries(commands)) printFigure(name, await medianMs(() => succeed(...args)));
  printFigure("doctor", (await timed(() => machine.run(["doctor"]))).ms, "one run");
  for (const name of ["exact", "plugin"])
    printFigure(`${name} on, then off`, await medianMs(() => succeed(name, "on").then(() => succeed(name, "off"))));
}

printHeading(`The helper, on ${folder.title}`);
const { ms: untilListening, result: running } = await timed(() => machine.serve());
printFigure("loadline, until it listens", untilListening);
await measurePage(running).finally(running.stop);
await measureCommands();
