import { cachedTokensOf, type CacheLifetime, cacheWriteOf, type Call, promptSizeOf } from "../../basics/call.ts";
import { canonicalModelId, modelName } from "../../basics/models.ts";
import type { PriceList } from "../../basics/pricing.ts";
import type { Compaction } from "../../basics/session.ts";
import { type EpochMs, type Milliseconds, type Tokens, TOKENS_PER_RATE, type Usd } from "../../basics/units.ts";
import { formatElapsed, formatTokens } from "../../text/format.ts";
import { INLINE_AGENT } from "../../transcript/calls.ts";
import { LIFETIME_MS, LIFETIME_NAMES } from "./expiry.ts";

/** The end of a prompt is often written twice as the client moves its cache mark. That is no rebuild. */
const SMALLEST_REBUILD: Tokens = 2000;

export const REBUILD_CAUSES = ["idle", "model", "setup", "compaction", "diagnostic", "unknown"] as const;
export type RebuildCause = (typeof REBUILD_CAUSES)[number];

export const CAUSE_NAMES: Record<RebuildCause, string> = {
  idle: "Idle past expiry",
  model: "Model or effort switch",
  setup: "Changed tools, system prompt or client",
  compaction: "Compaction or cleared results",
  diagnostic: "API diagnostic",
  unknown: "Unknown",
};

/** What would avoid the next one. */
export const CAUSE_ADVICE: Record<RebuildCause, string> = {
  idle: "Before a long break, hand off or compact, so that less has to be written again.",
  model: "Each model and effort level has its own cache. Switch early in a session, or give the job to a subagent.",
  setup: "Connect servers, load tools and change settings early, while the context is small.",
  compaction: "This is expected: the client replaced part of the conversation.",
  diagnostic: "The API found that the prompt differed from the one it had cached.",
  unknown: "The transcript shows no reason. The client may have changed the prompt without recording it.",
};

export interface Rebuild {
  call: Call;
  previous: Call;
  /** Written to the cache, where a hit would have read them. */
  tokens: Tokens;
  /** What writing them cost, and how much of that a hit would have saved. Null for an unpriced model. */
  costUsd: Usd | null;
  lostUsd: Usd | null;
  cause: RebuildCause;
  /** The cause with its particulars. */
  reason: string;
  idle: Milliseconds;
}

const DIAGNOSED_CHANGES = new Map([
  ["tools_changed", "Changed tools"],
  ["system_changed", "Changed system prompt"],
]);
// These two say only that the API had nothing to compare with.
const EMPTY_DIAGNOSTICS = new Set(["", "unavailable", "previous_message_not_found"]);

const inWords = (missReason: string): string => missReason.replaceAll("_", " ");

/** How long what `previous` left in the cache would wait for `call`. */
export const lifetimeBetween = (previous: Call, call: Call): CacheLifetime =>
  (cacheWriteOf(previous) > 0 ? previous : call).cacheWrite5m > 0 ? "5m" : "1h";

function causeOf(previous: Call, call: Call, idle: Milliseconds, isCompacted: boolean): [RebuildCause, string] {
  const [before, now] = [previous.label, call.label];
  const lifetime = lifetimeBetween(previous, call);
  // Old clients, and older history, record neither field.
  const differs = (field: "effort" | "clientVersion"): boolean =>
    before[field] !== "" && now[field] !== "" && before[field] !== now[field];

  if (isCompacted) return ["compaction", "Compaction"];
  if (now.contextEdited) return ["compaction", "Old tool results were cleared"];
  if (canonicalModelId(before.model) !== canonicalModelId(now.model))
    return ["model", `Model switch, ${modelName(before.model)} to ${modelName(now.model)}`];
  if (before.fast !== now.fast) return ["model", `Model switch, fast mode ${now.fast ? "on" : "off"}`];
  if (idle > LIFETIME_MS[lifetime])
    return ["idle", `Idle for ${formatElapsed(idle)}, past the ${LIFETIME_NAMES[lifetime]} expiry`];
  if (differs("effort")) return ["model", `Effort switch, ${before.effort} to ${now.effort}`];
  if (differs("clientVersion")) return ["setup", `Claude Code update, ${before.clientVersion} to ${now.clientVersion}`];
  if (DIAGNOSED_CHANGES.has(now.missReason)) return ["setup", DIAGNOSED_CHANGES.get(now.missReason)!];
  if (!EMPTY_DIAGNOSTICS.has(now.missReason)) return ["diagnostic", `API diagnostic: ${inWords(now.missReason)}`];
  const shrank = previous.context - call.context;
  // After a rewind to the first prompt, the client announces the same tools again.
  if (now.toolsChanged && shrank < SMALLEST_REBUILD) return ["setup", "Changed tools"];
  if (call.cacheRead === 0) return ["unknown", "Unknown: nothing at all was read from the cache"];
  return [
    "unknown",
    shrank >= SMALLEST_REBUILD ? `Unknown: the context also shrank by ${formatTokens(shrank)}` : "Unknown",
  ];
}

