// How one request's measured growth is shared among what was added before it.
import { median, sum } from "d3-array";
import { type ContextPart, IMAGE_SIZE } from "../basics/context.ts";
import type { Tokens } from "../basics/units.ts";
import { clientReminder, loadsTools } from "../transcript/attachments.ts";
import { kindOfTool } from "../transcript/tools/tool-calls.ts";
import type { Attachment, Message, Request, Row, Section, ToolCall } from "./rows.ts";
import type { Thread } from "./thread.ts";

/** Characters per token until a session has measured its own. Real sessions run from about 2 to 3.5. */
const USUAL_DENSITY = 3;
/** Few real tool results have fewer characters per token. Growth beyond this came from something unrecorded. */
const DENSEST = 1.4;
const SPARSEST = 5;
/** The tokens that open and close a message or block. */
const FRAME: Tokens = 12;
const LARGEST_FRAME: Tokens = 50;
/** Smaller additions say more about their frames than about their text. */
const SMALLEST_SAMPLE = 1500;
/** After either, the density is settled, so that a new request no longer changes the shares of old ones. */
const DENSITY_LIMITS = { samples: 100, logItems: 5000 };

/** What put something into the context. A bare part is the system prompt, a tool's definition or a remainder. */
export type Source = Row | Attachment | ContextPart;

export interface Share {
  source: Source;
  isResult: boolean;
  part: ContextPart;
  tokens: Tokens;
  /** The API counted it, as part of a reply's output. */
  isCounted: boolean;
}

function partOfMessage({ kind, size, excerpt, index, section: { turn } }: Message): ContextPart {
  const own = { size, id: `row ${index} ${kind}`, row: index };
  switch (kind) {
    case "reply":
    case "thinking": {
      const name = `${kind === "reply" ? "Replies to" : "Thinking about"} ${turn.prompt ? `“${turn.prompt}”` : "the start"}`;
      return { category: "model", name, size, id: `${kind} ${turn.number}`, row: turn.firstRow };
    }
    case "prompt":
    case "plan":
      return { ...own, category: "user", name: `“${excerpt}”` };
    case "command":
    case "shell":
      return { ...own, category: "user", name: excerpt || "Command" };
    case "shell-output":
      return { ...own, category: "user", name: "Output of your ! command" };
    case "skill":
      return { category: "skills", name: `Skill ${excerpt}`, size, row: index };
    case "summary":
      return { ...own, category: "summary", name: "Compaction summary" };
    case "task-notification":
      return { ...own, category: "results", tool: "Background task", name: "Background task's notice" };
    case "teammate":
      return { ...own, category: "results", tool: "Teammate", name: "Teammate's message" };
    default:
      return kind === "meta" && excerpt && !excerpt.startsWith("<")
        ? { ...own, category: "notes", name: `Added by the client: ${excerpt}` }
        : clientReminder(size);
  }
}

function partOfTool({ name: tool, excerpt, size, index, result }: ToolCall, isResult: boolean): ContextPart {
  const [name, id] = [`${tool} ${excerpt}`.trim(), `row ${index}`];
  if (!isResult || !result) return { category: "model", name: `Call to ${name}`, size, id, row: index };
  const hasWorked = result.status === "done";
  return {
    category: "results",
    name,
    size: result.size + result.images * IMAGE_SIZE,
    id,
    row: index,
    tool,
    file: hasWorked && kindOfTool(tool) === "read" ? excerpt : undefined,
    openEnded: result.images > 0 || (hasWorked && loadsTools(tool)),
  };
}

/** Names are made on demand, since keeping them would take more memory than the rows do. */
export function partOf(source: Source, isResult: boolean): ContextPart {
  if (!("kind" in source)) return source;
  if (source.kind === "attachment") return source.part;
  return source.kind === "tool" ? partOfTool(source, isResult) : partOfMessage(source);
}

