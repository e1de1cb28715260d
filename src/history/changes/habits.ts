// The changes that can be suggested from the requests alone. rollup/savings.ts has the sums.
import { modelName } from "../../basics/models.ts";
import type { Usd } from "../../basics/units.ts";
import { formatCount, formatCounted, formatEstimate, formatTokens } from "../../text/format.ts";
import { MEASURE, type Measure, usdIn, usdOf } from "../measures.ts";
import type { Selection } from "../query/selection.ts";
import { CATCH_UP, LARGE_AT_BREAK, SUBAGENT_MODEL } from "../rollup/savings.ts";
import { type Change, leastSavingIn, settingsText } from "./change.ts";

const MOST_SAVINGS = 4;
/** A setting that none of these shows has been changed already. */
const LATEST_SESSIONS = 10;
/** Less of a session's cost shows no setting: one on the 1-hour cache may have a small 5-minute write. */
const STRAY = 0.005;
const TOP_SESSIONS = 3;

export interface Saving extends Change {
  change: Measure;
  /** How many sessions it would have made dearer. `savedUsd` has their loss deducted. */
  dearerSessions: number;
}

interface Habit extends Pick<Saving, "change" | "name" | "step" | "assumption"> {
  snippet?: string;
  evidence(of: (measure: Measure) => number): string;
}

const FRESH = `a fresh session starts as the old one did, plus ${formatTokens(CATCH_UP)} tokens to catch up`;
const IN_SETTINGS = "Add this to ~/.claude/settings.json:";
const dollars = (money: number): string => formatEstimate(usdOf(money));
const times = (count: number): string => ["Once", "Twice"][count - 1] ?? `${formatCount(count)} times`;

export const HABITS: Habit[] = [
  {
    change: "handoffSaving",
    name: "Hand off when the meter warns",
    evidence: (of) =>
      `${formatCounted(of("longRequests"), "request")} went out after the warning, at ${formatTokens(of("longTokens") / (of("longRequests") || 1))} tokens on average.`,
    step: "At the warning, press Hand off and go on in the fresh session. The Handoffs screen then shows what each one saves.",
    assumption: `The same work takes the same requests, and ${FRESH}. Each handoff's own cost is deducted.`,
  },
  {
    change: "breakSaving",
    name: "Start afresh after a long break",
    evidence: (of) =>
      `${times(of("breaks"))} a large session went on after its cache had expired, and wrote ${formatTokens(of("breakTokens") / of("breaks"))} tokens again on average.`,
    step: `When you come back to an expired cache and over ${formatTokens(LARGE_AT_BREAK)} tokens, press Hand off before you type.`,
    assumption: `Only the rewrite is counted, and ${FRESH}. Each handoff's own cost is deducted.`,
  },
  {
    change: "hourCacheSaving",
    name: "Use the 1-hour cache",
    evidence: (of) => `${times(of("shortBreaks"))} the 5-minute cache expired in a break of under an hour.`,
    step: IN_SETTINGS,
    snippet: settingsText({ promptCacheTtl: "1h" }),
    assumption: "Those breaks become hits. The higher price of every write on the main thread is deducted.",
  },
  {
    change: "minuteCacheSaving",
    name: "Use the 5-minute cache",
    evidence: (of) =>
      `The 1-hour cache cost ${dollars(of("hourSurcharge"))} more to write, and saved ${dollars(of("hourSurcharge") - of("minuteCacheSaving"))} after pauses.`,
    step: IN_SETTINGS,
    snippet: settingsText({ promptCacheTtl: "5m" }),
    assumption: "After every pause of over five minutes the whole context is written again, and that is deducted.",
  },
  {
    change: "switchSaving",
    name: "Pick the model and effort before the first prompt",
    evidence: (of) => `${times(of("switches"))} a switch of model, effort or speed threw away a warm cache.`,
    step: "Run /model and /effort first. To switch later, hand off, or give the job to a subagent.",
    assumption: "Only the rewrites are counted, and not what the other model or effort changes.",
  },
  {
    change: "setupSaving",
    name: "Connect servers before the first prompt",
    evidence: (of) => `${times(of("toolChanges"))} the list of tools changed in a session and threw away a warm cache.`,
    step: "Run /mcp first, and type once every server that you need is connected.",
    assumption: "Each of those requests would have been a hit.",
  },
  {
    change: "speedSaving",
    name: "Turn fast mode off",
    evidence: (of) => `${formatCounted(of("fastRequests"), "request")} paid fast mode's higher prices.`,
    step: "Type this in Claude Code:",
    snippet: "/fast off",
    assumption: "The same tokens at the standard price. Answers come more slowly.",
  },
  {
    change: "subagentSaving",
    name: `Run subagents on ${modelName(SUBAGENT_MODEL)}`,
    evidence: (of) => `Subagents spent ${dollars(of("subagentCost"))} on dearer models.`,
    step: IN_SETTINGS,
    // Without the second, Explore, Plan and agents that name a model keep theirs.
    snippet: settingsText({ env: { CLAUDE_CODE_SUBAGENT_MODEL: "sonnet", CLAUDE_CODE_SUBAGENT_MODEL_FORCE: "1" } }),
    assumption: "They use the same tokens, and do as well. Those on a cheaper model move too, and that is deducted.",
  },
];

/** The few largest, each reckoned alone. */
export function savingsOf(selection: Selection): Saving[] {
  const { sums, sessions } = selection;
  const latest = sessions.toSorted((a, b) => b.lastHour - a.lastHour).slice(0, LATEST_SESSIONS);
  const isStillSet = ({ change, snippet }: Habit): boolean =>
    !snippet || latest.some((each) => Math.abs(usdIn(each.sums, change)) > STRAY * usdIn(each.sums, "cost"));
  // One setting has both lifetimes, so only the better is offered.
  const worse =
    usdIn(sums, "hourCacheSaving") > usdIn(sums, "minuteCacheSaving") ? "minuteCacheSaving" : "hourCacheSaving";
  return HABITS.filter((habit) => habit.change !== worse && isStillSet(habit))
    .filter(({ change }) => usdIn(sums, change) >= leastSavingIn(selection))
    .map(({ change, name, evidence, step, snippet = "", assumption }): Saving => {
      const each = sessions.map((session) => usdIn(session.sums, change));
      const dearer = each.filter((usd) => usd < 0);
      const loss = formatEstimate(-dearer.reduce((total, usd) => total + usd, 0));
      return {
        change,
        name,
        savedUsd: usdIn(sums, change),
        sessions: each.filter((usd) => usd > 0).length,
        dearerSessions: dearer.length,
        evidence: evidence((measure) => sums[MEASURE[measure]]!),
        step,
        snippet,
        assumption:
          assumption +
          (dearer.length > 0
            ? ` That leaves ${formatCounted(dearer.length, "session")} ${loss} dearer in all, which the figure includes.`
            : ""),
      };
    })
    .toSorted((a, b) => b.savedUsd - a.savedUsd)
    .slice(0, MOST_SAVINGS);
}

/** The sessions where a change would have saved the most. */
export function topSessionsOf({ sessions }: Selection, change: Measure): { id: string; savedUsd: Usd }[] {
  return sessions
    .map(({ rollup, sums }) => ({ id: rollup.session.id, savedUsd: usdIn(sums, change) }))
    .filter(({ savedUsd }) => savedUsd > 0)
    .toSorted((a, b) => b.savedUsd - a.savedUsd)
    .slice(0, TOP_SESSIONS);
}
