// Before a prompt is sent. This is the one thing that every request waits for, so it reads no file and starts no process.
import { PriceList } from "../../../src/basics/pricing.ts";
import { coldSendWarning, modelSwitchWarning } from "../../../src/meter/cache/warnings.ts";
import { limitsAt, limitsBinding } from "../../../src/meter/limits.ts";
import { windowOfNote } from "../../../src/meter/status-line/measure-window.ts";
import { noticesDue } from "../../../src/meter/status-line/notices.ts";
import { type PluginUsage, readPluginUsage } from "../../../src/transcript/client/payloads.ts";
import type { Client, ModelSwitch, Prompt } from "./client.ts";
import { known, latestMemory, type Memory, memoryOf } from "./memory.ts";
import { measure } from "./watch.ts";

/** A note is sent only once, so it waits for a turn that the user is there to read. */
const USERS_ORIGINS = ["composer", "bridge", "sdk"];

async function reasonToHold($: Client, text: string, memory: Memory, figures: PluginUsage): Promise<string | null> {
  if (!figures.context) return null;
  // Only a prompt given on the command line of a resume comes sooner than the first measurement.
  if (!figures.cache && !memory.last) await memory.inTurn(() => undefined);
  const cache = figures.cache ?? memory.last?.cache;
  if (!cache || cache.expiresAt > Date.now() || cache.expiresAt === memory.held?.expiredAt) return null;
  const tokens = figures.context + (memory.last?.replyTokens ?? 0);
  const pricedAs = { fast: false, usGeo: false, ...memory.last, model: await $.session.model() };
  const warning = coldSendWarning({ tokens, pricedAs, cache, now: Date.now() }, known.settings, known.handoffCommand);
  if (warning) memory.held = { text, expiredAt: cache.expiresAt };
  return warning;
}

function notesFor(memory: Memory, { context }: PluginUsage): string {
  const [{ session, note, sentNote }, now] = [memory, Date.now()];
  if (!known.settings.modelNotes || !sentNote) return "";
  const [limits, window] = [limitsAt(known.limits, now), note && windowOfNote(session, note, known.settings)];
  const { due, record } = noticesDue(sentNote, {
    // Before its first response, a session is taken to be signed in like the others.
    limits: note?.context ? limitsBinding(note.limits, limits) : limits,
    context: window && { tokens: context ?? 0, window: window.tokens, assumed: window.assumed },
    now,
  });
  memory.sentNote = record;
  return due.map(({ text }) => text).join("\n");
}

/** The prompt as it is to be sent, or why it is held. */
export async function checkPrompt($: Client, prompt: Prompt): Promise<Prompt | { drop: string }> {
  const memory = latestMemory();
  memory.prompts += 1;
  if (prompt.command || prompt.isMeta || !USERS_ORIGINS.includes(prompt.origin.kind)) return prompt;
  // An expiry only ever moves later, so a cache that was known to last until now needs no question to the client.
  const earlier = memory.figures;
  const isSettled = earlier && (!earlier.context || (earlier.cache?.expiresAt ?? 0) > Date.now());
  const figures = isSettled ? earlier : readPluginUsage(await $.session.usage());
  // Only the terminal puts a held prompt back, and a running turn rebuilds the cache whatever is typed over it.
  const mayHold = prompt.origin.kind === "composer" && !prompt.turnId;
  const drop = mayHold ? await reasonToHold($, prompt.text, memory, figures) : null;
  if (drop) return { drop };
  if (memory.held) memory.held.text = "";
  const notes = notesFor(memory, figures);
  if (!notes) return prompt;
  void measure($);
  return { ...prompt, context: [...(prompt.context ?? []), notes] };
}

/** Null unless the user is there to be asked, and the switch gives up a warm cache. */
export async function priceOfSwitch($: Client, change: ModelSwitch): Promise<string | null> {
  if (change.source === "sdk" || !change.prompt_cache_warm) return null;
  const { last, isSwitched } = memoryOf(await $.session.id());
  if (isSwitched || !readPluginUsage(await $.session.usage()).context) return null;
  const pricedAs = { fast: false, usGeo: false, ...last, model: await $.session.model() };
  const { context_tokens: tokens, cache_ttl: lifetime, to_model: next } = change;
  return modelSwitchWarning({ tokens, pricedAs, lifetime, next }, new PriceList(known.settings.prices));
}
