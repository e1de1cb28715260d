// What a thread's context holds at its last request, and what each part has cost to carry.
import { cacheWriteOf, type Call, promptSizeOf } from "../basics/call.ts";
import type { Category, ContextPart } from "../basics/context.ts";
import type { Rates } from "../basics/models.ts";
import { costAt, type PriceList } from "../basics/pricing.ts";
import { type Tokens, TOKENS_PER_RATE, type Usd } from "../basics/units.ts";
import type { Setup } from "../transcript/attachments.ts";
import {
  densityOf,
  isThinking,
  partOf,
  type Share,
  shareGrowth,
  shareOf,
  sharesOf,
  type Source,
  tokensIn,
} from "./growth-shares.ts";
import type { Attachment, Request, Row, Section } from "./rows.ts";
import { lineageOf, type Thread } from "./thread.ts";

const FREE: Rates = { input: 0, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0, output: 0 };
const START_UP: ContextPart = { category: "startup", name: "Start-up", size: 0 };
const UNEXPLAINED: ContextPart = { category: "unexplained", name: "Unexplained", size: 0 };
/** The client loads these again after a compaction, so what they cost before it still counts. */
const RELOADED = new Set<Category>(["system", "tools", "mcp", "memory", "skills", "agents"]);
/** In real sessions, prose has about a fifth more characters to a token than the tool results that measure the density. */
const PROSE_SPARSENESS = 1.2;
const PROSE = new Set<Category>(["memory", "skills", "agents", "notes"]);
/** What a context that shrinks without a compaction is taken to have lost first. Within each, the oldest goes first. */
const LOSS_ORDER = ["thinking", "unexplained", "results", "conversation", "setup", "summary"] as const;

/** Running totals over the requests so far. What a token cost to carry is the difference between two of these. */
export interface Elapsed {
  requests: number;
  unpricedRequests: number;
  usdPerToken: Usd;
  /** How many of those requests didn't find the token in the cache. */
  misses: number;
}

const NOT_BEGUN: Elapsed = { requests: 0, unpricedRequests: 0, usdPerToken: 0, misses: 0 };

/** Hears of all that a thread's requests carried, what a compaction dropped included. */
export interface CarryListener<Period> {
  /** Requests in a row with the same period are added up together. */
  periodOf(call: Call): Period;
  /** `missed` is the part of `sent` that was not read from the cache. Only the sums for a period mean anything. */
  onCarried(period: Period, content: Content, sent: Tokens, missed: Tokens): void;
}

/** Something in the context. Read its costs through `contents`, which brings them up to date. */
export interface Content {
  source: Source;
  /** A tool call is in the context twice: as the model's call, and as its result. */
  isResult: boolean;
  /** The system prompt and tools open every prompt, so they are the first to be found in the cache. */
  isSetup: boolean;
  tokens: Tokens;
  /** Its tokens, summed over every request that sent them. */
  carriedTokens: Tokens;
  carryUsd: Usd;
  addedAt: Elapsed;
  countedTo: Elapsed;
}

function lossGroupOf(share: Share): (typeof LOSS_ORDER)[number] {
  const { source, part } = share;
  if (isThinking(share)) return "thinking";
  if (part.category === "unexplained" || part.category === "results" || part.category === "summary")
    return part.category;
  return "kind" in source ? "conversation" : "setup";
}

/** Walks a thread's log. After each request, its contents sum to the context that the request measured. */
export class ContextSplit {
  tokens: Tokens = 0;
  elapsed = NOT_BEGUN;
  #setupElapsed = NOT_BEGUN;
  #setupTokens: Tokens = 0;
  #listener: CarryListener<unknown> | null = null;
  #period: unknown;
  readonly #thread: Thread;
  readonly #density: number;
  /** Oldest first. Those before `first` are empty. */
  readonly #groups = new Map(LOSS_ORDER.map((name) => [name, { contents: [] as Content[], first: 0 }]));
  readonly #reloaded: Content[] = [];
  /** The system prompt and each tool, by version. */
  readonly #setupContents = new Map<number, Content>();
  #setup: Setup | null = null;
  /** Stands for the system prompt and tools where the transcript doesn't list them. */
  #startUp: Content | null = null;
  #unmeasured: (Row | Attachment)[] = [];
  #last: Request | null = null;
  #isCompacted = false;
  #walked = 0;
  readonly #skipped = new Set<Section>();

  static readonly #known = new WeakMap<Thread, { split: ContextSplit; basis: unknown[] }>();

