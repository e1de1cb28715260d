// What `/loadline` prints. The client shows it as Markdown.
import { LIMITS } from "../../../src/basics/limits.ts";
import { PriceList } from "../../../src/basics/pricing.ts";
import { workingFolderOf } from "../../../src/basics/session.ts";
import { DEFAULT_PORT, LOOPBACK } from "../../../src/engine/helper-api.ts";
import { cacheStateOf, formatCountdown, nextRequestOf } from "../../../src/meter/cache/expiry.ts";
import type { ContextWindow } from "../../../src/meter/context/window.ts";
import { formatLimitPercent, limitsAt, limitsBinding, outlookText } from "../../../src/meter/limits.ts";
import { windowOfNote } from "../../../src/meter/status-line/measure-window.ts";
import { contextDetails } from "../../../src/session/context-details.ts";
import { withoutHistory } from "../../../src/session/history.ts";
import { formatEstimatedTokens } from "../../../src/session/labels.ts";
import { OpenSession } from "../../../src/session/open-session.ts";
import { excerptOf, formatEstimate, formatPercent, formatTokens, UNKNOWN } from "../../../src/text/format.ts";
import { markdownCode } from "../../../src/text/markdown.ts";
import { maskSecrets } from "../../../src/text/secrets/masker.ts";
import { settingsOrDefaults } from "../../config.ts";
import { nodeSource } from "../../engine/node-source.ts";
import { observe } from "../../probe/observe.ts";
import type { JobContext } from "../protocol.ts";
import { type WholeSession, wholeSession } from "./session.ts";
import { verdictLine, verdictNow } from "./verdict.ts";

const BAR = 20;
const ITEMS_LISTED = 3;
const LONGEST_NAME = 60;

function meterLine(
  { status: { context, costUsd } }: JobContext,
  { tokens, compactsAt, assumed }: ContextWindow,
): string {
  const mark = assumed ? "~" : "";
  const filled = Math.min(BAR, Math.round((BAR * (context ?? 0)) / tokens));
  const size = `${context ? formatTokens(context) : UNKNOWN} of ${mark}${formatTokens(tokens)}`;
  const parts = [
    `${"█".repeat(filled)}${"░".repeat(BAR - filled)} ${size}${context ? ` (${mark}${formatPercent(context / tokens)})` : ""}`,
    compactsAt && `compacts at ${mark}${formatTokens(compactsAt)}`,
    costUsd && `${formatEstimate(costUsd)} so far`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function cacheLine({ status }: JobContext, { facts }: WholeSession, prices: PriceList): string {
  const [cache, next] = [status.cache ?? cacheStateOf(facts), nextRequestOf(facts, prices)];
  if (!cache || !status.context) return "";
  const left = cache.expiresAt - Date.now();
  if (left <= 0)
    return `Cache: cold.${next ? ` The next request rebuilds it for ${formatEstimate(next.coldUsd)}.` : ""}`;
  const price = next
    ? ` The next request: ${formatEstimate(next.warmUsd)}, or ${formatEstimate(next.coldUsd)} cold.`
    : "";
  return `Cache: warm for ${formatCountdown(left)}.${price}`;
}

async function heaviestLines(context: JobContext, { facts }: WholeSession, prices: PriceList): Promise<string[]> {
  // Sizes need the session's own transcript, and nothing of history.
  const history = withoutHistory([facts.path]);
  const session = new OpenSession(facts.id, nodeSource(context.configDir), history, prices);
  const details = await contextDetails(session, { cwd: workingFolderOf(facts), withSubagents: false });
  const lines = (details?.heaviest ?? [])
    .slice(0, ITEMS_LISTED)
    .map(
      ({ name, tokens }) =>
        `  ${formatEstimatedTokens(tokens)} ${markdownCode(excerptOf(maskSecrets(name), LONGEST_NAME))}`,
    );
  return lines.length > 0 && context.status.context ? ["Heaviest:", ...lines] : [];
}

export async function overview(context: JobContext): Promise<string> {
  const { configDir, status } = context;
  const [settings, now] = [settingsOrDefaults(configDir), Date.now()];
  const { note, limits } = observe(configDir, status, { now, withGit: false });
  const [window, prices] = [windowOfNote(status.session, note, settings), new PriceList(settings.prices)];
  const session = await wholeSession(context).catch(() => null);
  const lines = [
    meterLine(context, window),
    ...(session
      ? [
          verdictLine(await verdictNow(context, session.facts, window, settings)),
          ...(await heaviestLines(context, session, prices)),
          cacheLine(context, session, prices),
        ]
      : []),
    ...limitsBinding(note.limits, limitsAt(limits, now)).map(
      (limit) => `${LIMITS[limit.kind].name}: ${formatLimitPercent(limit.percent)}, ${outlookText(limit, now)}.`,
    ),
    `http://${LOOPBACK}:${DEFAULT_PORT}/#/session/${encodeURIComponent(status.session)}`,
  ];
  return lines.filter(Boolean).join("\n");
}
