// The plugin's entry. It runs inside Claude Code, which skips a hook that throws and goes on without it.
import { isAtLeast } from "../../../src/basics/text.ts";
import { SUMMARY_INSTRUCTIONS } from "../../../src/handoff/claude-call.ts";
import { messageOf } from "../../../src/text/format.ts";
import { readPluginUsage } from "../../../src/transcript/client/payloads.ts";
import { OLDEST_CLIENT } from "../protocol.ts";
import type { Client, On } from "./client.ts";
import { readAhead } from "./files.ts";
import { handOff, shown } from "./handoff.ts";
import { known, latestMemory, memoryOf } from "./memory.ts";
import { checkPrompt, priceOfSwitch } from "./prompt.ts";
import { checkReminders, revised, tagged } from "./reminder.ts";
import { runJob } from "./run-job.ts";
import { endWarmRun, measure, tick, TICK } from "./watch.ts";

/** False on a client that is too old, such as an editor's own copy beside a newer one in the terminal. */
let isRunning = false;
let hasAnswered = false;
let summary = "";
/** The client has begun the next summary in the background, with our instructions. */
let isPrecomputed = false;
/** Since the last prompt, the conversation has been compacted, resumed or rewound. */
let isRearranged = true;

async function start($: Client): Promise<void> {
  if (!isAtLeast((await $.session.version()).version, OLDEST_CLIENT))
    return $.ui.log(`This needs Claude Code ${OLDEST_CLIENT} or later, and is off until then.`);
  // Many people have a /handoff of their own.
  const isTaken = (await $.command.list()).some(({ name, plugin }) => name === "handoff" && plugin !== "loadline");
  known.handoffCommand = isTaken ? "loadline-handoff" : "handoff";
  await $.command.register({
    name: known.handoffCommand,
    description: "Save a handoff and continue in a fresh session",
    argumentHint: "[--instant] [what the next session is for]",
  });
  await $.command.register({ name: "loadline", description: "Show this session's context, cache and plan limits" });
  await readAhead($, memoryOf(await $.session.id()));
  isRunning = true;
  $.clock.every(TICK, () => void tick($).catch(() => {}));
  if ((await $.session.surfaces()).length > 0) void measure($);
}

async function noteSwitch($: Client, isSwitched: boolean): Promise<void> {
  memoryOf(await $.session.id()).isSwitched = isSwitched;
}

export function register(on: On): void {
  on("session.start", async ($, event, next) => {
    await start($);
    return next(event);
  });

  // Unlike a PreCompact hook's output, this is not echoed into the new context.
  on("session.compact", async (_$, event, next) => {
    if (!isRunning || event.agentId) return next(event);
    // Any change to the event makes the client throw that summary away, and pay and wait for another.
    if (isPrecomputed && event.trigger !== "precompute" && !event.instructions) return next(event);
    isPrecomputed ||= event.trigger === "precompute";
    return next({ ...event, instructions: [SUMMARY_INSTRUCTIONS, event.instructions].filter(Boolean).join("\n\n") });
  });

  // A compaction's summary is not in the transcript yet when the session starts again, but has passed by here.
  on("classic.SubagentStop", async (_$, event, next) => {
    if (!event.agent_type) summary = /<summary>([^]*)/.exec(event.last_assistant_message ?? "")?.[1] ?? summary;
    return next(event);
  });

  on("classic.SessionStart", async ($, event, next) => {
    const result = await next(event);
    if (!isRunning || event.agent_id) return result;
    const memory = memoryOf(await $.session.id());
    memory.figures = null;
    isPrecomputed = false;
    isRearranged = true;
    if (event.source === "clear") await readAhead($, memory);
    if (event.source === "resume" || event.source === "fork") void measure($);
    if (event.source !== "compact") return result;
    const reminder = tagged(await runJob($, "compacted", { summary }, next.signal).catch(() => ""));
    summary = "";
    return reminder ? { ...result, additionalContext: [...(result.additionalContext ?? []), reminder] } : result;
  });

  on("session.load", async (_$, event, next) => {
    isRearranged = true;
    return next(event);
  });

  on("prompt.attachment", { type: "hook_additional_context" }, async ($, event, next) => {
    const text = isRunning && !event.agentId ? await revised($, event.text, next.signal) : event.text;
    return text === null ? { text } : next({ ...event, text });
  });

  on("prompt.submit", async ($, event, next) => {
    const checked = isRunning ? await checkPrompt($, event) : event;
    if ("drop" in checked) return checked;
    if (isRunning && isRearranged) await checkReminders($).catch(() => {});
    isRearranged = false;
    return next(checked);
  });

  on("turn.complete", async ($, event, next) => {
    if (!event.agentId) hasAnswered = true;
    if (!event.agentId && event.usage) await noteSwitch($, false);
    return next(event);
  });

  // It follows each turn, and each point that a limit moves. A headless run that has ended can no longer be measured,
  // so this waits, which holds up nothing else.
  on("session.measure", async ($, event, next) => {
    latestMemory().figures = readPluginUsage(event);
    const mayAdvise = hasAnswered;
    hasAnswered = false;
    if (isRunning) {
      const measuring = measure($, { mayAdvise });
      $.session.waitUntil(measuring);
      await measuring;
    }
    return next(event);
  });

  on("command.run", { command: ["handoff", "loadline-handoff"] }, async ($, event, next) =>
    isRunning && event.command === known.handoffCommand ? handOff($, event.args, next.signal) : next(event),
  );

  on("command.run", { command: "loadline" }, async ($, _event, next) =>
    shown(await runJob($, "overview", {}, next.signal).catch(messageOf)),
  );

  on("command.run", { command: ["effort", "fast"] }, async ($, event, next) => {
    await noteSwitch($, true);
    return next(event);
  });

  on("classic.PreModelSwitch", async ($, event, next) => {
    const result = await next(event);
    const price = isRunning && !result.permissionDecision ? await priceOfSwitch($, event) : null;
    return price ? { ...result, permissionDecision: "ask", permissionDecisionReason: price } : result;
  });

  on("classic.PostModelSwitch", async ($, event, next) => {
    await noteSwitch($, true);
    return next(event);
  });

  on("session.end", async ($, event, next) => {
    if (isRunning) await endWarmRun($, event.sessionId).catch(() => {});
    return next(event);
  });
}
