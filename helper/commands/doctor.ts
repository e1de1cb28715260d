import type { Command } from "commander";
import { version } from "../../package.json" with { type: "json" };
import { formatCounted, messageOf } from "../../src/text/format.ts";
import { existingConfigDirOf } from "../config.ts";
import { type Finding, ok, problem } from "../doctor/finding.ts";
import {
  checkClaude,
  checkConfig,
  checkDisk,
  checkExact,
  checkMeasurements,
  checkNotes,
  checkPlugin,
  checkWarm,
} from "../doctor/setup.ts";
import { checkTranscripts } from "../doctor/transcripts.ts";
import { attempt } from "../files/best-effort.ts";
import { type JsonFile, readJsonFile } from "../files/json-file.ts";
import { settingsPathOf } from "../install/install.ts";
import { EXIT, print } from "../terminal.ts";

type Check = [title: string, run: () => Finding[] | Promise<Finding[]>];

function checksOf(configDir: string): Check[] {
  const readSettings = (): JsonFile => readJsonFile(settingsPathOf(configDir));
  const settings = attempt(readSettings)?.fields;
  const ofSettings: Check[] = settings
    ? [
        ["The plugin", () => checkPlugin(settings, configDir)],
        ["Exact mode", () => checkExact(settings, configDir)],
        ["Notes to the model", () => checkNotes(settings, configDir)],
      ]
    : [];
  return [
    [
      "Claude Code's settings",
      () => [ok(readSettings().bytes ? "settings.json is valid JSON." : "No settings.json yet.")],
    ],
    ...ofSettings,
    ["Measurements", () => checkMeasurements(configDir)],
    ["Loadline's folder", () => checkDisk(configDir)],
    ["Loadline's options", () => checkConfig(configDir)],
    ["The claude program", () => checkClaude(configDir)],
    ["Keep-warm", () => checkWarm(configDir)],
    ["Transcripts", () => checkTranscripts(configDir)],
  ];
}

export function define(command: Command): void {
  command.addHelpText("after", "\nIt exits with 1 if it finds a problem.").action(async () => {
    const configDir = existingConfigDirOf(command);
    print(`Loadline ${version}, Node ${process.versions.node}, ${process.platform}\nFolder: ${configDir}`);
    let problems = 0;
    for (const [title, run] of checksOf(configDir)) {
      print(`\n${title}`);
      const findings = await Promise.resolve()
        .then(run)
        .catch((error: unknown) => [problem(messageOf(error))]);
      for (const { verdict, text } of findings) print(`  ${verdict.padEnd(8)}${text.replace(/\s+/g, " ")}`);
      problems += findings.filter(({ verdict }) => verdict === "problem").length;
    }
    print(`\n${problems > 0 ? `Found ${formatCounted(problems, "problem")}.` : "No problems."} Nothing was changed.`);
    if (problems > 0) process.exitCode = EXIT.failed;
  });
}
