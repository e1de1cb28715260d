// Reads one session's transcripts, and adds up what its requests carried.
import { sum } from "d3-array";
import { type Call, promptSizeOf } from "../../basics/call.ts";
import type { FileSource } from "../../basics/storage.ts";
import type { Tokens } from "../../basics/units.ts";
import type { ContentJob, ContentRecord } from "../../engine/ledger/content-record.ts";
import { type Content, ContextSplit } from "../../session/context-split.ts";
import { SessionReader } from "../../session/reader.ts";
import type { Thread } from "../../session/thread.ts";
import { maskSecrets } from "../../text/secrets/masker.ts";
import { idOf, isOffered, type Named, pluginOf, THE_REST, UNEXPLAINED } from "./kinds.ts";
import { Naming } from "./naming.ts";
import { type ContentSums, pack, unpack } from "./sums.ts";

const ADVISORS: Named = { kind: "upkeep", name: "Advisor calls" };
/** Of a session's files, and of its commands, so many keep their names. */
const MOST_NAMED = 40;
const LONGEST_NAME = 200;
/** A miss costs about this many reads. */
const MISS_WEIGHT = 15;

interface Item extends Named {
  isUsed: boolean;
  loadedSize: number;
  loadedTokens: Tokens;
  /** How many requests came before it was first loaded. */
  loadedAt?: number;
}

class OpenMix {
  tokens: Tokens = 0;
  read: Tokens = 0;
  turns = 0;
  readonly carried = new Map<Item, { read: Tokens; missed: Tokens }>();

  add(item: Item, read: Tokens, missed: Tokens): void {
    const known = this.carried.get(item) ?? { read: 0, missed: 0 };
    this.carried.set(item, known);
    known.read += read;
    known.missed += missed;
  }
}

/** Shares need no more, and what is short packs small. */
const rounded = (tokens: Tokens): number => Math.max(0, Math.round(Number(tokens.toPrecision(4))));

class Tally {
  readonly #naming: Naming;
  readonly #items = new Map<string, Item>();
  readonly #mixes = new Map<string, OpenMix>();
  readonly #mixKeys: Map<number, string>;
  #startUp: Tokens = 0;

  constructor(naming: Naming, mixes: ContentJob["mixes"]) {
    this.#naming = naming;
    this.#mixKeys = new Map(mixes.flatMap(([key, calls]) => calls.map((call) => [call, key])));
  }

