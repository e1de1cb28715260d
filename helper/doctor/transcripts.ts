import { compareVersions } from "../../src/basics/text.ts";
import { MIB } from "../../src/basics/units.ts";
import { Engine } from "../../src/engine/engine.ts";
import { MemoryStore } from "../../src/engine/memory-store.ts";
import { formatCounted } from "../../src/text/format.ts";
import { settingsOrDefaults } from "../config.ts";
import { nodeSource } from "../engine/node-source.ts";
import { type Finding, note, ok, problem, someOf } from "./finding.ts";

const FOLDER = "doctor";

/** Reads every line with an index held in memory, so that nothing is written. */
export async function checkTranscripts(configDir: string): Promise<Finding[]> {
  const engine = new Engine(new MemoryStore());
  engine.setPrices(settingsOrDefaults(configDir).prices);
  engine.addFolder(FOLDER, nodeSource(configDir), { keepWatching: false });
  await engine.settled();
  await engine.refresh(true);
  await engine.settled();
  const { folders, sessions, requests, unpricedModels, clientVersions } = await engine.diagnostics();
  const [report, status] = [folders[FOLDER], engine.status().folders[FOLDER]];
  engine.stop();

  if (!report || status?.phase === "unreachable") return [problem(`The folder can't be read. ${status?.problem}`)];
  if (report.files === 0)
    return [note("None found. Send a prompt in Claude Code, or name its folder with --config-dir.")];
  const newest = clientVersions.toSorted(compareVersions).at(-1);
  const size = `${formatCounted(report.files, "file")} (${(report.bytes / MIB).toFixed(1)} MiB)`;
  const findings = [ok(`${formatCounted(sessions, "session")} and ${formatCounted(requests, "request")} in ${size}.`)];
  if (newest) findings.push(ok(`The newest client that wrote them is ${newest}.`));

  const named = (isUnreadable: boolean): string[] =>
    report.problems
      .filter(({ lines }) => (lines === null) === isUnreadable)
      .map(({ path, message }) => `${path} (${message})`);
  if (named(true).length > 0) findings.push(problem(`Can't read ${someOf(named(true))}.`));
  if (named(false).length > 0) findings.push(note(`Faulty lines in ${someOf(named(false))}. The other lines count.`));
  if (report.unknownLineTypes.length > 0)
    findings.push(
      note(`Skipped unknown line types: ${someOf(report.unknownLineTypes)}. A later Loadline may know them.`),
    );
  if (unpricedModels.length > 0) {
    const models = unpricedModels.map(
      (one) => `${one.model || "(no name)"} (${formatCounted(one.requests, "request")})`,
    );
    findings.push(note(`No price for ${someOf(models)}. Set one in the app, under Settings > Data.`));
  }
  return findings;
}
