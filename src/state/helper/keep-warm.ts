import type { SessionFacts } from "../../model/session.ts";
import type { EpochMs } from "../../model/units.ts";
import { warmNotePath } from "../../protocol/helper-files.ts";
import { readWarmNote, type WarmNote } from "../../protocol/warm-note.ts";
import { signalsOf } from "../engine.ts";

export const warmNoteOf = (session: SessionFacts): WarmNote | null =>
  readWarmNote(signalsOf(session.folder).notes[warmNotePath(session.id)]);

/** When a keep-warm ping last hit the session's cache, or 0. */
export const warmRefreshedAt = (session: SessionFacts): EpochMs => warmNoteOf(session)?.refreshedAt ?? 0;
