import { messageOf } from "../../src/display/format.ts";
import { DROPPABLE_FLAGS, HANDOFF_ENVIRONMENT, handoffArguments, safeToSend } from "../../src/handoff/claude-call.ts";
import { parseHandoff } from "../../src/handoff/document.ts";
import type { SessionFacts } from "../../src/model/session.ts";
import { SECOND, type Usd } from "../../src/model/units.ts";
import type { InputOf, WrittenHandoff } from "../../src/protocol/helper-api.ts";
import { readBegunResponse, STREAM_FLAGS } from "../../src/transcript/client/print-stream.ts";
import { type ClaudeOutcome, type ClaudeRun, requireClaude, runClaude } from "../claude/run.ts";
import { pricesOf, recordSpend, type Spend } from "../claude/spend.ts";
import { readSettings, TIMEOUT_FIELDS } from "../config/settings.ts";
import { Failure } from "../failure.ts";
import { printNote } from "../terminal.ts";
import { prepareHandoffFolder, saveHandoff } from "./files.ts";

async function runOnAnyVersion(configDir: string, run: ClaudeRun): Promise<ClaudeOutcome> {
  const outcome = await runClaude(configDir, run);
  const isRejected = (flag: string): boolean =>
    !outcome.result && DROPPABLE_FLAGS.includes(flag) && outcome.message.includes(`unknown option '${flag}'`);
  const args = run.args.filter((argument) => !isRejected(argument));
  return args.length < run.args.length ? runOnAnyVersion(configDir, { ...run, args }) : outcome;
}

/** Has `claude` write the narrative, and saves it with the fact sheet in the session's project. */
export async function writeHandoff(
  configDir: string,
  session: SessionFacts,
  { model, digest, tail }: Omit<InputOf<"writeHandoff">, "session">,
  signal: AbortSignal,
): Promise<WrittenHandoff> {
  // What can be known to fail does so before any money is spent.
  if (!digest.trim()) throw new Failure("The digest is empty, so there is nothing to write a handoff from.");
  parseHandoff(tail);
  requireClaude(configDir);
  const prices = pricesOf(configDir);
  await prepareHandoffFolder(session.cwd);

  const record = (spend: Omit<Spend, "purpose" | "session">): Usd | null => {
    try {
      return recordSpend(configDir, { ...spend, purpose: "handoff", session: session.id }, prices);
    } catch (error) {
      printNote(`The handoff's cost is missing from History: ${messageOf(error)}`);
      return null;
    }
  };
  const { succeeded, result, message } = await runOnAnyVersion(configDir, {
    args: [...STREAM_FLAGS, ...handoffArguments(model)],
    stdin: safeToSend(digest),
    cwd: session.cwd,
    env: HANDOFF_ENVIRONMENT,
    timeout: readSettings(configDir, TIMEOUT_FIELDS).handoffTimeoutSeconds * SECOND,
    signal,
    onCutShort(stdout) {
      const begun = readBegunResponse(stdout);
      if (begun) record({ ...begun, isCutShort: true });
    },
  });
  const costUsd = result?.usage ? record({ model: result.model || model, usage: result.usage }) : null;
  if (!succeeded || !result?.text.trim()) throw new Failure(`claude wrote no handoff. ${message}`);

  const text = result.text.trim() + tail;
  return saveHandoff(session, text).then(
    (file) => ({ ...file, costUsd, problem: "" }),
    (error: unknown) => ({
      project: session.cwd,
      fileName: "",
      modifiedAt: 0,
      text,
      costUsd,
      problem: messageOf(error),
    }),
  );
}
