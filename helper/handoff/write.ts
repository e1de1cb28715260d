import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { type SessionFacts, workingFolderOf } from "../../src/basics/session.ts";
import { SECOND, type Usd } from "../../src/basics/units.ts";
import type { WrittenHandoff } from "../../src/engine/helper-api.ts";
import { HANDOFF_ENVIRONMENT, handoffArguments, NEEDS_SAFE_MODE, safeToSend } from "../../src/handoff/claude-call.ts";
import { parseHandoff } from "../../src/handoff/document.ts";
import { messageOf } from "../../src/text/format.ts";
import { readBegunResponse, STREAM_FLAGS } from "../../src/transcript/client/print-result.ts";
import { folderOfGateway, namesGateway, requireGateway } from "../claude/gateway.ts";
import { requireClaude, runClaude } from "../claude/run.ts";
import { pricesOf, recordSpend, type Spend } from "../claude/spend.ts";
import { readSettings } from "../config.ts";
import { Failure, printNote } from "../terminal.ts";
import { prepareHandoffFolder, saveHandoff } from "./files.ts";

/** A folder's settings can name programs, so `claude` never runs in one that only the page has named. */
function folderToRunIn(session: SessionFacts, project: string): string {
  const folder = [folderOfGateway(session), session.cwd].find((path) => existsSync(path));
  if (folder) return folder;
  if (!namesGateway(project)) return homedir();
  throw new Failure("Nothing was sent. That folder names a gateway, and no session has run in it. Paste the command.");
}

/** Has `claude` write the narrative, and saves it with the fact sheet in the session's project. */
export async function writeHandoff(
  configDir: string,
  session: SessionFacts,
  {
    model,
    digest,
    tail,
    project = workingFolderOf(session),
  }: { model: string; digest: string; tail: string; project?: string },
  signal: AbortSignal,
): Promise<WrittenHandoff> {
  // What can be known to fail does so before any money is spent.
  if (!digest.trim()) throw new Failure("The digest is empty, so there is nothing to write a handoff from.");
  parseHandoff(tail);
  requireClaude(configDir);
  const prices = pricesOf(configDir);
  await prepareHandoffFolder(project);
  const cwd = folderToRunIn(session, project);
  requireGateway(configDir, session, cwd);

  const record = (spend: Omit<Spend, "purpose" | "session">): Usd | null => {
    try {
      return recordSpend(configDir, { ...spend, purpose: "handoff", session: session.id }, prices);
    } catch (error) {
      printNote(`The handoff's cost is missing from History: ${messageOf(error)}`);
      return null;
    }
  };
  const { succeeded, result, message } = await runClaude(configDir, {
    args: [...STREAM_FLAGS, ...handoffArguments(model)],
    stdin: safeToSend(digest),
    cwd,
    env: HANDOFF_ENVIRONMENT,
    timeout: readSettings(configDir, "handoffTimeoutSeconds").handoffTimeoutSeconds * SECOND,
    signal,
    onCutShort(stdout) {
      const begun = readBegunResponse(stdout);
      if (begun) record({ ...begun, isCutShort: true });
    },
  });
  const writer = result?.model || model;
  const costUsd = result?.usage ? record({ model: writer, usage: result.usage }) : null;
  if (!result && message.includes("unknown option")) throw new Failure(`${NEEDS_SAFE_MODE} Nothing was sent.`);
  if (!succeeded || !result?.text.trim()) throw new Failure(`claude wrote no handoff. ${message}`);

  const text = result.text.trim() + tail;
  return saveHandoff(project, text).then(
    (file) => ({ ...file, model: writer, costUsd, problem: null }),
    (error: unknown) => ({
      project,
      fileName: "",
      modifiedAt: 0,
      text,
      model: writer,
      costUsd,
      problem: messageOf(error),
    }),
  );
}