  addThread(thread: Thread): void {
    const members = new Map<Content, [Item, share: number][]>();
    ContextSplit.replay(thread, {
      periodOf: (call) => this.#count(call),
      onCarried: (mix, content, sent, missed) => {
        if (!members.has(content)) members.set(content, this.#meet(content, thread));
        for (const [item, share] of members.get(content)!) mix?.add(item, (sent - missed) * share, missed * share);
      },
    });
    for (const { requests } of thread.turns) {
      const mix = thread.agent === "" && requests[0] && this.#mixOf(requests[0].call);
      if (mix) mix.turns += 1;
      for (const call of requests.flatMap(({ advisors }) => advisors))
        this.#count(call)?.add(this.#item(ADVISORS), call.cacheRead, promptSizeOf(call) - call.cacheRead);
    }
  }

  /** An earlier reading may have seen files that are gone by now. */
  keepFuller({ kinds, names, used, mixes }: ContentSums): void {
    for (const { key, tokens, turns, read, missed } of mixes) {
      if (tokens <= (this.#mixes.get(key)?.tokens ?? 0)) continue;
      const mix = Object.assign(new OpenMix(), { tokens, turns, read: sum(read) });
      this.#mixes.set(key, mix);
      for (const [at, kind] of kinds.entries()) {
        if (!read[at] && !missed[at]) continue;
        const item = this.#item({ kind, name: names[at]! });
        item.isUsed ||= used[at] === 1;
        mix.add(item, read[at]!, missed[at]!);
      }
    }
  }

  toSums(): ContentSums {
    for (const mix of this.#mixes.values()) {
      // A request that was rewound also carried a branch that the walk didn't follow.
      const lacking = (whole: Tokens, side: "read" | "missed"): Tokens =>
        Math.max(0, whole - sum(mix.carried.values(), (each) => each[side]));
      mix.add(this.#item(UNEXPLAINED), lacking(mix.read, "read"), lacking(mix.tokens - mix.read, "missed"));
    }
    this.#foldCheapOnes();
    const items = [...this.#items.values()];
    const plugins = new Set(items.map(pluginOf).filter(Boolean));
    return {
      kinds: items.map(({ kind }) => kind),
      names: items.map(({ name }) => maskSecrets(name).slice(-LONGEST_NAME)),
      used: items.map(({ isUsed }) => Number(isUsed)),
      loadedSize: items.map(({ loadedSize }) => rounded(loadedSize)),
      loadedTokens: items.map(({ loadedTokens }) => rounded(loadedTokens)),
      mixes: [...this.#mixes].map(([key, { tokens, turns, carried }]) => ({
        key,
        tokens,
        turns,
        read: items.map((item) => rounded(carried.get(item)?.read ?? 0)),
        missed: items.map((item) => rounded(carried.get(item)?.missed ?? 0)),
      })),
      startUp: Math.round(this.#startUp),
      isSkillListFull: this.#naming.isSkillListFull,
      hookedPlugins: [...plugins].filter((plugin) => this.#naming.isNamedByHook(plugin)).map(maskSecrets),
    };
  }

  /** Null for a call that the session didn't pay for, such as a fork's copy. */
  #mixOf({ inputKey }: Call): OpenMix | null {
    const key = this.#mixKeys.get(inputKey);
    if (key === undefined) return null;
    if (!this.#mixes.has(key)) this.#mixes.set(key, new OpenMix());
    return this.#mixes.get(key)!;
  }

  #count(call: Call): OpenMix | null {
    const mix = this.#mixOf(call);
    if (mix) [mix.tokens, mix.read] = [mix.tokens + promptSizeOf(call), mix.read + call.cacheRead];
    return mix;
  }

  #item({ kind, name }: Named): Item {
    const id = idOf({ kind, name });
    const item = this.#items.get(id) ?? { kind, name, isUsed: false, loadedSize: 0, loadedTokens: 0 };
    this.#items.set(id, item);
    // Only a server's instructions have its name as the user spelt it.
    if (id !== `${kind}:${name}`) item.name = name;
    item.isUsed ||= isOffered(item) && this.#naming.isUsed(item);
    return item;
  }

  #meet(content: Content, { agent }: Thread): [Item, share: number][] {
    const at = content.addedAt.requests;
    return this.#naming.membersOf(content).map((member) => {
      const [item, tokens] = [this.#item(member), content.tokens * member.share];
      const isLoaded = agent === "" && (member.size > 0 || member.kind === "startup");
      if (isLoaded && at === 0 && item.kind !== "file" && item.kind !== "user") this.#startUp += tokens;
      // A compaction or a resume loads it again.
      if (isLoaded && (item.loadedAt ??= at) === at)
        [item.loadedSize, item.loadedTokens] = [item.loadedSize + member.size, item.loadedTokens + tokens];
      return [item, member.share];
    });
  }

  #foldCheapOnes(): void {
    const weights = new Map<Item, number>();
    for (const { carried } of this.#mixes.values())
      for (const [item, { read, missed }] of carried)
        weights.set(item, (weights.get(item) ?? 0) + read + MISS_WEIGHT * missed);
    for (const rest of Object.values(THE_REST)) {
      const named = [...this.#items.values()].filter(({ kind, name }) => kind === rest.kind && name !== rest.name);
      const cheap = new Set(named.toSorted((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0)).slice(MOST_NAMED));
      for (const item of cheap) this.#items.delete(idOf(item));
      for (const mix of this.#mixes.values())
        for (const [item, { read, missed }] of mix.carried)
          if (cheap.has(item)) mix.add(this.#item(rest), read, missed);
    }
  }
}

export async function readContents(source: FileSource, job: ContentJob): Promise<ContentRecord> {
  const naming = new Naming(job.cwd);
  const table = await new SessionReader(source, () => naming).read(job.paths);
  naming.finish(table);
  const tally = new Tally(naming, job.mixes);
  for (const thread of table.threads.values()) tally.addThread(thread);
  const earlier = job.earlier && unpack(job.earlier);
  if (earlier) tally.keepFuller(earlier);
  return { ...job.coverage, ...pack(tally.toSums()) };
}
