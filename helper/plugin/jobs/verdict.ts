import { posix } from "node:path";
import { PriceList } from "../../../src/basics/pricing.ts";
import { projectPathOf } from "../../../src/basics/project.ts";
import type { SessionFacts } from "../../../src/basics/session.ts";
import { type Bytes, KIB } from "../../../src/basics/units.ts";
import { scanFile } from "../../../src/engine/scan-file.ts";
import { cacheExpiryOf } from "../../../src/meter/cache/expiry.ts";
import { type Verdict, verdictOf } from "../../../src/meter/context/verdict.ts";
import type { ContextWindow } from "../../../src/meter/context/window.ts";
import { assumedHandoffOf, freshStartOf, payoffOf } from "../../../src/meter/payoff.ts";
import type { Settings } from "../../../src/settings/table.ts";
import { likelySessionPath } from "../../../src/transcript/paths.ts";
import { latestTranscripts } from "../../engine/latest-transcripts.ts";
import type { JobContext } from "../protocol.ts";

/** Several times what `freshStartOf` samples, since it goes by their starts and leaves out headless runs. */
const MOST_NEIGHBOURS = 60;
/** Enough of a transcript's start to hold the first request, with the prompt and tools that are logged before it. */
const START_LENGTH: Bytes = 512 * KIB;

/** How the project's latest sessions began, those in its worktrees included. */
async function neighboursOf(configDir: string, { cwd }: SessionFacts): Promise<SessionFacts[]> {
  const own = posix.dirname(likelySessionPath(projectPathOf(cwd), ""));
  const latest = await latestTranscripts(configDir, (folder) => `${folder}--`.startsWith(`${own}--`));
  const found: SessionFacts[] = [];
  for (const { file, job } of latest.slice(0, MOST_NEIGHBOURS))
    found.push((await scanFile({ ...file, size: Math.min(file.size, START_LENGTH) }, job)).cursor.facts!);
  return found;
}

/** The page's verdict, on the client's own count. The transcript may be a moment behind that. */
export async function verdictNow(
  { configDir, status: { context, cache } }: JobContext,
  facts: SessionFacts,
  window: ContextWindow,
  settings: Settings,
): Promise<Verdict> {
  if (!context || !facts.lastRequest) return verdictOf({ context, window }, settings);
  const session = { ...facts, changedBy: null, lastRequest: { ...facts.lastRequest, context } };
  const others = (await neighboursOf(configDir, facts)).filter(({ id }) => id !== facts.id);
  const [prices, isCold] = [
    new PriceList(settings.prices),
    (cache?.expiresAt ?? cacheExpiryOf(facts) ?? Infinity) <= Date.now(),
  ];
  const handoff = assumedHandoffOf(context, settings, prices);
  const payoff = payoffOf(session, freshStartOf(session, [session, ...others]), handoff, prices, isCold);
  return verdictOf({ context, window }, settings, payoff);
}

export const verdictLine = ({ headline, reason, detail }: Verdict): string => `${headline}. ${reason} ${detail}`.trim();
