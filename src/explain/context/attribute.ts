import type { Rates } from "../../catalog/models.ts";
import type { PriceList } from "../../catalog/pricing.ts";
import { type Call, promptSizeOf } from "../../model/call.ts";
import type { Piece } from "../../model/context-piece.ts";
import type { Tokens } from "../../model/units.ts";
import type { SetupSnapshot } from "../../transcript/context-pieces.ts";
import type { ContextLog } from "./context-log.ts";
import { type Holding, Holdings } from "./holdings.ts";
import type { LogEntry, RequestEntry } from "./log-entry.ts";
import { type Claim, claimOf, claimsOfReply, densityOf, fitTo, shareGrowth, tokensIn } from "./share-growth.ts";

const FREE: Rates = { input: 0, cacheWrite5m: 0, cacheWrite1h: 0, cacheRead: 0, output: 0 };
const START_UP: Piece = { category: "startup", name: "Start-up", size: 0 };
const UNEXPLAINED: Piece = { category: "unexplained", name: "Unexplained", size: 0 };

/** Walks a session's live lines. After each request, what is held sums to the context that it measured. */
class Attribution {
  readonly holdings = new Holdings();
  readonly #density: number;
  /** The system prompt and each tool, by version. They belong to no line, and outlast a compaction. */
  readonly #setup = new Map<number, Holding>();
  #snapshot: SetupSnapshot | null = null;
  #startUp: Holding | null = null;
  #pending: Claim[] = [];
  /** Its reply may still grow, so that is weighed only when the next request comes. */
  #replied: RequestEntry | null = null;
  #isFirst = true;

  constructor(density: number) {
    this.#density = density;
  }

  addPieces(pieces: Piece[], line: string): void {
    for (const piece of pieces) this.#pending.push(claimOf(piece, line, this.#density));
  }

  compact(preserved: string[]): void {
    const kept = new Set(["", ...preserved]);
    this.holdings.keepOnly(({ line }) => kept.has(line));
    this.#pending = this.#pending.filter(({ line }) => kept.has(line));
    if (this.#replied && !kept.has(this.#replied.uuid)) this.#replied = null;
  }

  measure(request: RequestEntry, rates: Rates | null): void {
    const { holdings } = this;
    const { call, uuid, setup } = request;
    const newSetup = this.#changeSetup(setup);
    const reply = this.#replied ? claimsOfReply(this.#replied, this.#density) : [];
    const claims = [...newSetup.values(), ...reply, ...this.#pending];
    const growth = call.context - holdings.tokens;
    const isUnrecordedStart = this.#isFirst && !setup?.tools;
    const holdsThinking = holdings.holdsThinking || claims.some(({ isThinking }) => isThinking);
    const left = isUnrecordedStart ? leaveRestOf(growth, claims) : shareGrowth(growth, claims, holdsThinking);

    const fresh = claims.map((claim) => holdings.add(claim));
    for (const [index, version] of [...newSetup.keys()].entries()) this.#setup.set(version, fresh[index]!);
    if (left > 0) {
      const [piece, line] = isUnrecordedStart ? [START_UP, ""] : [UNEXPLAINED, `before ${uuid}`];
      fresh.push(holdings.add({ piece, line, tokens: left, counted: false, isThinking: false }));
      if (isUnrecordedStart) this.#startUp = fresh.at(-1)!;
    }
    holdings.shrinkTo(call.context);
    holdings.charge(call, rates, fresh);
    this.#pending = [];
    this.#replied = request;
    this.#isFirst = false;
  }

  /** Lets go of what a new snapshot no longer has, and returns a claim for each part that is new in it. */
  #changeSetup(snapshot: SetupSnapshot | null): Map<number, Claim> {
    const claims = new Map<number, Claim>();
    if (!snapshot || snapshot === this.#snapshot) return claims;
    this.#snapshot = snapshot;
    // An old session was resumed by a client that records what its start-up row stood for.
    if (this.#startUp) {
      if (!snapshot.tools) return claims;
      this.holdings.release(this.#startUp);
      this.#startUp = null;
    }
    const wanted = new Map([...snapshot.system, ...(snapshot.tools ?? [])].map((piece) => [piece.version, piece]));
    for (const [version, holding] of this.#setup)
      if (!wanted.delete(version)) {
        this.holdings.release(holding);
        this.#setup.delete(version);
      }
    for (const [version, piece] of wanted) claims.set(version, claimOf(piece, "", this.#density));
    return claims;
  }
}

/** Claims keep their estimates, as far as there is room. Returns the rest. */
function leaveRestOf(total: Tokens, claims: Claim[]): Tokens {
  if (tokensIn(claims) > total) fitTo(total, claims);
  return total - tokensIn(claims);
}

/** A walk that stopped after a request. It can go on for as long as its `terms` hold. */
interface Walk {
  terms: string;
  prices: PriceList;
  attribution: Attribution;
  walked: number;
}
const walks = new WeakMap<ContextLog, Walk>();

function step(attribution: Attribution, entry: LogEntry, isLive: boolean, ratesOf: (call: Call) => Rates | null): void {
  if (!isLive) {
    // A request that was later rewound still paid for all that came before it.
    if (entry.kind === "request") attribution.holdings.charge(entry.call, ratesOf(entry.call), []);
  } else if (entry.kind === "pieces") attribution.addPieces(entry.pieces, entry.uuid);
  else if (entry.kind === "compaction") attribution.compact(entry.preserved);
  else if (entry.kind === "request") attribution.measure(entry, ratesOf(entry.call));
}

/** What the context held at the last request. `copies` are the `inputKey`s of calls that another session paid for. */
export function attribute(log: ContextLog, prices: PriceList, copies: ReadonlySet<number>): Holdings {
  const [{ entries }, rewound] = [log, log.rewound()];
  const density = densityOf(entries, rewound);
  const terms = [density, log.amendments, copies.size, ...rewound].join();
  let walk = walks.get(log);
  if (walk?.terms !== terms || walk.prices !== prices)
    walks.set(log, (walk = { terms, prices, attribution: new Attribution(density), walked: 0 }));

  const ratesOf = (call: Call): Rates | null =>
    copies.has(call.inputKey) ? FREE : prices.ratesFor(call.label, promptSizeOf(call));
  const end = entries.findLastIndex(({ kind }) => kind === "request") + 1;
  for (const entry of entries.slice(walk.walked, end)) step(walk.attribution, entry, !rewound.has(entry.head), ratesOf);
  walk.walked = end;
  return walk.attribution.holdings;
}
