import { join } from "node:path";
import { type Command, Option } from "commander";
import type { SessionFacts } from "../../src/basics/session.ts";
import type { HandoffFile } from "../../src/engine/helper-api.ts";
import { creditOf } from "../../src/handoff/claude-call.ts";
import { continueCommand } from "../../src/handoff/continue.ts";
import { digestText, instantDocument, tailOf } from "../../src/handoff/digest-text.ts";
import type { Digest } from "../../src/handoff/digest-types.ts";
import { HANDOFF_FOLDER } from "../../src/handoff/file-name.ts";
import { existingConfigDirOf, readSettings } from "../config.ts";
import { checkedAs, describeDigest, type DigestFlags, digestOf, withDigestFlags } from "../handoff/digest.ts";
import { saveHandoff } from "../handoff/files.ts";
import { writeHandoff } from "../handoff/write.ts";
import { system, usualShell } from "../own-command.ts";
import { Failure, print, printNote, STOP_SIGNALS } from "../terminal.ts";

interface Flags extends DigestFlags {
  model?: string;
  instant?: true;
}

async function write(configDir: string, session: SessionFacts, digest: Digest, model: string): Promise<HandoffFile> {
  const interrupt = new AbortController();
  for (const signal of STOP_SIGNALS) process.once(signal, () => interrupt.abort());
  printNote(`${describeDigest(digest)}\nAsking ${model} for the handoff. Press Ctrl+C to cancel.`);
  const order = { model, digest: digestText(digest), tail: tailOf(digest.handoff, digest.source) };
  const written = await writeHandoff(configDir, session, order, interrupt.signal);
  printNote(creditOf(written));
  if (!written.problem) return written;
  print(written.text);
  throw new Failure(`The handoff is printed above, since it could not be saved. ${written.problem}`);
}

async function handOff(id: string | undefined, flags: Flags, command: Command): Promise<void> {
  const configDir = existingConfigDirOf(command);
  const { handoffModel, handoffShell, continueIn } = readSettings(
    configDir,
    "handoffModel",
    "handoffShell",
    "continueIn",
  );
  const { session, digest } = await digestOf(configDir, id, flags);
  const { project, fileName, text } = await (flags.instant
    ? saveHandoff(session, instantDocument(digest.handoff, digest.source))
    : write(configDir, session, digest, flags.model ?? handoffModel));
  print(join(project, HANDOFF_FOLDER, fileName));

  const choice = { system, shell: handoffShell === "auto" ? usualShell(project) : handoffShell, target: continueIn };
  printNote(
    `Review that file, then continue with:\n\n${continueCommand({ project, fileName, sessionId: session.id, document: text }, choice)}`,
  );
}

export function define(command: Command): void {
  withDigestFlags(command)
    .option("--model <name>", "the model that writes it", checkedAs("handoffModel"))
    .addOption(new Option("--instant", "save the handoff as Loadline makes it, with no model call").conflicts("model"))
    .action(handOff);
}
