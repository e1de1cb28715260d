import { PriceList } from "../../../src/basics/pricing.ts";
import { isWarmHit, nextWarmStep, refreshedCache, WARM_ENDINGS } from "../../../src/meter/cache/keep-warm.ts";
import { formatCount } from "../../../src/text/format.ts";
import { usageOf } from "../../../src/transcript/calls.ts";
import { fieldsOf } from "../../../src/transcript/fields.ts";
import { FILE_VERSION } from "../../../src/transcript/notes/helper-files.ts";
import type { WarmNote } from "../../../src/transcript/notes/warm-note.ts";
import { settingsOrDefaults } from "../../config.ts";
import { WarmFiles } from "../../warm/files.ts";
import type { JobContext } from "../protocol.ts";
import { costOf, factsAtEnd } from "./session.ts";

const PING = "This is an automatic message to keep the cache warm. Use no tool, don't think it over, and reply OK.";

/** What a ping changes in the note. The client records the call itself, and History has it from there. */
async function ping(context: JobContext, { pings, spentUsd }: WarmNote): Promise<Partial<WarmNote>> {
  const { model, context: tokens } = context.status;
  const [sentAt, reply] = [Date.now(), await context.askModel({ kind: "ping", prompt: PING })];
  const prices = new PriceList(settingsOrDefaults(context.configDir).prices);
  const [usage, cost] = [usageOf(fieldsOf(reply.usage)), costOf(reply, model, prices, await factsAtEnd(context))];
  const sent = { pings: pings + 1, spentUsd: spentUsd === null || cost === null ? null : spentUsd + cost };
  // A reply that only asks for a tool has refreshed the cache all the same.
  if (isWarmHit(tokens!, usage.cacheRead)) return { ...sent, refreshedAt: sentAt };
  const missed = `A ping missed the cache: it read ${formatCount(usage.cacheRead)} of ${formatCount(tokens!)} tokens.`;
  return { ...sent, failed: true, ended: usage.output > 0 ? missed : `A ping failed. ${reply.problem ?? ""}` };
}

/** One step of a run. The hooks ask again for as long as the order is there. */
export async function warm(context: JobContext): Promise<null> {
  const files = new WarmFiles(context.configDir, context.status.session);
  const [order, earlier] = [files.readOrder(), files.readNote()];
  if (!order) return null;
  const { until } = order;
  const afresh = { version: FILE_VERSION, until, pings: 0, spentUsd: 0, ended: "", failed: false } as const;
  const note: WarmNote = {
    refreshedAt: earlier?.refreshedAt ?? 0,
    ...afresh,
    ...(earlier?.until === until && earlier),
    aliveAt: Date.now(),
  };

  const cache = refreshedCache(context.prefix, note.refreshedAt);
  const step = nextWarmStep(cache, context.isWorking, until, Date.now());
  if (step === "ping" && !note.ended) {
    // Whoever gave the order is waiting to hear that it was taken up.
    files.writeNote(note);
    Object.assign(note, await ping(context, note));
  } else if (step !== "wait" && step !== "ping") note.ended ||= WARM_ENDINGS[step];

  const latest = files.readOrder();
  // A later order has a note of its own. After `off` this one still counts its last ping.
  if (latest && latest.until !== until) return null;
  if (!latest) note.ended ||= WARM_ENDINGS.stopped;
  files.writeNote(note);
  if (note.ended) files.removeOrder();
  return null;
}
