import { type Milliseconds, SECOND } from "../../../src/basics/units.ts";
import { messageOf } from "../../../src/text/format.ts";
import { markdownText } from "../../../src/text/markdown.ts";
import type { JobResult } from "../protocol.ts";
import type { Client, CommandAnswer } from "./client.ts";
import { memoryOf } from "./memory.ts";
import { runJob } from "./run-job.ts";

const LONGEST_WAIT: Milliseconds = 3 * SECOND;
const TRY_AGAIN: Milliseconds = 50;

export const shown = (text: string): CommandAnswer => ({ text, isTextDisplayOnly: true });

/** The client refuses while a turn runs or a dialog is open. A command counts as a turn until just after its hook returns. */
async function clear($: Client, mayClear: () => Promise<boolean>): Promise<boolean> {
  for (const deadline = Date.now() + LONGEST_WAIT; Date.now() < deadline && (await mayClear());) {
    const outcome = await $.session.load({ messages: [] }).catch(() => null);
    if (outcome) return outcome.id !== undefined;
    await new Promise<void>((resume) => $.clock.after(TRY_AGAIN, resume));
  }
  return false;
}

async function startAfresh(
  $: Client,
  { report, prompt }: JobResult<"handoff">,
  mayClear: () => Promise<boolean>,
): Promise<void> {
  const isCleared = await clear($, mayClear);
  const draft = (await $.prompt.read()).text;
  // oxlint-disable-next-line unicorn/no-array-fill-with-reference-type -- It is not an array.
  const isFilled = isCleared && (await $.prompt.fill({ text: draft ? `${prompt}\n\n${draft}` : prompt })).isFilled;
  $.ui.log(report);
  if (!isFilled) $.ui.log(`${isCleared ? "To go on" : "Nothing was cleared. In a new session"}, send: ${prompt}`);
}

export async function handOff($: Client, words: string, signal: AbortSignal): Promise<CommandAnswer> {
  const [session, surfaces] = await Promise.all([$.session.id(), $.session.surfaces()]);
  const memory = memoryOf(session);
  const { prompts } = memory;
  // What was typed meanwhile runs first: a prompt, which the handoff lacks, or a `/resume` of another session.
  const mayClear = async (): Promise<boolean> => (await $.session.id()) === session && memory.prompts === prompts;
  try {
    const saved = await runJob($, "handoff", { words, held: memory.held?.text ?? "" }, signal);
    // Only the terminal lets a plugin clear.
    if (!surfaces.includes("terminal")) return shown(`${saved.report}\nIn a new session, send: ${saved.prompt}`);
    if (!signal.aborted)
      $.clock.after(0, () => void startAfresh($, saved, mayClear).catch(() => $.ui.log(saved.report)));
    return {};
  } catch (error) {
    return { ...shown(`${markdownText(messageOf(error))} This session is as it was.`), exitCode: 1 };
  }
}
