import { max, rollup } from "d3-array";
import { cacheWriteOf } from "../basics/call.ts";
import { modelName } from "../basics/models.ts";
import { contextOf, titleOf } from "../basics/session.ts";
import type { EpochMs, Tokens } from "../basics/units.ts";
import { ZONES } from "../meter/context/zones.ts";
import {
  formatCost,
  formatCount,
  formatDuration,
  formatEstimate,
  formatGrowth,
  formatKnownCost,
  formatPercent,
  UNKNOWN,
} from "../text/format.ts";
import { type MarkdownColumn, markdownText } from "../text/markdown.ts";
import { Masker } from "../text/secrets/masker.ts";
import type { CategoryTotal } from "./context-details.ts";
import { OpenSession } from "./open-session.ts";
import { figure, pairs, pieChart, section, tableOf, text, tokenChart } from "./report-blocks.ts";
import { gatherFacts, type ReportFacts, type ReportRequest, takeawaysOf, type TimelineRow } from "./report-facts.ts";

/** More than any excerpt takes from a text. */
const QUOTED = 700;
const SEARCHED = 4000;
/** What is left of a secret that was cut short may not look like one. */
const CUT_WORD = /[!-~]+…$/;

/** A report is passed on, so its times are in no one's own zone. */
const formatUtc = (at: EpochMs): string =>
  at > 0 ? new Date(at).toISOString().slice(0, 16).replace("T", " ") : UNKNOWN;
const formatKnown = (tokens: Tokens | null | undefined): string =>
  typeof tokens === "number" ? formatCount(tokens) : UNKNOWN;

/** A report is passed on, so the session is read again with its secrets masked before any text is cut. */
async function readMasked({ id, source, history, prices }: OpenSession, masker: Masker): Promise<OpenSession> {
  const session = new OpenSession(id, source, history, prices, {
    mask(whole) {
      const start = whole.trimStart().slice(0, SEARCHED);
      return masker.maskStart(masker.maskBlocks(start, start), QUOTED);
    },
    // What a tool printed from a file of secrets is then known anywhere.
    onResult: (call, result) => void masker.maskBlocks(result.text, call.excerpt),
  });
  await session.wholeTable();
  return session;
}

function snapshot({ session, window, zoneAt, miAt }: ReportFacts, mask: (text: string) => string): string[] {
  const context = contextOf(session);
  const mark = window.assumed ? "~" : "";
  const known = (describe: (tokens: Tokens) => string): string => (context === null ? UNKNOWN : describe(context));
  return section(
    "Snapshot",
    pairs({
      Session: session.id,
      Folder: mask(session.cwd),
      Branch: mask(session.branch),
      Model: session.lastRequest ? modelName(session.lastRequest.model) : "",
      Context: formatKnown(context),
      Window: mark + formatCount(window.tokens),
      Used: known((tokens) => mark + formatPercent(tokens / window.tokens)),
      "Auto-compacts at": window.compactsAt ? mark + formatCount(window.compactsAt) : "",
      Zone: known((tokens) => `${zoneAt(tokens).name}: ${zoneAt(tokens).action.toLowerCase()}`),
      MI: known(miAt),
    }),
  );
}

function summary({ session, totals, hitRate, responses, turns, cache }: ReportFacts): string[] {
  return section(
    "Summary",
    pairs({
      "Started (UTC)": formatUtc(session.startedAt),
      Duration: session.startedAt ? formatDuration(Math.max(0, session.activeAt - session.startedAt)) : "",
      Turns: formatKnown(turns),
      Requests: formatCount(totals.requests),
      Cost: formatCost(totals),
      "Fresh input": formatCount(totals.input),
      "Cache write": formatCount(totals.cacheWrite),
      "Cache read": formatCount(totals.cacheRead),
      Output: (totals.unfinishedRequests > 0 ? "≥" : "") + formatCount(totals.output),
      "Cache hit rate": hitRate === null ? "" : formatPercent(hitRate),
      "Cache rebuilds": formatCount(cache.rebuilds.length),
      "Peak context": formatKnown(max(responses, ({ context }) => context)),
      Compactions: formatCount(session.compactions.length),
    }),
  );
}

function contextAndZones({ responses, compactions, zoneAt }: ReportFacts): string[] {
  const contexts = responses.map(({ context }) => context);
  const requestsIn = rollup(contexts, ({ length }) => length, zoneAt);
  return [
    ...section(
      "Context",
      tokenChart("Context per request", [["bar", contexts]]),
      tableOf(compactions, [
        text("Compacted (UTC)", ({ at }) => formatUtc(at)),
        text("Trigger", ({ automatic }) => (automatic ? "Automatic" : "Manual")),
        figure("Before", ({ before, isBeforeEstimated }) => (isBeforeEstimated ? "~" : "") + formatKnown(before)),
        figure("After", ({ after }) => formatKnown(after)),
        figure("Summary cost", ({ summaryCost }) => formatKnownCost(summaryCost)),
      ]),
    ),
    ...section(
      "Zones",
      pieChart(
        "Requests in each zone",
        ZONES.map((zone) => [zone.name, requestsIn.get(zone) ?? 0]),
      ),
    ),
  ];
}

