import { type CacheLifetime, cacheWriteOf, emptyTotals, promptSizeOf, type Totals } from "../basics/call.ts";
import { findModel } from "../basics/models.ts";
import { costAt, PriceList } from "../basics/pricing.ts";
import { type EpochMs, type Milliseconds, MINUTE, SECOND, type Tokens } from "../basics/units.ts";
import { likelySessionPath, sessionFolderOf, TASKS } from "../transcript/paths.ts";
import { Dice } from "./dice.ts";
import { writePrefix, writeSurroundings } from "./preamble.ts";
import { NUDGES, type Story } from "./stories.ts";
import { Texts } from "./text.ts";
import { type Output, type Stage, Thread, tokensIn, usageFields } from "./thread.ts";
import { LOOKING, type Scene, toolCall, type ToolCall, useTools, WORKING } from "./tools.ts";

/** How far below its window the client compacts. */
const COMPACTION_MARGIN: Tokens = 33_000;
const PRICES = new PriceList();

const EXPLORER_MODEL = "claude-haiku-5-5";

/** A call of the Agent tool, whose subagent makes `requests` requests in a transcript of its own. */
function delegate(parent: Thread, scene: Scene, requests: number): ToolCall {
  const { dice, story, texts } = scene;
  const { stage } = parent;
  const [agentType, model, description] = dice.chance(0.65)
    ? ["Explore", EXPLORER_MODEL, `Find the callers of ${texts.symbol()}`]
    : ["general-purpose", parent.model, `Review ${dice.pick(story.files)}`];
  const prompt = `${description}, and report what matters for this goal. Change nothing.\n\n${story.goal}`;
  return {
    name: stage.old ? "Task" : "Agent",
    input: { description, prompt, subagent_type: agentType },
    run(toolUseId) {
      const agentId = `a${dice.hex(16)}`;
      const base = `${sessionFolderOf(parent.path)}/subagents/agent-${agentId}`;
      const meta = { agentType, description, toolUseId, spawnDepth: 1, requestShape: "foreground", model };
      stage.output.replace(`${base}.meta.json`, JSON.stringify(meta), stage.at);
      const thread = new Thread(stage, `${base}.jsonl`, model, "5m", agentId);
      thread.user(prompt);
      writePrefix(thread, texts);
      for (let made = 1; made < requests; made += 1) useTools(thread, scene, [dice.weighted(LOOKING)(scene)]);
      const content = story.findings.map((finding) => `- ${finding}`).join("\n");
      thread.respond([{ type: "text", text: content }]);
      const record = { status: "completed", agentId, agentType, resolvedModel: model, totalTokens: thread.context };
      return { content, record };
    },
  };
}

/** Replaces the conversation by `summary`. Only a current client records the request that wrote it. */
function compact(thread: Thread, summary: string, trigger: "auto" | "manual"): void {
  const { stage, model, context: preTokens, leaf: logicalParentUuid } = thread;
  if (!stage.old) {
    const path = `${sessionFolderOf(thread.path)}/subagents/model-calls/calls.jsonl.record`;
    const record = new Thread(stage, path, model, "5m", "model-calls");
    const call = { type: "model_call", source: "compact" };
    record.attachment({ ...call, sent: { model } });
    const usage = usageFields(thread.request(tokensIn(summary)));
    record.attachment({ ...call, came: { requestId: `req_01${stage.dice.hex(22)}`, stop_reason: "end_turn", usage } });
  }
  thread.wait(stage.dice.around(25 * SECOND, 0.3));
  thread.forget();
  thread.line({
    logicalParentUuid,
    type: "system",
    subtype: "compact_boundary",
    content: "Conversation compacted",
    compactMetadata: { trigger, preTokens, postTokens: tokensIn(summary) },
  });
  thread.user(summary, { isVisibleInTranscriptOnly: true, isCompactSummary: true });
}

export interface SessionPlan {
  seed: string;
  story: Story;
  title: string;
  model: string;
  lifetime: CacheLifetime;
  startAt: EpochMs;
  old?: boolean;
  headless?: boolean;
  /** Whether it may start subagents. */
  delegates?: boolean;
}

/** A made-up session that writes itself to `output`, a step at a time. */
export class GeneratedSession {
  /** What a correct count of its files gives. */
  readonly totals: Totals = emptyTotals();
  readonly plan: SessionPlan;
  readonly stage: Stage;
  readonly main: Thread;
  compactions = 0;
  promptedAt: EpochMs = 0;
  /** Requests left in this turn, or 0 between turns. */
  turnLeft = 0;
  readonly #scene: Scene;
  #prompts = 0;
  #tasksDone = -1;

  constructor(plan: SessionPlan, output: Output) {
    const { story, old = false, headless = false } = plan;
    const dice = new Dice(plan.seed);
    const [id, { cwd }] = [dice.uuid(), story.project];
    const bill: Stage["bill"] = (model, usage) => {
      this.totals.requests += 1;
      this.totals.input += usage.input;
      this.totals.cacheWrite += cacheWriteOf(usage);
      this.totals.cacheRead += usage.cacheRead;
      this.totals.output += usage.output;
      this.totals.costUsd += costAt(PRICES.ratesFor({ model, fast: false, usGeo: false }, promptSizeOf(usage))!, usage);
    };
    this.plan = plan;
    this.#scene = { dice, story, texts: new Texts(dice, story) };
    this.stage = { id, cwd, branch: story.branch, headless, old, at: plan.startAt, dice, output, bill };
    this.main = new Thread(this.stage, likelySessionPath(cwd, id), plan.model, plan.lifetime);
  }

