import { type Command, InvalidArgumentError } from "commander";
import type { SessionSummary } from "../../src/basics/session.ts";
import type { Tokens } from "../../src/basics/units.ts";
import type { Digest } from "../../src/handoff/digest-types.ts";
import { digestText } from "../../src/handoff/digest-text.ts";
import { buildDigest } from "../../src/handoff/digest.ts";
import { quoteIfNeeded } from "../../src/handoff/shell/quote.ts";
import { estimateTokens } from "../../src/handoff/tokens.ts";
import { remedyFor } from "../../src/settings/check.ts";
import { type SettingName, SETTINGS } from "../../src/settings/table.ts";
import { countMasks } from "../../src/text/secrets/mask.ts";
import { formatCount, formatCounted } from "../../src/text/format.ts";
import { readSettings } from "../config.ts";
import { nodeSource } from "../engine/node-source.ts";
import { SESSION_HELP, withSession } from "../named-session.ts";
import { ownCommand, usualShell } from "../own-command.ts";
import { stopInlining } from "../engine/tune-v8.ts";
import { Failure } from "../terminal.ts";
import { gitStatusOf } from "./git-status.ts";

/** Checks an option as the setting that it overrides. */
export const checkedAs =
  (name: SettingName) =>
  (text: string): unknown => {
    const { rule } = SETTINGS[name];
    const value = rule.control === "number" ? Number(text) : text;
    if (rule.accepts(value)) return value;
    throw new InvalidArgumentError(remedyFor(name));
  };

export interface DigestFlags {
  budget?: Tokens;
  mask: boolean;
  for?: string;
}

export const withDigestFlags = (command: Command): Command =>
  command
    .argument("[session]", SESSION_HELP)
    .option("--for <purpose>", "what the next session is for")
    .option("--budget <tokens>", "the digest's largest size", checkedAs("digestBudget"))
    .option("--no-mask", "leave keys and passwords as they are");

export function digestOf(
  configDir: string,
  id: string | undefined,
  flags: DigestFlags,
): Promise<{ session: SessionSummary; digest: Digest }> {
  const { digestBudget, maskSecrets } = readSettings(configDir, "digestBudget", "maskSecrets");
  const options = {
    budget: flags.budget ?? digestBudget,
    mask: flags.mask && maskSecrets,
    purpose: flags.for,
    configDir,
  };
  return withSession(configDir, id, async (session, engine) => {
    const files = engine.filesOf(session.id);
    if (!files)
      throw new Failure(
        `This session's transcript has been deleted. For its figures: ${ownCommand(configDir)} export ${quoteIfNeeded(usualShell(), session.id)}`,
      );
    stopInlining();
    const gitStatus = (await gitStatusOf(session)) ?? undefined;
    return { session, digest: await buildDigest(nodeSource(configDir), files, session, { ...options, gitStatus }) };
  });
}

export function describeDigest(digest: Digest): string {
  const text = digestText(digest);
  const [tokens, masks] = [formatCount(estimateTokens(text)), formatCounted(countMasks(text), "secret")];
  return [`Digest: ~${tokens} tokens, ${masks} masked. Left out:`, ...digest.leftOut].join("\n  ");
}
