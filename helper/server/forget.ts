// The helper's half of forgetting. Settings, the secret, the probe and the backups of settings.json are not history.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { max } from "d3-array";
import { hashText } from "../../src/basics/hash.ts";
import type { SampledWindow } from "../../src/basics/limits.ts";
import type { EpochMs } from "../../src/basics/units.ts";
import type { Engine } from "../../src/engine/engine.ts";
import type { ForgetAge, InputOf } from "../../src/engine/helper-api.ts";
import { Forgotten, type ForgottenRecord, sessionKeyOf } from "../../src/engine/ledger/forgotten.ts";
import { type Ledger, LedgerChanges, type LedgerSession } from "../../src/engine/ledger/ledger.ts";
import type { Segment } from "../../src/engine/ledger/segment.ts";
import { sessionsIn } from "../../src/engine/locate.ts";
import { projectOf } from "../../src/history/dimensions.ts";
import { sessionOfHelperCall, timeOfHelperCall } from "../../src/transcript/notes/helper-calls.ts";
import {
  NOTES_FOLDER,
  sentNotePath,
  sessionNotePath,
  WARM_FOLDER,
  warmNotePath,
} from "../../src/transcript/notes/helper-files.ts";
import { windowsInNote } from "../../src/transcript/notes/limit-log.ts";
import { HELPER_CALLS, HELPER_FILES, LIMIT_LOG } from "../../src/transcript/paths.ts";
import { nodeSource } from "../engine/node-source.ts";
import { attempt, changedAt } from "../files/best-effort.ts";
import { replaceFile } from "../files/replace-file.ts";
import { Failure } from "../terminal.ts";
import { WarmFiles } from "../warm/files.ts";
import type { SharedEngine } from "./shared-engine.ts";

const remove = (...path: string[]): void => rmSync(join(...path), { recursive: true, force: true, maxRetries: 3 });

/** The notes name their sessions. */
function removeNotes(configDir: string, isForgotten: (session: string) => boolean): void {
  const names = attempt(() => readdirSync(join(configDir, HELPER_FILES, NOTES_FOLDER))) ?? [];
  for (const session of names.flatMap((name) => /^\w+-(.+)\.json$/.exec(name)?.[1] ?? []).filter(isForgotten)) {
    // Ends its keep-warm, since no screen would be left to show the spending or to stop it.
    new WarmFiles(configDir, session).removeOrder();
    for (const pathOf of [sessionNotePath, sentNotePath, warmNotePath])
      remove(configDir, HELPER_FILES, pathOf(session));
  }
}

function keepLines(path: string, isKept: (line: string) => boolean): void {
  const lines = attempt(() => readFileSync(path, "utf8").split("\n").filter(Boolean)) ?? [];
  const kept = lines.filter(isKept);
  if (kept.length === 0) remove(path);
  else if (kept.length < lines.length) replaceFile(path, `${kept.join("\n")}\n`);
}

function finish(configDir: string, engine: Engine, isForgotten: (session: string) => boolean): void {
  removeNotes(configDir, isForgotten);
  keepLines(join(configDir, HELPER_CALLS), (line) => !isForgotten(sessionOfHelperCall(line)));
  const { storeProblem } = engine.status();
  if (storeProblem) throw new Failure(storeProblem);
}

/** A page sends all that it has forgotten whenever it connects, so a helper that was stopped catches up. */
export function forget(configDir: string, shared: SharedEngine, record: ForgottenRecord): Promise<void> {
  return shared.useIndex(async (engine) => {
    await engine.load();
    const fresh = new Forgotten({ counts: engine.ledger.forgotten.newIn(record), before: [] });
    await engine.mergeForgotten(record);
    // A session that has gone on since then needs its notes.
    finish(configDir, engine, (session) => fresh.hasSession(session) && !engine.ledger.sessions.has(session));
  });
}

/** Whether a moment lies after the forgetting. Undefined if a clock must be wrong. */
const laterThan =
  (age: ForgetAge, now = Date.now()) =>
  (at: EpochMs): boolean | undefined =>
    age === null || at > Date.now() ? undefined : at > now - age;

/** Forgets the project's sessions that the page never saw. Only their times can tell them from later work. */
export function forgetProject(
  configDir: string,
  shared: SharedEngine,
  { project, age, keep }: InputOf<"forgetProject">,
): Promise<void> {
  const [isLater, kept] = [laterThan(age), new Set(keep)];
  return shared.useIndex(async (engine) => {
    await engine.refresh();
    await engine.merge();
    const onDisk = new Set(await sessionsIn(nodeSource(configDir)));
    const { ledger } = engine;
    // Without a clock, a session whose transcript has been deleted is taken to be old.
    const stays = ({ id, rows, facts }: LedgerSession): boolean =>
      kept.has(sessionKeyOf(id)) ||
      (isLater(max(rows, (row) => ledger.callAt(row).at) ?? facts?.lastAt ?? 0) ?? onDisk.has(id));
    const sessions = [...ledger.sessions.values()]
      .filter((session) => hashText(projectOf(session)) === project && !stays(session))
      .map(({ id }) => id);
    await engine.forget(sessions);
    finish(configDir, engine, (session) => sessions.includes(session));
  });
}

/** The calls that `isLater` picks, with their sessions and subagents. */
function laterWork(ledger: Ledger, isLater: (at: EpochMs) => unknown): Segment {
  const later = new LedgerChanges();
  for (let row = 0; row < ledger.table.length; row += 1) {
    const { at, label } = ledger.callAt(row);
    if (!isLater(at)) continue;
    later.rows.add(row);
    later.sessions.add(label.session);
    const agent = ledger.sessions.get(label.session)!.agents.get(label.agent);
    if (agent) later.agents.set(`${agent.session}/${agent.id}`, agent);
  }
  return ledger.toSegment(later);
}

/** Leaves only what was done after the user asked. Transcripts that are still there are read again anyway. */
export function forgetEverything(configDir: string, shared: SharedEngine, age: ForgetAge): Promise<void> {
  const isLater = laterThan(age);
  const hasLaterSample = ({ samples }: SampledWindow): boolean => samples.some(([at]) => isLater(at));
  return shared.useIndex(async (engine) => {
    for (const folder of [WARM_FOLDER, NOTES_FOLDER].map((name) => join(configDir, HELPER_FILES, name)))
      for (const name of attempt(() => readdirSync(folder)) ?? [])
        if (!isLater(changedAt(join(folder, name)))) remove(folder, name);
    keepLines(join(configDir, HELPER_CALLS), (line) => isLater(timeOfHelperCall(line)) === true);
    keepLines(join(configDir, LIMIT_LOG), (line) =>
      windowsInNote(
        attempt(() => JSON.parse(line)),
        "",
      ).some(hasLaterSample),
    );
    await engine.merge();
    const { ledger } = engine;
    const later = { ...laterWork(ledger, isLater), limits: ledger.limits.records().filter(hasLaterSample) };
    const isEmpty = later.calls.words.length + later.limits.length === 0;
    await engine.erase(isEmpty ? undefined : later).finally(() => shared.close());
  });
}
