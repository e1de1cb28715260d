// The small JSON files that Claude Code keeps beside its transcripts.
import { canonicalModelId } from "../../catalog/models.ts";
import type { Fields } from "../../model/events.ts";
import { type AgentFacts, emptyAgent } from "../../model/session.ts";
import type { ClientWindowSettings, LiveStatus } from "../../model/signals.ts";
import { countOf, fieldsOf, textOf, timeOf } from "../fields.ts";
import { asTitle } from "../scan/session-facts.ts";

export function readAgentMeta(session: string, agent: string, meta: Fields): AgentFacts {
  return {
    ...emptyAgent(session, agent),
    type: asTitle(meta.agentType),
    description: asTitle(meta.description),
    parentAgent: textOf(meta.parentAgentId),
    toolUseId: textOf(meta.toolUseId),
  };
}

export const readCustomTitle = (fields: Fields): string => asTitle(fields.customTitle);

export function readLiveStatus(fields: Fields): LiveStatus | null {
  const { status } = fields;
  const sessionId = textOf(fields.sessionId);
  if (!sessionId) return null;
  const isKnown = status === "busy" || status === "idle" || status === "waiting";
  return {
    pid: countOf(fields.pid),
    sessionId,
    cwd: textOf(fields.cwd),
    status: isKnown ? status : "idle",
    waitingFor: asTitle(fields.waitingFor),
    // Without a status of its own the file only names the session, and the transcript tells the rest.
    statusAt: isKnown ? timeOf(fields.statusUpdatedAt) || timeOf(fields.startedAt) : 0,
    promptedAt: timeOf(fields.promptedAt),
  };
}

const numberIn = (value: unknown): number | undefined => countOf(value) || undefined;
const isOn = (value: unknown): boolean => /^(?:1|true|yes|on)$/i.test(String(value).trim());

/** Picks the window's keys out of `settings.json`, and out of `env`, which is that file's own unless given. */
export function readClientWindowSettings(settings: Fields, env: Fields = fieldsOf(settings.env)): ClientWindowSettings {
  const byModel = Object.entries(fieldsOf(settings.modelSettings)).flatMap(([model, own]) => {
    const window = numberIn(fieldsOf(own).autoCompactWindow);
    return window ? [[canonicalModelId(model), window] as const] : [];
  });
  return {
    forcedAutoCompactWindow: numberIn(env.CLAUDE_CODE_AUTO_COMPACT_WINDOW),
    autoCompactWindowByModel: Object.fromEntries(byModel),
    autoCompactWindow: numberIn(settings.autoCompactWindow),
    autoCompactPercent: numberIn(env.CLAUDE_AUTOCOMPACT_PCT_OVERRIDE),
    autoCompactOff: settings.autoCompactEnabled === false || isOn(env.DISABLE_AUTO_COMPACT),
    compactOff: isOn(env.DISABLE_COMPACT),
    millionOff: isOn(env.CLAUDE_CODE_DISABLE_1M_CONTEXT),
    maxContextTokens: numberIn(env.CLAUDE_CODE_MAX_CONTEXT_TOKENS),
    maxOutputTokens: numberIn(env.CLAUDE_CODE_MAX_OUTPUT_TOKENS),
  };
}
