import type { SessionFiles } from "../basics/folder.ts";
import { contextOf, type SessionFacts, workingFolderOf } from "../basics/session.ts";
import type { FileSource } from "../basics/storage.ts";
import { DEFAULT_SETTINGS } from "../settings/table.ts";
import { digestText } from "./digest-text.ts";
import type { Digest, DigestOptions } from "./digest-types.ts";
import { materialOf } from "./digest/material.ts";
import { readConversation } from "./digest/read-conversation.ts";
import { maskedTitle, writeHandoff } from "./digest/write-handoff.ts";
import { writeRecord } from "./digest/write-record.ts";
import { writeReminder } from "./digest/write-reminder.ts";
import { estimateTokens } from "./tokens.ts";

/** In tokens, for the line ends that join the handoff and the record. */
const BETWEEN_TEXTS = 3;

type Paths = Pick<SessionFiles, "paths">;

/** Reads a session once, in bounded memory, and gives its handoff and the record of the rest. */
export async function buildDigest(
  source: FileSource,
  { paths }: Paths,
  facts: SessionFacts,
  options: DigestOptions = {},
): Promise<Digest> {
  // The next session starts where this one now works, so that is the project and paths are given from there.
  const project = workingFolderOf(facts);
  const conversation = await readConversation(source, paths, project, options);
  if (conversation.items.length === 0)
    throw new Error("There is nothing to hand off: this session's transcript is empty or gone. Pick another session.");
  const material = materialOf(conversation, facts);
  const budget = (options.budget ?? DEFAULT_SETTINGS.digestBudget) - BETWEEN_TEXTS;
  const { text: handoff, shown } = writeHandoff(material, budget, options);
  const { text: record, leftOut } = writeRecord(
    material,
    shown,
    budget - estimateTokens(digestText({ handoff, record: "" })),
  );
  const { id: session, path: transcript, lastAt: at } = facts;
  const origin = { session, transcript, project, title: maskedTitle(material), at, context: contextOf(facts) };
  return { handoff, record, leftOut, source: origin };
}

export interface ReminderOptions {
  /** The compaction's summary, with any messages that it kept. Without it, the transcript's last summary counts. */
  summary?: string;
  mask?: boolean;
}

/** What goes back into the context after a compaction, in about 2,000 tokens. "" if the summary lacks nothing. */
export async function buildReminder(
  source: FileSource,
  { paths }: Paths,
  facts: SessionFacts,
  { summary, mask }: ReminderOptions = {},
): Promise<string> {
  const conversation = await readConversation(source, paths, workingFolderOf(facts), { mask });
  const known = summary ?? conversation.items.findLast(({ kind }) => kind === "summary")?.text ?? "";
  return writeReminder(materialOf(conversation, facts), known);
}
