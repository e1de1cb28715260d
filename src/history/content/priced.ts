// Shares what a session's prompts cost among what they held. The ledger has the dollars, so the parts add up to them.
import { sum } from "d3-array";
import type { Tokens } from "../../basics/units.ts";
import type { ContentRecord } from "../../engine/ledger/content-record.ts";
import type { Ledger } from "../../engine/ledger/ledger.ts";
import { COMPACTION, type DimensionValues, HELPER, MAIN } from "../dimensions.ts";
import { MEASURE, type Sums, usdOf } from "../measures.ts";
import type { Cell, Rollup } from "../rollup/rollup.ts";
import { idOf, isOffered, type Named, pluginOf, SAVED_RESULTS, THE_REST, UNEXPLAINED } from "./kinds.ts";
import { type ContentSums, mixKeyOf, unpack } from "./sums.ts";

/** There is one object for each item, whichever sessions hold it. */
export interface Item extends Named {
  id: string;
  /** Set for a path within a project. */
  project: string;
  plugin: string;
  /** The id of what turns it on and off: its plugin, or itself. */
  unit: string;
  isOffered: boolean;
}

export const NOT_READ: Named = { kind: "other", name: "Not read yet" };
export const NO_TRANSCRIPT: Named = { kind: "other", name: "No transcript" };
/** What a session may have paid for besides its stored items. They come first in `items`. */
const EXTRAS: Named[] = [
  NOT_READ,
  NO_TRANSCRIPT,
  UNEXPLAINED,
  { kind: "upkeep", name: "Compaction calls" },
  { kind: "upkeep", name: "Handoffs and keep-warm" },
];
const PLACE = { notRead: 0, noTranscript: 1, unexplained: 2, [COMPACTION]: 3, [HELPER]: 4 };

/** Each column adds up to 1, or is empty. */
interface Shares {
  tokens: Tokens;
  turns: number;
  read: Float32Array;
  missed: Float32Array;
}

export interface Contents extends Pick<ContentSums, "startUp" | "isSkillListFull"> {
  items: Item[];
  used: Uint8Array;
  /** A plugin is also in use while its hook speaks. */
  usedUnits: Set<string>;
  loadedSize: Uint32Array;
  loadedTokens: Uint32Array;
  mixes: Map<string, Shares>;
}

/** In a full list, a skill that goes only makes room for another's description. */
export const freesRoom = ({ kind }: Item, { isSkillListFull }: Contents): boolean =>
  kind !== "skill" || !isSkillListFull;

/** Undefined where the transcript lists all of start-up, or is not read. */
export const unlistedStartUpOf = ({ items, loadedTokens }: Contents): Tokens | undefined =>
  loadedTokens[items.findIndex(({ kind }) => kind === "startup")] || undefined;

/** One session's part of a selection. Its columns follow `contents.items`. */
export interface PricedContents {
  rollup: Rollup;
  contents: Contents;
  usd: Float64Array;
  tokens: Float64Array;
  /** The main thread's turns, with the cost of all the requests that were read for them. */
  turns: number;
  turnsUsd: number;
}

const UNREAD: ContentSums = {
  kinds: [],
  names: [],
  used: [],
  loadedSize: [],
  loadedTokens: [],
  mixes: [],
  startUp: 0,
  isSkillListFull: false,
  hookedPlugins: [],
};

const promptTokensIn = (sums: Sums): Tokens =>
  sums[MEASURE.input]! + sums[MEASURE.cacheWrite]! + sums[MEASURE.cacheRead]!;
const GROUPED = new Set([THE_REST.file!.name, SAVED_RESULTS]);
const isInProject = ({ kind, name }: Named): boolean =>
  (kind === "file" || kind === "memory") && !GROUPED.has(name) && !/^(?:[A-Za-z]:)?[\\/~]/.test(name);

/** Unpacks each stored record once. */
class Catalogue {
  readonly #items = new Map<string, Item>();
  readonly #unpacked = new WeakMap<ContentRecord, Contents>();
  readonly #unread = this.#contentsFrom(UNREAD, "");

  contentsOf({ session: { contents: record }, project }: Rollup): Contents {
    if (!record) return this.#unread;
    if (!this.#unpacked.has(record)) this.#unpacked.set(record, this.#contentsFrom(unpack(record) ?? UNREAD, project));
    return this.#unpacked.get(record)!;
  }

  #item(named: Named, inProject: string): Item {
    const project = isInProject(named) ? inProject : "";
    const id = idOf({ ...named, name: project ? `${project}/${named.name}` : named.name });
    let item = this.#items.get(id);
    if (!item) {
      const plugin = pluginOf(named);
      item = { ...named, id, project, plugin, unit: plugin ? `plugin:${plugin}` : id, isOffered: isOffered(named) };
      this.#items.set(id, item);
    }
    if (named.kind === "mcp" && id !== `mcp:${named.name}`) item.name = named.name;
    return item;
  }