  /** Goes on from the last answer that `isKept` where it can, so that an append costs only its own lines. */
  static of(thread: Thread, prices: PriceList, copies: ReadonlySet<number>, isKept = true): ContextSplit {
    const live = new Set(lineageOf(thread.lastRequest?.section ?? null));
    const density = densityOf(thread, live);
    const basis = [prices, copies.size, density, thread.revision];
    const known = this.#known.get(thread);
    const holds = known?.basis.every((each, index) => each === basis[index]) && known.split.#isOn(live);
    const split = known && holds ? known.split : new ContextSplit(thread, density);
    if (isKept) this.#known.set(thread, { split, basis });
    split.#walk(live, (call) => (copies.has(call.inputKey) ? FREE : prices.ratesFor(call.label, promptSizeOf(call))));
    return split;
  }

  /** Walks the whole thread once, in tokens alone. */
  static replay<Period>(thread: Thread, listener: CarryListener<Period>): void {
    const live = new Set(lineageOf(thread.lastRequest?.section ?? null));
    const split = new ContextSplit(thread, densityOf(thread, live));
    split.#listener = listener;
    split.#walk(live, () => FREE);
    split.contents();
  }

  private constructor(thread: Thread, density: number) {
    this.#thread = thread;
    this.#density = density;
  }

  /** Includes, with no tokens, earlier copies of what the client loads again after a compaction. */
  contents(): Content[] {
    const all = this.#reloaded.concat(...[...this.#groups.values()].map(({ contents }) => contents));
    for (const content of all) this.#release(content, 0);
    return all;
  }

  /** Whether the walk so far followed this branch. */
  #isOn(live: Set<Section>): boolean {
    return (!this.#last || live.has(this.#last.section)) && ![...this.#skipped].some((section) => live.has(section));
  }

  #walk(live: Set<Section>, ratesOf: (call: Call) => Rates | null): void {
    const { log, lastRequest, compactions } = this.#thread;
    while (this.#last !== lastRequest) {
      const item = log[this.#walked]!;
      this.#walked += 1;
      if (!live.has(item.section)) {
        this.#skipped.add(item.section);
        // A request that was later rewound still paid for all that came before it.
        if (item.kind === "request") this.#charge(item.call, ratesOf(item.call), []);
      } else if (item.kind === "request") this.#charge(item.call, ratesOf(item.call), this.#measure(item));
      else if (item.kind === "compaction")
        this.#compact(compactions.find(({ section }) => section === item.section)!.preserved);
      else this.#unmeasured.push(item);
    }
  }

