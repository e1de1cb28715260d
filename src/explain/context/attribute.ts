import type { Call } from "../../model/call.ts";
import type { Piece } from "../../model/context-piece.ts";
import type { Rates } from "../../model/models.ts";
import type { Tokens } from "../../model/units.ts";
import type { SetupSnapshot } from "../../transcript/context-pieces.ts";
import type { LogEntry, LoggedRequest } from "./context-log.ts";
import { type Holding, Holdings } from "./holdings.ts";
import { type Claim, claimOf, claimsOfReply, densityOf, fitTo, shareGrowth, tokensIn } from "./share-growth.ts";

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
  }

  measure(request: LoggedRequest, rates: Rates | null): void {
    const { holdings } = this;
    const { call, uuid, setup } = request;
    const newSetup = this.#changeSetup(setup);
    const claims = [...newSetup.values(), ...this.#pending];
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
    this.#pending = claimsOfReply(request, this.#density);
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

/** What the context held at the last request. `ratesOf` gives null for a model with no price. */
export function attribute(entries: LogEntry[], live: Set<string>, ratesOf: (call: Call) => Rates | null): Holdings {
  const attribution = new Attribution(densityOf(entries.filter(({ uuid }) => live.has(uuid))));
  const end = entries.findLastIndex(({ kind }) => kind === "request");
  for (const entry of entries.slice(0, end + 1)) {
    if (!live.has(entry.uuid)) {
      // A request that was later rewound still paid for all that came before it.
      if (entry.kind === "request") attribution.holdings.charge(entry.call, ratesOf(entry.call), []);
    } else if (entry.kind === "pieces") attribution.addPieces(entry.pieces, entry.uuid);
    else if (entry.kind === "compaction") attribution.compact(entry.preserved);
    else if (entry.kind === "request") attribution.measure(entry, ratesOf(entry.call));
  }
  return attribution.holdings;
}
