// A compaction's reminder is written before the client shows what it kept, which may be much, an earlier reminder
// included. So the context is looked at before the next request, and is left with one that repeats nothing.
import { MARKS } from "../../../src/handoff/digest-text.ts";
import type { Client, Message } from "./client.ts";
import { runJob } from "./run-job.ts";

/** The client joins it to the output of other hooks. No quoted line can pass for its end, since each has a mark. */
const REMINDER = /<loadline-reminder id="(\d+)">\n([^]*?)\n<\/loadline-reminder>/g;
/** The summary, the last reply and the next prompt. */
const AFTER_FULL_COMPACTION = 3;

export const tagged = (reminder: string, id = String(Date.now())): string =>
  reminder && `<loadline-reminder id="${id}">\n${reminder}\n</loadline-reminder>`;

const wordsOf = ({ content }: Message): string => content.map(({ text }) => text ?? "").join("\n");

/** With the calls and their results. */
function textOf({ content }: Pick<Message, "content">): string {
  const texts = content.flatMap(({ text, input, content: result }) => [
    text,
    ...Object.values(input ?? {}),
    Array.isArray(result) ? textOf({ content: result }) : result,
  ]);
  return texts.filter((text) => typeof text === "string").join("\n");
}

/** The ids of the reminders that a later one replaces, and the last one's if it should be written again. */
async function review($: Client): Promise<{ replaced: string[]; repeating?: string; context: string }> {
  const messages = await $.session.messages({ as: "api" });
  const found = messages.flatMap((message, index) =>
    message.role === "user"
      ? [...wordsOf(message).matchAll(REMINDER)].map(([, id, text]) => ({ id: id!, text: text!, index }))
      : [],
  );
  const last = found.pop();
  const replaced = found.map(({ id }) => id);
  // One that has been sent is part of the cached prefix.
  if (last?.index !== messages.length - 1) return { replaced, context: "" };
  const context = messages.map(textOf).join("\n").replace(REMINDER, "");
  const isRepeated = (line: string): boolean => line.startsWith(`${MARKS.user} `) && context.includes(line.slice(2));
  const mayRepeat = messages.length > AFTER_FULL_COMPACTION || last.text.split("\n").some(isRepeated);
  return { replaced, context, ...(mayRepeat && { repeating: last.id }) };
}

/** If a reminder must change, has the client pass its attachments to `revised` again before the next turn. */
export async function checkReminders($: Client): Promise<void> {
  const { replaced, repeating } = await review($);
  if (replaced.length > 0 || repeating) $.ui.invalidate("prompt.attachment");
}

/** The output of a session's start hooks, as the model should now read it. Null if nothing is left of it. */
export async function revised($: Client, output: string, signal: AbortSignal): Promise<string | null> {
  const [whole, id] = [...output.matchAll(REMINDER)][0] ?? [];
  if (!whole || !id) return output;
  const { replaced, repeating, context } = await review($);
  if (id !== repeating && !replaced.includes(id)) return output;
  const reminder = id === repeating ? await runJob($, "compacted", { summary: context }, signal) : "";
  const text = output.replace(whole, () => tagged(reminder, id));
  return /^SessionStart hook additional context:\s*$/.test(text) ? null : text;
}
