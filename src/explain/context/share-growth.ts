// How one request's measured growth is shared among what was added before it.
import { median, sum } from "d3-array";
import type { Piece } from "../../model/context-piece.ts";
import type { Tokens } from "../../model/units.ts";
import type { LogEntry, RequestEntry } from "./log-entry.ts";

/** Characters per token until a session has measured its own. Real sessions run from about 2 to 3.5. */
const USUAL_DENSITY = 3;
/** Few real tool results have fewer characters per token. Growth beyond this came from something unrecorded. */
const DENSEST = 1.4;
const SPARSEST = 5;
/** The tokens that open and close a message or block. */
const FRAME: Tokens = 12;
const LARGEST_FRAME: Tokens = 50;
/** Smaller additions say more about their frames than about their text. */
const TELLING_SIZE = 1500;
/** After this many the rate is settled, so that a new request no longer changes the shares of old ones. */
const DENSITY_SAMPLES = 100;

export interface Claim {
  piece: Piece;
  /** The line that a compaction would name to preserve it. */
  line: string;
  tokens: Tokens;
  /** The API counted it, as part of a reply's output. */
  counted: boolean;
  isThinking: boolean;
}

/** Whole numbers in proportion to `weights`, which sum to exactly `total`. Equal shares if nothing has any weight. */
export function apportion(total: Tokens, weights: number[]): Tokens[] {
  const whole = sum(weights);
  let [passed, given] = [0, 0];
  return weights.map((weight, index) => {
    passed += whole > 0 ? weight / whole : 1 / weights.length;
    const share = (index === weights.length - 1 ? total : Math.min(total, Math.round(total * passed))) - given;
    given += share;
    return share;
  });
}

export const tokensIn = (claims: { tokens: Tokens }[]): Tokens => sum(claims, ({ tokens }) => tokens);

export function fitTo(total: Tokens, claims: Claim[]): void {
  const weights = claims.map(({ tokens }) => tokens);
  for (const [index, share] of apportion(total, weights).entries()) claims[index]!.tokens = share;
}

/** The session's own characters per token: the median over the first requests that followed a sizeable addition. */
export function densityOf(entries: LogEntry[], rewound: Set<string>): number {
  const seen: number[] = [];
  let previous: RequestEntry | null = null;
  let size = 0;
  for (const entry of entries) {
    if (seen.length === DENSITY_SAMPLES) break;
    if (rewound.has(entry.head)) continue;
    if (entry.kind === "compaction") previous = null;
    if (entry.kind === "pieces") for (const piece of entry.pieces) size += piece.openEnded ? Number.NaN : piece.size;
    if (entry.kind !== "request") continue;
    if (previous && size >= TELLING_SIZE)
      seen.push(size / (entry.call.context - previous.call.context - previous.call.output));
    [previous, size] = [entry, 0];
  }
  return median(seen.filter((density) => density >= DENSEST && density <= SPARSEST)) ?? USUAL_DENSITY;
}

export function claimOf(piece: Piece, line: string, density: number): Claim {
  // Listings and definitions come many to a block, with no frame each.
  const tokens = Math.round(piece.size / density) + (piece.id ? FRAME : 0);
  return { piece, line, tokens, counted: false, isThinking: false };
}

/** A reply weighs its output count. Thinking is often not recorded, so it gets what the visible parts leave over. */
export function claimsOfReply({ uuid, call, reply, thinking }: RequestEntry, density: number): Claim[] {
  const claims = reply.map((piece) => claimOf(piece, uuid, density));
  if (thinking) {
    const claim = { ...claimOf(thinking, uuid, density), isThinking: true };
    claim.tokens = Math.max(claim.tokens, call.output - tokensIn(claims));
    claims.push(claim);
  }
  // Without a stop reason the count may be a placeholder, and one far below the text is.
  const isCounted = !call.label.unfinished || call.output * 2 >= tokensIn(claims);
  if (!isCounted) return claims;
  fitTo(call.output, claims);
  for (const claim of claims) claim.counted = true;
  return claims;
}

/**
 * Sets each claim's tokens to its share of `growth`, and returns what is left: positive if the growth is more
 * than they can account for, negative if the context also lost something.
 */
export function shareGrowth(growth: Tokens, claims: Claim[], holdsThinking: boolean): Tokens {
  const estimated = claims.filter(({ counted }) => !counted);
  const rest = growth - (tokensIn(claims) - tokensIn(estimated));
  if (growth < 0 || (rest < 0 && holdsThinking)) return growth - tokensIn(claims);
  if (rest < 0) {
    fitTo(growth, claims);
    return 0;
  }

  const excess = rest - tokensIn(estimated);
  const openEnded = estimated.filter(({ piece }) => piece.openEnded);
  if (excess > 0 && openEnded.length > 0) {
    fitTo(tokensIn(openEnded) + excess, openEnded);
    return 0;
  }
  if (rest > sum(estimated, ({ piece }) => piece.size / DENSEST + (piece.id ? LARGEST_FRAME : 0))) return excess;
  fitTo(rest, estimated);
  return 0;
}