/** Takes one session's calls in time order. It uses only what history stores, so every screen finds the same rebuilds. */
export class RebuildFinder {
  readonly #compactions: readonly Compaction[];
  readonly #prices: PriceList;
  /** By agent: its last two responses, and how much each of its responses left in the cache. */
  readonly #threads = new Map<string, { previous?: Call; latest: Call; cached: Tokens[] }>();
  #summarisedAt: EpochMs = 0;

  constructor(compactions: readonly Compaction[], prices: PriceList) {
    this.#compactions = compactions;
    this.#prices = prices;
  }

  /** The response that this call will follow in its thread. Ask before `next`. */
  previousOf({ label, context }: Call): Call | undefined {
    return label.kind === "response" && context > 0 ? this.#threads.get(label.agent)?.latest : undefined;
  }

  compactedBetween(previous: Call, call: Call): boolean {
    if (call.label.agent === "") return this.#compactions.some(({ at }) => at > previous.at && at <= call.at);
    // History has no record of a subagent's compaction but the call that wrote the summary.
    return this.#summarisedAt > previous.at && call.context < previous.context;
  }

  /** The rebuild at this call, if any. A thread's first write is never one. Its latest call may be given again. */
  next(call: Call): Rebuild | null {
    const { kind, agent, contextEdited } = call.label;
    if (kind === "compaction") this.#summarisedAt = call.at;
    // Old clients wrote several subagents' lines under one name, so which request followed which is not known.
    if (kind !== "response" || call.context === 0 || agent === INLINE_AGENT) return null;
    const thread = this.#threads.get(agent);
    if (!thread) {
      this.#threads.set(agent, { latest: call, cached: [cachedTokensOf(call)] });
      return null;
    }
    if (thread.latest.inputKey === call.inputKey) thread.cached.pop();
    else thread.previous = thread.latest;
    thread.latest = call;
    thread.cached.push(cachedTokensOf(call));
    const { previous } = thread;
    if (!previous) return null;
    const tokens = cacheWriteOf(call) - Math.max(0, cachedTokensOf(call) - cachedTokensOf(previous));
    if (tokens < SMALLEST_REBUILD || cachedTokensOf(previous) === 0) return null;

    const isCompacted = this.compactedBetween(previous, call);
    // After a rewind, a smaller prompt reads exactly what an earlier request cached, and all that it writes is new.
    const mayBeRewind = agent === "" && !isCompacted && !contextEdited && call.context < previous.context;
    if (mayBeRewind && call.cacheRead > 0 && thread.cached.includes(call.cacheRead)) return null;

    const idle = previous.at && call.at ? Math.max(0, call.at - previous.at) : 0;
    const [cause, reason] = causeOf(previous, call, idle, isCompacted);
    const rates = this.#prices.ratesFor(call.label, promptSizeOf(call));
    if (!rates) return { call, previous, tokens, costUsd: null, lostUsd: null, cause, reason, idle };
    const writeUsd =
      (call.cacheWrite5m * rates.cacheWrite5m + call.cacheWrite1h * rates.cacheWrite1h) / TOKENS_PER_RATE;
    const costUsd = (writeUsd * tokens) / cacheWriteOf(call);
    const lostUsd = Math.max(0, costUsd - (tokens * rates.cacheRead) / TOKENS_PER_RATE);
    return { call, previous, tokens, costUsd, lostUsd, cause, reason, idle };
  }
}

/** `follows` is what the transcript shows just before it. The API's own word is added where it gave one. */
export function describeRebuild({ call, cause, reason }: Rebuild, follows?: string | null): string {
  const text = cause === "unknown" && follows ? `Unknown: it follows ${follows}` : reason;
  const { missReason } = call.label;
  return missReason && cause !== "diagnostic" ? `${text} (API: ${inWords(missReason)})` : text;
}
