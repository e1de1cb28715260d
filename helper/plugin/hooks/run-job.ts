import { type Milliseconds, MINUTE, type Tokens } from "../../../src/basics/units.ts";
import { messageOf } from "../../../src/text/format.ts";
import { readPluginUsage } from "../../../src/transcript/client/payloads.ts";
import { textOf } from "../../../src/transcript/fields.ts";
import {
  INSTALL_RECORD,
  type JobInput,
  type JobMessage,
  type JobName,
  type JobResult,
  JOBS_FILE,
  type ModelCall,
  type ModelReply,
  type Snapshot,
} from "../protocol.ts";
import type { Client, ModelResult } from "./client.ts";
import { configDirAbove, readJson } from "./files.ts";
import { known, memoryOf } from "./memory.ts";

/** For a job's own work. The model's time doesn't count. */
const LONGEST_SILENCE: Milliseconds = MINUTE / 2;
/** The client's default would cut a handoff short. */
const LONGEST_REPLY: Tokens = 16_000;

async function snapshotOf($: Client): Promise<Snapshot> {
  const [session, model, projectDir, { transcriptPath, state }, usage] = await Promise.all([
    $.session.id(),
    $.session.model(),
    $.session.root(),
    $.session.info(),
    $.session.usage({ breakdown: "summary" }),
  ]);
  const { replyTokens, ...figures } = readPluginUsage(usage);
  const status = { ...figures, session, model, modelLabel: "", transcriptPath, projectDir, cwd: projectDir };
  const { isSwitched } = memoryOf(session);
  // Another model's window is settled by its first response.
  if (isSwitched) status.stated = null;
  const prefix = status.context && !isSwitched ? status.cache : null;
  const isWorking = state !== undefined && state.status !== "idle";
  return { status, replyTokens, prefix, isWorking, handoffCommand: known.handoffCommand };
}

function problemOf({ reason, status, error }: ModelResult): string {
  if (reason === "api-error")
    return status ? `The API answered ${status} (${error}).` : "The API could not be reached.";
  return reason === "aborted" ? "It took too long." : "It gave no text.";
}

async function askModel($: Client, call: ModelCall, signal: AbortSignal): Promise<ModelReply> {
  try {
    const { prompt } = call;
    const how =
      call.kind === "alone" ? { model: call.model, system: call.system, maxTokens: LONGEST_REPLY } : { from: {} };
    const reply = await (call.kind === "ping"
      ? $.model.fork({ prompt }, { signal })
      : $.model.complete({ ...how, prompt, timeoutMs: call.timeout }, { signal }));
    const text = reply.text?.trim() ?? "";
    return { text, problem: text ? null : problemOf(reply), model: reply.model ?? "", usage: reply.usage };
  } catch (error) {
    return { text: "", problem: messageOf(error), model: "", usage: null };
  }
}

/** With the Node that installed the plugin, since the client's PATH may have none or an old one; after an upgrade, any. */
async function startJob($: Client): Promise<unknown> {
  const installer = textOf((await readJson($, `${$.plugin.root}/${INSTALL_RECORD}`))?.node);
  const node = installer && (await $.fs.exists(installer)) ? installer : "node";
  // Windows looks for a program in the working folder first, so that is not the project.
  const cwd = configDirAbove($.plugin.root);
  // A project's options, such as a loader of its own, would stop Node or print between the lines.
  const env = { NODE_OPTIONS: "" };
  try {
    return (await $.process.open({ argv: [node, `${$.plugin.root}/${JOBS_FILE}`, cwd], cwd, env })).token;
  } catch {
    throw new Error("Node could not be started. Run loadline plugin on again.");
  }
}

/** Rejects with a message for the user. An abort ends the job's process, and its call to the model. */
export async function runJob<Name extends JobName>(
  $: Client,
  name: Name,
  input: JobInput<Name>,
  signal: AbortSignal = new AbortController().signal,
): Promise<JobResult<Name>> {
  const snapshot = await snapshotOf($);
  const token = await startJob($);
  const end = (): void => void $.process.close({ token }).catch(() => {});
  signal.addEventListener("abort", end);

  async function exchange(message: object): Promise<JobMessage> {
    const watchdog = $.clock.after(LONGEST_SILENCE, end);
    try {
      signal.throwIfAborted();
      await $.process.send({ token, text: `${JSON.stringify(message)}\n` });
      let line = "";
      while (!line.endsWith("\n")) {
        const { stream, text } = await $.process.read({ token });
        if (!stream) break;
        if (stream === "stdout") line += text;
      }
      return JSON.parse(line) as JobMessage;
    } catch {
      return { error: signal.aborted ? "Stopped." : "Loadline's process gave no answer. Run loadline doctor." };
    } finally {
      watchdog.cancel();
    }
  }

  try {
    let message = await exchange({ name, input, snapshot });
    while ("call" in message) message = await exchange(await askModel($, message.call, signal));
    if ("error" in message) throw new Error(message.error);
    return message.result as JobResult<Name>;
  } finally {
    end();
  }
}