function cacheSection({ responses, cache }: ReportFacts): string[] {
  return section(
    "Cache",
    tokenChart("Cache writes as bars and reads as a line", [
      ["bar", responses.map(cacheWriteOf)],
      ["line", responses.map(({ cacheRead }) => cacheRead)],
    ]),
    tableOf(cache.rebuilds, [
      text("Rebuilt (UTC)", ({ at }) => formatUtc(at)),
      text("Loop", ({ loop }) => loop || "Main"),
      text("Cause", ({ description }) => description),
      figure("Tokens", ({ tokens }) => formatCount(tokens)),
      figure("Lost", ({ lostUsd }) => formatEstimate(lostUsd)),
    ]),
  );
}

function composition({ breakdown, totals }: ReportFacts): string[] {
  const byKind = pieChart("Tokens billed by kind", [
    ["Fresh input", totals.input],
    ["Cache write", totals.cacheWrite],
    ["Cache read", totals.cacheRead],
    ["Output", totals.output],
  ]);
  if (!breakdown) return section("Composition", byKind);
  const { categories, heaviest, total } = breakdown;
  const columns = (title: string): MarkdownColumn<CategoryTotal>[] => [
    text(title, ({ name }) => name),
    figure("Tokens", ({ tokens }) => `~${formatCount(tokens)}`),
    figure("Share", ({ tokens }) => formatPercent(tokens / total)),
    figure("Cost to carry", ({ carry }) => formatCost(carry)),
  ];
  return section(
    "Composition",
    pieChart(
      "Context by category, estimated",
      categories.map(({ name, tokens }) => [name, tokens]),
    ),
    tableOf(categories, columns("Category")),
    tableOf(heaviest, columns("Heaviest items")),
    byKind,
  );
}

function timelineSection({ timeline, turns, zoneAt, miAt }: ReportFacts): string[] {
  const describe = ({ prompt, rewound, compacted }: TimelineRow): string =>
    [prompt || UNKNOWN, rewound && "(rewound)", compacted && "(compacted)"].filter(Boolean).join(" ");
  const table = tableOf(timeline, [
    figure(turns === null ? "Request" : "Turn", ({ number }) => String(number)),
    text("Time (UTC)", ({ at }) => formatUtc(at)),
    ...(turns !== null
      ? [text("Prompt", describe), figure<TimelineRow>("Requests", ({ totals }) => formatCount(totals.requests))]
      : []),
    figure("Context", ({ context }) => formatCount(context)),
    figure("Growth", ({ growth }) => (growth === null ? UNKNOWN : formatGrowth(growth, formatCount))),
    figure("MI", ({ context }) => miAt(context)),
    text("Zone", ({ context }) => zoneAt(context).name),
    figure("Cost", ({ totals, copies }) => (totals.requests > copies ? formatCost(totals) : "inherited")),
  ]);
  return section(
    "Timeline",
    table &&
      "The main thread only, without turns that made no request. The summary's cost also has subagents and compactions.",
    table,
  );
}

/** The session as one Markdown document. */
export async function sessionReport(open: OpenSession, request: ReportRequest): Promise<string> {
  const masker = new Masker();
  const mask = (stored: string): string => masker.mask(stored.replace(CUT_WORD, "…"));
  let masked = await readMasked(open, masker);
  // A secret may be quoted before the line that gives it away.
  if (masker.knownCount > 0) masked = await readMasked(open, masker);
  const facts = await gatherFacts(masked, request);
  const takeaways = takeawaysOf(facts).map((line) => `- ${markdownText(line)}`);
  const blocks = [
    `# ${markdownText(mask(titleOf(request.session)))}`,
    `A Loadline session report, written ${formatUtc(request.now)} UTC. Costs are at API list prices, and \`~\` marks an estimate. Zones and MI are rules of thumb. Secrets that were recognised are masked.`,
    ...(facts.turns === null
      ? ["The transcript is gone or out of reach, so this is what history kept: figures, but no conversation."]
      : []),
    ...snapshot(facts, mask),
    ...summary(facts),
    ...section("Takeaways", takeaways.join("\n")),
    ...contextAndZones(facts),
    ...cacheSection(facts),
    ...composition(facts),
    ...timelineSection(facts),
  ];
  return `${blocks.join("\n\n")}\n`;
}