export function shareOf(source: Source, density: number, isResult = false): Share {
  const part = partOf(source, isResult);
  // Listings and definitions come many to a block, with no frame each.
  const tokens = Math.round(part.size / density) + (part.id ? FRAME : 0);
  return { source, isResult, part, tokens, isCounted: false };
}

export const tokensIn = (shares: { tokens: Tokens }[]): Tokens => sum(shares, ({ tokens }) => tokens);

/** Scales shares to whole numbers that sum to exactly `total`. They are equal if none has any weight. */
function fitTo(total: Tokens, shares: Share[]): void {
  const whole = tokensIn(shares);
  let [passed, given] = [0, 0];
  for (const share of shares) {
    passed += whole > 0 ? share.tokens / whole : 1 / shares.length;
    share.tokens = (share === shares.at(-1) ? total : Math.min(total, Math.round(total * passed))) - given;
    given += share.tokens;
  }
}

/** First estimates for what came after the `previous` request. Its own reply weighs its output count. */
export function sharesOf(items: (Row | Attachment)[], previous: Request | null, density: number): Share[] {
  const [reply, others]: [Share[], Share[]] = [[], []];
  for (const item of items) {
    const isReply = previous !== null && "request" in item && item.request === previous;
    if (item.kind !== "error") (isReply ? reply : others).push(shareOf(item, density));
    if (item.kind === "tool" && item.result) others.push(shareOf(item, density, true));
  }
  if (!previous) return others;
  const { output, label } = previous.call;
  // Thinking is often not recorded, so it gets what the visible parts leave over.
  const thinking = reply.find(isThinking);
  if (thinking) thinking.tokens += Math.max(0, output - tokensIn(reply));
  // Without a stop reason the count may be a placeholder, and one far below the text is.
  if (!label.unfinished || output * 2 >= tokensIn(reply)) {
    fitTo(output, reply);
    for (const share of reply) share.isCounted = true;
  }
  return [...reply, ...others];
}

export const isThinking = ({ source }: Share): boolean => "kind" in source && source.kind === "thinking";

/** The session's own characters per token: the median over the first requests that followed a sizeable addition. */
export function densityOf({ log }: Thread, live: Set<Section>): number {
  const seen: number[] = [];
  let [output, size] = [0, 0];
  for (const item of log.slice(0, DENSITY_LIMITS.logItems)) {
    if (!live.has(item.section)) continue;
    if (item.kind === "request") {
      const isLargeEnough = item.growth !== null && size >= SMALLEST_SAMPLE;
      if (isLargeEnough && seen.push(size / (item.growth! - output)) === DENSITY_LIMITS.samples) break;
      [output, size] = [item.call.output, 0];
    } else if (item.kind === "tool" ? item.result : !("request" in item && item.request)) {
      const part = partOf(item, true);
      size += part.openEnded ? Number.NaN : part.size;
    }
  }
  return median(seen.filter((density) => density >= DENSEST && density <= SPARSEST)) ?? USUAL_DENSITY;
}

/**
 * Fits the shares to `growth`, and returns what is left: positive if the growth is more than they can account for,
 * negative if the context also lost something.
 */
export function shareGrowth(
  growth: Tokens,
  shares: Share[],
  { isUnlistedStart, mayHaveLost }: { isUnlistedStart: boolean; mayHaveLost: boolean },
): Tokens {
  const estimated = shares.filter(({ isCounted }) => !isCounted);
  const excess = growth - tokensIn(shares);
  const rest = excess + tokensIn(estimated);
  if (isUnlistedStart && excess >= 0) return excess;
  if (growth <= 0 || (rest <= 0 && (mayHaveLost || shares.some(isThinking)))) return excess;

  const openEnded = estimated.filter(({ part }) => part.openEnded);
  const most = sum(estimated, ({ part }) => part.size / DENSEST + (part.id ? LARGEST_FRAME : 0));
  if (rest < 0) fitTo(growth, shares);
  else if (excess > 0 && openEnded.length > 0) fitTo(tokensIn(openEnded) + excess, openEnded);
  else if (rest <= most) fitTo(rest, estimated);
  else return excess;
  return 0;
}
