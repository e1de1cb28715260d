// The helper's half of forgetting. Settings, the secret, the probe and the backups of settings.json are not history.
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { max } from "d3-array";
import { hashText } from "../../src/basics/hash.ts";
import type { SampledWindow } from "../../src/basics/limits.ts";
import { type EpochMs, MINUTE } from "../../src/basics/units.ts";
import type { Engine } from "../../src/engine/engine.ts";
import type { ForgetAge, InputOf } from "../../src/engine/helper-api.ts";
import { Forgotten, type ForgottenRecord, sessionKeyOf } from "../../src/engine/ledger/forgotten.ts";
import { type Ledger, LedgerChanges, type LedgerSession } from "../../src/engine/ledger/ledger.ts";
import type { Segment } from "../../src/engine/ledger/segment.ts";
import { sessionsIn } from "../../src/engine/locate.ts";
import { projectOf, ungroupedProjectOf } from "../../src/history/dimensions.ts";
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

/** Whether a moment lies after the forgetting. A moment in the future does not, since its clock was wrong. */
const laterThan =
  (age: ForgetAge, now = Date.now()) =>
  (at: EpochMs): boolean =>
    age !== null && at > now - age && at <= Date.now();

/**
 * Forgets the project's sessions that the page never saw. Only their times tell them from later work, and the clock
 * may have been set back since. So unless the user has only just asked, a session that has its transcript stays.
 */
export function forgetProject(
  configDir: string,
  shared: SharedEngine,
  { project, age, keep }: InputOf<"forgetProject">,
): Promise<void> {
  const [isLater, kept] = [laterThan(age), new Set(keep)];
  return shared.useIndex(async (engine) => {
    await engine.refresh();
    await engine.merge();
    const onDisk = new Set(age !== null && age < MINUTE ? [] : await sessionsIn(nodeSource(configDir)));
    const { ledger } = engine;
    const stays = ({ id, rows, facts }: LedgerSession): boolean =>
      kept.has(sessionKeyOf(id)) ||
      onDisk.has(id) ||
      isLater(max(rows, (row) => ledger.callAt(row).at) ?? facts?.lastAt ?? 0);
    // An older record may name a single workspace.
    const isNamed = (session: LedgerSession): boolean =>
      [projectOf(session), ungroupedProjectOf(session)].some((path) => hashText(path) === project);
    const sessions = [...ledger.sessions.values()]
      .filter((session) => isNamed(session) && !stays(session))
      .map(({ id }) => id);
    await engine.forget(sessions);
    finish(configDir, engine, (session) => sessions.includes(session));
  });
}

/** The calls that `isLater` picks, with their sessions and subagents. */
function laterWork(ledger: Ledger, isLater: (at: EpochMs) => boolean): Segment {
  const later = new LedgerChanges();
  for (const { id, rows, agents } of ledger.sessions.values()) {
    const laterRows = rows.filter((row) => isLater(ledger.callAt(row).at));
    if (laterRows.length === 0) continue;
    later.sessions.add(id);
    // Contents cover a whole session, and name its files.
    if (laterRows.length === rows.length) later.contents.add(id);
    for (const row of laterRows) {
      later.rows.add(row);
      const agent = agents.get(ledger.callAt(row).label.agent);
      if (agent) later.agents.set(`${id}/${agent.id}`, agent);
    }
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
    keepLines(join(configDir, HELPER_CALLS), (line) => isLater(timeOfHelperCall(line)));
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
