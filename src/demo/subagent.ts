import { sessionFolderOf } from "../transcript/paths.ts";
import { writePrefix } from "./preamble.ts";
import { Thread } from "./thread.ts";
import { LOOKING, type Scene, type ToolCall, useTools } from "./tools.ts";

const EXPLORER_MODEL = "claude-haiku-5-5";

/** A call of the Agent tool, whose subagent makes `requests` requests in a transcript of its own. */
export function delegate(parent: Thread, scene: Scene, requests: number): ToolCall {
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
