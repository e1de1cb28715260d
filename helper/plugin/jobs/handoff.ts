import { PriceList } from "../../../src/basics/pricing.ts";
import type { SessionFacts } from "../../../src/basics/session.ts";
import { SECOND, type Usd } from "../../../src/basics/units.ts";
import { creditOf, HANDOFF_SYSTEM_PROMPT, inSessionPrompt } from "../../../src/handoff/claude-call.ts";
import { continuePrompt } from "../../../src/handoff/continue.ts";
import { digestText, instantDocument, tailOf } from "../../../src/handoff/digest-text.ts";
import type { Digest } from "../../../src/handoff/digest-types.ts";
import { buildDigest, buildReminder } from "../../../src/handoff/digest.ts";
import { HANDOFF_FOLDER } from "../../../src/handoff/file-name.ts";
import { isSafelyWarm } from "../../../src/meter/cache/keep-warm.ts";
import { Masker } from "../../../src/text/secrets/masker.ts";
import { readSettings, settingsOrDefaults } from "../../config.ts";
import { nodeSource } from "../../engine/node-source.ts";
import { prepareHandoffFolder, saveHandoff } from "../../handoff/files.ts";
import { gitStatusOf } from "../../handoff/git-status.ts";
import { Failure } from "../../terminal.ts";
import type { JobContext, JobInput, JobResult, ModelCall } from "../protocol.ts";
import { changeSentNote } from "./measure.ts";
import { costOf, factsAtEnd, NO_TRANSCRIPT, wholeSession } from "./session.ts";

/** Some keyboards turn two hyphens into a dash. */
const INSTANT = /^\s*(?:--|—)instant(?:\s|$)/;

/** The session's own model while its cache is warm. Otherwise, or if that gives no text, the handoff model. */
async function narrate(
  context: JobContext,
  facts: SessionFacts,
  reading: Promise<{ digest: Digest }>,
  purpose: string,
): Promise<{ text: string; credit: string }> {
  const settings = readSettings(context.configDir, "handoffModel", "handoffTimeoutSeconds", "prices");
  const [prices, timeout] = [new PriceList(settings.prices), settings.handoffTimeoutSeconds * SECOND];
  let [costUsd, problem]: [Usd | null, string | null] = [0, null];

  // The client sends a completion at the standard speed, which has a cache of its own.
  const isWarm = isSafelyWarm(context.prefix, Date.now()) && !facts.lastRequest?.fast;
  for (const isOnPrefix of isWarm ? [true, false] : [false]) {
    const asked = isOnPrefix ? context.status.model : settings.handoffModel;
    const call: ModelCall = isOnPrefix
      ? { kind: "on prefix", prompt: inSessionPrompt(purpose), timeout }
      : {
          kind: "alone",
          model: asked,
          system: HANDOFF_SYSTEM_PROMPT,
          prompt: digestText((await reading).digest),
          timeout,
        };
    const reply = await context.askModel(call);
    const model = reply.model || asked;
    const cost = costOf(reply, model, prices, isOnPrefix ? facts : null);
    costUsd = costUsd === null || cost === null ? null : costUsd + cost;
    const how = isOnPrefix ? "It read the warm cache." : "It read the digest.";
    if (reply.text) return { text: reply.text, credit: `${creditOf({ model, costUsd })} ${how}` };
    problem = reply.problem;
  }
  throw new Failure(`The model wrote no handoff. ${problem} /${context.handoffCommand} --instant needs none.`);
}

export async function handoff(
  context: JobContext,
  { words, held }: JobInput<"handoff">,
): Promise<JobResult<"handoff">> {
  const { configDir } = context;
  const purpose = words.replace(INSTANT, "").trim() || held;
  // What can be known to fail does so before any money is spent.
  const { digestBudget, maskSecrets } = readSettings(configDir, "digestBudget", "maskSecrets");
  const latest = await factsAtEnd(context);
  if (!latest) throw new Failure(context.status.context ? NO_TRANSCRIPT : "There is nothing to hand off yet.");
  await prepareHandoffFolder(context.status.projectDir);

  // It learns the session's secrets from the digest. A model that has the whole context may repeat one bare.
  const masker = new Masker(maskSecrets);
  const askingGit = gitStatusOf({ ...latest, relocatedTo: context.status.projectDir });
  // On a warm cache the transcript is read while the model writes.
  const reading = Promise.all([askingGit, wholeSession(context)]).then(async ([gitStatus, { facts, files }]) => {
    const options = { purpose, gitStatus: gitStatus ?? undefined, budget: digestBudget, masker, configDir };
    return { facts, digest: await buildDigest(nodeSource(configDir), files, facts, options) };
  });
  const [{ facts, digest }, written] = await Promise.all([
    reading,
    INSTANT.test(words) ? null : narrate(context, latest, reading, purpose),
  ]);
  const { handoff: instant, source } = digest;
  const document = written ? masker.mask(written.text) + tailOf(instant, source) : instantDocument(instant, source);
  const saved = await saveHandoff(facts, document);

  const prompt = continuePrompt({ ...saved, sessionId: facts.id, document });
  const images = /\[Image #\d+\]/.test(held) ? " Paste the images of your prompt again." : "";
  return {
    report: `Saved ${HANDOFF_FOLDER}/${saved.fileName}. ${written?.credit ?? "No model was asked."}${images}`,
    // The handoff may have shortened or masked it.
    prompt: prompt.endsWith(held) ? prompt : `${prompt}\n\n${held}`,
  };
}

export async function compacted(context: JobContext, { summary }: JobInput<"compacted">): Promise<string> {
  changeSentNote(context, () => ({ advised: 0 }));
  const { files, facts } = await wholeSession(context);
  const mask = settingsOrDefaults(context.configDir).maskSecrets;
  return buildReminder(nodeSource(context.configDir), files, facts, { summary, mask });
}