  #contentsFrom(sums: ContentSums, project: string): Contents {
    const { kinds, names, startUp, isSkillListFull, hookedPlugins } = sums;
    const named = [...EXTRAS, ...kinds.map((kind, at) => ({ kind, name: names[at]! }))];
    const padded = (column: number[]): number[] => [...EXTRAS.map(() => 0), ...column];
    const sharesOf = (column: number[]): Float32Array => {
      const whole = sum(column);
      return new Float32Array(whole > 0 ? padded(column.map((each) => each / whole)) : []);
    };
    const [items, used] = [named.map((each) => this.#item(each, project)), new Uint8Array(padded(sums.used))];
    return {
      items,
      used,
      usedUnits: new Set(
        items.filter(({ plugin }, at) => used[at] || hookedPlugins.includes(plugin)).map(({ unit }) => unit),
      ),
      loadedSize: new Uint32Array(padded(sums.loadedSize)),
      loadedTokens: new Uint32Array(padded(sums.loadedTokens)),
      mixes: new Map(
        sums.mixes.map(({ key, tokens, turns, read, missed }) => [
          key,
          { tokens, turns, read: sharesOf(read), missed: sharesOf(missed) },
        ]),
      ),
      startUp,
      isSkillListFull,
    };
  }
}

/** Forgetting makes a new ledger, so the names go with the old one. */
const catalogues = new WeakMap<Ledger, Catalogue>();

export function contentsOf(ledger: Ledger, rollup: Rollup): Contents {
  if (!catalogues.has(ledger)) catalogues.set(ledger, new Catalogue());
  return catalogues.get(ledger)!.contentsOf(rollup);
}

export interface Scope {
  isHere(place: DimensionValues): boolean;
  isNow(slot: Cell["slot"]): boolean;
  /** Whether the session's transcript has work that its stored contents lack. */
  isBehind: boolean;
}

export const ALL_THREADS: Scope = { isHere: () => true, isNow: () => true, isBehind: false };
export const MAIN_THREAD: Scope = { ...ALL_THREADS, isHere: ({ agent }) => agent === MAIN };

export function pricedOf(ledger: Ledger, rollup: Rollup, { isHere, isNow, isBehind }: Scope): PricedContents {
  const contents = contentsOf(ledger, rollup);
  const [usd, tokens] = [new Float64Array(contents.items.length), new Float64Array(contents.items.length)];
  const priced = { rollup, contents, usd, tokens, turns: 0, turnsUsd: 0 };
  const charge = (at: number, money: number, count: Tokens): void => {
    usd[at]! += usdOf(money);
    tokens[at]! += count;
  };
  const spread = (shares: Float32Array, money: number, count: Tokens): void => {
    // The shares are rounded, and their sum must not be.
    const whole = sum(shares);
    if (whole === 0) charge(PLACE.unexplained, money, count);
    for (let at = 0; at < shares.length; at += 1)
      charge(at, (money * shares[at]!) / whole, (count * shares[at]!) / whole);
  };
  const cells = rollup.slices.flatMap(({ place, cells: own }) =>
    own.map((cell) => ({ place, cell, key: mixKeyOf(place, cell.slot.start) })),
  );
  // One mix has several cells where a local hour begins within one of UTC.
  const billed = new Map<string, Tokens>();
  for (const { key, cell } of cells) billed.set(key, (billed.get(key) ?? 0) + promptTokensIn(cell.sums));

  for (const { place, cell, key } of cells) {
    if (!isHere(place) || !isNow(cell.slot)) continue;
    const [{ sums }, mix] = [cell, contents.mixes.get(key)];
    const [all, read, readMoney] = [promptTokensIn(sums), sums[MEASURE.cacheRead]!, sums[MEASURE.cacheReadCost]!];
    const missedMoney = sums[MEASURE.inputCost]! + sums[MEASURE.cacheWriteCost]!;
    const covered = mix && all > 0 ? Math.min(1, mix.tokens / billed.get(key)!) : 0;
    const isUpkeep = place.agent === COMPACTION || place.agent === HELPER;
    const rest = isUpkeep ? PLACE[place.agent as typeof HELPER] : isBehind ? PLACE.notRead : PLACE.noTranscript;
    charge(rest, (1 - covered) * (readMoney + missedMoney), (1 - covered) * all);
    if (!mix || all === 0) continue;
    spread(mix.read, covered * readMoney, covered * read);
    spread(mix.missed, covered * missedMoney, covered * (all - read));
    priced.turns += (mix.turns * all) / billed.get(key)!;
    priced.turnsUsd += covered * usdOf(sums[MEASURE.cost]!);
  }
  return priced;
}
