import type { Masker } from "../secrets/masker.ts";
import type { Entry } from "./entries.ts";
import { bothEnds, detached, gist } from "./excerpt.ts";

/** In characters, for each pool: several times what the largest budget can hold. */
const ALLOWANCE = 2_000_000;
/** What an entry keeps once it is too old to be quoted at length. */
const REMNANT = { user: 8000, prose: 400, detail: 200 };

function poolOf(entry: Entry): keyof typeof REMNANT {
  if (entry.kind === "user" || entry.kind === "carried") return "user";
  if (entry.kind === "step") return entry.toolKind === "agent" || entry.toolKind === "plan" ? "prose" : "detail";
  return entry.kind === "thinking" ? "detail" : "prose";
}

/** Bounds the text held in memory, by shortening the oldest. Tool output never pushes out anyone's words. */
export class TextAllowance {
  readonly #masker: Masker;
  readonly #pools = new Map<string, { held: { entry: Entry; size: number }[]; oldest: number; size: number }>();

  constructor(masker: Masker) {
    this.#masker = masker;
  }

  admit(entry: Entry): void {
    const name = poolOf(entry);
    if (entry.text.length <= REMNANT[name]) return;
    const pool = this.#pools.get(name) ?? { held: [], oldest: 0, size: 0 };
    this.#pools.set(name, pool);
    pool.held.push({ entry, size: entry.text.length });
    pool.size += entry.text.length;
    for (let old = pool.held[pool.oldest]; old && pool.size > ALLOWANCE; old = pool.held[(pool.oldest += 1)]) {
      const cut = name === "detail" ? gist : bothEnds;
      old.entry.text = detached(cut(old.entry.text, REMNANT[name], this.#masker));
      pool.size -= old.size;
    }
  }
}