  /** Shares a request's growth among what came before it, and returns that. */
  #measure(request: Request): Content[] {
    const newSetup = this.#changeSetup(request.setup);
    const shares = [...newSetup.values(), ...sharesOf(this.#unmeasured, this.#last, this.#density)];
    const room = (): Tokens => request.call.context - this.tokens;
    // Start-up is only what the first request left over, so it gives way to a summary that has no room.
    if (this.#isCompacted && this.#startUp)
      this.#release(this.#startUp, Math.max(0, Math.min(this.#startUp.tokens, tokensIn(shares) - room())));

    const isUnlistedStart = !this.#last && !request.setup?.tools;
    // Nothing corrects these estimates, since start-up takes whatever they leave.
    for (const share of isUnlistedStart ? shares : [])
      if (PROSE.has(share.part.category)) share.tokens = Math.round(share.tokens / PROSE_SPARSENESS);
    const thinking = this.#groups.get("thinking")!;
    const mayHaveLost = this.#isCompacted || thinking.first < thinking.contents.length;
    const rest = shareGrowth(room(), shares, { isUnlistedStart, mayHaveLost });
    const added = shares.map((share) => this.#add(share));
    for (const [index, version] of [...newSetup.keys()].entries()) this.#setupContents.set(version, added[index]!);
    if (rest > 0) added.push(this.#add({ ...shareOf(isUnlistedStart ? START_UP : UNEXPLAINED, 1), tokens: rest }));
    if (rest > 0 && isUnlistedStart) this.#startUp = added.at(-1)!;
    this.#shrinkTo(request.call.context);
    [this.#unmeasured, this.#last, this.#isCompacted] = [[], request, false];
    return added;
  }

  /** Drops what the new setup no longer has, and returns a share for each part that is new in it. */
  #changeSetup(setup: Setup | null): Map<number, Share> {
    if (!setup || setup === this.#setup || (this.#startUp && !setup.tools)) return new Map();
    this.#setup = setup;
    // An old session was resumed by a client that lists what its start-up stood for.
    if (this.#startUp) this.#release(this.#startUp);
    this.#startUp = null;
    const wanted = new Map([...setup.system, ...(setup.tools ?? [])].map((part) => [part.version, part]));
    for (const [version, content] of this.#setupContents)
      if (!wanted.delete(version) && this.#setupContents.delete(version)) this.#release(content);
    return new Map([...wanted].map(([version, part]) => [version, shareOf(part, this.#density)]));
  }

  #compact(preserved: Set<object>): void {
    for (const [name, group] of this.#groups) {
      for (const content of group.contents) {
        const { source, isResult } = content;
        if (name !== "setup" && !preserved.has(source)) this.#release(content);
        if (content.tokens === 0 && RELOADED.has(partOf(source, isResult).category)) this.#reloaded.push(content);
      }
      Object.assign(group, { contents: group.contents.filter(({ tokens }) => tokens > 0), first: 0 });
    }
    this.#unmeasured = this.#unmeasured.filter((item) => preserved.has(item));
    this.#isCompacted = true;
  }

  #add(share: Share): Content {
    const [{ source, isResult, tokens }, group] = [share, lossGroupOf(share)];
    const isSetup = group === "setup";
    const now = isSetup ? this.#setupElapsed : this.elapsed;
    const content = { source, isResult, isSetup, tokens, carriedTokens: 0, carryUsd: 0, addedAt: now, countedTo: now };
    this.tokens += tokens;
    if (isSetup) this.#setupTokens += tokens;
    this.#groups.get(group)!.contents.push(content);
    return content;
  }

  /** Counts its cost so far, then takes that many of its tokens out of the context. */
  #release(content: Content, tokens: Tokens = content.tokens): void {
    const [then, now] = [content.countedTo, content.isSetup ? this.#setupElapsed : this.elapsed];
    const sent = content.tokens * (now.requests - then.requests);
    content.carriedTokens += sent;
    content.carryUsd += content.tokens * (now.usdPerToken - then.usdPerToken);
    if (sent > 0) this.#listener?.onCarried(this.#period, content, sent, content.tokens * (now.misses - then.misses));
    content.countedTo = now;
    content.tokens -= tokens;
    this.tokens -= tokens;
    if (content.isSetup) this.#setupTokens -= tokens;
  }

  #shrinkTo(size: Tokens): void {
    for (const group of this.#groups.values())
      while (this.tokens > size && group.first < group.contents.length) {
        const content = group.contents[group.first]!;
        this.#release(content, Math.min(content.tokens, this.tokens - size));
        if (content.tokens === 0) group.first += 1;
      }
  }

  /** Charges a request to what it sent. The cache holds the start of a prompt: the setup, then the old, then the new. */
  #charge(call: Call, rates: Rates | null, added: Content[]): void {
    const period = this.#listener?.periodOf(call);
    if (period !== this.#period) this.contents();
    this.#period = period;

    const unread = call.input + cacheWriteOf(call);
    const readRate = (rates?.cacheRead ?? 0) / TOKENS_PER_RATE;
    const unreadRate = rates && unread > 0 ? costAt(rates, { ...call, cacheRead: 0, output: 0 }) / unread : readRate;
    // A call of several passes reads its own first write again, which says nothing of what was there before.
    const read = call.cacheRead - (promptSizeOf(call) - call.context);
    const missedOf = (from: Tokens, to: Tokens): number =>
      to > from ? Math.max(0, Math.min(1, (to - read) / (to - from))) : 0;
    const fresh = added.filter(({ isSetup }) => !isSetup);
    const oldEnd = call.context - tokensIn(fresh);
    const setupEnd = Math.min(this.#setupTokens, oldEnd);
    const [oldMissed, freshMissed] = [missedOf(setupEnd, oldEnd), missedOf(oldEnd, call.context)];

    for (const content of fresh) {
      const missed = content.tokens * (freshMissed - oldMissed);
      content.carryUsd += missed * (unreadRate - readRate);
      this.#listener?.onCarried(period, content, 0, missed);
    }
    const after = ({ requests, unpricedRequests, usdPerToken, misses }: Elapsed, missed: number): Elapsed => ({
      requests: requests + 1,
      unpricedRequests: unpricedRequests + (rates ? 0 : 1),
      usdPerToken: usdPerToken + readRate + (unreadRate - readRate) * missed,
      misses: misses + missed,
    });
    this.#setupElapsed = after(this.#setupElapsed, missedOf(0, setupEnd));
    this.elapsed = after(this.elapsed, oldMissed);
  }
}
