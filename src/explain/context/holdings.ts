import type { Rates } from "../../catalog/models.ts";
import { costAt } from "../../catalog/pricing.ts";
import { type Call, cacheWriteOf, promptSizeOf } from "../../model/call.ts";
import type { Category, Piece } from "../../model/context-piece.ts";
import { type Tokens, TOKENS_PER_RATE, type Usd } from "../../model/units.ts";
import type { Claim } from "./share-growth.ts";

/** Running totals over the requests so far. What a token cost to carry is the difference between two readings. */
interface Odometer {
  requests: number;
  unpricedRequests: number;
  usdPerToken: Usd;
}

/** All the pieces of one item. */
export interface Account {
  piece: Piece;
  tokens: Tokens;
  /** Its tokens, summed over every request that sent them. */
  carried: Tokens;
  carryUsd: Usd;
  opened: Odometer;
}

export interface Holding extends Account, Pick<Claim, "line"> {
  /** How far `carried` and `carryUsd` have been brought up to date. */
  settled: Odometer;
}

/** The client loads these again after a compaction, so what they cost before it still counts. */
const RELOADED = new Set<Category>(["system", "tools", "mcp", "memory", "skills", "agents"]);

/** What a context that shrinks without a compaction is taken to have lost first. Within each, the oldest goes first. */
const FIRST_TO_GO = { thinking: 0, unexplained: 1, results: 2, conversation: 3, setup: 4 };

function rankOf({ piece, line, isThinking }: Claim): number {
  if (isThinking) return FIRST_TO_GO.thinking;
  if (piece.category === "unexplained" || piece.category === "results") return FIRST_TO_GO[piece.category];
  return line ? FIRST_TO_GO.conversation : FIRST_TO_GO.setup;
}

/** What the context holds, and what each item has cost so far. The work per request doesn't grow with the context. */
export class Holdings {
  tokens: Tokens = 0;
  odometer: Odometer = { requests: 0, unpricedRequests: 0, usdPerToken: 0 };
  readonly #retired: Holding[] = [];
  readonly #queues = Object.values(FIRST_TO_GO).map(() => ({ holdings: [] as Holding[], first: 0 }));

  get holdsThinking(): boolean {
    const { holdings, first } = this.#queues[FIRST_TO_GO.thinking]!;
    return first < holdings.length;
  }

  add(claim: Claim): Holding {
    const { piece, line, tokens } = claim;
    const holding = { piece, line, tokens, carried: 0, carryUsd: 0, opened: this.odometer, settled: this.odometer };
    this.tokens += tokens;
    this.#queues[rankOf(claim)]!.holdings.push(holding);
    return holding;
  }

  release(holding: Holding, tokens: Tokens = holding.tokens): void {
    this.#settle(holding);
    holding.tokens -= tokens;
    this.tokens -= tokens;
  }

  shrinkTo(size: Tokens): void {
    for (const queue of this.#queues)
      while (this.tokens > size && queue.first < queue.holdings.length) {
        const holding = queue.holdings[queue.first]!;
        this.release(holding, Math.min(holding.tokens, this.tokens - size));
        if (holding.tokens === 0) queue.first += 1;
      }
  }

  keepOnly(isKept: (holding: Holding) => boolean): void {
    for (const queue of this.#queues) {
      for (const holding of queue.holdings) {
        if (!isKept(holding)) this.release(holding);
        if (holding.tokens === 0 && RELOADED.has(holding.piece.category)) this.#retired.push(holding);
      }
      Object.assign(queue, { holdings: queue.holdings.filter(({ tokens }) => tokens > 0), first: 0 });
    }
  }

  /** Charges a request to what it sent. The cache holds the start of a prompt, so the old tokens are the ones read. */
  charge(call: Call, rates: Rates | null, fresh: Holding[]): void {
    const freshTokens = fresh.reduce((sum, { tokens }) => sum + tokens, 0);
    const old = call.context - freshTokens;
    const unread = call.input + cacheWriteOf(call);
    const readRate = (rates?.cacheRead ?? 0) / TOKENS_PER_RATE;
    const unreadRate = rates && unread > 0 ? costAt(rates, { ...call, cacheRead: 0, output: 0 }) / unread : readRate;
    const rateOf = (tokens: Tokens, read: Tokens): Usd =>
      tokens > 0 ? unreadRate + ((readRate - unreadRate) * Math.max(0, Math.min(read, tokens))) / tokens : 0;
    // A call of several passes reads its own first write again, which says nothing of what was there before.
    const read = call.cacheRead - (promptSizeOf(call) - call.context);
    const [oldRate, freshRate] = [rateOf(old, read), rateOf(freshTokens, read - old)];

    for (const holding of fresh) holding.carryUsd += holding.tokens * (freshRate - oldRate);
    const { requests, unpricedRequests, usdPerToken } = this.odometer;
    this.odometer = {
      requests: requests + 1,
      unpricedRequests: unpricedRequests + (rates ? 0 : 1),
      usdPerToken: usdPerToken + oldRate,
    };
  }

  /** Every item that is held, with its costs up to date. */
  accounts(): (Account & { id: string })[] {
    const accounts = new Map<string, Account & { id: string }>();
    for (const holding of this.#retired.concat(...this.#queues.map(({ holdings }) => holdings))) {
      this.#settle(holding);
      const key = `${holding.piece.category} ${holding.piece.id ?? holding.piece.name}`;
      const account = accounts.get(key);
      if (account) {
        account.tokens += holding.tokens;
        account.carried += holding.carried;
        account.carryUsd += holding.carryUsd;
        if (holding.opened.requests < account.opened.requests) account.opened = holding.opened;
      } else accounts.set(key, { ...holding, id: key });
    }
    return [...accounts.values()].filter(({ tokens }) => tokens > 0);
  }

  #settle(holding: Holding): void {
    holding.carried += holding.tokens * (this.odometer.requests - holding.settled.requests);
    holding.carryUsd += holding.tokens * (this.odometer.usdPerToken - holding.settled.usdPerToken);
    holding.settled = this.odometer;
  }
}
