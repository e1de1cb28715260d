import { setTimeout as sleep } from "node:timers/promises";
import type { Milliseconds } from "../../../src/basics/units.ts";
import { cacheStateOf } from "../../../src/meter/cache/expiry.ts";
import { levelMarks, levelOf, rankOf } from "../../../src/meter/context/level.ts";
import { windowOfNote } from "../../../src/meter/status-line/measure-window.ts";
import type { Settings } from "../../../src/settings/table.ts";
import { isFileSafeId, sentNotePath } from "../../../src/transcript/notes/helper-files.ts";
import type { SentNote, SessionNote } from "../../../src/transcript/notes/probe-notes.ts";
import { readSentNote } from "../../../src/transcript/notes/read-probe-notes.ts";
import { settingsOrDefaults } from "../../config.ts";
import { NoteFiles } from "../../probe/note-files.ts";
import { observe } from "../../probe/observe.ts";
import type { JobContext, JobInput, JobResult } from "../protocol.ts";
import { factsAtEnd, wholeSession } from "./session.ts";
import { verdictLine, verdictNow } from "./verdict.ts";

/** The client writes a turn's last lines a moment after it ends. */
const WRITE_DELAY: Milliseconds = 250;

/** Whether it changed the record and could file it. */
export function changeSentNote(
  { configDir, status }: JobContext,
  change: (before: SentNote) => Partial<SentNote>,
): boolean {
  if (!isFileSafeId(status.session)) return false;
  const [files, path] = [new NoteFiles(configDir), sentNotePath(status.session)];
  const stored = files.read(path);
  const before = readSentNote(stored);
  const after = { ...before, ...change(before) };
  return JSON.stringify(after) !== JSON.stringify(before) && files.write(path, after, stored);
}

/** "" unless the session has reached a level that it has not been told of. */
async function adviceFor(context: JobContext, note: SessionNote, settings: Settings): Promise<string> {
  const window = windowOfNote(context.status.session, note, settings);
  const rank = rankOf(levelOf(note.context, levelMarks(window.tokens, settings)));
  if (!changeSentNote(context, ({ advised }) => ({ advised: Math.max(advised, rank) }))) return "";
  await sleep(WRITE_DELAY);
  const verdict = await verdictNow(context, (await wholeSession(context)).facts, window, settings);
  return verdictLine(verdict) + (verdict.urgesHandoff ? ` Run /${context.handoffCommand}.` : "");
}

export async function measure(context: JobContext, input: JobInput<"measure">): Promise<JobResult<"measure">> {
  const { note } = observe(context.configDir, context.status, { now: Date.now(), withGit: false });
  const { sentNote, mayAdvise } = input;
  if (sentNote) changeSentNote(context, () => ({ spent: sentNote.spent, sent: sentNote.sent }));
  const settings = settingsOrDefaults(context.configDir);
  const advice = mayAdvise ? await adviceFor(context, note, settings) : "";
  const facts = await factsAtEnd(context);
  if (!facts?.lastRequest) return { last: null, advice, settings };
  const { fast, usGeo } = facts.lastRequest;
  return { last: { fast, usGeo, cache: cacheStateOf(facts), replyTokens: context.replyTokens }, advice, settings };
}