  /** Goes on until it has made exactly this many requests, and ends its turn. */
  runTo(requests: number): this {
    while (this.totals.requests < requests) this.step(requests - this.totals.requests);
    return this;
  }

  /** One response of the main thread, with what leads to it and follows from it: at most `room` requests in all. */
  step(room = Infinity): void {
    const { dice } = this.#scene;
    if (this.turnLeft === 0) this.prompt();
    this.turnLeft = Math.min(this.turnLeft, room) - 1;
    if (this.turnLeft === 0) return this.#endTurn();
    useTools(this.main, this.#scene, this.#nextCalls(room - 3));
    const { window, autoCompactWindow } = findModel(this.main.model)!;
    const isFull = this.main.context > (autoCompactWindow ?? window) - COMPACTION_MARGIN;
    if (isFull && room > 2) this.compact("auto");
    else if (dice.chance(0.1)) this.main.attachment({ type: "total_tokens_reminder" }, "Keep the task list current.");
  }

  /** The user types, after `pause`. Some pauses outlast the cache. */
  prompt(pause: Milliseconds = this.#usualPause()): void {
    const { dice, story, texts } = this.#scene;
    const { main, stage } = this;
    const isFirst = this.#prompts === 0;
    const text = isFirst ? story.goal : (story.asks[this.#prompts - 1] ?? NUDGES[this.#prompts % NUDGES.length]!);
    if (!isFirst) main.wait(pause);
    const snapshot = { trackedFileBackups: {}, timestamp: new Date(stage.at).toISOString() };
    main.bookkeeping({ type: "file-history-snapshot", messageId: dice.uuid(), snapshot, isSnapshotUpdate: false });
    main.user(text, stage.headless ? { promptSource: "sdk" } : { origin: { kind: "human" }, promptSource: "typed" });
    this.promptedAt = stage.at;
    this.#prompts += 1;
    this.turnLeft = stage.headless ? Infinity : 1 + dice.around(8, 0.8, 60);
    if (isFirst) {
      writeSurroundings(main, texts, story.project);
      writePrefix(main, texts);
    }
    main.bookkeeping({ type: "ai-title", aiTitle: this.plan.title, sessionId: stage.id });
    main.bookkeeping({ type: "permission-mode", permissionMode: "acceptEdits", sessionId: stage.id });
    main.bookkeeping({ type: "last-prompt", lastPrompt: text, leafUuid: main.leaf, sessionId: stage.id });
  }

  compact(trigger: "auto" | "manual"): void {
    const { texts, story } = this.#scene;
    compact(this.main, texts.summary(Math.max(0, this.#tasksDone)), trigger);
    writeSurroundings(this.main, texts, story.project);
    this.compactions += 1;
  }

  /** The user quits, and the client writes its own total. */
  leave(): this {
    const { id: sessionId, old } = this.stage;
    if (!old) this.main.bookkeeping({ type: "cost-state", sessionId, totalCostUSD: this.totals.costUsd });
    return this;
  }

  #usualPause(): Milliseconds {
    const { dice } = this.#scene;
    return dice.chance(0.05) ? dice.between(20, 100) * MINUTE : dice.around(70 * SECOND, 0.9, 15 * MINUTE);
  }

  #nextCalls(spareRequests: number): ToolCall[] {
    const { dice, story } = this.#scene;
    if (this.#tasksDone < 0 && this.totals.requests >= 3) {
      this.#tasksDone = 0;
      return story.tasks.map((_, index) => this.#task(index, "pending"));
    }
    if (this.#tasksDone >= 0 && this.#tasksDone < story.tasks.length - 1 && dice.chance(0.015))
      return [this.#task(this.#tasksDone, "completed"), this.#task((this.#tasksDone += 1), "in_progress")];
    if (this.plan.delegates && spareRequests >= 3 && dice.chance(0.025))
      return [delegate(this.main, this.#scene, dice.around(9, 0.5, spareRequests))];
    return Array.from({ length: dice.chance(0.15) ? 2 : 1 }, () => dice.weighted(WORKING)(this.#scene));
  }

  #task(index: number, status: "pending" | "in_progress" | "completed"): ToolCall {
    const { stage } = this;
    const [id, subject] = [String(index + 1), this.plan.story.tasks[index]];
    const task = { id, subject, description: subject };
    stage.output.replace(`${TASKS}/${stage.id}/${id}.json`, JSON.stringify({ ...task, status }), stage.at);
    if (status === "pending") {
      const content = `Task #${id} created successfully: ${subject}`;
      return toolCall("TaskCreate", { subject, description: subject }, { content, record: { task } });
    }
    const record = { success: true, taskId: id, statusChange: { to: status } };
    return toolCall("TaskUpdate", { taskId: id, status }, { content: `Updated task #${id} status`, record });
  }

  #endTurn(): void {
    const { main, stage } = this;
    main.respond([{ type: "text", text: this.#scene.texts.report(Math.max(0, this.#tasksDone)) }]);
    if (!stage.headless)
      main.line({ type: "system", subtype: "turn_duration", durationMs: stage.at - this.promptedAt });
  }
}
